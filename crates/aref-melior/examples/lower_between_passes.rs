//! Lowers a kernel's arefs inside MLIR's pass manager, between two of MLIR's own passes, and prints the result.
//!
//!     cargo run --example lower_between_passes -- ../../docs/examples/hopper_matmul.mlir

use std::sync::Arc;

use aref::{Release, Session};
use aref_melior::melior::dialect::DialectRegistry;
use aref_melior::melior::pass::{PassManager, transform};
use aref_melior::melior::{Context, utility};
use aref_melior::{ArefPass, from_mlir, to_mlir};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args()
        .nth(1)
        .ok_or("usage: lower_between_passes KERNEL.mlir")?;
    let session = Arc::new(Session::new());
    let kernel = session.parse_file(path)?;
    let release = Release::of(kernel.context()).ok_or("not a module of Triton's")?;

    let dialects = DialectRegistry::new();
    utility::register_all_dialects(&dialects);
    let context = Context::new_with_registry(&dialects, true);
    context.load_all_available_dialects();
    context.set_allow_unregistered_dialects(true);

    let manager = PassManager::new(&context);
    manager.add_pass(transform::create_canonicalizer());
    manager.add_pass(
        ArefPass::new(
            Arc::clone(&session),
            session.pipeline("nvws-lower-aref")?,
            release,
        )
        .into(),
    );
    manager.add_pass(transform::create_loop_invariant_code_motion());

    let mut module = to_mlir(&context, &kernel)?;
    manager.run(&mut module)?;
    print!("{}", session.print(&from_mlir(&session, &module, release)?));
    Ok(())
}
