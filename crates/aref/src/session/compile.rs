//! Running pipelines: on a module, or from text to text.

use std::sync::Arc;

use aref_dialects::Release;
use aref_ir::decl::Version;
use aref_ir::{Diagnostic, Module, Severity, Source};
use aref_rewrite::{Instrumentation, PassManager, Pipeline, Statistic};
use aref_text::PrintOptions;

use super::{Extent, ParseOptions, track_of};
use crate::trace::PassTracer;
use crate::{Result, Session};

/// All that decides what [`Session::compile`] makes of a text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// How to read the input.
    pub parse: ParseOptions,
    /// The passes to run.
    pub pipeline: Pipeline,
    /// Whether to run the pipeline in the input's `mlir_reproducer` block before those. Its `verify_each` holds too.
    pub run_reproducer: bool,
    /// Whether to verify the IR after each pass, as is the default.
    pub verify_each: bool,
    /// How to print the result.
    pub print: PrintOptions,
}

impl Job {
    /// Runs `pipeline`, with defaults for all else.
    pub fn new(pipeline: Pipeline) -> Self {
        Self {
            parse: ParseOptions::default(),
            pipeline,
            run_reproducer: false,
            verify_each: true,
            print: PrintOptions::default(),
        }
    }
}

impl Default for Job {
    fn default() -> Self {
        Self::new(Pipeline::default())
    }
}

/// What [`Session::compile`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The printed module, or what a pass such as `print-aref-graph` wrote in its place.
    pub text: String,
    /// The release that the input was read as.
    pub release: Release,
    /// What may not be as was meant.
    pub warnings: Vec<Diagnostic>,
}

/// What a run has to say besides its result, whether it succeeds or not.
#[derive(Default)]
pub(crate) struct Remarks {
    pub release: Option<Release>,
    pub is_release_guessed: bool,
    /// Warnings about how the input was read, as opposed to what is in it.
    pub cautions: Vec<Diagnostic>,
    /// The warnings and remarks of passes.
    pub warnings: Vec<Diagnostic>,
    pub statistics: Vec<Statistic>,
    /// The passes that were run, if the input named some of them.
    pub reproducer: Option<Pipeline>,
    /// The releases under which the passes would have given another result, each with a first place where.
    differences: Vec<(Version, Diagnostic)>,
    /// What passes wrote in place of the module.
    pub output: Option<String>,
    /// Whether the resulting text is the module.
    pub is_module_printed: bool,
}

/// Running passes.
impl Session {
    /// Runs `pipeline` on `module`, verifying after each pass, and returns the warnings. There is one if the release
    /// was guessed, and another that fits would have given another result.
    ///
    /// After an error the module may be half changed. Clone it first if it is needed again.
    pub fn run(&self, pipeline: &Pipeline, module: &mut Module) -> Result<Vec<Diagnostic>> {
        let mut remarks = Remarks::default();
        self.run_passes(pipeline, true, module, None, &mut remarks)?;
        Ok(self
            .guess_warning(module, &remarks.differences)
            .into_iter()
            .chain(remarks.warnings)
            .collect())
    }

    /// Parses `source`, runs a pipeline and prints the result, unless the [cache](Self::cache) has it already.
    ///
    /// ```
    /// use aref::{Job, Session, Source};
    ///
    /// let session = Session::new();
    /// let job = Job::new(session.pipeline("cse")?);
    /// for _ in 0..2 {
    ///     assert_eq!(session.compile(&Source::new("k.mlir", ""), &job)?.text, "module {\n}\n");
    /// }
    /// assert_eq!(session.cache().usage().hits, 1);
    /// # Ok::<(), aref::Error>(())
    /// ```
    pub fn compile(&self, source: &Arc<Source>, job: &Job) -> Result<Arc<Output>> {
        let key = self.cache.key(source, job);
        if let Some(output) = key.as_ref().and_then(|key| self.cache.get(key)) {
            self.trace.instant(source.name(), "cache hit");
            return Ok(output);
        }
        let mut remarks = Remarks::default();
        let (_, text) = self.transform(source, Extent::Whole, job, None, &mut remarks)?;
        let release = remarks.release.expect("the input was parsed");
        let output = Arc::new(Output {
            text,
            release,
            warnings: [remarks.cautions, remarks.warnings].concat(),
        });
        if let Some(key) = key {
            self.cache.insert(key, Arc::clone(&output));
        }
        Ok(output)
    }

    /// The text of the transformed module, and the module for the caller to drop.
    pub(crate) fn transform(
        &self,
        source: &Arc<Source>,
        extent: Extent,
        job: &Job,
        instrument: Option<&mut dyn Instrumentation>,
        remarks: &mut Remarks,
    ) -> Result<(Module, String), Diagnostic> {
        let mut parsed = self.parse_extent(source, extent, &job.parse)?;
        remarks.release = Some(parsed.release);
        remarks.is_release_guessed = parsed.module.context().is_version_guessed();
        remarks.cautions.append(&mut parsed.warnings);
        let reproducing;
        let job = if job.run_reproducer {
            reproducing = self.with_reproducer(job, &parsed.module)?;
            remarks.reproducer = Some(reproducing.pipeline.clone());
            &reproducing
        } else {
            job
        };
        self.run_passes(
            &job.pipeline,
            job.verify_each,
            &mut parsed.module,
            instrument,
            remarks,
        )?;
        remarks
            .cautions
            .extend(self.guess_warning(&parsed.module, &remarks.differences));
        remarks.is_module_printed = remarks.output.is_none();
        let text = remarks
            .output
            .take()
            .unwrap_or_else(|| self.print_with(&parsed.module, &job.print));
        Ok((parsed.module, text))
    }

    /// A warning if the release was guessed, and another that fits would have given another result.
    fn guess_warning(
        &self,
        module: &Module,
        differences: &[(Version, Diagnostic)],
    ) -> Option<Diagnostic> {
        differences.first()?;
        let difference = |release: Release| {
            differences
                .iter()
                .find(|(version, _)| *version == release.version())
        };
        let other = self.other_fit(module, |release| difference(release).is_some())?;
        let (_, place) = difference(other)?;
        let message = format!(
            "{}; the input was read as Triton {} but also fits {other}: say which with --triton-version",
            place.message(),
            Release::of(module.context())?
        );
        Some(
            place
                .clone()
                .with_message(message)
                .with_severity(Severity::Warning),
        )
    }

    fn run_passes(
        &self,
        pipeline: &Pipeline,
        verify_each: bool,
        module: &mut Module,
        instrument: Option<&mut dyn Instrumentation>,
        remarks: &mut Remarks,
    ) -> Result<(), Diagnostic> {
        let track = self.trace.is_on().then(|| track_of(module).to_owned());
        let mut tracer = track
            .as_deref()
            .map(|track| PassTracer::new(&self.trace, track));
        let mut manager = PassManager::default().verifying(verify_each);
        if let Some(instrument) = instrument {
            manager = manager.instrumented(instrument);
        }
        if let Some(tracer) = &mut tracer {
            manager = manager.instrumented(tracer);
        }
        let outcome = manager.run(pipeline, module);
        remarks.warnings.append(&mut manager.take_warnings());
        remarks.differences = manager.version_differences().to_vec();
        remarks.output = manager.take_output();
        remarks.statistics.extend_from_slice(manager.statistics());
        outcome
    }
}
