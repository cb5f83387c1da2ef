// RUN: aref-opt %s --triton-version=3.7 --canonicalize | FileCheck %s
// RUN: aref-opt %s --triton-version=3.9 --canonicalize | FileCheck %s

// A result that is dropped takes its set of partitions with it.
// CHECK: scf.for {{.*}} -> (i32)
// CHECK: ttg.partition.outputs = [array<i32: 1>]
tt.func @unused_first_result(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%same = %n, %sum = %c0) -> (i32, i32) : i32 {
    %next = arith.addi %sum, %i {ttg.partition = array<i32: 1>} : i32
    scf.yield %same, %next : i32, i32
  } {ttg.partition = array<i32: 0, 1>, ttg.partition.outputs = [array<i32: 0>, array<i32: 1>]}
  tt.return %r#1 : i32
}
