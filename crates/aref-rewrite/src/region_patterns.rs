//! Canonicalisation patterns for any op that [declares its flow](aref_ir::decl::OpDecl::flow) and is not isolated.
//!
//! The first two take the uses away from needless results and block arguments, and the third then removes those.

use aref_ir::decl::RegionSuccessor;
use aref_ir::flow::Junction;
use aref_ir::{Module, Op, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::Rewriter;

/// Replaces each result and argument of `op` that can only ever be a copy of one value with that value.
pub fn forward_sole_sources(rewriter: &mut Rewriter<'_>, op: Op) -> Option<()> {
    let (lists, mut outcome) = (value_lists(rewriter, op, 1), None);
    for &value in lists.iter().flat_map(|list| &list.values) {
        if rewriter.is_used(value)
            && let Some(source) = sole_source(rewriter, &lists, value)
            && can_stand_for(rewriter, op, source, value)
        {
            rewriter.replace_uses(value, source);
            outcome = Some(());
        }
    }
    outcome
}

/// Where two results of `op`, or two arguments of one of its blocks, always get the same values, uses only the first.
pub fn merge_duplicates(rewriter: &mut Rewriter<'_>, op: Op) -> Option<()> {
    let mut outcome = None;
    for list in value_lists(rewriter, op, 2) {
        if list.feeders.is_empty() {
            continue;
        }
        let mut firsts = FxHashMap::default();
        for (index, &value) in list.values.iter().enumerate() {
            let Some(inputs) = list.inputs(rewriter, index) else {
                break;
            };
            let first = *firsts.entry(inputs).or_insert(value);
            if first != value && rewriter.is_used(value) {
                rewriter.replace_uses(value, first);
                outcome = Some(());
            }
        }
    }
    outcome
}

/// Stops passing along each value that is used neither as an argument nor as a result.
pub fn drop_unused(rewriter: &mut Rewriter<'_>, op: Op) -> Option<()> {
    let (mut outcome, mut kept_results) = (None, None);
    for junction in junctions(rewriter, op) {
        let is_used = |outputs: &[Value]| outputs.iter().any(|&value| rewriter.is_used(value));
        let keep: SmallVec<[bool; 16]> = (0..)
            .map(|index| junction.outputs(rewriter, index))
            .take_while(|outputs| !outputs.is_empty())
            .map(|outputs| is_used(&outputs))
            .collect();
        if keep.contains(&false) {
            retain_inputs_and_arguments(rewriter, junction, &keep);
            outcome = Some(());
            if junction.has_results(rewriter) {
                kept_results = Some(keep);
            }
        }
    }
    if let Some(keep) = kept_results {
        rewriter.retain_results(op, |index| keep[index]);
    }
    outcome
}

fn retain_inputs_and_arguments(rewriter: &mut Rewriter<'_>, junction: Junction, keep: &[bool]) {
    let keeps = |index: usize, first| {
        let number = index.checked_sub(first);
        number.and_then(|number| keep.get(number)) != Some(&false)
    };
    for feeder in junction.feeders(rewriter) {
        let first = rewriter.forwarded_range(feeder).start;
        rewriter.modify(feeder, |m| {
            m.retain_operands(feeder, |index| keeps(index, first))
        });
    }
    for block in junction.blocks(rewriter).collect::<Vec<_>>() {
        let first = rewriter.arguments(block).len() - junction.arguments(rewriter, block).len();
        rewriter.modify(junction.op(), |m| {
            m.retain_arguments(block, |index| keeps(index, first))
        });
    }
}

fn junctions(m: &Module, op: Op) -> SmallVec<[Junction; 2]> {
    let into_regions = m
        .regions(op)
        .filter_map(|region| Junction::into_region(m, region));
    let mut junctions: SmallVec<_> = into_regions.chain(Junction::of_results(m, op)).collect();
    junctions.sort_unstable();
    junctions.dedup();
    junctions
}

/// The results of an op, or the arguments that one of its blocks is handed, and the ops that can hand them over.
struct ValueList {
    values: SmallVec<[Value; 4]>,
    feeders: SmallVec<[Op; 2]>,
}

impl ValueList {
    /// `None` if a feeder does not say what it gives.
    fn inputs(&self, m: &Module, index: usize) -> Option<SmallVec<[Value; 2]>> {
        let input = |&feeder| m.forwarded(feeder).get(index).copied();
        self.feeders.iter().map(input).collect()
    }
}

/// Those of at least `least` values.
fn value_lists(m: &Module, op: Op, least: usize) -> SmallVec<[ValueList; 3]> {
    let mut lists = SmallVec::new();
    let mut add = |junction: Junction, successor, values: SmallVec<[Value; 4]>| {
        if values.len() >= least {
            let mut feeders = junction.feeders(m);
            feeders.retain(|&mut feeder| may_go(m, op, feeder, successor));
            lists.push(ValueList { values, feeders });
        }
    };
    for region in m.regions(op) {
        if let Some(entry) = m.entry(region)
            && m.arguments(entry).len() >= least
            && let Some(junction) = Junction::into_region(m, region)
        {
            let arguments = junction.arguments(m, entry).into();
            add(junction, RegionSuccessor::Region(region), arguments);
        }
    }
    if m.results(op).len() >= least
        && let Some(junction) = Junction::of_results(m, op)
    {
        add(junction, RegionSuccessor::Parent, m.results(op).collect());
    }
    lists
}

fn may_go(m: &Module, op: Op, feeder: Op, successor: RegionSuccessor) -> bool {
    let successors = if feeder == op {
        m.entry_successors(op, &[])
    } else {
        m.exit_successors(feeder, &[])
    };
    successors.is_none_or(|successors| successors.contains(&successor))
}

/// The one value outside `lists` that `value` is a copy of, by however many steps through them.
fn sole_source(m: &Module, lists: &[ValueList], value: Value) -> Option<Value> {
    let mut pending: SmallVec<[Value; 4]> = smallvec![value];
    let (mut seen, mut source) = (FxHashSet::default(), None);
    while let Some(next) = pending.pop() {
        match position(lists, m, next) {
            Some((list, index)) => {
                for input in list.inputs(m, index)? {
                    // Only values in the lists can lead round in a circle.
                    if position(lists, m, input).is_none() || seen.insert(input) {
                        pending.push(input);
                    }
                }
            }
            None if source.is_some_and(|source| source != next) => return None,
            None => source = Some(next),
        }
    }
    source
}

fn position<'l>(
    lists: &'l [ValueList],
    m: &Module,
    value: Value,
) -> Option<(&'l ValueList, usize)> {
    let number = |value| {
        let (ValueDef::Result(_, number) | ValueDef::Argument(_, number)) = m.def(value);
        number as usize
    };
    lists.iter().find_map(|list| {
        let index = number(value).checked_sub(number(list.values[0]))?;
        (list.values.get(index) == Some(&value)).then_some((list, index))
    })
}

/// Whether `source` is defined wherever `value`, a result or an argument of `op`, is.
fn can_stand_for(m: &Module, op: Op, source: Value, value: Value) -> bool {
    m.ty(source) == m.ty(value) && !m.is_defined_in(source, op)
}
