//! Finding hangs and races: the checker's types, and checking on a [`Session`].
//!
//! ```
//! let text = "
//!     !barrier = !ttg.memdesc<1xi64, #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>,
//!                             #ttg.shared_memory, mutable>
//!     tt.func @hang() {
//!       %even = arith.constant 0 : i32
//!       %bar = ttg.local_alloc : () -> !barrier
//!       ttng.init_barrier %bar, 1 : !barrier
//!       ttng.wait_barrier %bar, %even : !barrier
//!       tt.return
//!     }";
//! let session = aref::Session::new();
//! let report = session.check(&session.parse_text("hang.mlir", text)?, &Default::default())?;
//! assert!(!report.is_ok());
//! assert!(report.to_string().starts_with("fault (deadlock): @hang: default waits for ever on %bar"));
//! # Ok::<(), aref::Error>(())
//! ```

mod pass;

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

pub use aref_checker::*;
use aref_ir::{Diagnostic, Module};
pub use pass::CheckBarriersPass;

use crate::trace::{Phase, Timeline};
use crate::{Result, Session};

/// Checking.
impl Session {
    /// Checks each kernel of `module`. If it has arefs, a copy is lowered first, with the default options.
    ///
    /// Source lines are quoted in the report if their files are there, or lie beside the module's own file.
    ///
    /// # Errors
    /// Only if the arefs cannot be lowered. A fault is a [`Verdict`].
    pub fn check(&self, module: &Module, options: &Options) -> Result<Report> {
        Ok(self.check_with_warnings(module, None, options)?.0)
    }

    /// Like [`check`](Self::check), but it lowers arefs with `num_stages` if that is given, and also returns what the
    /// lowering warns of. That includes a guessed release, where another that fits would lower them otherwise.
    pub fn check_with_warnings(
        &self,
        module: &Module,
        num_stages: Option<NonZeroU32>,
        options: &Options,
    ) -> Result<(Report, Vec<Diagnostic>)> {
        let name = module.source().map_or("<built>", |source| source.name());
        let _span = self.trace().span(name, "check");
        let (mut module, mut warnings) = (Cow::Borrowed(module), Vec::new());
        if aref_lower::has_arefs(&module, module.root()) {
            let stages = num_stages.map(|stages| format!("{{num-stages={stages}}}"));
            let lowering =
                self.pipeline(&format!("nvws-lower-aref{}", stages.unwrap_or_default()))?;
            warnings = self.run(&lowering, module.to_mut())?;
        }
        let read = |file: &str| {
            let beside = || self.files().source(Path::new(name).parent()?.join(file));
            self.files().source(file).or_else(beside)
        };
        let mut report = check_with_sources(&module, module.root(), options, &read);
        report.quote_sources(|file, line| Some(read(file)?.line(line as usize)?.into()));
        Ok((report, warnings))
    }
}

/// Adds a schedule's tracks to a timeline, with `prefix` before their names. A step is drawn as a microsecond.
pub fn draw_schedule(timeline: &mut Timeline, prefix: &str, schedule: &Schedule) {
    let time = |step: u32| Duration::from_micros(step.into());
    for Track { name, spans, .. } in &schedule.tracks {
        let track = timeline.add_track(format!("{prefix}{name}"));
        for span in spans {
            timeline
                .push(track, Phase::Start, &span.action, time(span.start))
                .detail("op", &span.origin);
            timeline.push(track, Phase::Finish, &span.action, time(span.end));
        }
    }
}
