// Triton 3.4: barriers are sized by the ring and by the warp groups that exit, unless Triton's own sizes are asked for.
// RUN: aref-opt %s --triton-version=3.4 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s --check-prefixes=CHECK,RIGHT
// RUN: aref-opt %s --triton-version=3.4 --allow-unregistered-dialect --nvws-lower-aref=upstream-exact=true | FileCheck %s --check-prefixes=CHECK,EXACT

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!channel = !nvws.aref<[!ring]>

// CHECK-LABEL: @two_consumers
// CHECK: %[[RING:.*]] = ttg.local_alloc
// RIGHT: %[[EMPTY:.*]] = ttg.local_alloc {aref_empty_mbarriers} : () -> !ttg.memdesc<2xi64
// EXACT: %[[EMPTY:.*]] = ttg.local_alloc {aref_empty_mbarriers} : () -> !ttg.memdesc<1xi64
// CHECK-NEXT: %[[FULL:.*]] = ttg.local_alloc {aref_full_mbarriers}
// CHECK-NEXT: scf.for %[[SLOT:.*]] = %c0_i32 to
// CHECK-NEXT: ttg.memdesc_subview %[[EMPTY]][%[[SLOT]]]
// RIGHT-NEXT: ttng.init_barrier %{{.*}}, 2
// EXACT-NEXT: ttng.init_barrier %{{.*}}, 0
// CHECK-NEXT: ttg.memdesc_subview %[[FULL]][%[[SLOT]]]
// CHECK-NEXT: ttng.init_barrier %{{.*}}, 1
// CHECK: partition0
// CHECK-NEXT: %[[BARRIER:.*]] = ttg.memdesc_subview %[[EMPTY]][%arg0]
// CHECK-NEXT: ttng.wait_barrier %[[BARRIER]], %arg1
// CHECK-NEXT: %[[VIEW:.*]] = ttg.memdesc_subview %[[RING]][%arg0, %c0_i32]
// CHECK-NEXT: "test.use"(%[[VIEW]])
// CHECK-NEXT: %[[BARRIER:.*]] = ttg.memdesc_subview %[[FULL]][%arg0]
// CHECK-NEXT: ttng.arrive_barrier %[[BARRIER]], 1
// CHECK: partition1
// CHECK-NEXT: ttg.memdesc_subview %[[FULL]][%arg0]
// CHECK-NEXT: ttng.wait_barrier
// CHECK-NEXT: ttg.memdesc_subview %[[EMPTY]][%arg0]
// CHECK-NEXT: ttng.arrive_barrier
// CHECK-NOT: nvws.aref
tt.func @two_consumers(%stage: i32, %phase: i32) {
  %ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %ring : !channel
  nvws.warp_group
  partition0 num_warps(4) {
    %x = nvws.aref.put.enter %a[%stage, %phase] : !channel -> !slot
    "test.use"(%x) : (!slot) -> ()
    nvws.aref.put.exit %a[%stage] : !channel
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %x = nvws.aref.get.enter %a[%stage, %phase] : !channel -> !slot
    nvws.aref.get.exit %a[%stage] : !channel
    %y = nvws.aref.get.enter %a[%stage, %phase] : !channel -> !slot
    nvws.aref.get.exit %a[%stage] : !channel
    nvws.warp_group.return
  }
  partition2 num_warps(4) {
    %x = nvws.aref.get.enter %a[%stage, %phase] : !channel -> !slot
    nvws.aref.get.exit %a[%stage] : !channel
    nvws.warp_group.return
  }
  tt.return
}

// CHECK-LABEL: @unused
// CHECK-NEXT: tt.return
tt.func @unused() {
  %ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %ring : !channel
  tt.return
}
