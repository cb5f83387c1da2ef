//! Patterns of `cf.switch`.

use aref_ir::{Module, Op};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use super::{Edge, only_way_into};
use crate::cf::{self, Switch, case_values_attr};
use crate::matching::require;

/// Where a switch goes, in a form that can be edited.
struct Table {
    default: Edge,
    cases: Vec<(i64, Edge)>,
}

impl Table {
    fn of(m: &Module, switch: Switch) -> Self {
        let (operands, targets) = (m.operands(switch.op()), m.successors(switch.op()));
        let ranges = cf::switch_operands(m, switch.op()).into_iter().zip(targets);
        let mut edges = ranges.map(|(range, &target)| Edge {
            target,
            values: operands[range].to_vec(),
        });
        Self {
            default: edges.next().expect("a verified switch has a default"),
            cases: switch.case_numbers(m).zip(edges).collect(),
        }
    }

    fn edge_for(&self, number: i64) -> &Edge {
        let case = self.cases.iter().find(|(case, _)| *case == number);
        case.map_or(&self.default, |(_, edge)| edge)
    }

    /// Replaces `old` with a switch that goes by this table.
    fn replace(self, r: &mut Rewriter, old: Switch) -> Option<()> {
        let (mut targets, mut values, mut sizes) =
            (vec![self.default.target], Vec::new(), Vec::new());
        for (_, edge) in &self.cases {
            targets.push(edge.target);
            values.extend(&edge.values);
            sizes.push(edge.values.len() as i64);
        }
        let flag = old.flag(r);
        let new = cf::switch(r, flag, &self.default.values, &values, &sizes, &targets);
        if !self.cases.is_empty() {
            let numbers = self.cases.iter().map(|&(number, _)| number).collect();
            let numbers = case_values_attr(r.context(), r.ty(flag).clone(), numbers);
            new.set_case_values(r.module_mut(), Some(&numbers));
        }
        r.erase(old.op());
        Some(())
    }
}

/// Drops the cases that `is_needless` picks, if there are any.
fn drop_cases(
    r: &mut Rewriter,
    switch: Switch,
    is_needless: impl Fn(i64, &Edge, &Edge) -> bool,
) -> Option<()> {
    let mut table = Table::of(r, switch);
    let count = table.cases.len();
    table
        .cases
        .retain(|(number, edge)| !is_needless(*number, edge, &table.default));
    require(table.cases.len() < count)?;
    table.replace(r, switch)
}

pub(super) fn take_only_default(r: &mut Rewriter, switch: Switch) -> Option<()> {
    require(switch.case_numbers(r).next().is_none())?;
    Table::of(r, switch).default.take(r, switch.op())
}

pub(super) fn drop_cases_like_default(r: &mut Rewriter, switch: Switch) -> Option<()> {
    // Of two cases with one number the first wins, and so must stay.
    let mut numbers = FxHashSet::default();
    require(switch.case_numbers(r).all(|number| numbers.insert(number)))?;
    drop_cases(r, switch, |_, edge, default| edge == default)
}

pub(super) fn take_constant_case(r: &mut Rewriter, switch: Switch) -> Option<()> {
    let number = r.constant(switch.flag(r))?.as_int()?;
    Table::of(r, switch).edge_for(number).take(r, switch.op())
}

pub(super) fn skip_forwarders(r: &mut Rewriter, switch: Switch) -> Option<()> {
    let mut table = Table::of(r, switch);
    let mut has_skipped = table.default.skip_forwarder(r);
    for (_, edge) in &mut table.cases {
        has_skipped |= edge.skip_forwarder(r);
    }
    require(has_skipped)?;
    table.replace(r, switch)
}

/// The switch on the same flag that is the only way to `switch`, and the index of the successor that leads there.
fn earlier_switch(m: &Module, switch: Switch) -> Option<(Switch, usize)> {
    let (earlier, index): (Op, _) = only_way_into(m, m.block(switch.op())?)?;
    let earlier = Switch::of(m, earlier)?;
    (earlier.flag(m) == switch.flag(m)).then_some((earlier, index))
}

/// After one case of an earlier switch, the flag is known.
pub(super) fn repeat_earlier_case(r: &mut Rewriter, switch: Switch) -> Option<()> {
    let (earlier, index) = earlier_switch(r, switch)?;
    let number = earlier.case_numbers(r).nth(index.checked_sub(1)?)?;
    Table::of(r, switch).edge_for(number).take(r, switch.op())
}

/// After the default of an earlier switch, the flag is none of that one's cases.
pub(super) fn drop_excluded_cases(r: &mut Rewriter, switch: Switch) -> Option<()> {
    let (earlier, 0) = earlier_switch(r, switch)? else {
        return None;
    };
    let excluded: FxHashSet<i64> = earlier.case_numbers(r).collect();
    drop_cases(r, switch, |number, _, _| excluded.contains(&number))
}
