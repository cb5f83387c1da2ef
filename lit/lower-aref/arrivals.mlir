// The arrivals on each path add up to the barrier's count.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token

// One branch names two kinds of work and the other one, so the other arrives once more.
// CHECK-LABEL: @uneven_branches
// CHECK: ttng.init_barrier %{{.*}}, 2
// CHECK: ttng.init_barrier %{{.*}}, 1
// CHECK: ttng.fence_async_shared
// CHECK: scf.if
// CHECK: ttng.tc_gen5_commit %[[EMPTY:[0-9]+]]
// CHECK-NEXT: ttng.arrive_barrier %[[EMPTY]], 1
// CHECK: else
// CHECK: ttng.arrive_barrier %[[EMPTY:[0-9]+]], 1
// CHECK-NEXT: ttng.arrive_barrier %[[EMPTY]], 1
tt.func @uneven_branches(%n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 0>} : <[!ring]> -> !slot, !token
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] {ttg.partition = array<i32: 0>} : <[!ring]>, !token
    %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    scf.if %flag {
      nvws.aref.get.exit %a, %y_token [#nvws.async_op<tc5mma>, #nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    } else {
      nvws.aref.get.exit %a, %y_token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    } {ttg.partition = array<i32: 1>}
  } {tt.warp_specialize, ttg.partition = array<i32: 0, 1>}
  tt.return
}

// Before the loop, one exit stands for both consumers. After it, nothing waits for the slot any more.
// CHECK-LABEL: @outside_the_loop
// CHECK: ttng.init_barrier %{{.*}}, 2
// CHECK: "test.use"
// CHECK: ttng.arrive_barrier
// CHECK-NEXT: ttng.arrive_barrier
// CHECK-NEXT: scf.for
// CHECK: "test.use"
// CHECK: ttng.arrive_barrier
// CHECK-NOT: ttng.arrive_barrier
tt.func @outside_the_loop(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  nvws.aref.put.exit %a, %first_token [#nvws.async_op<none>] : <[!ring]>, !token
  %early, %early_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  "test.use"(%early) : (!slot) -> ()
  nvws.aref.get.exit %a, %early_token [#nvws.async_op<none>] : <[!ring]>, !token
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 0>} : <[!ring]> -> !slot, !token
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] {ttg.partition = array<i32: 0>} : <[!ring]>, !token
    %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    nvws.aref.get.exit %a, %y_token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    %z, %z_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.aref.get.exit %a, %z_token [#nvws.async_op<none>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
  } {tt.warp_specialize, ttg.partition = array<i32: 0, 1, 2>}
  %last, %last_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  nvws.aref.put.exit %a, %last_token [#nvws.async_op<none>] : <[!ring]>, !token
  %late, %late_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  "test.use"(%late) : (!slot) -> ()
  nvws.aref.get.exit %a, %late_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}
