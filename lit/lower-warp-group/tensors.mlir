// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-warp-group --mlir-print-local-scope \
// RUN:   | FileCheck %s

#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#columns = #ttg.blocked<{sizePerThread = [2, 1], threadsPerWarp = [16, 2], warpsPerCTA = [1, 4], order = [0, 1]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [2, 2], instrShape = [16, 8]}>
!row = tensor<128xi32, #row>
!columns = tensor<64x64xf16, #columns>
!right = tensor<64x64xf16, #ttg.dot_op<{opIdx = 1, parent = #mma, kWidth = 2}>>
!sums = tensor<64x64xf32, #mma>
module attributes {"ttg.num-warps" = 4 : i32} {
  // A division by an unknown number may trap, so it is not run again. As in Triton, %n is passed once for each path to it.
  // CHECK-LABEL: @recomputed_or_staged
  // CHECK:      %[[QUOTIENT:.*]] = arith.divsi
  // CHECK-NEXT: %[[BUFFER:.*]] = ttg.local_alloc %[[QUOTIENT]]
  // CHECK-NEXT: %[[RESULT:.*]] = ttg.warp_specialize(%[[BUFFER]], %arg0, %arg0)
  // CHECK:        ttg.warp_yield %arg0
  // CHECK:      partition0(%[[STAGED:.*]]: !ttg.memdesc<{{.*}}>, %{{.*}}: i32, %[[N:.*]]: i32)
  // CHECK-NEXT:   %[[LOADED:.*]] = ttg.local_load %[[STAGED]]
  // CHECK-NEXT:   %[[SPLAT:.*]] = tt.splat %[[N]]
  // CHECK-NEXT:   %[[SQUARE:.*]] = arith.muli %[[SPLAT]], %[[SPLAT]]
  // CHECK-NEXT:   "test.use"(%[[SQUARE]], %[[LOADED]])
  // CHECK:      tt.return %[[RESULT]]
  tt.func @recomputed_or_staged(%n: i32, %m: i32) -> i32 {
    %splat = tt.splat %n : i32 -> !row
    %square = arith.muli %splat, %splat : !row
    %divisor = tt.splat %m : i32 -> !row
    %quotient = arith.divsi %square, %divisor : !row
    %result = nvws.warp_group
    partition0 num_warps(4) {
      nvws.warp_group.yield %n : i32
    }
    partition1 num_warps(4) {
      "test.use"(%square, %quotient) : (!row, !row) -> ()
      nvws.warp_group.return
    } -> (i32)
    tt.return %result : i32
  }

  // A buffer's fastest dimension is the one that a thread's first registers run along.
  // CHECK-LABEL: @orders
  // CHECK-NEXT: ttg.local_alloc %arg0 {{.*}}maxPhase = 1, order = [0, 1]}>, #ttg.shared_memory>
  // CHECK-NEXT: ttg.local_alloc %arg1 {{.*}}maxPhase = 1, order = [0, 1]}>, #ttg.shared_memory>
  // CHECK-NEXT: ttg.local_alloc %arg2 {{.*}}maxPhase = 1, order = [1, 0]}>, #ttg.shared_memory>
  tt.func @orders(%columns: !columns, %right: !right, %sums: !sums) {
    nvws.warp_group
    partition0 num_warps(4) {
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      "test.use"(%columns, %right, %sums) : (!columns, !right, !sums) -> ()
      nvws.warp_group.return
    }
    tt.return
  }

  // Triton forgets what the regions of a recomputed op use, and aborts.
  // CHECK-LABEL: @recomputed_branch
  // CHECK:      ttg.warp_specialize(%arg0, %arg1)
  // CHECK:      partition0(%[[FLAG:.*]]: i1, %[[N:.*]]: i32)
  // CHECK:        scf.if %[[FLAG]]
  // CHECK-NEXT:     tt.splat %[[N]]
  tt.func @recomputed_branch(%flag: i1, %n: i32) {
    %zeros = arith.constant dense<0> : !row
    %chosen = scf.if %flag -> !row {
      %splat = tt.splat %n : i32 -> !row
      scf.yield %splat : !row
    } else {
      scf.yield %zeros : !row
    }
    nvws.warp_group
    partition0 num_warps(4) {
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      "test.use"(%chosen) : (!row) -> ()
      nvws.warp_group.return
    }
    tt.return
  }
}
