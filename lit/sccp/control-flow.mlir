// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --sccp %s | FileCheck %s

// CHECK-LABEL: func.func @only_the_taken_branch_counts(
// CHECK-NEXT: %c6_i32 = arith.constant 6 : i32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: return %c6_i32 : i32
func.func @only_the_taken_branch_counts(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %less = arith.cmpi slt, %c2, %c3 : i32
  %0 = scf.if %less -> i32 {
    scf.yield %c2 : i32
  } else {
    scf.yield %x : i32
  }
  %1 = arith.muli %0, %c3 : i32
  return %1 : i32
}

// CHECK-LABEL: func.func @a_counter_that_always_wraps_is_constant(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0:2 = scf.for %arg1 = %c0_i32 to %arg0 step %c1_i32 iter_args(%arg2 = %c0_i32, %arg3 = %c0_i32) -> (i32, i32)  : i32 {
// CHECK-NEXT: %1 = arith.addi %arg3, %c1_i32 : i32
// CHECK-NEXT: scf.yield %c0_i32, %1 : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: return %c0_i32, %0#1 : i32, i32
func.func @a_counter_that_always_wraps_is_constant(%n: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0:2 = scf.for %i = %c0 to %n step %c1 iter_args(%slot = %c0, %count = %c0) -> (i32, i32) : i32 {
    %next = arith.addi %slot, %c1 : i32
    %wraps = arith.cmpi eq, %next, %c1 : i32
    %new = arith.select %wraps, %c0, %next : i32
    %more = arith.addi %count, %c1 : i32
    scf.yield %new, %more : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: func.func @a_loop_that_never_goes_round(
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %0 = scf.while (%arg1 = %c7_i32) : (i32) -> i32 {
// CHECK-NEXT: "any.effect"() : () -> ()
// CHECK-NEXT: scf.condition(%false) %c7_i32 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32):
// CHECK-NEXT: scf.yield %arg0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %c7_i32 : i32
func.func @a_loop_that_never_goes_round(%x: i32) -> i32 {
  %false = arith.constant false
  %c7 = arith.constant 7 : i32
  %0 = scf.while (%a = %c7) : (i32) -> i32 {
    "any.effect"() : () -> ()
    scf.condition(%false) %a : i32
  } do {
  ^body(%b: i32):
    scf.yield %x : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @blocks_that_cannot_run_give_nothing(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: cf.cond_br %true, ^bb1, ^bb3(%arg0 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %c1_i32 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb3(%c1_i32 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb3(%arg0 : i32)
// CHECK-NEXT: ^bb3(%0: i32):
// CHECK-NEXT: return %c1_i32 : i32
func.func @blocks_that_cannot_run_give_nothing(%x: i32) -> i32 {
  %true = arith.constant true
  %c1 = arith.constant 1 : i32
  cf.cond_br %true, ^switch, ^end(%x : i32)
^switch:
  cf.switch %c1 : i32, [default: ^never, 1: ^end(%c1 : i32)]
^never:
  cf.br ^end(%x : i32)
^end(%result: i32):
  return %result : i32
}

// CHECK-LABEL: func.func @an_unknown_op_keeps_its_own_constants(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: "any.regions"() ({
// CHECK-NEXT: ^bb0(%arg0: i32):
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: "any.use"(%c2_i32, %arg0) : (i32, i32) -> ()
// CHECK-NEXT: }, {
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: return
func.func @an_unknown_op_keeps_its_own_constants() {
  %c1 = arith.constant 1 : i32
  "any.regions"() ({
  ^entry(%unknown: i32):
    %0 = arith.addi %c1, %c1 : i32
    "any.use"(%0, %unknown) : (i32, i32) -> ()
  }, {}) : () -> ()
  return
}

// CHECK-LABEL: func.func @trying_a_fold_leaves_the_op_alone(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = arith.cmpi slt, %c1_i32, %arg0 : i32
// CHECK-NEXT: return %0 : i1
func.func @trying_a_fold_leaves_the_op_alone(%x: i32) -> i1 {
  %c1 = arith.constant 1 : i32
  %0 = arith.cmpi slt, %c1, %x : i32
  return %0 : i1
}
