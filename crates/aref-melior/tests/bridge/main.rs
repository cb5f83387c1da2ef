//! All tests of the bridge, in one binary because linking MLIR is slow.

mod conversion;
mod oracle;
mod pass;
#[path = "../../../../tests/properties/programs/mod.rs"]
mod programs;

use aref::{Module, PrintOptions, Release, Session, Source};
use melior::Context;
use melior::dialect::DialectRegistry;

/// A context that knows all of MLIR's dialects, and keeps Triton's as unregistered ones.
fn mlir_context() -> Context {
    let dialects = DialectRegistry::new();
    melior::utility::register_all_dialects(&dialects);
    let context = Context::new_with_registry(&dialects, false);
    context.load_all_available_dialects();
    context.set_allow_unregistered_dialects(true);
    context
}

fn parse(session: &Session, release: Release, text: &str) -> Module {
    session
        .parse(&Source::new("input.mlir", text), &release.into())
        .unwrap_or_else(|error| panic!("{error}"))
        .module
}

/// All that is in `module`: its generic form, with locations.
fn everything(module: &Module) -> String {
    let mut options = PrintOptions::default();
    (options.generic, options.debug_info, options.local_scope) = (true, true, true);
    aref::text::print(module, &options)
}
