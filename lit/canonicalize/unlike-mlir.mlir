// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --canonicalize --check-patterns %s | FileCheck %s

// MLIR 22 changes what these functions compute, so its output is no guide here.

// CHECK-LABEL: @a_narrowing_cast_is_not_undone(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i8
// CHECK-NEXT: %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT: return %1
func.func @a_narrowing_cast_is_not_undone(%x: index) -> index {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}

// For -128 the two sums give 126, but `x + -2` overflows.
// CHECK-LABEL: @a_constant_that_wraps_drops_the_flag(
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c-2_i8 overflow<nuw> : i8
func.func @a_constant_that_wraps_drops_the_flag(%x: i8) -> i8 {
  %c127 = arith.constant 127 : i8
  %0 = arith.addi %x, %c127 overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %c127 overflow<nsw, nuw> : i8
  return %1 : i8
}

// CHECK-LABEL: @a_sunk_result_reaches_each_argument(
// CHECK: } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %[[A:.*]] = "any.a"
// CHECK-NEXT: "any.b"(%[[A]], %[[A]])
func.func @a_sunk_result_reaches_each_argument(%x: i32) -> i32 {
  %0:2 = scf.while (%i = %x) : (i32) -> (i32, i32) {
    %more = "any.more"(%i) : (i32) -> i1
    %next = scf.if %more -> i32 {
      %a = "any.a"(%i) : (i32) -> i32
      scf.yield %a : i32
    } else {
      scf.yield %i : i32
    }
    scf.condition(%more) %next, %next : i32, i32
  } do {
  ^body(%first: i32, %second: i32):
    %b = "any.b"(%first, %second) : (i32, i32) -> i32
    scf.yield %b : i32
  }
  return %0#0 : i32
}
