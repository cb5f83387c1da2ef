//! Copies what one partition runs of a loop.

use aref_dialects::ttg::partition::{Partitions, STAGES};
use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS};
use aref_dialects::{nvws, scf};
use aref_ir::{
    Block, Diagnostic, Dictionary, InsertPoint, Mapping, Module, Op, Region, Result, Type, Value,
    Walk,
};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashSet;

use crate::loops::is_control;
use crate::normalize::require_normal;

/// Builds the body of one partition.
pub(super) struct Copier<'a> {
    partition: i32,
    /// The ops beside the loop that are split, and the loop.
    split: &'a FxHashSet<Op>,
    /// The block that holds them.
    home: Block,
    mapping: Mapping,
    /// The blocks that are still to be filled. Copies go to the last.
    blocks: Vec<Block>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(partition: i32, split: &'a FxHashSet<Op>, home: Block, body: Block) -> Self {
        Self {
            partition,
            split,
            home,
            mapping: Mapping::default(),
            blocks: vec![body],
        }
    }

    /// What stands for `value` in the partition, if the partition computes it.
    pub(super) fn copy_of(&self, value: Value) -> Option<Value> {
        Some(self.mapping.value(value)).filter(|&copy| copy != value)
    }

    /// Appends the partition's share of `root`. A loop, and the ops in it, lose their annotations.
    pub(super) fn copy(&mut self, r: &mut Rewriter<'_>, root: Op) -> Result {
        let mut walk = Walk::new(root);
        while let Some(op) = walk.next_entered(r) {
            let (point, loc) = (
                InsertPoint::End(self.blocks[self.blocks.len() - 1]),
                r.loc(op),
            );
            r.at(point, loc);
            if let Some(parent) = r.parent(op)
                && op != root
                && r.next_op(op).is_none()
            {
                self.close_block(r, parent, op)?;
            } else if !super::runs_in(r, op, self.partition) {
                walk.skip_nested();
            } else if is_control(r, op) {
                self.open_control(r, op)?;
            } else {
                self.copy_whole(r, op, op == root)?;
                walk.skip_nested();
            }
        }
        Ok(())
    }

    fn copy_whole(&mut self, r: &mut Rewriter<'_>, op: Op, keeps_annotations: bool) -> Result {
        if let Some(phi) = nvws::ArefPhi::of(r, op) {
            let chosen = match self.copy_of(phi.local(r)) {
                Some(local) => local,
                None => self.operand(r, op, phi.remote(r))?,
            };
            self.mapping.insert(phi.result(r), chosen);
            return Ok(());
        }
        let copy = r.clone_op(op, &mut self.mapping);
        for user in r.pre_order(op) {
            for &operand in r.operands(user) {
                self.operand(r, user, operand)?;
            }
        }
        let mut walk = Walk::new(copy);
        while !keeps_annotations && let Some(inner) = walk.next_entered(r) {
            let attrs = without_annotations(r, inner);
            r.module_mut().set_attrs(inner, attrs);
        }
        Ok(())
    }

    /// Builds the copy of a loop or a branch, with the results that the partition has, and opens its blocks.
    fn open_control(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result {
        let kept = self.kept_results(r, op)?;
        let results = pick(&r.results(op).collect::<Vec<_>>(), &kept);
        let types: Vec<Type> = results.iter().map(|&result| r.ty(result).clone()).collect();
        let regions: Vec<Region> = r
            .regions(op)
            .map(|region| self.empty_region(r.module_mut(), region, &kept))
            .collect();
        let copy = if let Some(old) = scf::For::of(r, op) {
            let [lower, upper, step] =
                [old.lower(r), old.upper(r), old.step(r)].map(|bound| self.operand(r, op, bound));
            let inits = self.operands(r, op, &pick(old.inits(r), &kept))?;
            let new = scf::for_(r, types, lower?, upper?, step?, &inits, &regions);
            locate_arguments(r.module_mut(), new);
            new.op()
        } else if let Some(old) = scf::If::of(r, op) {
            let condition = self.operand(r, op, old.condition(r))?;
            scf::if_(r, types, condition, &regions).op()
        } else {
            let inits = self.operands(r, op, &pick(r.forwarded(op), &kept))?;
            scf::while_(r, types, &inits, &regions).op()
        };
        for (result, copy) in results.into_iter().zip(r.results(copy)) {
            self.mapping.insert(result, copy);
        }
        let attrs = without_annotations(r, op);
        r.module_mut().set_attrs(copy, attrs);
        self.blocks
            .extend(r.regions(copy).rev().filter_map(|region| r.entry(region)));
        Ok(())
    }

    /// A copy of `region` with no ops. Of the arguments that match the results, it has those at the `kept` positions.
    fn empty_region(&mut self, m: &mut Module, region: Region, kept: &[usize]) -> Region {
        let copy = m.create_region();
        if let Some(old) = m.entry(region) {
            let arguments = match m
                .region_owner(region)
                .and_then(|owner| scf::For::of(m, owner))
            {
                Some(for_loop) => [
                    vec![for_loop.induction(m)],
                    pick(for_loop.iter_args(m), kept),
                ]
                .concat(),
                None => pick(m.arguments(old), kept),
            };
            let block = m.add_block(copy);
            for argument in arguments {
                let new = m.add_argument(block, m.ty(argument).clone(), m.value_loc(argument));
                self.mapping.insert(argument, new);
            }
        }
        copy
    }

    /// Ends the copy of the block of `parent` that `terminator` ends.
    fn close_block(&mut self, r: &mut Rewriter<'_>, parent: Op, terminator: Op) -> Result {
        let kept = self.kept_results(r, parent)?;
        let passed = self.operands(r, terminator, &pick(r.forwarded(terminator), &kept))?;
        if let Some(condition) = scf::Condition::of(r, terminator) {
            let goes_on = self.operand(r, terminator, condition.condition(r))?;
            scf::condition(r, goes_on, &passed);
        } else {
            // An empty yield is implicit, and so has no location of its own.
            let loc = r.loc(if passed.is_empty() {
                parent
            } else {
                terminator
            });
            r.located(loc, |r| scf::yield_(r, &passed));
        }
        self.blocks.pop();
        Ok(())
    }

    /// The positions of the results of a loop or a branch that the partition has.
    fn kept_results(&self, m: &Module, op: Op) -> Result<Vec<usize>> {
        let types =
            |values: &[Value]| -> Vec<&Type> { values.iter().map(|&value| m.ty(value)).collect() };
        if let Some(while_loop) = scf::While::of(m, op)
            && types(while_loop.inits(m)) != types(while_loop.forwarded(m))
        {
            require_normal(m, while_loop)?;
        }
        let outputs = super::outputs(m, op)?.into_iter().enumerate();
        let kept = outputs.filter(|(_, partitions)| partitions.contains(self.partition));
        Ok(kept.map(|(index, _)| index).collect())
    }

    fn operands(&self, m: &Module, user: Op, values: &[Value]) -> Result<Vec<Value>> {
        values
            .iter()
            .map(|&value| self.operand(m, user, value))
            .collect()
    }

    /// What the partition has for `value`: its own copy, or the value itself if it comes from outside.
    fn operand(&self, m: &Module, user: Op, value: Value) -> Result<Value> {
        if let Some(copy) = self.copy_of(value) {
            return Ok(copy);
        }
        let owner = m
            .defining_op(value)
            .or_else(|| m.block_owner(m.defining_block(value)?));
        match owner.and_then(|owner| m.ancestor_in(self.home, owner)) {
            Some(outermost) if self.split.contains(&outermost) => Err(self.missing(m, user, value)),
            _ => Ok(value),
        }
    }

    fn missing(&self, m: &Module, user: Op, value: Value) -> Diagnostic {
        let partition = self.partition;
        let problem = format_args!(
            "runs in partition {partition}, and uses a value that is not computed there"
        );
        let origin = match m
            .defining_op(value)
            .and_then(|op| Partitions::of(m, op)?.first())
        {
            Some(other) if other != partition => format!("partition {other} computes it here"),
            _ => "it comes from here".to_owned(),
        };
        m.op_error(user, problem)
            .with_note(m.error_at(m.value_loc(value), origin))
            .with_hint("a value can leave its partition only through an aref, which --nvws-insert-aref adds")
    }
}

fn pick(values: &[Value], positions: &[usize]) -> Vec<Value> {
    positions
        .iter()
        .filter_map(|&position| values.get(position).copied())
        .collect()
}

/// MLIR's builder gives the induction variable the location of the loop, and each other argument that of its init.
fn locate_arguments(m: &mut Module, for_loop: scf::For) {
    m.set_argument_loc(for_loop.induction(m), m.loc(for_loop.op()));
    for (argument, init) in for_loop
        .iter_args(m)
        .to_vec()
        .into_iter()
        .zip(for_loop.inits(m).to_vec())
    {
        m.set_argument_loc(argument, m.value_loc(init));
    }
}

fn without_annotations(m: &Module, op: Op) -> Dictionary {
    let annotations = [PARTITION, PARTITION_OUTPUTS, STAGES];
    m.attrs(op)
        .filtered(m.context(), |entry| !annotations.contains(&entry.name()))
}
