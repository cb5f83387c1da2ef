//! Arithmetic, element by element. What it is for one element comes from [`aref_ir::scalar`].

use aref_dialects::{tt, ttng};
use aref_ir::scalar::{FloatFunction, FloatOp, IntOp, ScalarOp};
use aref_ir::{FloatKind, Op};
use smallvec::SmallVec;

use super::Interpreter;
use super::cast::convert;
use crate::error::{Result, Trap};
use crate::value::{Cause, Data, Element, Number, Tensor};

/// Compiles `$body` once for each of the variants, where `$op()` is then a constant, and once for all others.
macro_rules! specialize {
    ($op:ident: $ty:ident::{$($variant:ident),*} => $body:expr) => {
        match $op {
            $($ty::$variant => {
                let $op = || $ty::$variant;
                $body
            })*
            _ => {
                let $op = || $op;
                $body
            }
        }
    };
}

impl Interpreter<'_, '_> {
    pub(super) fn elementwise(&mut self) -> Result {
        let (m, op) = (self.m, self.op());
        for (index, result) in m.results(op).enumerate() {
            let contents = match (m.scalar_op(op, index), m.operands(op)) {
                // It may choose between views or descriptors, or leave an invalid one unchosen.
                (Some(ScalarOp::Select), &[condition, yes, no]) if self.is_uniform(condition) => {
                    self.contents(if self.holds(condition)? { yes } else { no })
                }
                (Some(scalar), _) => self.evaluate(scalar, result)?.into(),
                (None, _) => return Err(self.unsupported()),
            };
            self.partition.set(result, contents);
        }
        Ok(())
    }

    /// Whether `condition` is defined, and the same for all elements.
    fn is_uniform(&self, condition: aref_ir::Value) -> bool {
        self.tensor(condition)
            .is_ok_and(|flags| flags.len() == 1 && flags.cause().is_none())
    }

    /// `scalar` of the operands of the current op.
    pub(super) fn evaluate(&self, scalar: ScalarOp, result: aref_ir::Value) -> Result<Tensor> {
        let operands = self.m.operands(self.op());
        let tensors = self.tensors(operands)?;
        let tensors: SmallVec<[&Tensor; 3]> = tensors.iter().collect();
        let from = operands.first().ok_or_else(|| self.unsupported())?;
        evaluate(
            scalar,
            &tensors,
            self.element(*from)?,
            self.element(result)?,
            self.op(),
        )
    }

    pub(super) fn clamp(&mut self, op: tt::Clampf) -> Result {
        let m = self.m;
        if op.propagate_nan(m) == tt::PropagateNan::All {
            return self.give(self.evaluate(ScalarOp::Clamp, self.result())?);
        }
        let element = self.element(self.result())?;
        let bound = |how, x: &Tensor, limit| {
            evaluate(
                ScalarOp::Float(how),
                &[x, &self.tensor(limit)?],
                element,
                element,
                self.op(),
            )
        };
        let raised = bound(FloatOp::MaxNumber, &self.tensor(op.x(m))?, op.min(m))?;
        self.give(bound(FloatOp::MinNumber, &raised, op.max(m))?)
    }

    /// It computes in `f32` and rounds once. Operands of 4 bits are not modelled.
    pub(super) fn packed_arithmetic(&mut self, op: ttng::PackedArith) -> Result {
        use ttng::PackedOp::*;
        let (m, to) = (self.m, self.element(self.result())?);
        let scalar = match op.op_kind(m) {
            Add => ScalarOp::Float(FloatOp::Add),
            Sub => ScalarOp::Float(FloatOp::Sub),
            Mul => ScalarOp::Float(FloatOp::Mul),
            Min => ScalarOp::Float(FloatOp::MinNumber),
            Max => ScalarOp::Float(FloatOp::MaxNumber),
            Fma => ScalarOp::Fma,
            _ => return Err(self.unsupported()),
        };
        let is_plain = |&operand: &aref_ir::Value| self.len(operand) == self.len(self.result());
        if to.width() < 16 || !m.operands(self.op()).iter().all(is_plain) {
            return Err(Trap::unsupported(
                "packed arithmetic on 4-bit operands or with 8-bit results",
            ));
        }
        self.give(self.evaluate(scalar, self.result())?)
    }
}

/// `scalar` of each element of `operands`, the first of which has elements of type `from`, for a result of type `to`.
pub(super) fn evaluate(
    scalar: ScalarOp,
    operands: &[&Tensor],
    from: Element,
    to: Element,
    op: Op,
) -> Result<Tensor> {
    let all_hold = |holds: fn(&Tensor) -> bool| operands.iter().all(|operand| holds(operand));
    let result = match (scalar, operands, from) {
        (ScalarOp::Select, [condition, yes, no], _) => {
            return Ok(Tensor::select(condition, yes, no));
        }
        (ScalarOp::Cast(cast), [source], _) => return Ok(convert(cast, source, from, to)),
        (ScalarOp::Int(int), [a, b], Element::Int(bits)) if all_hold(Tensor::holds::<i64>) => {
            return Ok(integers(int, bits, a, b, op));
        }
        (ScalarOp::IntFunction(function), [a], Element::Int(bits)) => {
            Some(a.map(|a: i64| function.apply(bits, a)).into_data())
        }
        (ScalarOp::Classify(class), [x], Element::Float(kind)) => {
            let values = x.data().to_f64().into_iter();
            Some(Data::Int(
                values
                    .map(|x| -i64::from(class.contains(x, kind)))
                    .collect(),
            ))
        }
        (ScalarOp::PowInt, [base, exponent], Element::Float(_)) => {
            let [base, exponent] =
                [base, exponent].map(|operand| Tensor::from(operand.data().to_f64()));
            Some(Tensor::zip(&base, &exponent, |a, b| FloatOp::Pow.apply_f64(a, b)).into_data())
        }
        (_, _, Element::Float(FloatKind::F64)) if all_hold(Tensor::holds::<f64>) => {
            floats::<f64>(scalar, operands)
        }
        _ if all_hold(Tensor::holds::<f32>) => floats::<f32>(scalar, operands),
        _ => None,
    };
    match (result, to) {
        (Some(data @ Data::Int(_)), Element::Int(_))
        | (Some(data @ (Data::F32(_) | Data::F64(_))), Element::Float(_)) => {
            Ok(Tensor::from(to.round(data)).tainted_by(operands))
        }
        _ => Err(Trap::unsupported("this function on these types")),
    }
}

fn integers(int: IntOp, bits: u32, a: &Tensor, b: &Tensor, op: Op) -> Tensor {
    let mut is_partial = false;
    let result = specialize!(int: IntOp::{Add, Sub, Mul, And, Or, Xor, Less, GreaterOrEqual, LessOrEqual, Equal} => {
        Tensor::zip(a, b, |a, b| {
            int().apply(bits, a, b).unwrap_or_else(|| {
                is_partial = true;
                // PTX shifts all bits out, where MLIR's result is poison.
                if int() == IntOp::ShiftRight { a >> 63 } else { 0 }
            })
        })
    });
    let is_shift = matches!(
        int,
        IntOp::ShiftLeft | IntOp::ShiftRight | IntOp::ShiftRightUnsigned
    );
    let len = result.len();
    let result = if is_partial && !is_shift {
        let (a, b) = (a.values::<i64>(len), b.values::<i64>(len));
        let is_undefined = a
            .iter()
            .zip(b.iter())
            .map(|(&a, &b)| int.apply(bits, a, b).is_none());
        result.with_undefined(is_undefined.collect(), Cause::Poison(op))
    } else {
        result
    };
    let result = result.tainted_by(&[a, b]);
    // A mask that is false makes its conjunction false, whatever the other operand holds.
    let absorbing = match int {
        IntOp::And | IntOp::Mul => 0,
        IntOp::Or => -1,
        _ => return result,
    };
    let Some(cause) = result.cause() else {
        return result;
    };
    let (a_values, b_values) = (a.values::<i64>(len), b.values::<i64>(len));
    let decides = |operand: &Tensor, values: &[i64], i: usize| {
        values[i] == absorbing && !operand.is_undefined(i)
    };
    let is_undefined =
        |i| result.is_undefined(i) && !decides(a, &a_values, i) && !decides(b, &b_values, i);
    let mask = (0..len).map(is_undefined).collect();
    result.with_undefined(mask, cause)
}

/// A host type that floats are computed in.
trait Float: Number + PartialOrd {
    fn binary(op: FloatOp, a: Self, b: Self) -> Self;
    fn unary(function: FloatFunction, x: Self) -> Self;
    fn fma(a: Self, b: Self, c: Self) -> Self;
}

macro_rules! float {
    ($($ty:ty => $apply:ident),*) => {$(
        impl Float for $ty {
            #[inline(always)]
            fn binary(op: FloatOp, a: Self, b: Self) -> Self {
                op.$apply(a, b)
            }

            #[inline(always)]
            fn unary(function: FloatFunction, x: Self) -> Self {
                function.$apply(x)
            }

            fn fma(a: Self, b: Self, c: Self) -> Self {
                a.mul_add(b, c)
            }
        }
    )*};
}

float!(f32 => apply_f32, f64 => apply_f64);

fn floats<T: Float>(scalar: ScalarOp, operands: &[&Tensor]) -> Option<Data> {
    let result = match (scalar, operands) {
        (ScalarOp::Float(op), [a, b]) => {
            specialize!(op: FloatOp::{Add, Sub, Mul, Div, MaxNumber} => {
                Tensor::zip(a, b, |a, b| T::binary(op(), a, b))
            })
        }
        (ScalarOp::FloatFunction(function), [x]) => {
            specialize!(function: FloatFunction::{Exp2} => {
                x.map(|x| T::unary(function(), x))
            })
        }
        (ScalarOp::CompareFloats(predicate), [a, b]) => Tensor::zip(a, b, |a: T, b: T| {
            -i64::from(predicate.holds(a.partial_cmp(&b)))
        }),
        (ScalarOp::Clamp, [x, low, high]) => {
            let raised = Tensor::zip(x, low, |x, low| T::binary(FloatOp::Maximum, x, low));
            Tensor::zip(&raised, high, |x, high| {
                T::binary(FloatOp::Minimum, x, high)
            })
        }
        (ScalarOp::Fma, [a, b, c]) => {
            let len = Tensor::common_len(operands);
            let [a, b, c] = [a, b, c].map(|operand| operand.values::<T>(len));
            Vec::from_iter((0..len).map(|i| T::fma(a[i], b[i], c[i]))).into()
        }
        _ => return None,
    };
    Some(result.into_data())
}
