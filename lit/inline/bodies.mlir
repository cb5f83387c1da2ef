// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --inline --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func private @square(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: return %0 : i32
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-NOT: @fourth_power(
func.func private @fourth_power(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: func.func @callees_come_first_and_results_fold(
// CHECK-NEXT: %c81_i32 = arith.constant 81 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.muli %0, %0 : i32
// CHECK-NEXT: return %1, %c81_i32 : i32, i32
func.func @callees_come_first_and_results_fold(%x: i32) -> (i32, i32) {
  %c3 = arith.constant 3 : i32
  %0 = call @fourth_power(%x) : (i32) -> i32
  %1 = call @fourth_power(%c3) : (i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func private @two_returns(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: return %0 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg1 : i32
func.func private @two_returns(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  %0 = arith.addi %x, %x : i32
  return %0 : i32
^no:
  return %x : i32
}

// CHECK-LABEL: func.func @several_blocks_fit_a_function_but_not_a_loop(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: cf.br ^bb2(%0 : i32)
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: scf.for %arg2 = %arg1 to %1 step %arg1  : i32 {
// CHECK-NEXT: %2 = func.call @two_returns(%arg0, %arg2) : (i1, i32) -> i32
// CHECK-NEXT: }
// CHECK-NEXT: return %1 : i32
func.func @several_blocks_fit_a_function_but_not_a_loop(%c: i1, %x: i32) -> i32 {
  %0 = call @two_returns(%c, %x) : (i1, i32) -> i32
  scf.for %i = %x to %0 step %x : i32 {
    %1 = func.call @two_returns(%c, %i) : (i1, i32) -> i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func private @recursive(
// CHECK-NEXT: %0 = call @recursive(%arg0) : (i32) -> i32
// CHECK-NEXT: return %0 : i32
func.func private @recursive(%x: i32) -> i32 {
  %0 = call @recursive(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: func.func private @marked(
// CHECK-NEXT: return
func.func private @marked() attributes {no_inline} {
  return
}

// CHECK-LABEL: func.func private @holds_an_unknown_op(
// CHECK-NEXT: "any.unknown"() : () -> ()
// CHECK-NEXT: return
func.func private @holds_an_unknown_op() {
  "any.unknown"() : () -> ()
  return
}

// CHECK-LABEL: func.func @these_calls_stay(
// CHECK-NEXT: call @marked() : () -> ()
// CHECK-NEXT: call @holds_an_unknown_op() : () -> ()
// CHECK-NEXT: %0 = call @recursive(%arg0) : (i32) -> i32
// CHECK-NEXT: %1 = call @square(%0) {no_inline} : (i32) -> i32
// CHECK-NEXT: return %1 : i32
func.func @these_calls_stay(%x: i32) -> i32 {
  call @marked() : () -> ()
  call @holds_an_unknown_op() : () -> ()
  %0 = call @recursive(%x) : (i32) -> i32
  %1 = call @square(%0) {no_inline} : (i32) -> i32
  return %1 : i32
}
