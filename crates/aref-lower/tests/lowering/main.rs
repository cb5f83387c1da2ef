//! Tests of the aref lowerings through the public API. The FileCheck tests are in `lit/`.

mod releases;
mod slots;
mod snapshots;

use aref_dialects::Release;
use aref_ir::{Interner, Module, Source};
use aref_rewrite::{PassManager, PassRegistry};

/// `text`, read as `release`, after `pipeline`; and the manager that ran it.
fn run(release: Release, text: &str, pipeline: &str) -> (Module, PassManager<'static>) {
    let context = release
        .context(&Interner::default())
        .allowing_unregistered(true);
    let mut module = aref_text::parse(&context, &Source::new("kernel.mlir", text), ..)
        .unwrap_or_else(|e| panic!("{e}"));
    let (mut passes, mut manager) = (PassRegistry::default(), PassManager::default());
    aref_lower::register_passes(&mut passes);
    manager
        .run(&passes.parse(pipeline).unwrap(), &mut module)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    (module, manager)
}
