// RUN: aref-opt %s --triton-version=3.8 --nvws-assign-stage-phase | FileCheck %s
// RUN: aref-opt %s --triton-version=3.9 --nvws-assign-stage-phase | FileCheck %s

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token

// CHECK-LABEL: @straight
// CHECK: nvws.aref.create
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: %[[LAST:.*]] = arith.constant 1
// CHECK-NEXT: %[[EVEN:.*]] = arith.constant 0
// CHECK: %[[NEXT:.*]] = arith.addi %[[LAST]],
// CHECK: %[[WRAPS:.*]] = arith.cmpi eq, %[[NEXT]], %c2_i32
// CHECK: %[[STAGE:.*]] = arith.select %[[WRAPS]], %c0_i32{{.*}}, %[[NEXT]]
// CHECK: %[[FLIPPED:.*]] = arith.xori %[[EVEN]],
// CHECK: %[[PHASE:.*]] = arith.select %[[WRAPS]], %[[FLIPPED]], %[[EVEN]]
// CHECK-NEXT: nvws.aref.put.enter %{{.*}}[%[[STAGE]], %[[PHASE]]]
// CHECK-NEXT: nvws.aref.put.exit %{{.*}}[%[[STAGE]]]
tt.func @straight() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// CHECK-LABEL: @branch_in_loop
// CHECK: scf.for {{.*}} iter_args(%[[STAGE:.*]] = %{{.*}}, %[[PHASE:.*]] = %{{.*}}) -> (i32, i32)
// CHECK-NEXT: %[[AFTER:.*]]:2 = scf.if
// CHECK: nvws.aref.get.enter %{{.*}}[%[[NEW_STAGE:[0-9]+]], %[[NEW_PHASE:[0-9]+]]]
// CHECK: scf.yield %[[NEW_STAGE]], %[[NEW_PHASE]]
// CHECK-NEXT: else
// CHECK-NEXT: scf.yield %[[STAGE]], %[[PHASE]]
// CHECK: scf.yield %[[AFTER]]#0, %[[AFTER]]#1
tt.func @branch_in_loop(%n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    scf.if %flag {
      %x, %x_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
      nvws.aref.get.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
    }
  }
  tt.return
}

// CHECK-LABEL: @while_loop
// CHECK: %[[END:.*]]:3 = scf.while
// CHECK-NEXT: scf.condition
// CHECK: ^bb0(%[[HELD:.*]]: !ttg.async.token, %[[STAGE:.*]]: i32, %{{.*}}: i32):
// CHECK-NEXT: nvws.aref.put.exit %{{.*}}[%[[STAGE]]], %[[HELD]]
// CHECK: nvws.aref.put.exit %{{.*}}[%[[END]]#1], %[[END]]#0
tt.func @while_loop(%flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  %last = scf.while (%tested = %first_token) : (!token) -> !token {
    scf.condition(%flag) %tested : !token
  } do {
  ^bb0(%held: !token):
    nvws.aref.put.exit %a, %held [#nvws.async_op<none>] : <[!ring]>, !token
    %next, %next_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
    scf.yield %next_token : !token
  }
  nvws.aref.put.exit %a, %last [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// The token that the loop carries is one slot behind the counter, so it carries a stage of its own.
// CHECK-LABEL: @two_slots_held
// CHECK: nvws.aref.get.enter %{{.*}}[%[[FIRST:[0-9]+]],
// CHECK: nvws.aref.get.enter %{{.*}}[%[[SECOND:[0-9]+]],
// CHECK: scf.for {{.*}} iter_args(%[[OLDER:arg[0-9]+]] = %token, {{.*}}, %[[OWN:arg[0-9]+]] = %[[FIRST]],
// CHECK: nvws.aref.get.exit %{{.*}}[%[[OWN]]], %[[OLDER]]
tt.func @two_slots_held(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  %second, %second_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  %left:2 = scf.for %i = %n to %n step %n iter_args(%older = %first_token, %newer = %second_token) -> (!token, !token) : i32 {
    %next, %next_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
    nvws.aref.get.exit %a, %older [#nvws.async_op<none>] : <[!ring]>, !token
    scf.yield %newer, %next_token : !token, !token
  }
  nvws.aref.get.exit %a, %left#0 [#nvws.async_op<none>] : <[!ring]>, !token
  nvws.aref.get.exit %a, %left#1 [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}
