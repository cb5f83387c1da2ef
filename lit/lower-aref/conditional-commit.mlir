// A warp group waits for its commits as it ends, even where the last in the text is a put that may be skipped.
// RUN: aref-opt %s --triton-version=3.9 --nvws-lower-aref --check-barriers=strict=true | FileCheck %s

// CHECK: partition1
// CHECK: scf.if
// CHECK: ttng.tc_gen5_commit
// CHECK-NEXT: }
// CHECK: ttng.tc_gen5_commit %[[OWN:[0-9]+]]
// CHECK-NEXT: ttng.wait_barrier %[[OWN]]
// CHECK-NEXT: nvws.warp_group.return
#lanes = #ttg.blocked<{sizePerThread = [1, 128], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#acc = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#smem = #ttg.shared_memory
!a_desc = !tt.tensordesc<128x64xf16, #tile>
!b_desc = !tt.tensordesc<64x128xf16, #tile>
!c_desc = !tt.tensordesc<128x128xf16, #tile>
!a_ring = !ttg.memdesc<3x128x64xf16, #tile, #smem, mutable>
!a_slot = !ttg.memdesc<128x64xf16, #tile, #smem, mutable, 3x128x64>
!b_ring = !ttg.memdesc<3x64x128xf16, #tile, #smem, mutable>
!b_slot = !ttg.memdesc<64x128xf16, #tile, #smem, mutable, 3x64x128>
!acc_ring = !ttg.memdesc<2x128x128xf32, #acc, #ttng.tensor_memory, mutable>
!acc_slot = !ttg.memdesc<128x128xf32, #acc, #ttng.tensor_memory, mutable, 2x128x128>
!staging = !ttg.memdesc<128x128xf16, #tile, #smem, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k(%a: !a_desc, %b: !b_desc, %n: i32, %publish: i1) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %a_ring = ttg.local_alloc : () -> !a_ring
    %b_ring = ttg.local_alloc : () -> !b_ring
    %tiles = nvws.aref.create %a_ring, %b_ring : <[!a_ring, !b_ring]>
    %acc_ring = ttng.tmem_alloc : () -> !acc_ring
    %sums = nvws.aref.create %acc_ring : <[!acc_ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      scf.if %publish {
      %acc, %held = nvws.aref.get.enter %sums : <[!acc_ring]> -> !acc_slot, !token
      %sum = ttng.tmem_load %acc : !acc_slot -> tensor<128x128xf32, #lanes>
      nvws.aref.get.exit %sums, %held [#nvws.async_op<none>] : <[!acc_ring]>, !token
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %acc, %ah = nvws.aref.put.enter %sums : <[!acc_ring]> -> !acc_slot, !token
      scf.for %k = %c0 to %n step %c1 : i32 {
      %x0, %y0, %h0 = nvws.aref.get.enter %tiles : <[!a_ring, !b_ring]> -> !a_slot, !b_slot, !token
      ttng.tc_gen5_mma %x0, %y0, %acc, %true, %true {is_async} : !a_slot, !b_slot, !acc_slot
      nvws.aref.get.exit %tiles, %h0 [#nvws.async_op<tc5mma>] : <[!a_ring, !b_ring]>, !token
      }
      scf.if %publish {
      nvws.aref.put.exit %sums, %ah [#nvws.async_op<tc5mma>] : <[!acc_ring]>, !token
      }
      nvws.warp_group.return
    }
    partition2 num_warps(4) {
      scf.for %k = %c0 to %n step %c1 : i32 {
      %x, %y, %held = nvws.aref.put.enter %tiles : <[!a_ring, !b_ring]> -> !a_slot, !b_slot, !token
      nvws.descriptor_load %a[%c0, %k] 16384 %x : !a_desc, i32, i32, !a_slot
      nvws.descriptor_load %b[%k, %c0] 16384 %y : !b_desc, i32, i32, !b_slot
      nvws.aref.put.exit %tiles, %held [#nvws.async_op<tma_load>] : <[!a_ring, !b_ring]>, !token
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
