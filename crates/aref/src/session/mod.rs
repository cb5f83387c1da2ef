//! The [`Session`]: all that is shared between the modules of one process.

mod compile;
mod parse;
mod reproducer;

use std::sync::{Arc, OnceLock};

use aref_dialects::{DIALECTS, Release};
use aref_ir::decl::{Dialect, Registry};
use aref_ir::{Context, Diagnostic, Interner, Module};
use aref_rewrite::{Pass, PassRegistry, Pipeline};
use aref_text::PrintOptions;

#[cfg(feature = "cli")]
pub(crate) use compile::Remarks;
pub use compile::{Job, Output};
pub(crate) use parse::Extent;
pub use parse::{ParseOptions, Parsed};

use crate::trace::Recorder;
use crate::{FilePool, Rendered, Result, ResultCache};

const DEFAULT_CACHE_BYTES: usize = 64 << 20;

/// Parses, transforms, checks and prints modules, from any number of threads.
///
/// It is made to live as long as the process. Its memory follows what is in use: types, attributes and files go with
/// their last handle, and the cache of results has a limit. Making one builds no table and starts no thread.
#[derive(Debug)]
pub struct Session {
    interner: Interner,
    own_dialects: Vec<&'static Dialect>,
    contexts: [OnceLock<Context>; Release::ALL.len()],
    is_multithreaded: bool,
    checks_patterns: bool,
    passes: PassRegistry,
    files: FilePool,
    cache: ResultCache,
    trace: Recorder,
}

const _: fn() = || {
    fn shareable<T: Send + Sync>() {}
    shareable::<Session>();
};

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

/// Setting up.
impl Session {
    /// A session with Triton's dialects, all of this crate's passes, and a cache of 64 MiB.
    pub fn new() -> Self {
        let mut passes = PassRegistry::default();
        aref_passes::register_passes(&mut passes);
        aref_lower::register_passes(&mut passes);
        aref_specialize::register_passes(&mut passes);
        passes.register(crate::check::CheckBarriersPass::default);
        Self {
            interner: Interner::default(),
            own_dialects: Vec::new(),
            contexts: Default::default(),
            is_multithreaded: true,
            checks_patterns: false,
            passes,
            files: FilePool::default(),
            cache: ResultCache::new(DEFAULT_CACHE_BYTES),
            trace: Recorder::default(),
        }
    }

    /// Adds a pass that pipelines can name. `make` returns it with its default options.
    #[must_use]
    pub fn with_pass<P: Pass + 'static>(
        mut self,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        self.passes.register(make);
        self.cache.clear();
        self
    }

    /// Adds a dialect beside Triton's, in every release.
    #[must_use]
    pub fn with_dialect(mut self, dialect: &'static Dialect) -> Self {
        self.own_dialects.push(dialect);
        self.contexts = Default::default();
        self.cache.clear();
        self
    }

    /// Whether the functions of a large module may be worked on by several threads, as they are by default.
    #[must_use]
    pub fn with_threading(self, is_multithreaded: bool) -> Self {
        Self {
            is_multithreaded,
            contexts: Default::default(),
            ..self
        }
    }

    /// Whether every pass catches a pattern that misreports whether it changed anything; see
    /// [`Greedy::checking`](aref_rewrite::Greedy::checking). It is off by default, because it is slow.
    #[must_use]
    pub fn with_pattern_checks(self, checks_patterns: bool) -> Self {
        self.cache.clear();
        Self {
            checks_patterns,
            contexts: Default::default(),
            ..self
        }
    }

    /// Sets how many bytes the [cache](Self::cache) may hold. 0 turns it off.
    #[must_use]
    pub fn with_cache_limit(self, bytes: usize) -> Self {
        Self {
            cache: ResultCache::new(bytes),
            ..self
        }
    }
}

/// What it owns.
impl Session {
    /// The home of its modules' types and attributes.
    pub fn interner(&self) -> &Interner {
        &self.interner
    }

    /// The files that are loaded.
    pub fn files(&self) -> &FilePool {
        &self.files
    }

    /// The results of [`Session::compile`].
    pub fn cache(&self) -> &ResultCache {
        &self.cache
    }

    /// The recorder of what it does, which is off until [started](Recorder::start).
    pub fn trace(&self) -> &Recorder {
        &self.trace
    }

    /// The passes that pipelines can name.
    pub fn passes(&self) -> &PassRegistry {
        &self.passes
    }

    /// The context of one release, for building a module with no text: `Module::new(session.context(release))`.
    pub fn context(&self, release: Release) -> &Context {
        self.contexts[release as usize].get_or_init(|| {
            let registry = match self.own_dialects.as_slice() {
                [] => Arc::clone(release.registry()),
                own => Arc::new(Registry::new(&[DIALECTS, own].concat(), release.version())),
            };
            Context::new(&self.interner, registry)
                .multithreaded(self.is_multithreaded)
                .checking_patterns(self.checks_patterns)
        })
    }
}

/// Pipelines and text.
impl Session {
    /// Reads a pipeline such as `"nvws-lower-aref{num-stages=2}, cse"`, with or without `builtin.module( )` around it.
    pub fn pipeline(&self, text: &str) -> Result<Pipeline> {
        Ok(self.passes.parse(text)?)
    }

    /// The text of `module` in custom form, without locations.
    pub fn print(&self, module: &Module) -> String {
        self.print_with(module, &PrintOptions::default())
    }

    /// The text of `module`, as `options` say.
    pub fn print_with(&self, module: &Module, options: &PrintOptions) -> String {
        let _span = self.trace.span(track_of(module), "print");
        aref_text::print(module, options)
    }

    /// Shows `diagnostic` with its line of IR, and with its line of Python if that file is there.
    pub fn render<'a>(&'a self, diagnostic: &'a Diagnostic) -> Rendered<'a> {
        Rendered {
            diagnostic,
            files: &self.files,
            is_coloured: false,
        }
    }
}

/// The track on which work on `module` is recorded.
pub(crate) fn track_of(module: &Module) -> &str {
    module.source().map_or("<built>", |source| source.name())
}
