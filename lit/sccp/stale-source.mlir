// RUN: aref-opt --triton-version=3.7 --sccp %s | FileCheck %s

// `(i - x) + x` folds to `i`, which looks constant on the first trip. Neither operand's fact changes when it stops
// being so.
// CHECK-LABEL: @a_fold_to_a_value_follows_that_value(
// CHECK: %[[SAME:.*]] = arith.addi %{{.*}}, %arg0
// CHECK-NEXT: memref.store %[[SAME]]
func.func @a_fold_to_a_value_follows_that_value(%x: i32, %out: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = scf.for %k = %c0 to %x step %c1 iter_args(%i = %c0) -> i32 : i32 {
    %less = arith.subi %i, %x : i32
    %same = arith.addi %less, %x : i32
    memref.store %same, %out[] : memref<i32>
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  return
}
