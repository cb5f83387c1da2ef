//! Random chains of ops, on formulas and on numbers.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use crate::inputs::Inputs;
use crate::program::{BinaryOp, Datum, Domain, Program, Reg};
use crate::proof::linear::Linear;
use crate::proof::symbolic::{Precision, Symbolic};

const CONSTANTS: [i64; 10] = [-3, -1, 0, 1, 2, 3, 4, 7, 12, 100];
/// The values start with the two unknowns and the constants.
const GIVEN: usize = 2 + CONSTANTS.len();

/// An op, and its operands: a recent value, and any value.
type Step = (BinaryOp, usize, usize);

/// The order of each result and the value that was picked for its second operand, and whether it equals its first.
fn orders<T: Copy>(
    unknowns: [T; 2],
    steps: &[Step],
    constant: fn(i64) -> T,
    mut apply: impl FnMut(BinaryOp, T, T) -> Option<T>,
) -> Option<Vec<T>> {
    let mut values: Vec<T> = CONSTANTS
        .map(constant)
        .into_iter()
        .chain(unknowns)
        .collect();
    let mut truths = Vec::new();
    for &(op, back, any) in steps {
        let (lhs, rhs) = (values[values.len() - 1 - back], values[any % values.len()]);
        let result = apply(op, lhs, rhs)?;
        truths.extend([
            apply(BinaryOp::Less, result, rhs)?,
            apply(BinaryOp::Equal, result, lhs)?,
        ]);
        values.push(result);
    }
    Some(truths)
}

fn any_op() -> impl Strategy<Value = BinaryOp> {
    use BinaryOp::*;
    select(vec![
        Add,
        Sub,
        Mul,
        Div,
        DivUnsigned,
        CeilDiv,
        CeilDivUnsigned,
        FloorDiv,
        Rem,
        RemUnsigned,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRight,
        ShiftRightUnsigned,
        Min,
        MinUnsigned,
        Max,
        MaxUnsigned,
        Equal,
        NotEqual,
        Less,
        LessUnsigned,
        LessOrEqual,
        LessOrEqualUnsigned,
    ])
}

#[test]
fn whatever_numbers_do_is_among_the_cases_of_formulas() {
    let program = Program::default();
    let inputs = Inputs::new(&program, &[]).unwrap();
    let steps = prop::collection::vec((any_op(), 0..3usize, 0..GIVEN + 4), 1..5);
    let ranges = [
        select(vec![(-9, 9), (0, 17), (110, 127), (-128, -120)]),
        select(vec![(-4, 4), (1, 6)]),
    ];
    let outcome = super::runner(2000).run(
        &(steps, ranges, select(vec![1, 2, 4, 6]), any::<bool>()),
        |(steps, ranges, modulus, is_fine)| {
            let splits = [modulus];
            let mut domain = Symbolic::new(
                &inputs,
                &splits,
                Precision {
                    assumes_no_overflow: false,
                    is_fine,
                },
            );
            let mut cases = BTreeSet::new();
            loop {
                (domain.facts, domain.applications) = Default::default();
                let unknowns = ranges.map(|(least, greatest): (i64, i64)| {
                    let unknown = domain.facts.add_symbol((least.into(), greatest.into()));
                    integer(domain.defined(Reg::new(0), Datum::Int(unknown))).unwrap()
                });
                let truths = orders(unknowns, &steps, Linear::from, |op, a, b| {
                    integer(domain.binary(op, 8, a, b))
                });
                cases.extend(truths.filter(|_| !domain.facts.is_contradictory));
                if !domain.cases.advance() {
                    break;
                }
            }
            for x in ranges[0].0..=ranges[0].1 {
                for y in ranges[1].0..=ranges[1].1 {
                    if let Some(truths) = orders(
                        [x, y],
                        &steps,
                        |number| number,
                        |op, a, b| op.apply(8, a, b),
                    ) {
                        let truths: Vec<Linear> = truths.into_iter().map(Linear::from).collect();
                        prop_assert!(cases.contains(&truths), "no case for x={} y={}", x, y);
                    }
                }
            }
            Ok(())
        },
    );
    outcome.unwrap();
}

fn integer(datum: Datum<Linear>) -> Option<Linear> {
    match datum {
        Datum::Int(formula) => Some(formula),
        _ => None,
    }
}
