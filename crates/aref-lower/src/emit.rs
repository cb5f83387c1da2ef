//! Builds runs of ops that share a location and a partition.

use aref_dialects::ttg::partition::placement;
use std::ops::{Deref, DerefMut};

use aref_ir::{Dictionary, InsertPoint, Loc, NamedAttr, Op, OpSpec, Type, Value};
use aref_rewrite::Rewriter;
use rustc_hash::FxHashMap;

/// A [`Rewriter`] that gives each op the same location and inherited attributes, until it is moved.
pub(crate) struct Emitter<'r, 'm> {
    rewriter: &'r mut Rewriter<'m>,
    loc: Loc,
    inherited: Dictionary,
    /// Inherited attributes together with one number. Most ops that are built are a few constants, over and over.
    numbered: FxHashMap<(Dictionary, Number, i64), Dictionary>,
}

/// An integer attribute, by what it is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    I32Value,
    I1Value,
    Predicate,
    Count,
    Size,
}

impl<'r, 'm> Emitter<'r, 'm> {
    pub(crate) fn new(rewriter: &'r mut Rewriter<'m>) -> Self {
        Self {
            rewriter,
            loc: Loc::UNKNOWN,
            inherited: Dictionary::default(),
            numbered: FxHashMap::default(),
        }
    }

    /// From now on builds at `point`, in no partition.
    pub(crate) fn at(&mut self, point: InsertPoint, loc: Loc) -> &mut Self {
        self.rewriter.set_point(point);
        (self.loc, self.inherited) = (loc, Dictionary::default());
        self
    }

    /// From now on builds just before `op`, with its location, partitions and pipeline stage.
    pub(crate) fn in_place_of(&mut self, op: Op) -> &mut Self {
        let (loc, inherited) = (self.rewriter.loc(op), placement(self.rewriter, op));
        self.at(InsertPoint::Before(op), loc).inheriting(inherited)
    }

    /// From now on gives each op `attrs`.
    pub(crate) fn inheriting(&mut self, attrs: Dictionary) -> &mut Self {
        self.inherited = attrs;
        self
    }

    /// Runs `build` with another location.
    pub(crate) fn located<T>(&mut self, loc: Loc, build: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.loc, loc);
        let built = build(self);
        self.loc = usual;
        built
    }

    /// Builds the op called `name`, with what `fill` puts in it.
    pub(crate) fn op(&mut self, name: &'static str, fill: impl FnOnce(OpSpec) -> OpSpec) -> Op {
        self.rewriter.build(fill(
            OpSpec::new(name, self.loc).attrs(self.inherited.clone()),
        ))
    }

    /// [`Emitter::op`] for an op with one integer attribute.
    pub(crate) fn numbered_op(
        &mut self,
        name: &'static str,
        (role, number): (Number, i64),
        fill: impl FnOnce(OpSpec) -> OpSpec,
    ) -> Op {
        let context = self.rewriter.context();
        let attrs = self
            .numbered
            .entry((self.inherited.clone(), role, number))
            .or_insert_with(|| {
                let (name, ty) = match role {
                    Number::I32Value => ("value", context.i32()),
                    Number::I1Value => ("value", context.i1()),
                    Number::Predicate => ("predicate", context.i64()),
                    Number::Count => ("count", context.i32()),
                    Number::Size => ("size", context.i32()),
                };
                self.inherited.with(
                    context,
                    [NamedAttr::new(name, context.int_attr(number, ty))],
                )
            });
        self.rewriter
            .build(fill(OpSpec::new(name, self.loc).attrs(attrs.clone())))
    }

    /// [`Emitter::op`] for an op with operands, one result and no attribute of its own.
    pub(crate) fn value(
        &mut self,
        name: &'static str,
        operands: impl IntoIterator<Item = Value>,
        ty: Type,
    ) -> Value {
        let op = self.op(name, |spec| spec.operands(operands).result(ty));
        self.result(op, 0)
    }

    /// [`Emitter::value`] for an `i32`.
    pub(crate) fn arith<const N: usize>(
        &mut self,
        name: &'static str,
        operands: [Value; N],
    ) -> Value {
        self.value(name, operands, self.context().i32())
    }

    pub(crate) fn i32(&mut self, number: i64) -> Value {
        self.numbered_value(
            "arith.constant",
            (Number::I32Value, number),
            &[],
            self.context().i32(),
        )
    }

    pub(crate) fn truth(&mut self) -> Value {
        self.numbered_value(
            "arith.constant",
            (Number::I1Value, 1),
            &[],
            self.context().i1(),
        )
    }

    pub(crate) fn equal(&mut self, left: Value, right: Value) -> Value {
        const EQ: i64 = 0;
        self.numbered_value(
            "arith.cmpi",
            (Number::Predicate, EQ),
            &[left, right],
            self.context().i1(),
        )
    }

    fn numbered_value(
        &mut self,
        name: &'static str,
        number: (Number, i64),
        operands: &[Value],
        ty: Type,
    ) -> Value {
        let op = self.numbered_op(name, number, |spec| {
            spec.operands(operands.iter().copied()).result(ty)
        });
        self.result(op, 0)
    }
}

impl<'m> Deref for Emitter<'_, 'm> {
    type Target = Rewriter<'m>;

    fn deref(&self) -> &Rewriter<'m> {
        self.rewriter
    }
}

impl DerefMut for Emitter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.rewriter
    }
}
