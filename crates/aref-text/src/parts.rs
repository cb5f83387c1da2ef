//! The deprecated way to change a large module's functions on several threads.

#![allow(deprecated)]

use std::sync::Arc;

use aref_ir::{Module, Source};

use crate::PrintOptions;

/// The text of a large module, to be changed in runs of functions.
#[deprecated = "parse the whole module, and use `Module::change_in_parallel`"]
pub struct Parts<'a> {
    source: &'a Source,
    options: PrintOptions,
}

impl<'a> Parts<'a> {
    /// `None` unless `source` is large, and there are threads to share it among.
    pub fn of(source: &'a Source, options: PrintOptions) -> Option<Self> {
        let is_shared = source.text().len() >= 256 << 10 && rayon::current_num_threads() > 1;
        is_shared.then_some(Self { source, options })
    }

    /// Text from which to tell the module's context.
    pub fn sample(&self) -> Arc<Source> {
        Source::new(self.source.name(), self.source.text())
    }

    /// The text of the whole module after `change`, and what each call of that returned. It is called on each part,
    /// once the module has been read in the context of `sample`, and verified.
    ///
    /// `None` means that the module has to be treated as a whole.
    pub fn print_changed<T: Send>(
        &self,
        sample: &Module,
        change: impl Fn(&mut Module) -> Option<T> + Sync,
    ) -> Option<(String, Vec<T>)> {
        let context = sample.context().clone().multithreaded(true);
        let mut module =
            crate::parse(&context, &self.sample(), 0..self.source.text().len()).ok()?;
        let reports = module.change_in_parallel(module.root(), change)?;
        Some((crate::print(&module, &self.options), reports))
    }
}
