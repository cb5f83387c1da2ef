//! Making a loop or a branch carry more values.

use aref_ir::flow::Junction;
use aref_ir::{InsertPoint, Module, Op, OpSpec, Type, Value};
use aref_rewrite::Rewriter;

/// Adds values of these types to those that pass through `junction`, as block arguments and as results.
///
/// An op that gains results is replaced, so use the junction that is returned. A missing `else` block is made. The op
/// is valid again once each of the junction's [feeders](Junction::feeders) has been given the values, by [`feed`].
pub fn add_results(rewriter: &mut Rewriter, mut junction: Junction, types: &[Type]) -> Junction {
    if junction.has_results(rewriter) {
        let widened = rewriter.append_results(junction.op(), types.iter().cloned());
        junction = junction.moved_to(widened);
    }
    let m = rewriter.module_mut();
    let loc = m.loc(junction.op());
    for region in m.regions(junction.op()) {
        if m.entry(region).is_none() {
            let block = m.add_block(region);
            m.build(
                InsertPoint::End(block),
                OpSpec::new(super::Yield::NAME, loc),
            );
        }
    }
    for block in junction.blocks(m).collect::<Vec<_>>() {
        for ty in types {
            m.add_argument(block, ty.clone(), loc);
        }
    }
    junction
}

/// Appends `values` to what `feeder` hands on: the initial values of a loop, or the operands of a terminator.
pub fn feed(m: &mut Module, feeder: Op, values: impl IntoIterator<Item = Value>) {
    let mut operands = m.operands(feeder).to_vec();
    operands.extend(values);
    m.set_operands(feeder, &operands);
}
