// Arefs that feed one MMA become one ring of num-stages slots, unless one of them has another consumer.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref=num-stages=4 | FileCheck %s

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<128x128xf16, #tile>
!token = !ttg.async.token

// CHECK-LABEL: @one_consumer
// CHECK-COUNT-2: ttg.local_alloc : () -> !ttg.memdesc<4x128x128xf16
// CHECK-COUNT-2: ttg.local_alloc : () -> !ttg.memdesc<4x1xi64
// CHECK-NOT: ttg.local_alloc
// CHECK: scf.for
// CHECK: ttng.wait_barrier
// CHECK: ttng.barrier_expect %[[FULL:.*]], 65536
// CHECK-COUNT-2: ttng.async_tma_copy_global_to_local {{.*}}, %[[FULL]],
// CHECK: ttng.wait_barrier
// CHECK-NOT: ttng.wait_barrier
// CHECK: ttng.tc_gen5_mma {{.*}}is_async
// CHECK: ttng.tc_gen5_commit
// CHECK-NEXT: scf.yield
// CHECK-COUNT-8: ttng.inval_barrier
tt.func @one_consumer(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %b_ring = ttg.local_alloc : () -> !ring
  %b = nvws.aref.create %b_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %x {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    %y, %y_token = nvws.aref.put.enter %b {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %y {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %b, %y_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    %left, %left_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    %right, %right_token = nvws.aref.get.enter %b {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    ttng.tc_gen5_mma %left, %right, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
    nvws.aref.get.exit %a, %left_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    nvws.aref.get.exit %b, %right_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
  } {tt.warp_specialize, ttg.partition = array<i32: 1, 2>}
  tt.return
}

// Triton aborts on this one, and on the MMA under a branch.
// CHECK-LABEL: @second_consumer
// CHECK-COUNT-4: ttng.init_barrier %{{.*}}, 2
// CHECK-COUNT-12: ttng.init_barrier %{{.*}}, 1
// CHECK-COUNT-2: ttng.barrier_expect %{{.*}}, 32768
// CHECK: "test.use"
// CHECK-NEXT: ttng.fence_async_shared
// CHECK: ttng.arrive_barrier
// CHECK: scf.if
// CHECK-NEXT: ttng.tc_gen5_mma {{.*}}is_async
// CHECK-COUNT-2: ttng.tc_gen5_commit
tt.func @second_consumer(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %b_ring = ttg.local_alloc : () -> !ring
  %b = nvws.aref.create %b_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %x {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    %y, %y_token = nvws.aref.put.enter %b {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %y {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %b, %y_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    %seen, %seen_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 0>} : <[!ring]> -> !slot, !token
    "test.use"(%seen) {ttg.partition = array<i32: 0>} : (!slot) -> ()
    nvws.aref.get.exit %a, %seen_token [#nvws.async_op<none>] {ttg.partition = array<i32: 0>} : <[!ring]>, !token
    %left, %left_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    %right, %right_token = nvws.aref.get.enter %b {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    %again = nvws.aref.buffer %b, %right_token {ttg.partition = array<i32: 1>} : <[!ring]>, !token -> !slot
    scf.if %flag {
      ttng.tc_gen5_mma %left, %again, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
    } {ttg.partition = array<i32: 1>}
    nvws.aref.get.exit %a, %left_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    nvws.aref.get.exit %b, %right_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
  } {tt.warp_specialize, ttg.partition = array<i32: 0, 1, 2>}
  tt.return
}
