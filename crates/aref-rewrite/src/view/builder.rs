//! The steps that a typed builder is made of.

use aref_ir::decl::{AttrShape, OpDecl};
use aref_ir::parts::{AttrPart, OperandPart};
use aref_ir::{Block, Op, OpName, OpSpec, Region, Type, Value};

use crate::Rewriter;

/// An op on its way to a rewriter's insertion point, with the rewriter's location and inherited attributes.
///
/// The types of results that are not given are inferred from the declaration.
#[must_use]
pub struct OpBuilder<'r, 'm> {
    rewriter: &'r mut Rewriter<'m>,
    decl: &'static OpDecl,
    spec: OpSpec,
}

impl<'r, 'm> OpBuilder<'r, 'm> {
    /// An op called `name`, with nothing in it yet.
    ///
    /// # Panics
    /// If the module's registry has no such op.
    pub fn new(rewriter: &'r mut Rewriter<'m>, name: &'static str) -> Self {
        let decl = rewriter.context().registry().op(name);
        let decl = decl.unwrap_or_else(|| panic!("the op '{name}' is not registered"));
        let spec = rewriter.spec(OpName::Declared(decl));
        Self {
            rewriter,
            decl,
            spec,
        }
    }

    /// Gives the operands in `role`.
    #[inline]
    pub fn operands<'v>(mut self, role: &'static str, values: impl OperandPart<'v>) -> Self {
        self.spec = self.spec.operands_in(role, values.values().iter().copied());
        self
    }

    /// Gives the types of the results in `role`.
    #[inline]
    pub fn results(mut self, role: &'static str, types: impl IntoIterator<Item = Type>) -> Self {
        self.spec = self.spec.results_in(role, types);
        self
    }

    /// Gives one attribute.
    #[inline]
    pub fn attr<'v>(mut self, name: &'static str, value: impl AttrPart<'v>) -> Self {
        let declared = self.decl.attr(name);
        let shape = declared.map_or(AttrShape::Any, |declared| declared.shape);
        if let Some(attr) = value.to_attr(self.rewriter.context(), shape) {
            self.spec = self.spec.attr(name, attr);
        }
        self
    }

    /// Appends regions that take over the blocks of `regions`.
    pub fn regions(mut self, regions: &[Region]) -> Self {
        self.spec = regions.iter().copied().fold(self.spec, OpSpec::region);
        self
    }

    /// Appends blocks to branch to.
    pub fn successors(mut self, blocks: &[Block]) -> Self {
        self.spec = blocks.iter().copied().fold(self.spec, OpSpec::successor);
        self
    }

    /// Builds the op.
    pub fn build(self) -> Op {
        self.rewriter.build(self.spec.inferring_results())
    }

    /// Builds the op, and returns its first result.
    pub fn build_value(self) -> Value {
        self.rewriter.build_value(self.spec.inferring_results())
    }
}
