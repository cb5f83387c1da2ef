//! The printer.
//!
//! An alias's name depends on everything else that gets one, so the ops are written first, with holes where types,
//! attributes and locations go. Each distinct one of those is then spelled once, and copied into its holes.

mod aliases;
mod buffer;
mod custom;
mod generic;
mod names;
mod ops;
mod resources;
mod stems;

use aref_ir::decl::Traits;
use aref_ir::{Module, Op};

/// How to print. The default is custom form, with aliases and without locations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Print every op in generic form. This needs no module that verifies.
    pub generic: bool,
    /// Print locations.
    pub debug_info: bool,
    /// Write everything in place, with no aliases.
    pub local_scope: bool,
    /// Print the terminators that custom form leaves out, and with them their attributes and locations.
    pub implicit_terminators: bool,
    /// Call a value by the name in its `loc("name")`, as Triton does in its cache from 3.5 on.
    pub names_from_locations: bool,
}

/// The text of `module`, ending in a newline.
pub fn print(module: &Module, options: &PrintOptions) -> String {
    print_op(module, module.root(), options)
}

/// The text of `op`, ending in a newline. Only the module's root is printed with aliases and resources.
pub fn print_op(module: &Module, op: Op, options: &PrintOptions) -> String {
    // Values from outside the op go by the names that they have in their function.
    let around = || std::iter::once(op).chain(module.ancestors(op));
    let scope = around()
        .find(|&outer| module.has(outer, Traits::ISOLATED))
        .or(around().last())
        .unwrap_or(op);
    let names = names::Names::new(module, scope, options);
    let buffer = ops::Printer::new(module, &names, options).finish(op);
    let is_root = op == module.root();
    let resources = if is_root { module.resources() } else { &[] };
    aliases::fill(module, buffer, is_root && !options.local_scope, resources)
}
