//! From a file or a text to a verified module of some release.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use aref_dialects::{Release, detect, name_releases, untried_releases};
use aref_ir::{Context, Diagnostic, Module, Source};

use crate::input::{self, Entry, KernelMetadata, Log};
use crate::{Result, Session};

/// How to read an input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ParseOptions {
    /// The release that wrote it. `None` takes the newest whose syntax fits.
    pub release: Option<Release>,
    /// Whether to keep ops, types and attributes of unknown dialects. Such ops must be in generic form.
    pub allow_unregistered: bool,
    /// In a log, the number of the dump to read or the name of its pass; see [`dumps`](crate::dumps). In a trace of
    /// tritonparse's, the number or the name of a kernel.
    pub dump: Option<String>,
}

impl From<Release> for ParseOptions {
    fn from(release: Release) -> Self {
        Self {
            release: Some(release),
            ..Self::default()
        }
    }
}

/// A verified module, and how it was read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The module.
    pub module: Module,
    /// The release that it was read as.
    pub release: Release,
    /// What may not be as was meant.
    pub warnings: Vec<Diagnostic>,
}

/// How much of a source is one module.
pub(crate) enum Extent {
    /// All of it, or one dump if it is a log.
    Whole,
    /// These bytes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Part(Range<usize>),
}

/// Parsing. Every module that is returned has been verified.
impl Session {
    /// Reads the file at `path` as the newest release that fits.
    pub fn parse_file(&self, path: impl AsRef<Path>) -> Result<Module> {
        Ok(self
            .parse(&self.files.load(path)?, &ParseOptions::default())?
            .module)
    }

    /// Reads `text` as the newest release that fits. `name` is what messages call it.
    pub fn parse_text(&self, name: &str, text: impl Into<String>) -> Result<Module> {
        Ok(self
            .parse(
                &input::from_text(name, text.into()),
                &ParseOptions::default(),
            )?
            .module)
    }

    /// Reads `source` as `options` say. It may also be a dump log, the output of a crash, or a trace of tritonparse's.
    ///
    /// ```
    /// use aref::{Release, Session, Source};
    ///
    /// let parsed = Session::new().parse(&Source::new("k.mlir", "module {}"), &Release::V3_6.into())?;
    /// assert_eq!(parsed.release, Release::V3_6);
    /// # Ok::<(), aref::Error>(())
    /// ```
    pub fn parse(&self, source: &Arc<Source>, options: &ParseOptions) -> Result<Parsed> {
        Ok(self.parse_extent(source, Extent::Whole, options)?)
    }

    pub(super) fn parse_extent(
        &self,
        source: &Arc<Source>,
        extent: Extent,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        self.traced(source, || match extent {
            Extent::Whole => self.parse_file_or_log(source, options),
            Extent::Part(range) => self.parse_range(source, range, options),
        })
    }

    /// Reads one module of a log.
    #[cfg(feature = "cli")]
    pub(crate) fn parse_entry(
        &self,
        entry: &Entry,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        let source = entry.source.clone()?;
        self.traced(&source, || self.read_entry(entry, options))
    }

    /// Reads a file that Triton has described as `metadata`.
    #[cfg(feature = "cli")]
    pub(crate) fn parse_compiled(
        &self,
        source: &Arc<Source>,
        metadata: Option<&KernelMetadata>,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        self.traced(source, || {
            as_recorded(metadata, options, |options| {
                self.parse_file_or_log(source, options)
            })
        })
    }

    fn traced(
        &self,
        source: &Source,
        parse: impl FnOnce() -> Result<Parsed, Diagnostic>,
    ) -> Result<Parsed, Diagnostic> {
        let _span = self.trace.span(source.name(), "parse");
        parse().inspect_err(|_| self.trace.instant(source.name(), "error"))
    }

    fn parse_file_or_log(
        &self,
        source: &Arc<Source>,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        let log = Log::of(source);
        if let Some(selector) = &options.dump {
            let (entry, warning) = log.select(selector)?;
            let mut parsed = self.read_entry(entry, options)?;
            parsed.warnings.extend(warning);
            return Ok(parsed);
        }
        let whole = || self.parse_range(source, 0..source.text().len(), options);
        let Some(entry) = log.sole_entry()? else {
            return whole().map_err(|error| input::explain_crash(error, source.text()));
        };
        if !log.may_be_plain_ir() {
            return self.read_entry(entry, options);
        }

        whole().or_else(|error| match error.position() {
            Some(position) if entry.dump.range.contains(&position.offset()) => {
                Err(entry.explain(error))
            }
            _ => self.read_entry(entry, options),
        })
    }

    fn read_entry(&self, entry: &Entry, options: &ParseOptions) -> Result<Parsed, Diagnostic> {
        let source = entry.source.clone()?;
        let read =
            |options: &ParseOptions| self.parse_range(&source, entry.dump.range.clone(), options);
        as_recorded(entry.metadata.as_ref(), options, read).map_err(|error| entry.explain(error))
    }

    fn parse_range(
        &self,
        source: &Arc<Source>,
        range: Range<usize>,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        let context = |release| self.context_for(release, options);
        let read = match options.release {
            Some(release) => match aref_text::parse(&context(release), source, range) {
                Ok(module) => Ok((release, module)),
                Err(error) => Err(name_releases(error, release)),
            },
            None => detect(source, range, context),
        };
        let (release, module) =
            read.map_err(|error| input::suspect_fork(input::explain(error), options.release))?;
        Ok(Parsed {
            module,
            release,
            warnings: Vec::new(),
        })
    }

    fn context_for(&self, release: Release, options: &ParseOptions) -> Context {
        let context = self
            .context(release)
            .clone()
            .allowing_unregistered(options.allow_unregistered);
        context.with_guessed_version(options.release.is_none())
    }

    /// If the release of `module` was guessed, the newest other one that fits its text and that `matters` accepts.
    pub(super) fn other_fit(
        &self,
        module: &Module,
        matters: impl Fn(Release) -> bool,
    ) -> Option<Release> {
        let (guessed, range) = (module.context(), module.source_range());
        let source = module.source().filter(|_| guessed.is_version_guessed())?;
        let options = ParseOptions {
            allow_unregistered: guessed.allows_unregistered(),
            ..ParseOptions::default()
        };
        let fits = |release| {
            aref_text::parse(&self.context_for(release, &options), source, range.clone()).is_ok()
        };
        untried_releases(source, &range, Release::of(guessed)?)
            .into_iter()
            .find(|&other| matters(other) && fits(other))
    }
}

/// Reads as the release that `metadata` names, unless another is asked for. A build between two releases has the number
/// of one and perhaps the syntax of the other, so if that fails, the release is left to detection.
fn as_recorded(
    metadata: Option<&KernelMetadata>,
    options: &ParseOptions,
    parse: impl Fn(&ParseOptions) -> Result<Parsed, Diagnostic>,
) -> Result<Parsed, Diagnostic> {
    if let (None, release @ Some(_)) = (
        options.release,
        metadata.and_then(|metadata| metadata.release),
    ) && let Ok(parsed) = parse(&ParseOptions {
        release,
        ..options.clone()
    }) {
        return Ok(parsed);
    }
    parse(options)
}
