// RUN: aref-opt %s --sccp | FileCheck %s

// The two casts do not cancel, and are still evaluated.
// CHECK: return %c127_i32 : i32
func.func @wider_than_the_source() -> i32 {
  %narrow = arith.constant 127 : i8
  %wide = arith.extsi %narrow : i8 to i64
  %word = arith.trunci %wide : i64 to i32
  return %word : i32
}
