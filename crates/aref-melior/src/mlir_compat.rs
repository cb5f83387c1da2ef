//! Where the standard dialects of a Triton release are not those of MLIR 22.
//!
//! Quotes are escaped inside strings, so a quoted op name in the text is always an op.

use aref::{Diagnostic, Module, Release};

/// The release whose `arith`, `math` and `scf` are MLIR 22's.
const CLOSEST: Release = Release::V3_7;

/// MLIR would drop, without a word, a property that its version of an op lacks.
pub(crate) fn check_known_to_mlir(module: &Module) -> Result<(), Diagnostic> {
    let is_standard = |name: &str| {
        matches!(
            name.split_once('.'),
            Some(("arith" | "math" | "scf" | "cf" | "gpu", _))
        )
    };
    for op in module
        .pre_order(module.root())
        .filter(|&op| is_standard(module.name(op)))
    {
        let (Some(ours), Some(theirs)) = (module.decl(op), CLOSEST.registry().op(module.name(op)))
        else {
            continue;
        };
        let mut names = module.attrs(op).entries().iter().map(|entry| entry.name());
        if let Some(name) =
            names.find(|name| ours.attr(name).is_some() && theirs.attr(name).is_none())
        {
            return Err(module.op_error(
                op,
                format_args!("has the attribute '{name}', which MLIR 22 does not know"),
            ));
        }
    }
    Ok(())
}

/// Leaves out the default that `gpu.barrier` has from Triton 3.8 on.
pub(crate) fn for_mlir(text: &str) -> String {
    text.replace(
        r#""gpu.barrier"() <{scope = #gpu.barrier_scope<workgroup>}>"#,
        r#""gpu.barrier"()"#,
    )
}

/// Leaves out the default that `arith.trunci` does not have in Triton 3.4.
pub(crate) fn from_mlir(text: &str) -> String {
    let without_default =
        |line: &str| line.replacen(" <{overflowFlags = #arith.overflow<none>}>", "", 1);
    let lines = text.split_inclusive('\n');
    lines
        .map(|line| {
            if line.contains(r#""arith.trunci"("#) {
                without_default(line)
            } else {
                line.into()
            }
        })
        .collect()
}
