// A partition repeats a division only if it cannot trap. From 3.8 that holds for remainders too, which may have -1.
// RUN: aref-opt %s --triton-version=3.7 --allow-unregistered-dialect --nvws-lower-warp-group \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V37
// RUN: aref-opt %s --triton-version=3.8 --allow-unregistered-dialect --nvws-lower-warp-group \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V38

// CHECK:      arith.divsi
// V38-NEXT:   arith.remui
// CHECK-NEXT: ttg.local_alloc
// CHECK:      partition0
// CHECK:        arith.remsi
// V37-NEXT:     arith.remui
// CHECK-NEXT:   "test.use"

#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
!row = tensor<128xi32, #row>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @division(%n: i32) {
    %minus_one = arith.constant dense<-1> : !row
    %row = tt.splat %n : i32 -> !row
    %may_overflow = arith.divsi %row, %minus_one : !row
    %safe = arith.remsi %row, %minus_one : !row
    %may_be_by_zero = arith.remui %minus_one, %row : !row
    nvws.warp_group
    partition0 num_warps(4) {
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      "test.use"(%may_overflow, %safe, %may_be_by_zero) : (!row, !row, !row) -> ()
      nvws.warp_group.return
    }
    tt.return
  }
}
