//! Loops, branches, calls, prints and assertions.

use std::sync::Mutex;

use aref_executor::Observer;

use crate::harness::{Kernel, computing, kernel};

/// The body leaves the integer `%r`.
fn scalar(body: &str) -> Kernel {
    computing(
        "1xi32",
        &format!("{body}\n%result = tt.splat %r : i32 -> tensor<1xi32>"),
    )
}

#[test]
fn a_loop_carries_all_values_at_once() {
    let fibonacci = |end: &str| {
        scalar(&format!(
            "%r, %next, %last = scf.for %i = %c0 to {end} step %c1 iter_args(%a = %c1, %b = %c2, %j = %c0) -> (i32, i32, i32) : i32 {{
               %partial = arith.addi %a, %b : i32
               %sum = arith.addi %partial, %j : i32
               scf.yield %b, %sum, %i : i32, i32, i32
             }}"
        ))
    };
    fibonacci("%c4").gives_here(&[9]);
    fibonacci("%c0").gives_here(&[1]);
}

#[test]
fn while_loops_and_switches() {
    let body = "%r = scf.while (%n = %c1) : (i32) -> i32 {
                  %small = arith.cmpi sle, %n, %c4 : i32
                  scf.condition(%small) %n : i32
                } do {
                ^bb0(%n: i32):
                  %index = arith.index_cast %n : i32 to index
                  %step = scf.index_switch %index -> i32
                  case 1 { scf.yield %c2 : i32 }
                  case 3 { scf.yield %c1 : i32 }
                  default { scf.yield %c4 : i32 }
                  %next = arith.addi %n, %step : i32
                  scf.yield %next : i32
                }";
    scalar(body).gives_here(&[8]);
}

#[test]
fn branches_between_blocks() {
    let body = "%r = scf.execute_region -> i32 {
                  cf.br ^head(%c0, %c1 : i32, i32)
                ^head(%n: i32, %product: i32):
                  %more = arith.addi %n, %c1 : i32
                  cf.switch %n : i32, [default: ^grow(%c2 : i32), 1: ^grow(%c4 : i32), 3: ^done]
                ^grow(%factor: i32):
                  %grown = arith.muli %product, %factor : i32
                  cf.br ^head(%more, %grown : i32, i32)
                ^done:
                  scf.yield %product : i32
                }";
    scalar(body).gives_here(&[16]);
}

#[test]
fn parallel_loops_visit_each_point_once() {
    let body = "%zero = arith.constant 0 : index
                %one = arith.constant 1 : index
                %three = arith.constant 3 : index
                %r = scf.parallel (%i, %j) = (%zero, %one) to (%three, %three) step (%one, %one) init (%c4) -> i32 {
                  %product = arith.muli %i, %j : index
                  %term = arith.index_cast %product : index to i32
                  scf.reduce(%term : i32) {
                  ^bb0(%a: i32, %b: i32):
                    %sum = arith.addi %a, %b : i32
                    scf.reduce.return %sum : i32
                  }
                }";
    scalar(body).gives_here(&[13]);
    let body = "%three = arith.constant 3 : index
                scf.forall (%i, %j) in (2, %three) {
                  %old = tt.atomic_rmw add, relaxed, gpu, %x, %c1 : (!tt.ptr<i32>, i32) -> i32
                }";
    kernel(1, body).pointer("x", "i32", &[0]).gives_here(&[6]);
}

#[test]
fn calls_return_to_where_they_were_made() {
    let functions = "tt.func private @twice(%x: i32) -> i32 {
                       %y = arith.addi %x, %x : i32
                       tt.return %y : i32
                     }
                     tt.func private @again(%x: i32) -> i32 {
                       %y = tt.call @again(%x) : (i32) -> i32
                       tt.return %y : i32
                     }";
    let body = "%eight = tt.call @twice(%c4) : (i32) -> i32
                %r = tt.call @twice(%eight) : (i32) -> i32";
    scalar(body).preamble(functions).gives_here(&[16]);
    scalar("%r = tt.call @again(%c4) : (i32) -> i32")
        .preamble(functions)
        .is_unsupported("recursion", "@again(%x)");
}

#[test]
fn the_pipeliners_guards() {
    let body = "%has_work = ttg.predicate_stage %c2, %c4, %c1 maxStage 2 stage 0 : i32 -> i1
                \"ttg.mask\"(%has_work) ({
                  tt.store %x, %c4 : !tt.ptr<i32>
                  \"ttg.mask.return\"() : () -> ()
                }) : (i1) -> ()";
    kernel(1, body).pointer("x", "i32", &[0]).gives_here(&[0]);
    kernel(1, &body.replace("stage 0", "stage 1"))
        .pointer("x", "i32", &[0])
        .gives_here(&[4]);
}

#[test]
fn budgets_run_out() {
    let mut endless = kernel(1, "scf.for %i = %c0 to %c1 step %c0 : i32 {\n}");
    endless.options.step_limit = 1000;
    endless.faults("the step budget ran out", "");
    kernel(
        1,
        "%huge = tt.splat %c1 : i32 -> tensor<1048576x1048576xi32>",
    )
    .faults("the memory budget ran out", "%huge");

    // Tiles that are done with do not count.
    let chain: String = (0..20)
        .map(|i| format!("%t{} = arith.addi %t{i}, %t{i} : tensor<1024xi32>\n", i + 1))
        .collect();
    let mut long = kernel(
        1,
        &format!(
            "%t0 = tt.make_range {{start = 0 : i32, end = 1024 : i32}} : tensor<1024xi32>\n{chain}"
        ),
    );
    long.options.memory_limit = 20_000;
    assert!(long.try_run(&()).is_ok());
    long.options.memory_limit = 10_000;
    long.faults("the memory budget ran out", "%t1 =");
}

#[test]
fn assertions_and_assumptions_are_checked() {
    let body = r#"%twos = tt.splat %c2 : i32 -> !v
                  %small = arith.cmpi slt, %iota, %twos : !v
                  tt.assert %small, "too large" : tensor<4xi1>"#;
    kernel(1, body).faults(
        "assertion failed: too large\nnote: first at element [2]",
        "tt.assert",
    );
    kernel(1, r#"cf.assert %false, "never""#).faults("assertion failed: never", "cf.assert");
    kernel(1, "llvm.intr.assume %false : i1").faults("an assumption does not hold", "assume");
    kernel(1, "%any = ub.poison : i1\nscf.if %any {\n}")
        .faults("an undefined value reaches a condition", "scf.if");
}

#[test]
fn what_is_not_modelled_is_refused() {
    let assembly = r#"scf.if %false {
        %x = tt.elementwise_inline_asm "mov.b32 $0, 0;" {constraints = "=r", packed_element = 1 : i32, pure = true} -> i32
    }"#;
    kernel(1, assembly).is_unsupported("inline assembly is not supported", "inline_asm");
    kernel(1, "%id = gpu.thread_id x").is_unsupported("the op 'gpu.thread_id'", "thread_id");
    kernel(1, "%wide = arith.constant 1 : i128").is_unsupported("the type 'i128'", "%wide");
    kernel(1, "%none = ub.poison : tensor<?xi32>")
        .is_unsupported("the empty or dynamic type", "%none");
}

#[test]
fn prints_look_as_they_do_on_a_gpu() {
    struct Printed(Mutex<String>);
    impl Observer for Printed {
        fn print(&self, lines: &str) {
            *self.0.lock().unwrap() += lines;
        }
    }
    let body = r#"%id = tt.get_program_id x : i32
                  %less = arith.subi %id, %c1 : i32
                  %pair = arith.constant dense<[0.5, -2.0]> : tensor<2xf16>
                  tt.print " n: " {hex = false, isSigned = array<i32: 1, 0>} : %less, %less : i32, i32
                  tt.print " x: " {hex = true, isSigned = array<i32: 0>} : %pair : tensor<2xf16>
                  tt.print " bell\07" {hex = false, isSigned = array<i32>}"#;
    let printed = Printed(Mutex::default());
    kernel(2, body).try_run(&printed).unwrap();
    let expected = "\
pid (0, 0, 0) idx () n: (operand 0) -1
pid (0, 0, 0) idx () n: (operand 1) 4294967295
pid (0, 0, 0) idx (0) x: 0x3800
pid (0, 0, 0) idx (1) x: 0xc000
pid (0, 0, 0) bell\u{fffd}
pid (1, 0, 0) idx () n: (operand 0) 0
";
    assert_eq!(printed.0.into_inner().unwrap()[..expected.len()], *expected);
}
