//! Pieces that the checks of Triton's ops share.
//!
//! An op's own checks run once its declaration holds, so each required role is there and has a type that suits it.

use std::fmt::Display;

use aref_ir::decl::Version;
use aref_ir::{Attr, Module, Op, Result, Type};

use crate::memdesc::MemDesc;

/// Fails with a message about the op unless the condition holds. The message is formatted only on failure.
macro_rules! ensure {
    ($subject:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return $subject.fail(format_args!($($message)+));
        }
    };
}
pub(crate) use ensure;

/// The op that is being checked.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) module: &'a Module,
    pub(crate) op: Op,
}

/// Makes an op's `verify` hook of functions that each check a [`Subject`].
macro_rules! checks {
    ($($check:expr),+ $(,)?) => {
        |module, op| {
            let subject = $crate::check::Subject { module, op };
            $($check(subject)?;)+
            Ok(())
        }
    };
}
pub(crate) use checks;

/// The shape and the element type of a tensor, a memory descriptor or a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tile<'a> {
    pub(crate) shape: &'a [i64],
    pub(crate) element: &'a Type,
}

impl<'a> Tile<'a> {
    pub(crate) fn of(ty: &'a Type) -> Self {
        match MemDesc::of(ty) {
            Some(MemDesc { shape, element, .. }) => Self { shape, element },
            None => Self {
                shape: ty.shape().unwrap_or_default(),
                element: ty.element(),
            },
        }
    }

    pub(crate) fn rank(self) -> usize {
        self.shape.len()
    }

    /// How many elements it has.
    pub(crate) fn size(self) -> i64 {
        self.shape
            .iter()
            .fold(1, |size, &dimension| size.saturating_mul(dimension))
    }
}

impl<'a> Subject<'a> {
    #[cold]
    pub(crate) fn fail<T>(self, message: impl Display) -> Result<T> {
        Err(self.module.op_error(self.op, message))
    }

    /// Whether the module is of this release or a later one.
    pub(crate) fn is_since(self, version: Version) -> bool {
        self.module.context().version() >= version
    }

    /// The types of the operands or results in `role`.
    pub(crate) fn types(self, role: &'static str) -> impl Iterator<Item = &'a Type> {
        let Self { module, op } = self;
        module
            .operands_in(op, role)
            .iter()
            .copied()
            .chain(module.results_in(op, role))
            .map(|value| module.ty(value))
    }

    pub(crate) fn operand_types(self) -> impl ExactSizeIterator<Item = &'a Type> + Clone {
        self.module
            .operands(self.op)
            .iter()
            .map(|&value| self.module.ty(value))
    }

    pub(crate) fn result_types(self) -> impl ExactSizeIterator<Item = &'a Type> + Clone {
        self.module
            .results(self.op)
            .map(|value| self.module.ty(value))
    }

    /// How many operands `role` has.
    pub(crate) fn count(self, role: &'static str) -> usize {
        self.module.operands_in(self.op, role).len()
    }

    /// The type in a role that may be empty.
    pub(crate) fn optional(self, role: &'static str) -> Option<&'a Type> {
        let value = self
            .module
            .operand_in(self.op, role)
            .or_else(|| self.module.result_in(self.op, role))?;
        Some(self.module.ty(value))
    }

    /// The type in a required role.
    pub(crate) fn ty(self, role: &'static str) -> &'a Type {
        self.optional(role)
            .expect("the role is declared as required")
    }

    pub(crate) fn tile(self, role: &'static str) -> Tile<'a> {
        Tile::of(self.ty(role))
    }

    /// The type in a required role that takes memory descriptors.
    pub(crate) fn memdesc(self, role: &'static str) -> MemDesc<'a> {
        MemDesc::of(self.ty(role)).expect("the role is declared as a memory descriptor")
    }

    /// An integer, bool or enum attribute; zero if it is absent.
    pub(crate) fn int(self, name: &str) -> i64 {
        self.module.int_attr(self.op, name).unwrap_or(0)
    }

    /// An `array<i32: ...>` attribute; empty if it is absent.
    pub(crate) fn ints(self, name: &str) -> &'a [i64] {
        self.module
            .attr(self.op, name)
            .and_then(Attr::as_ints)
            .unwrap_or_default()
    }

    pub(crate) fn flag(self, name: &str) -> bool {
        self.module.flag(self.op, name)
    }

    /// The attribute `axis`, which must be a dimension of something of this rank.
    pub(crate) fn axis(self, rank: usize) -> Result<usize> {
        let axis = self.int("axis");
        match usize::try_from(axis) {
            Ok(axis) if axis < rank => Ok(axis),
            _ => self.fail(format_args!("axis {axis} is out of bounds for rank {rank}")),
        }
    }

    /// The two roles hold the same type of element.
    pub(crate) fn same_element(self, first: &'static str, second: &'static str) -> Result {
        let (a, b) = (self.tile(first).element, self.tile(second).element);
        ensure!(
            self,
            a == b,
            "element type '{a}' of '{first}' must match element type '{b}' of '{second}'"
        );
        Ok(())
    }

    /// The two roles have the same shape.
    pub(crate) fn same_shape(self, first: &'static str, second: &'static str) -> Result {
        let (a, b) = (self.tile(first).shape, self.tile(second).shape);
        ensure!(
            self,
            a == b,
            "shape {a:?} of '{first}' must match shape {b:?} of '{second}'"
        );
        Ok(())
    }

    /// The two roles have the same shape and hold the same type of element.
    pub(crate) fn same_tile(self, first: &'static str, second: &'static str) -> Result {
        if self.tile(first) == self.tile(second) {
            return Ok(());
        }
        self.same_element(first, second)
            .and(self.same_shape(first, second))
    }

    /// The two roles have as many elements.
    pub(crate) fn same_size(self, first: &'static str, second: &'static str) -> Result {
        let (a, b) = (self.tile(first).size(), self.tile(second).size());
        ensure!(
            self,
            a == b,
            "'{first}' has {a} elements, but '{second}' has {b}"
        );
        Ok(())
    }

    /// The types `found`, each of which is a `noun`, are those that `other` wants.
    pub(crate) fn matching<'t>(
        self,
        noun: &str,
        found: impl ExactSizeIterator<Item = &'t Type>,
        other: &str,
        wanted: impl ExactSizeIterator<Item = &'t Type>,
    ) -> Result {
        let (count, expected) = (found.len(), wanted.len());
        ensure!(
            self,
            count == expected,
            "has {count} {noun}s, but {other} expects {expected}"
        );
        for (index, (found, wanted)) in found.zip(wanted).enumerate() {
            ensure!(
                self,
                found == wanted,
                "{noun} #{index} has type '{found}', but {other} expects '{wanted}'"
            );
        }
        Ok(())
    }

    /// The memory in `role` may be written.
    pub(crate) fn writable(self, role: &'static str) -> Result {
        ensure!(
            self,
            self.memdesc(role).is_mutable,
            "cannot store into immutable memory"
        );
        Ok(())
    }
}

/// Those of its operands and results that have a layout have the same one.
pub(crate) fn same_layout(op: Subject<'_>) -> Result {
    let mut layouts = op
        .operand_types()
        .chain(op.result_types())
        .filter_map(Type::encoding);
    let is_same = layouts
        .next()
        .is_none_or(|first| layouts.all(|layout| layout == first));
    ensure!(
        op,
        is_same,
        "requires the same encoding for all operands and results"
    );
    Ok(())
}

/// `result` is `src` with its dimensions in the attribute `order`.
pub(crate) fn transposed(op: Subject<'_>) -> Result {
    let (order, source, result) = (op.ints("order"), op.tile("src"), op.tile("result"));
    ensure!(
        op,
        order.len() == source.rank() && is_permutation(order),
        "order must be a permutation of 0..rank"
    );
    let is_permuted = order
        .iter()
        .map(|&dimension| &source.shape[dimension as usize])
        .eq(result.shape);
    ensure!(
        op,
        is_permuted,
        "result shape must match the permutation of the source shape"
    );
    op.same_element("src", "result")
}

/// Whether `order` holds each number below its length once.
pub(crate) fn is_permutation(order: &[i64]) -> bool {
    let mut seen: smallvec::SmallVec<[bool; 16]> = smallvec::smallvec![false; order.len()];
    order.iter().all(|&dimension| {
        let slot = usize::try_from(dimension)
            .ok()
            .and_then(|dimension| seen.get_mut(dimension));
        slot.is_some_and(|slot| !std::mem::replace(slot, true))
    })
}

pub(crate) fn is_power_of_two(number: i64) -> bool {
    number > 0 && number.count_ones() == 1
}
