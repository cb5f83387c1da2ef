// One count serves a barrier for its whole life, so the exits that run together must make it up.
// RUN: aref-opt %s --split-input-file --triton-version=3.9 --nvws-lower-aref --check-barriers | FileCheck %s

// Two warp group ops in a row swap producer and consumer. Each has one of either, so both counts are 1.
// CHECK-LABEL: @swap_roles
// CHECK-COUNT-2: ttng.init_barrier %{{.*}}, 1 :
// CHECK-NOT: ttng.init_barrier
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<1x128xi32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xi32, #plain, #ttg.shared_memory, mutable, 1x128>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @swap_roles() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %ring : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %v, %t = nvws.aref.put.enter %a[%c0, %c1] : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %v, %t = nvws.aref.get.enter %a[%c0, %c0] : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.return
    }
    nvws.warp_group
    partition0 num_warps(4) {
      %v, %t = nvws.aref.get.enter %a[%c0, %c1] : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %v, %t = nvws.aref.put.enter %a[%c0, %c0] : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----

// The first op has one consumer and the second has two, so the lone one arrives twice.
// CHECK-LABEL: @fewer_consumers_first
// CHECK: ttng.init_barrier %{{.*}}, 2 :
// CHECK: partition1
// CHECK: ttng.arrive_barrier %[[EMPTY:.*]], 1
// CHECK-NEXT: ttng.arrive_barrier %[[EMPTY]], 1
// CHECK-NEXT: nvws.warp_group.return
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<1x128xi32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xi32, #plain, #ttg.shared_memory, mutable, 1x128>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @fewer_consumers_first() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %ring : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %v, %t = nvws.aref.put.enter %a[%c0, %c1] : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %v, %t = nvws.aref.get.enter %a[%c0, %c0] : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.return
    }
    nvws.warp_group
    partition0 num_warps(4) {
      %v, %t = nvws.aref.put.enter %a[%c0, %c0] : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %v, %t = nvws.aref.get.enter %a[%c0, %c1] : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.return
    }
    partition2 num_warps(4) {
      %v, %t = nvws.aref.get.enter %a[%c0, %c1] : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a[%c0], %t [#nvws.async_op<none>] : <[!ring]>, !token
      nvws.warp_group.return
    }
    tt.return
  }
}
