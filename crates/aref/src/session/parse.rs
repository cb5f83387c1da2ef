//! From a file or a text to a verified module of some release.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use aref_dialects::{Release, detect, name_releases, untried_releases};
use aref_ir::{Context, Diagnostic, Module, Source};

use crate::{Result, Session, input};

/// How to read an input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ParseOptions {
    /// The release that wrote it. `None` takes the newest whose syntax fits.
    pub release: Option<Release>,
    /// Whether to keep ops, types and attributes of unknown dialects. Such ops must be in generic form.
    pub allow_unregistered: bool,
    /// In a dump log, the number of the dump to read or the name of its pass; see [`dumps`](crate::dumps).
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

    /// Reads `source` as `options` say.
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
        let _span = self.trace.span(source.name(), "parse");
        let parsed = match extent {
            Extent::Whole => self.parse_file_or_log(source, options),
            Extent::Part(range) => self.parse_range(source, range, options),
        };
        parsed.map_err(|error| {
            self.trace.instant(source.name(), "error");
            input::explain(error)
        })
    }

    fn parse_file_or_log(
        &self,
        source: &Arc<Source>,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        let whole = || self.parse_range(source, 0..source.text().len(), options);
        let mut warnings = Vec::new();
        let Some(dump) = input::select_dump(source, options.dump.as_deref(), &mut warnings)? else {
            return whole();
        };
        // A lone banner may be just a comment in a file that was cut from a log and then edited.
        if options.dump.is_none()
            && let Ok(parsed) = whole()
        {
            return Ok(parsed);
        }
        let parsed = self.parse_range(source, dump.range.clone(), options);
        Ok(Parsed {
            warnings,
            ..parsed.map_err(|error| dump.explain(source, error))?
        })
    }

    fn parse_range(
        &self,
        source: &Arc<Source>,
        range: Range<usize>,
        options: &ParseOptions,
    ) -> Result<Parsed, Diagnostic> {
        let context = |release| self.context_for(release, options);
        let (release, module) = match options.release {
            Some(release) => {
                let module = aref_text::parse(&context(release), source, range);
                (
                    release,
                    module.map_err(|error| name_releases(error, release))?,
                )
            }
            None => detect(source, range, context)?,
        };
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
