//! Checks one input.

use crate::check::{Options, Report};
use crate::cli::Input;
use crate::input::KernelMetadata;
use crate::{Diagnostic, Parsed, Release, Session};

use super::flags::Flags;
use super::kernels::{Picked, Picker};

/// What became of one module.
pub(super) struct Checked {
    pub file: String,
    /// Its number in a dump log, if it was picked without being asked for.
    pub dump: Option<usize>,
    /// Its function and configuration, if it is from Triton's cache or a trace of tritonparse's.
    pub name: Option<String>,
    pub release: Option<Release>,
    pub warnings: Vec<Diagnostic>,
    pub outcome: Result<Report, Diagnostic>,
}

pub(super) struct Checker<'a> {
    pub session: &'a Session,
    pub flags: &'a Flags,
    pub options: Options,
}

impl Checker<'_> {
    /// One result, or one for each kernel in a log.
    pub fn check(&self, input: &Input) -> Vec<Checked> {
        let file = if input.is_stdin() {
            "<stdin>".into()
        } else {
            input.path.display().to_string()
        };
        let picker = Picker {
            session: self.session,
            options: self.flags.parse.clone().into(),
        };
        let modules = match input.load(self.session) {
            Ok(source) => picker.modules(
                &source,
                KernelMetadata::beside(&input.path, self.session.files()),
            ),
            Err(error) => vec![Picked {
                dump: None,
                metadata: None,
                parsed: Err(error.into()),
            }],
        };
        let checked = modules.into_iter().map(
            |Picked {
                 dump,
                 metadata,
                 parsed,
             }| {
                let release = parsed.as_ref().ok().map(|parsed| parsed.release);
                let mut warnings = Vec::new();
                let outcome =
                    parsed.and_then(|parsed| Ok(self.check_module(parsed, &mut warnings)?));
                Checked {
                    file: file.clone(),
                    dump,
                    name: metadata.map(|metadata| metadata.to_string()),
                    release,
                    warnings,
                    outcome,
                }
            },
        );
        checked.collect()
    }

    fn check_module(
        &self,
        mut parsed: Parsed,
        warnings: &mut Vec<Diagnostic>,
    ) -> crate::Result<Report> {
        warnings.append(&mut parsed.warnings);
        let (report, of_lowering) = self.session.check_with_warnings(
            &parsed.module,
            self.flags.num_stages,
            &self.options,
        )?;
        warnings.extend(of_lowering);
        Ok(report)
    }
}
