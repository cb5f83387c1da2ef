//! How control passes through loops and branches.

use aref_ir::decl::FlowPoint::{Parent, Region};
use aref_ir::decl::{RegionFlow, RegionSuccessor, route};
use aref_ir::{Attr, Module, Op};

use super::trip_count;
use crate::folding::{Int, uniform};

pub(super) const FOR: RegionFlow =
    RegionFlow::new(&[route(&[Parent, Region(0)], &[Region(0), Parent])])
        .own_arguments(1)
        .narrow(by_trip_count);

pub(super) const WHILE: RegionFlow = RegionFlow::new(&[
    route(&[Parent, Region(1)], &[Region(0)]),
    route(&[Region(0)], &[Region(1), Parent]),
])
.narrow(after_condition);

pub(super) const IF: RegionFlow = RegionFlow::BRANCH.narrow(chosen_branch);
pub(super) const SWITCH: RegionFlow = RegionFlow::BRANCH.narrow(chosen_case);

/// With a step of one, the induction variable cannot wrap past the bound.
pub(super) fn always_ends(module: &Module, op: Op) -> bool {
    let step = module.constant(super::For(op).step(module));
    step.and_then(uniform).is_some_and(Int::is_one)
}

fn by_trip_count(module: &Module, from: Op, _: &[Option<Attr>]) -> Option<RegionSuccessor> {
    if !trip_count::is_after_mlir_22(module, from) {
        return None;
    }
    let entered = super::For::of(module, from);
    let repeat = entered.or_else(|| super::For::of(module, module.parent(from)?))?;
    let trips = trip_count::of_for(module, repeat)?;
    match (entered, trips) {
        (Some(_), 0) | (None, 1) => Some(RegionSuccessor::Parent),
        (Some(_), _) => Some(RegionSuccessor::Region(repeat.region(module))),
        (None, _) => None,
    }
}

fn after_condition(
    module: &Module,
    from: Op,
    constants: &[Option<Attr>],
) -> Option<RegionSuccessor> {
    super::Condition::of(module, from)?;
    if constants.first()?.as_ref()?.as_bool()? {
        let repeated = super::While::of(module, module.parent(from)?)?;
        Some(RegionSuccessor::Region(repeated.after_region(module)))
    } else {
        Some(RegionSuccessor::Parent)
    }
}

fn chosen_branch(module: &Module, from: Op, constants: &[Option<Attr>]) -> Option<RegionSuccessor> {
    let branch = super::If::of(module, from)?;
    Some(RegionSuccessor::Region(
        if constants.first()?.as_ref()?.as_bool()? {
            branch.then_region(module)
        } else {
            branch.else_region(module)
        },
    ))
}

fn chosen_case(module: &Module, from: Op, constants: &[Option<Attr>]) -> Option<RegionSuccessor> {
    let switch = super::IndexSwitch::of(module, from)?;
    let number = constants.first()?.as_ref()?.as_int()?;
    let mut cases = switch.cases(module).iter().zip(switch.case_regions(module));
    Some(RegionSuccessor::Region(
        match cases.find(|&(&case, _)| case == number) {
            Some((_, region)) => region,
            None => switch.default_region(module),
        },
    ))
}
