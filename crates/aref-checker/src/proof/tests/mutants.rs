//! Real kernels with one instruction changed.

use std::path::PathBuf;

use super::{is_proved, program_of, search_fails};
use crate::program::{BinaryOp, Event, Expr, Inst, Program, Reg};

/// The ways in which the instruction at a place can go wrong.
fn mutations(program: &Program, place: usize) -> Vec<Inst> {
    let constant = |value: i64| {
        let mut invariants = program.invariants.iter();
        invariants
            .find(|(_, expr)| *expr == Expr::Const(value))
            .map(|&(reg, _)| reg)
    };
    let neighbours = |reg: Reg| match program.invariants.iter().find(|(own, _)| *own == reg) {
        Some(&(_, Expr::Const(value))) => [constant(value - 1), constant(value + 1)],
        _ => [None; 2],
    };
    let dropped = Inst::Jump(place + 1);
    match program.code[place] {
        Inst::Act {
            action: Event::Wait { barrier, .. },
            predicate,
            site,
        } => {
            let fixed = constant(0).map(|parity| Inst::Act {
                action: Event::Wait { barrier, parity },
                predicate,
                site,
            });
            fixed.into_iter().chain([dropped]).collect()
        }
        Inst::Act {
            action,
            predicate: Some(_),
            site,
        } => vec![
            dropped,
            Inst::Act {
                action,
                predicate: None,
                site,
            },
        ],
        Inst::Act {
            action: Event::Arrive { .. } | Event::Signal { .. } | Event::Retire { .. },
            ..
        } => vec![dropped],
        Inst::Set(reg, Expr::Binary { op, bits, lhs, rhs }) => {
            let with = |op, rhs| Inst::Set(reg, Expr::Binary { op, bits, lhs, rhs });
            let mut changed: Vec<Inst> = neighbours(rhs)
                .into_iter()
                .flatten()
                .map(|rhs| with(op, rhs))
                .collect();
            changed.extend((op == BinaryOp::Less).then(|| with(BinaryOp::LessOrEqual, rhs)));
            changed
        }
        // A counter starts at another value, or is not passed on.
        Inst::Set(reg, Expr::Copy(source)) => {
            let others = neighbours(source)
                .into_iter()
                .chain([constant(0)])
                .flatten();
            others
                .filter(|&other| other != source)
                .map(|other| Inst::Set(reg, Expr::Copy(other)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Takes every eleventh mutant of the corpus, or with `AREF_KERNELS`, every mutant of the `.ttgir` files in that folder.
#[test]
fn no_mutant_that_the_search_catches_is_proved() {
    let corpus = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus/3.9");
    let (folder, every) =
        std::env::var_os("AREF_KERNELS").map_or((corpus, 11), |folder| (folder.into(), 1));
    let mut paths: Vec<PathBuf> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "ttgir")
    });
    paths.sort();
    let (mut made, mut caught, mut proved) = (0, 0, 0);
    for path in paths {
        let Some(mut program) =
            program_of(std::fs::read_to_string(&path).unwrap()).filter(is_proved)
        else {
            continue;
        };
        let all = (0..program.code.len()).flat_map(|place| {
            mutations(&program, place)
                .into_iter()
                .map(move |inst| (place, inst))
        });
        for (place, mutant) in all.step_by(every).collect::<Vec<_>>() {
            let original = std::mem::replace(&mut program.code[place], mutant);
            let (is_caught, is_proved) = (search_fails(&program, &[]), is_proved(&program));
            assert!(
                !(is_caught && is_proved),
                "{}: {original:?} as {mutant:?}",
                path.display()
            );
            (made, caught, proved) = (
                made + 1,
                caught + u32::from(is_caught),
                proved + u32::from(is_proved),
            );
            program.code[place] = original;
        }
    }
    println!("of {made} mutants, {caught} are caught and {proved} proved");
    assert!(
        caught > made / 2 && proved > 0,
        "the mutants test only one verdict"
    );
}
