// A plain put is fenced if an async op reads the slot, by whichever way the view gets there.
// RUN: aref-opt %s --split-input-file --triton-version=3.9 --nvws-lower-aref --check-barriers | FileCheck %s

// CHECK-LABEL: @through_buffer
// CHECK: ttg.local_store
// CHECK-NEXT: ttng.fence_async_shared
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#b2 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#nv = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
!ring = !ttg.memdesc<2x64x64xf16, #nv, #smem, mutable>
!slot = !ttg.memdesc<64x64xf16, #nv, #smem, mutable, 2x64x64>
!acc = tensor<64x64xf32, #mma>
!tok = !ttg.async.token
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @through_buffer(%n: i32, %out: !tt.ptr<f32>) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %ring = ttg.local_alloc : () -> !ring
    %ch = nvws.aref.create %ring : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %z = arith.constant dense<0.0> : !acc
      scf.for %i = %c0 to %n step %c1 : i32 {
      %s0, %t0 = nvws.aref.get.enter %ch : <[!ring]> -> !slot, !tok
      %s = nvws.aref.buffer %ch, %t0 : <[!ring]>, !tok -> !slot
      %d = ttng.warp_group_dot %s, %s, %z : !slot * !slot -> !acc
      %o = tt.splat %out : !tt.ptr<f32> -> tensor<64x64x!tt.ptr<f32>, #mma>
      tt.store %o, %d : tensor<64x64x!tt.ptr<f32>, #mma>
      nvws.aref.get.exit %ch, %t0 [#nvws.async_op<wgmma>] : <[!ring]>, !tok
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %one = arith.constant dense<1.0> : tensor<64x64xf16, #b2>
      scf.for %i = %c0 to %n step %c1 : i32 {
      %s, %t = nvws.aref.put.enter %ch : <[!ring]> -> !slot, !tok
      ttg.local_store %one, %s : tensor<64x64xf16, #b2> -> !slot
      nvws.aref.put.exit %ch, %t [#nvws.async_op<none>] : <[!ring]>, !tok
      }
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----

// CHECK-LABEL: @through_loop
// CHECK: ttg.local_store
// CHECK-NEXT: ttng.fence_async_shared
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#b2 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#nv = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
!ring = !ttg.memdesc<2x64x64xf16, #nv, #smem, mutable>
!slot = !ttg.memdesc<64x64xf16, #nv, #smem, mutable, 2x64x64>
!acc = tensor<64x64xf32, #mma>
!tok = !ttg.async.token
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @through_loop(%n: i32, %out: !tt.ptr<f32>) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %ring = ttg.local_alloc : () -> !ring
    %ch = nvws.aref.create %ring : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %z = arith.constant dense<0.0> : !acc
      scf.for %i = %c0 to %n step %c1 : i32 {
      %s0, %t0 = nvws.aref.get.enter %ch : <[!ring]> -> !slot, !tok
      %last, %d = scf.for %j = %c0 to %c1 step %c1 iter_args(%s = %s0, %sum = %z) -> (!slot, !acc) : i32 {
        %next = ttng.warp_group_dot %s, %s, %sum : !slot * !slot -> !acc
        scf.yield %s, %next : !slot, !acc
      }
      %o = tt.splat %out : !tt.ptr<f32> -> tensor<64x64x!tt.ptr<f32>, #mma>
      tt.store %o, %d : tensor<64x64x!tt.ptr<f32>, #mma>
      nvws.aref.get.exit %ch, %t0 [#nvws.async_op<wgmma>] : <[!ring]>, !tok
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %one = arith.constant dense<1.0> : tensor<64x64xf16, #b2>
      scf.for %i = %c0 to %n step %c1 : i32 {
      %s, %t = nvws.aref.put.enter %ch : <[!ring]> -> !slot, !tok
      ttg.local_store %one, %s : tensor<64x64xf16, #b2> -> !slot
      nvws.aref.put.exit %ch, %t [#nvws.async_op<none>] : <[!ring]>, !tok
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
