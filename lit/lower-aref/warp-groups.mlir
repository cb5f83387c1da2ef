// Arefs written by hand: each region is a partition, and the ring keeps the depth that was written.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref=num-stages=5 | FileCheck %s

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<2x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<128x128xf16, #tile>
!token = !ttg.async.token

// CHECK-LABEL: @two_consumers
// CHECK: ttg.local_alloc : () -> !ttg.memdesc<2x128x128xf16
// CHECK-COUNT-2: ttng.init_barrier %{{.*}}, 2
// CHECK-COUNT-2: ttng.init_barrier %{{.*}}, 1
// CHECK-NOT: ttg.partition
// CHECK: partition0
// CHECK-NEXT: scf.for {{.*}} -> (i32, i32)
// CHECK: ttng.barrier_expect
// CHECK: partition1
// CHECK-NEXT: scf.for {{.*}} -> (i32, i32)
// CHECK: ttng.tc_gen5_mma {{.*}}is_async
// CHECK: ttng.tc_gen5_commit
// CHECK: partition2
// CHECK-NEXT: scf.for {{.*}} -> (i32, i32)
// CHECK: ttng.fence_async_shared
// CHECK: ttng.arrive_barrier
// CHECK: nvws.warp_group.return
// CHECK-COUNT-4: ttng.inval_barrier
tt.func @two_consumers(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  nvws.warp_group
  partition0 num_warps(4) {
    scf.for %i = %n to %n step %n : i32 {
      %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %x : !desc, i32, i32, !slot
      nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
    }
    nvws.warp_group.yield
  }
  partition1 num_warps(1) {
    scf.for %i = %n to %n step %n : i32 {
      %x, %x_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
      ttng.tc_gen5_mma %x, %x, %acc, %flag, %flag : !slot, !slot, !acc
      nvws.aref.get.exit %a, %x_token [#nvws.async_op<tc5mma>] : <[!ring]>, !token
    }
    nvws.warp_group.return
  }
  partition2 num_warps(4) {
    scf.for %i = %n to %n step %n : i32 {
      %x, %x_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
      "test.use"(%x) : (!slot) -> ()
      nvws.aref.get.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
    }
    nvws.warp_group.return
  }
  tt.return
}

// CHECK-LABEL: @stages_by_hand
// CHECK: partition0
// CHECK-NEXT: %[[BARRIER:.*]] = ttg.memdesc_index %{{.*}}[%arg0]
// CHECK-NEXT: ttng.wait_barrier %[[BARRIER]], %arg1
// CHECK-NEXT: ttg.memdesc_index %{{.*}}[%arg0]
// CHECK-NEXT: ttng.arrive_barrier
tt.func @stages_by_hand(%stage: i32, %phase: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  nvws.warp_group
  partition0 num_warps(4) {
    %x, %x_token = nvws.aref.put.enter %a[%stage, %phase] : <[!ring]> -> !slot, !token
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
    nvws.warp_group.yield
  }
  tt.return
}
