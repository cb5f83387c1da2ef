//! A builder with an insertion point. Under the greedy driver, each of its edits queues the ops that it concerns.

mod blocks;

use std::ops::Deref;

use aref_ir::{
    Attr, Dictionary, InsertPoint, Loc, Mapping, Module, Op, OpName, OpSpec, Role, Type, Use, Value,
};
use smallvec::SmallVec;

use crate::worklist::Worklist;

/// Builds, replaces and erases ops. It dereferences to its [`Module`], for reading.
///
/// Ops that are built one after another stand in that order. Typed builders, such as `arith::addi`, give each op the
/// rewriter's current location and inherited attributes.
pub struct Rewriter<'m> {
    module: &'m mut Module,
    /// Always `Before` or `End`, so that building does not move it.
    point: InsertPoint,
    loc: Loc,
    inherited: Dictionary,
    worklist: Option<&'m mut Worklist>,
    may_have_edited: bool,
}

impl<'m> Rewriter<'m> {
    /// A rewriter that builds at `point` and serves no driver.
    pub fn new(module: &'m mut Module, point: InsertPoint) -> Self {
        Self {
            point: settle(module, point),
            module,
            loc: Loc::UNKNOWN,
            inherited: Dictionary::default(),
            worklist: None,
            may_have_edited: false,
        }
    }

    pub(crate) fn recording(module: &'m mut Module, op: Op, worklist: &'m mut Worklist) -> Self {
        Self {
            loc: module.loc(op),
            module,
            point: InsertPoint::Before(op),
            inherited: Dictionary::default(),
            worklist: Some(worklist),
            may_have_edited: false,
        }
    }

    /// Where the next op goes.
    pub fn point(&self) -> InsertPoint {
        self.point
    }

    /// Changes where the next op goes.
    pub fn set_point(&mut self, point: InsertPoint) {
        self.point = settle(self.module, point);
    }

    /// Makes typed builders work at `point` and `loc`, with no inherited attributes.
    pub fn at(&mut self, point: InsertPoint, loc: Loc) -> &mut Self {
        self.set_point(point);
        (self.loc, self.inherited) = (loc, Dictionary::default());
        self
    }

    /// Makes typed builders work just before `op`, at its location, with no inherited attributes.
    pub fn before(&mut self, op: Op) -> &mut Self {
        self.at(InsertPoint::Before(op), self.module.loc(op))
    }

    /// Makes typed builders give each op `attrs`, until the next [`Rewriter::at`].
    pub fn inheriting(&mut self, attrs: Dictionary) -> &mut Self {
        self.inherited = attrs;
        self
    }

    /// Runs `build` with `loc` as the current location.
    pub fn located<T>(&mut self, loc: Loc, build: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.loc, loc);
        let built = build(self);
        self.loc = usual;
        built
    }

    /// The location that typed builders give. For a pattern it starts as that of the matched op.
    pub fn current_loc(&self) -> Loc {
        self.loc
    }

    /// An empty op of this kind, with the current location and the inherited attributes.
    pub fn spec(&self, name: OpName) -> OpSpec {
        OpSpec::of_kind(name, self.loc).attrs(self.inherited.clone())
    }

    /// The module, for edits that the driver need not hear of before its next iteration.
    pub fn module_mut(&mut self) -> &mut Module {
        self.may_have_edited = true;
        self.module
    }

    /// Whether the module has been borrowed for writing through it.
    pub(crate) fn may_have_edited(&self) -> bool {
        self.may_have_edited
    }

    /// Creates an op at the insertion point.
    pub fn build(&mut self, spec: OpSpec) -> Op {
        let point = self.point;
        let op = self.module_mut().build(point, spec);
        self.touch(op);
        op
    }

    /// Creates an op at the insertion point, and returns its first result.
    ///
    /// # Panics
    /// If it has none.
    pub fn build_value(&mut self, spec: OpSpec) -> Value {
        let op = self.build(spec);
        self.module.result(op, 0)
    }

    /// Puts a deep copy of `op` at the insertion point; see [`Module::clone_op`].
    pub fn clone_op(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let copy = self.module_mut().clone_op(op, mapping);
        self.module.insert(copy, self.point);
        if let Some(worklist) = &mut self.worklist {
            self.module
                .pre_order(copy)
                .for_each(|inner| worklist.push(self.module, inner));
        }
        copy
    }

    /// Moves `op` to `point`.
    pub fn move_op(&mut self, op: Op, point: InsertPoint) {
        self.step_past(op);
        self.module_mut().insert(op, point);
        self.touch(op);
    }

    /// Changes `op` in place, through `edit`.
    pub fn modify<T>(&mut self, op: Op, edit: impl FnOnce(&mut Module) -> T) -> T {
        let outcome = edit(self.module_mut());
        self.touch(op);
        outcome
    }

    /// Makes one operand `value`.
    pub fn set_use(&mut self, operand: Use, value: Value) {
        self.modify(operand.op, |m| {
            m.set_operand(operand.op, operand.index, value)
        });
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        if let Some(worklist) = &mut self.worklist {
            self.module
                .users(old)
                .for_each(|user| worklist.push(self.module, user));
        }
        self.module_mut().replace_uses(old, new);
    }

    /// Puts `values` in the place of the results of `op`, and erases it.
    ///
    /// # Panics
    /// If there is not one value for each result.
    pub fn replace(&mut self, op: Op, values: impl IntoIterator<Item = Value>) {
        let mut values = values.into_iter();
        for result in self.module.results(op) {
            self.replace_uses(result, values.next().expect("a value for each result"));
        }
        assert!(
            values.next().is_none(),
            "more values than '{}' has results",
            self.module.name(op)
        );
        self.erase(op);
    }

    /// Creates an op at the insertion point, and [replaces](Rewriter::replace) `op` with its results.
    pub fn replace_with_new(&mut self, op: Op, spec: OpSpec) -> Op {
        let new = self.build(spec);
        self.replace(op, self.module.results(new));
        new
    }

    /// Replaces `op` with one that has further results of these types, and all else that `op` had, regions included.
    pub fn append_results(&mut self, op: Op, types: impl IntoIterator<Item = Type>) -> Op {
        let old_types = self.results(op).map(|result| self.ty(result).clone());
        let new = self.rebuild(op, old_types.chain(types).collect());
        self.replace(op, self.results(new).take(self.results(op).len()));
        new
    }

    /// Replaces `op` with one that lacks the results whose index `keep` refuses. Nothing may use those any more.
    pub fn retain_results(&mut self, op: Op, mut keep: impl FnMut(usize) -> bool) -> Op {
        let numbered = self.results(op).enumerate();
        let (indices, kept): (Vec<usize>, Vec<Value>) =
            numbered.filter(|&(index, _)| keep(index)).unzip();
        let types = kept.iter().map(|&result| self.ty(result).clone()).collect();
        let new = self.rebuild(op, types);
        self.retain_result_attrs(new, &indices);
        for (old, new) in kept.into_iter().zip(self.results(new)) {
            self.replace_uses(old, new);
        }
        self.erase(op);
        new
    }

    fn retain_result_attrs(&mut self, op: Op, indices: &[usize]) {
        let context = self.context().clone();
        let dialects = context.registry().dialects();
        for name in dialects.iter().flat_map(|dialect| dialect.result_attrs) {
            if let Some(all) = self.attr(op, name).and_then(Attr::as_array) {
                let kept = indices.iter().filter_map(|&index| all.get(index).cloned());
                let kept = context.array_attr(kept);
                self.module_mut().set_attr(op, name, kept);
            }
        }
    }

    /// Builds an op like `op` just before it, which takes over its regions and has results of these types.
    pub fn rebuild(&mut self, op: Op, types: Vec<Type>) -> Op {
        let m = self.module_mut();
        let mut spec = OpSpec::of_kind(m.op_name(op).clone(), m.loc(op)).attrs(m.attrs(op).clone());
        for (group, &operand) in m.operand_groups(op).zip(m.operands(op)) {
            spec = spec.operand_in(Role::Group(group), operand);
        }
        let spec = m.regions(op).fold(spec.results(types), OpSpec::region);
        let new = m.build(InsertPoint::Before(op), spec);
        self.touch(new);
        new
    }

    /// Erases `op` and all that is in it.
    pub fn erase(&mut self, op: Op) {
        self.step_past(op);
        self.may_have_edited = true;
        let Some(worklist) = &mut self.worklist else {
            return self.module.erase(op);
        };
        // Users go before what they use, so that each source is seen to lose its last use.
        let doomed: SmallVec<[Op; 8]> = self.module.pre_order(op).collect();
        for &inner in doomed.iter().rev() {
            worklist.push_sources(self.module, inner);
            self.module.erase(inner);
        }
    }

    fn touch(&mut self, op: Op) {
        if let Some(worklist) = &mut self.worklist {
            worklist.push(self.module, op);
        }
    }

    /// Keeps the insertion point where it is when `op` leaves.
    fn step_past(&mut self, op: Op) {
        if self.point == InsertPoint::Before(op) {
            self.set_point(InsertPoint::After(op));
        }
    }
}

impl Deref for Rewriter<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

/// The same place, named by what follows it.
fn settle(module: &Module, point: InsertPoint) -> InsertPoint {
    let (next, block) = match point {
        InsertPoint::After(op) => (module.next_op(op), module.block(op)),
        InsertPoint::Start(block) => (module.first_op(block), Some(block)),
        InsertPoint::Before(_) | InsertPoint::End(_) => return point,
    };
    next.map(InsertPoint::Before)
        .or(block.map(InsertPoint::End))
        .unwrap_or(point)
}
