//! What is left of cutting a module's text into runs of functions.

#![allow(deprecated)]

use std::convert::Infallible;
use std::marker::PhantomData;
use std::sync::Arc;

use aref_ir::{Module, Source};

use crate::PrintOptions;

/// The text of a large module, cut into runs of functions. No text is cut, so there is no such value.
#[deprecated = "parse the whole module; the verifier, the passes and the printer share its functions among threads"]
pub struct Parts<'a>(Infallible, PhantomData<&'a Source>);

impl<'a> Parts<'a> {
    /// Always `None`, which tells the caller to treat the module as a whole.
    pub fn of(_: &'a Source, _: PrintOptions) -> Option<Self> {
        None
    }

    /// The module with only its first function.
    pub fn sample(&self) -> Arc<Source> {
        match self.0 {}
    }

    /// The text of the whole module after a change to each part.
    pub fn print_changed<T: Send>(
        &self,
        _: &Module,
        _: impl Fn(&mut Module) -> Option<T> + Sync,
    ) -> Option<(String, Vec<T>)> {
        match self.0 {}
    }
}
