//! Combines the constants of two additions, subtractions or multiplications in a row, on scalars.

use aref_ir::{Module, Op, Value};
use aref_rewrite::Rewriter;

use super::{build_int, built, locate_at_all};
use crate::arith::flags::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP};
use crate::arith::{self, Addi, AnyOp, Muli, Subi};
use crate::folding::Int;
use crate::matching::{replace, scalar_int};

/// How an op combines a value `x` with a constant `c`.
#[derive(Clone, Copy)]
enum Form {
    /// `x + c`
    Plus,
    /// `x - c`
    Minus,
    /// `c - x`
    From,
    /// `x * c`
    Times,
}

/// An op of one value and one constant.
#[derive(Clone, Copy)]
struct Step {
    op: Op,
    form: Form,
    input: Value,
    constant: Int,
    constant_op: Op,
    flags: i64,
}

impl Step {
    fn of(m: &Module, op: Op) -> Option<Self> {
        let (form, input, constant, flags) = match AnyOp::of(m, op)? {
            AnyOp::Addi(add) => (Form::Plus, add.lhs(m), add.rhs(m), add.overflow_flags(m)),
            AnyOp::Muli(mul) => (Form::Times, mul.lhs(m), mul.rhs(m), mul.overflow_flags(m)),
            AnyOp::Subi(sub) if scalar_int(m, sub.rhs(m)).is_some() => {
                (Form::Minus, sub.lhs(m), sub.rhs(m), sub.overflow_flags(m))
            }
            AnyOp::Subi(sub) => (Form::From, sub.rhs(m), sub.lhs(m), sub.overflow_flags(m)),
            _ => return None,
        };
        let (constant, constant_op) = (scalar_int(m, constant)?, m.defining_op(constant)?);
        Some(Self {
            op,
            form,
            input,
            constant,
            constant_op,
            flags,
        })
    }

    /// That of `op`, after the one that gives it its input.
    fn pair(m: &Module, op: Op) -> Option<[Self; 2]> {
        let second = Self::of(m, op)?;
        Some([Self::of(m, m.defining_op(second.input)?)?, second])
    }
}

/// `(x + a) + b` is `x + (a + b)`, and likewise after a subtraction.
pub(super) fn add_to_offset(r: &mut Rewriter, add: Addi) -> Option<()> {
    let steps = Step::pair(r, add.op())?;
    match steps[0].form {
        Form::Plus => combine(r, steps, Form::Plus, i128::overflowing_add),
        Form::Minus => combine(r, steps, Form::Plus, |a, b| b.overflowing_sub(a)),
        Form::From => combine(r, steps, Form::From, i128::overflowing_add),
        Form::Times => None,
    }
}

/// `(x + a) - b` is `x + (a - b)`, and likewise for each way to subtract.
pub(super) fn subtract_with_offset(r: &mut Rewriter, sub: Subi) -> Option<()> {
    let steps @ [first, second] = Step::pair(r, sub.op())?;
    match (first.form, second.form) {
        (Form::Plus, Form::Minus) => {
            let second = Step { flags: 0, ..second };
            combine(r, [first, second], Form::Plus, i128::overflowing_sub)
        }
        (Form::Minus, Form::Minus) => combine(r, steps, Form::Minus, i128::overflowing_add),
        (Form::From, Form::Minus) => combine(r, steps, Form::From, i128::overflowing_sub),
        (Form::Plus, Form::From) => combine(r, steps, Form::From, |a, b| b.overflowing_sub(a)),
        (Form::Minus, Form::From) => combine(r, steps, Form::From, i128::overflowing_add),
        (Form::From, Form::From) => combine(r, steps, Form::Plus, |a, b| b.overflowing_sub(a)),
        _ => None,
    }
}

/// `(x * a) * b` is `x * (a * b)`.
pub(super) fn combine_factors(r: &mut Rewriter, mul: Muli) -> Option<()> {
    let steps = Step::pair(r, mul.op())?;
    match steps[0].form {
        Form::Times => combine(r, steps, Form::Times, i128::overflowing_mul),
        _ => None,
    }
}

type Arithmetic = fn(i128, i128) -> (i128, bool);

/// Replaces the second step with one of `form`, whose constant `compute` makes from those of the two.
fn combine(
    r: &mut Rewriter,
    [first, second]: [Step; 2],
    form: Form,
    compute: Arithmetic,
) -> Option<()> {
    let flags =
        first.flags & second.flags & exact_readings(first.constant, second.constant, compute);
    let (number, _) = compute(first.constant.signed, second.constant.signed);
    let leftmost = match second.form {
        Form::From => second.constant_op,
        _ => first.constant_op,
    };
    locate_at_all(r, &[second.op, leftmost]);
    let constant = build_int(r, number, r.ty(first.input).clone());
    let value = match form {
        Form::Plus => arith::addi(r, first.input, constant),
        Form::Minus => arith::subi(r, first.input, constant),
        Form::From => arith::subi(r, constant, first.input),
        Form::Times => arith::muli(r, first.input, constant),
    };
    if flags != 0 {
        Wrapping(built(r, value)).set_overflow_flags(r.module_mut(), flags);
    }
    replace(r, second.op, value)
}

/// The overflow flags under which `compute` does not wrap. With any other, the combined op could be poison where the
/// two were not.
fn exact_readings(a: Int, b: Int, compute: Arithmetic) -> i64 {
    let mut flags = 0;
    if let (signed, false) = compute(a.signed, b.signed)
        && Int::new(signed, a.width).signed == signed
    {
        flags |= NO_SIGNED_WRAP;
    }
    if let (Ok(x), Ok(y)) = (a.unsigned().try_into(), b.unsigned().try_into())
        && let (unsigned @ 0.., false) = compute(x, y)
        && Int::new(unsigned, a.width).unsigned() == unsigned as u128
    {
        flags |= NO_UNSIGNED_WRAP;
    }
    flags
}

aref_rewrite::op_view! {
    Wrapping = "arith.addi" | "arith.subi" | "arith.muli";
    attrs { overflow_flags, set_overflow_flags: i64 = "overflowFlags"; }
}
