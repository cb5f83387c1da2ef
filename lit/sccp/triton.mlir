// RUN: aref-opt --triton-version=3.6 --sccp %s | FileCheck %s --check-prefixes=CHECK,V36
// RUN: aref-opt --triton-version=3.7 --sccp %s | FileCheck %s --check-prefixes=CHECK,V37

module attributes {"ttg.num-warps" = 4 : i32} {
  // CHECK-LABEL: @a_loop_that_surely_runs(
  // V36: tt.return %0
  // V37: tt.return %c5_i32
  tt.func @a_loop_that_surely_runs(%x: i32) -> i32 {
    %c1 = arith.constant 1 : i32
    %c5 = arith.constant 5 : i32
    %0 = scf.for %i = %c1 to %c5 step %c1 iter_args(%a = %x) -> i32 : i32 {
      scf.yield %c5 : i32
    }
    tt.return %0 : i32
  }

  // CHECK-LABEL: @captures(
  // CHECK: partition0(
  // V36-NEXT: arith.addi
  // V37-NEXT: arith.constant 2 : i32
  // V37-NEXT: arith.constant 4 : i32
  // CHECK: tt.return %c2_i32
  tt.func @captures(%p: !tt.ptr<i32>) -> i32 {
    %c2 = arith.constant 2 : i32
    %0 = ttg.warp_specialize(%c2, %p)
    default {
      ttg.warp_yield %c2 : i32
    }
    partition0(%two: i32, %out: !tt.ptr<i32>) num_warps(1) {
      %four = arith.addi %two, %two : i32
      tt.store %out, %four : !tt.ptr<i32>
      ttg.warp_return
    } : (i32, !tt.ptr<i32>) -> i32
    tt.return %0 : i32
  }

  // CHECK-LABEL: @a_warp_group_hides_its_results(
  // CHECK: tt.return %0
  tt.func @a_warp_group_hides_its_results() -> i32 {
    %c2 = arith.constant 2 : i32
    %0 = nvws.warp_group
    partition0 num_warps(4) {
      nvws.warp_group.yield %c2 : i32
    }
    tt.return %0 : i32
  }
}
