//! What the folders of `arith` and `math` share: a view of the op being folded, and evaluation of constants.
//!
//! Evaluation treats a scalar, a splat and a full `dense` alike, and yields poison if any operand is poison.

mod float;
mod int;

use std::cell::Cell;

use aref_ir::decl::{Fold, Folded, Version};
use aref_ir::scalar::{ScalarOp, ScalarType};
use aref_ir::{Attr, AttrKind, DYNAMIC, Module, Op, Type, Value};

pub(crate) use float::Float;
pub(crate) use int::Int;

/// Makes a fold hook of a `fn(&mut Site) -> Option<Fold>`.
macro_rules! folder {
    ($fold:expr) => {
        |module, op, constants| {
            $crate::folding::Site {
                module,
                op,
                constants,
            }
            .fold_by($fold)
        }
    };
}
pub(crate) use folder;

/// One element of a constant.
pub(crate) trait Element: Copy {
    /// The element of type `ty` that attributes hold as `raw`.
    fn from_raw(raw: i128, ty: &Type) -> Option<Self>;
}

/// The op being folded, with the constant behind each of its operands.
pub(crate) struct Site<'a> {
    pub(crate) module: &'a mut Module,
    pub(crate) op: Op,
    pub(crate) constants: &'a [Option<Attr>],
}

impl Site<'_> {
    pub(crate) fn fold_by(mut self, fold: impl FnOnce(&mut Self) -> Option<Fold>) -> Fold {
        fold(&mut self).into()
    }

    /// Whether the release is `first` or a later one.
    pub(crate) fn since(&self, first: Version) -> bool {
        self.module.context().version() >= first
    }

    pub(crate) fn operands<const N: usize>(&self) -> [Value; N] {
        first_operands(self.module, self.op)
    }

    /// The type of the first result.
    pub(crate) fn ty(&self) -> &Type {
        self.module.ty(self.module.result(self.op, 0))
    }

    /// The op that defines `value`, if it is called `name`.
    pub(crate) fn producer(&self, value: Value, name: &str) -> Option<Op> {
        self.module
            .defining_op(value)
            .filter(|&op| self.module.name(op) == name)
    }

    /// The operands of the op that defines `value`, if it is called `name`.
    pub(crate) fn inputs_of<const N: usize>(&self, value: Value, name: &str) -> Option<[Value; N]> {
        self.producer(value, name)
            .map(|op| first_operands(self.module, op))
    }

    /// Whether `op` has all of `flags` set in its attribute `name`.
    pub(crate) fn has_flags(&self, op: Op, name: &str, flags: i64) -> bool {
        self.module
            .int_attr(op, name)
            .is_some_and(|set| set & flags == flags)
    }

    /// Whether the operand at `index` is a scalar or splat constant that passes `test`.
    pub(crate) fn is<E: Element>(&self, index: usize, test: impl FnOnce(E) -> bool) -> bool {
        self.constants[index]
            .as_ref()
            .and_then(uniform)
            .is_some_and(test)
    }

    /// Like [`Site::is`], for the MLIR folders that look at the IR, and so miss a constant that only `sccp` knows of.
    pub(crate) fn is_written<E: Element>(
        &self,
        index: usize,
        test: impl FnOnce(E) -> bool,
    ) -> bool {
        let constant = self.module.constant(self.module.operands(self.op)[index]);
        constant.and_then(uniform).is_some_and(test)
    }

    pub(crate) fn is_poison(&self, index: usize) -> bool {
        self.constants[index]
            .as_ref()
            .is_some_and(crate::ub::is_poison)
    }

    /// The constant of the type of result `index` whose elements are all `value`.
    pub(crate) fn splat_for(&self, index: usize, value: i128) -> Option<Attr> {
        constant_of(
            self.module,
            self.module.ty(self.module.result(self.op, index)),
            [Some(value)],
        )
    }

    /// Folds to the constant whose elements are all `value`.
    pub(crate) fn splat(&self, value: i128) -> Option<Fold> {
        self.splat_for(0, value).map(Fold::from)
    }

    /// Folds to the constant that `compute` gives for the operands' elements, unless it refuses one.
    pub(crate) fn evaluate<E: Element, const N: usize>(
        &self,
        compute: impl Fn([E; N]) -> Option<i128>,
    ) -> Option<Fold> {
        self.evaluate_for(0, compute).map(Fold::from)
    }

    /// Folds to what the declaration says that it computes from integers, or casts.
    pub(crate) fn evaluate_declared(&self) -> Option<Fold> {
        self.declared_result(0).map(Fold::from)
    }

    /// Like [`Site::evaluate_declared`], for the result at `index`.
    pub(crate) fn declared_result(&self, index: usize) -> Option<Attr> {
        match self.module.scalar_op(self.op, index)? {
            ScalarOp::Int(op) => self.evaluate_for(index, |[a, b]: [Int; 2]| {
                op.apply_wide(a.width, a.signed, b.signed)
            }),
            ScalarOp::IntFunction(function) => self.evaluate_for(index, |[x]: [Int; 1]| {
                Some(function.apply_wide(x.width, x.signed))
            }),
            ScalarOp::Cast(cast) => {
                let [operand] = self.operands();
                let from = ScalarType::of(self.module.ty(operand))?;
                let to = ScalarType::of(self.ty())?;
                self.evaluate_for(index, |[bits]: [i128; 1]| match from {
                    ScalarType::Int(width) => cast.apply(from, to, Int::new(bits, width).signed),
                    ScalarType::Float(_) => cast.apply(from, to, bits),
                })
            }
            _ => None,
        }
    }

    /// Like [`Site::evaluate`], for the MLIR folders that go by whether the last element alone is defined.
    ///
    /// `compute` gives an element and that verdict. Poison is not passed on.
    pub(crate) fn evaluate_judging_last(
        &self,
        compute: impl Fn([Int; 2]) -> (i128, bool),
    ) -> Option<Fold> {
        let is_defined = Cell::new(false);
        let folded = self.evaluate(|operands| {
            let (element, verdict) = compute(operands);
            is_defined.set(verdict);
            Some(element)
        });
        folded.filter(|_| is_defined.get())
    }

    /// Like [`Site::evaluate`], for the result at `index`.
    pub(crate) fn evaluate_for<E: Element, const N: usize>(
        &self,
        index: usize,
        compute: impl Fn([E; N]) -> Option<i128>,
    ) -> Option<Attr> {
        let poison = self
            .constants
            .iter()
            .flatten()
            .find(|constant| crate::ub::is_poison(constant));
        if poison.is_some() || self.constants.iter().any(Option::is_none) {
            return poison.cloned();
        }
        self.evaluate_elements(index, &|at| {
            let mut elements = [element(self.constants[0].as_ref()?, at)?; N];
            for (slot, constant) in elements.iter_mut().zip(self.constants).skip(1) {
                *slot = element(constant.as_ref()?, at)?;
            }
            compute(elements)
        })
    }

    /// The constant for the result at `index`, from its element at each position that the operands have.
    pub(crate) fn evaluate_elements(
        &self,
        index: usize,
        element_at: &dyn Fn(usize) -> Option<i128>,
    ) -> Option<Attr> {
        let lengths = self
            .constants
            .iter()
            .flatten()
            .map(|constant| match constant.kind() {
                AttrKind::Dense { values, .. } => values.len(),
                _ => 1,
            });
        constant_of(
            self.module,
            self.module.ty(self.module.result(self.op, index)),
            (0..lengths.max()?).map(element_at),
        )
    }

    /// Makes the operand at `index` be `value`.
    pub(crate) fn rewire(&mut self, index: usize, value: Value) -> Option<Fold> {
        self.module.set_operand(self.op, index, value);
        Some(Fold::InPlace)
    }
}

/// The constant of type `ty` with these elements, or with this one everywhere.
pub(crate) fn constant_of(
    module: &Module,
    ty: &Type,
    elements: impl IntoIterator<Item = Option<i128>>,
) -> Option<Attr> {
    let (mut elements, width, ty) = (elements.into_iter(), ty.element().bit_width()?, ty.clone());
    let kind = match ty.shape() {
        Some(shape) if width <= 64 && !shape.contains(&DYNAMIC) => AttrKind::Dense {
            values: elements
                .map(|raw| Some(raw? as i64))
                .collect::<Option<_>>()?,
            ty,
        },
        _ if ty.element() != &ty || width > 128 => return None,
        _ if ty.float_kind().is_some() => AttrKind::Float {
            bits: elements.next()?? as u64,
            ty,
        },
        _ if ty.is_float() => return None,
        _ => AttrKind::Int {
            value: elements.next()??,
            ty,
        },
    };
    Some(module.context().attr(kind))
}

/// Folds an op with two results.
pub(crate) fn both(first: impl Into<Fold>, second: Option<Attr>) -> Option<Fold> {
    let Fold::Replace(mut results) = first.into() else {
        return None;
    };
    results.push(Folded::Constant(second?));
    Some(Fold::Replace(results))
}

/// The one number in a scalar or a splat.
pub(crate) fn uniform<E: Element>(constant: &Attr) -> Option<E> {
    match constant.kind() {
        AttrKind::Dense { values, .. } if values.len() != 1 => None,
        _ => element(constant, 0),
    }
}

/// The element at position `at`. A scalar or a splat has its one number everywhere.
pub(crate) fn element<E: Element>(constant: &Attr, at: usize) -> Option<E> {
    match constant.kind() {
        AttrKind::Int { value, ty } => E::from_raw(*value, ty),
        AttrKind::Float { bits, ty } => E::from_raw(i128::from(*bits), ty),
        AttrKind::Dense { ty, values } => E::from_raw(
            i128::from(*values.get(at).or(values.first())?),
            ty.element(),
        ),
        _ => None,
    }
}

/// An element's bits, whatever its type.
impl Element for i128 {
    fn from_raw(raw: i128, ty: &Type) -> Option<Self> {
        ty.bit_width()
            .map(|width| Int::new(raw, width.clamp(1, 128)).unsigned() as i128)
    }
}

fn first_operands<const N: usize>(module: &Module, op: Op) -> [Value; N] {
    let operands = module.operands(op);
    std::array::from_fn(|index| operands[index])
}
