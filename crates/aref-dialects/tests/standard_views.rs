//! The builders and views of `arith`, `scf` and `ub` agree with the text of the ops.

use aref_dialects::arith::{self, IntPredicate};
use aref_dialects::scf::{For, If, While};
use aref_dialects::{Release, ub};
use aref_ir::{InsertPoint, Loc, Module, Source, Value};

fn parse(text: &str) -> Module {
    aref_text::parse(
        &Release::LATEST.context(&Default::default()),
        &Source::new("views.mlir", text),
        ..,
    )
    .unwrap()
}

/// The numbers behind `values`, which are all constants.
fn numbers(module: &Module, values: &[Value]) -> Vec<i64> {
    values
        .iter()
        .map(|&value| arith::int_value(module, value).unwrap())
        .collect()
}

#[test]
fn a_loop_is_built_without_text() {
    let mut module = parse("");
    let (m, loc) = (&mut module, Loc::UNKNOWN);
    let (top, i32) = (InsertPoint::End(m.body()), m.context().i32());
    let bounds @ [zero, _, one] =
        [0, 8, 1].map(|value| arith::build_int(m, top, loc, value, i32.clone()));
    let poison = ub::build_poison(m, top, loc, i32);
    let counting = For::build(m, top, loc, bounds, &[poison]);

    let (end, count) = (counting.yield_op(m), counting.iter_args(m)[0]);
    let inside = InsertPoint::Before(end);
    let is_first = arith::build_cmpi(
        m,
        inside,
        loc,
        IntPredicate::Eq,
        [counting.induction(m), zero],
    );
    let next = arith::build_binary(m, inside, loc, "arith.addi", [count, one]);
    let count = arith::build_select(m, inside, loc, [is_first, one, next]);
    m.set_operand(end, 0, count);

    aref_ir::verify(m).unwrap();
    let expected = "module {
  %c0_i32 = arith.constant 0 : i32
  %c8_i32 = arith.constant 8 : i32
  %c1_i32 = arith.constant 1 : i32
  %0 = ub.poison : i32
  %1 = scf.for %arg0 = %c0_i32 to %c8_i32 step %c1_i32 iter_args(%arg1 = %0) -> (i32)  : i32 {
    %2 = arith.cmpi eq, %arg0, %c0_i32 : i32
    %3 = arith.addi %arg1, %c1_i32 : i32
    %4 = arith.select %2, %c1_i32, %3 : i32
    scf.yield %4 : i32
  }
}
";
    assert_eq!(aref_text::print(m, &Default::default()), expected);
}

#[test]
fn views_name_the_parts() {
    let m = &parse(
        "%1 = arith.constant 1 : i32
         %2 = arith.constant 2 : i32
         %3 = arith.constant 3 : i32
         %less = arith.cmpi ult, %1, %2 : i32
         %for = scf.for unsigned %i = %1 to %2 step %3 iter_args(%a = %2) -> i32 : i32 { scf.yield %1 : i32 }
         %if = scf.if %less -> i32 { scf.yield %1 : i32 } else { scf.yield %2 : i32 }
         %while = scf.while (%a = %1) : (i32) -> i32 { scf.condition(%less) %2 : i32 } do {
         ^body(%b: i32):
           scf.yield %3 : i32
         }",
    );
    let ops = || m.ops(m.body());

    let counted = ops().find_map(|op| For::of(m, op)).unwrap();
    assert_eq!(
        numbers(m, &[counted.lower(m), counted.upper(m), counted.step(m)]),
        [1, 2, 3]
    );
    assert_eq!(
        numbers(m, &[counted.inits(m), counted.yielded(m)].concat()),
        [2, 1]
    );
    assert!(counted.is_unsigned(m));

    let branch = ops().find_map(|op| If::of(m, op)).unwrap();
    assert_eq!(
        numbers(
            m,
            &[branch.then_yield(m), branch.else_yield(m).unwrap()].map(|end| m.operands(end)[0])
        ),
        [1, 2]
    );
    assert_eq!(
        IntPredicate::of(m, m.defining_op(branch.condition(m)).unwrap()),
        Some(IntPredicate::Ult)
    );

    let open = ops().find_map(|op| While::of(m, op)).unwrap();
    assert_eq!(
        numbers(
            m,
            &[open.inits(m), open.forwarded(m), open.yielded(m)].concat()
        ),
        [1, 2, 3]
    );
    assert_eq!(open.condition(m), branch.condition(m));
}
