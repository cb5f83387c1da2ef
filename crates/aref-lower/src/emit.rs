//! Builds runs of ops that share a location and a partition.

use aref_ir::{Dictionary, InsertPoint, Loc, Module, Op, OpSpec, Type, Value};
use aref_rewrite::Rewriter;

use crate::partition::placement;

/// Builds ops one after another, each with the same location and inherited attributes.
pub(crate) struct Emitter<'r, 'm> {
    rewriter: &'r mut Rewriter<'m>,
    loc: Loc,
    attrs: Dictionary,
}

impl<'r, 'm> Emitter<'r, 'm> {
    /// Builds at `point`, in no partition.
    pub(crate) fn at(rewriter: &'r mut Rewriter<'m>, point: InsertPoint, loc: Loc) -> Self {
        rewriter.set_point(point);
        Self { rewriter, loc, attrs: Dictionary::default() }
    }

    /// Builds just before `op`, with its location, partitions and pipeline stage.
    pub(crate) fn in_place_of(rewriter: &'r mut Rewriter<'m>, op: Op) -> Self {
        rewriter.set_point(InsertPoint::Before(op));
        Self { loc: rewriter.loc(op), attrs: placement(rewriter, op), rewriter }
    }

    /// The same emitter, for a few ops with another location.
    pub(crate) fn located(&mut self, loc: Loc) -> Emitter<'_, 'm> {
        Emitter { rewriter: self.rewriter, loc, attrs: self.attrs.clone() }
    }

    pub(crate) fn module(&self) -> &Module {
        self.rewriter
    }

    pub(crate) fn module_mut(&mut self) -> &mut Module {
        self.rewriter.module_mut()
    }

    pub(crate) fn loc(&self) -> Loc {
        self.loc
    }

    /// Builds the op called `name`, with what `fill` puts in it.
    pub(crate) fn op(&mut self, name: &'static str, fill: impl FnOnce(OpSpec) -> OpSpec) -> Op {
        self.rewriter.build(fill(OpSpec::new(name, self.loc).attrs(self.attrs.clone())))
    }

    /// [`Emitter::op`] for an op with one result.
    pub(crate) fn value(&mut self, name: &'static str, ty: Type, fill: impl FnOnce(OpSpec) -> OpSpec) -> Value {
        let op = self.op(name, |spec| fill(spec.result(ty)));
        self.rewriter.result(op, 0)
    }

    /// An `i32` op that has nothing but operands.
    pub(crate) fn arith<const N: usize>(&mut self, name: &'static str, operands: [Value; N]) -> Value {
        self.value(name, self.rewriter.context().i32(), |spec| spec.operands(operands))
    }

    pub(crate) fn i32(&mut self, number: i64) -> Value {
        self.constant(number, self.rewriter.context().i32())
    }

    pub(crate) fn truth(&mut self) -> Value {
        self.constant(1, self.rewriter.context().i1())
    }

    pub(crate) fn equal(&mut self, left: Value, right: Value) -> Value {
        let context = self.rewriter.context();
        let eq = context.int_attr(0, context.i64());
        self.value("arith.cmpi", context.i1(), |spec| spec.operands([left, right]).attr("predicate", eq))
    }

    fn constant(&mut self, number: i64, ty: Type) -> Value {
        let value = self.rewriter.context().int_attr(number, ty.clone());
        self.value("arith.constant", ty, |spec| spec.attr("value", value))
    }
}
