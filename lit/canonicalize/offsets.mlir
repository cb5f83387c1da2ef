// RUN: aref-opt --triton-version=3.7 --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @sums(
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c13_i32 = arith.constant 13 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %c13_i32 : i32
// CHECK-NEXT: %1 = arith.addi %arg0, %c7_i32 : i32
// CHECK-NEXT: %2 = arith.subi %c13_i32, %arg0 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @sums(%x: i32) -> (i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %plus = arith.addi %x, %c3 : i32
  %minus = arith.subi %x, %c3 : i32
  %from = arith.subi %c3, %x : i32
  %0 = arith.addi %plus, %c10 : i32
  %1 = arith.addi %minus, %c10 : i32
  %2 = arith.addi %c10, %from : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func.func @differences(
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %c13 = arith.constant 13 : index
// CHECK-NEXT: %c-7 = arith.constant -7 : index
// CHECK-NEXT: %0 = arith.addi %arg0, %c-7 : index
// CHECK-NEXT: %1 = arith.subi %arg0, %c13 : index
// CHECK-NEXT: %2 = arith.subi %c-7, %arg0 : index
// CHECK-NEXT: %3 = arith.subi %c7, %arg0 : index
// CHECK-NEXT: %4 = arith.subi %c13, %arg0 : index
// CHECK-NEXT: %5 = arith.addi %arg0, %c7 : index
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
func.func @differences(%x: index) -> (index, index, index, index, index, index) {
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %plus = arith.addi %x, %c3 : index
  %minus = arith.subi %x, %c3 : index
  %from = arith.subi %c3, %x : index
  %0 = arith.subi %plus, %c10 : index
  %1 = arith.subi %minus, %c10 : index
  %2 = arith.subi %from, %c10 : index
  %3 = arith.subi %c10, %plus : index
  %4 = arith.subi %c10, %minus : index
  %5 = arith.subi %c10, %from : index
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

// CHECK-LABEL: func.func @factors_keep_the_flags_that_both_have(
// CHECK-NEXT: %c9_i32 = arith.constant 9 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %c9_i32 overflow<nsw> : i32
// CHECK-NEXT: return %0 : i32
func.func @factors_keep_the_flags_that_both_have(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %0 = arith.muli %x, %c3 overflow<nsw, nuw> : i32
  %1 = arith.muli %0, %c3 overflow<nsw> : i32
  return %1 : i32
}

// CHECK-LABEL: func.func @negations(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.subi %c0_i32, %arg1 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @negations(%x: i32, %y: i32) -> (i32, i32, i32) {
  %c-1 = arith.constant -1 : i32
  %negated = arith.muli %y, %c-1 : i32
  %0 = arith.addi %x, %negated : i32
  %1 = arith.addi %negated, %x : i32
  %difference = arith.subi %x, %y : i32
  %2 = arith.subi %difference, %x : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func.func @unused_second_results(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %c0_i32 : i32
// CHECK-NEXT: %4 = arith.extsi %3 : i1 to i32
// CHECK-NEXT: return %0, %1, %2, %4 : i32, i32, i32, i32
func.func @unused_second_results(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %c1 = arith.constant 1 : i32
  %0:2 = arith.addui_extended %x, %y : i32, i1
  %1:2 = arith.mulsi_extended %x, %y : i32
  %2:2 = arith.mului_extended %y, %y : i32
  %3:2 = arith.mulsi_extended %x, %c1 : i32
  return %0#0, %1#0, %2#0, %3#1 : i32, i32, i32, i32
}
