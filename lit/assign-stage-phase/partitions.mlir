// Which partitions carry a stage through a loop or a branch.
// RUN: aref-opt %s --triton-version=3.8 --nvws-assign-stage-phase | FileCheck %s --check-prefixes=CHECK,V38
// RUN: aref-opt %s --triton-version=3.9 --nvws-assign-stage-phase | FileCheck %s --check-prefixes=CHECK,V39

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token

// The exit after the loop runs in the default partition, so that one counts the puts too.
// CHECK-LABEL: @read_after_the_loop
// CHECK: scf.for
// CHECK: arith.addi {{.*}} {ttg.partition = array<i32: 0, 1>}
// CHECK: arith.xori {{.*}} {ttg.partition = array<i32: 1>}
// CHECK: ttg.partition.outputs = [array<i32: 1>, array<i32: 0, 1>, array<i32: 1>]
tt.func @read_after_the_loop(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  %last = scf.for %i = %n to %n step %n iter_args(%held = %first_token) -> (!token) : i32 {
    nvws.aref.put.exit %a, %held [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    %next, %next_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    scf.yield {ttg.partition = array<i32: 1>} %next_token : !token
  } {tt.warp_specialize, ttg.partition = array<i32: 1>, ttg.partition.outputs = [array<i32: 1>]}
  nvws.aref.put.exit %a, %last [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// Triton gives the results of this branch no partition, which its next pass refuses.
// CHECK-LABEL: @buffer_under_a_branch
// CHECK: scf.if
// CHECK: ttg.partition.outputs = [array<i32: 1>, array<i32: 1>]
// CHECK: ttg.partition.outputs = [array<i32: 1>, array<i32: 1>, array<i32: 1>]
tt.func @buffer_under_a_branch(%n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  %last = scf.for %i = %n to %n step %n iter_args(%held = %first_token) -> (!token) : i32 {
    scf.if %flag {
      %view = nvws.aref.buffer %a, %held {ttg.partition = array<i32: 1>} : <[!ring]>, !token -> !slot
    } {ttg.partition = array<i32: 1>}
    scf.yield {ttg.partition = array<i32: 1>} %held : !token
  } {tt.warp_specialize, ttg.partition = array<i32: 1>, ttg.partition.outputs = [array<i32: 1>]}
  nvws.aref.put.exit %a, %last [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
  tt.return
}

// CHECK-LABEL: @enter_in_two_partitions
// V38: scf.for {{.*}} -> (i32, i32, i32, i32)
// V39: scf.for {{.*}} -> (i32, i32)
tt.func @enter_in_two_partitions(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 0, 1>} : <[!ring]> -> !slot, !token
    nvws.aref.get.exit %a, %x_token [#nvws.async_op<none>] {ttg.partition = array<i32: 0, 1>} : <[!ring]>, !token
  } {tt.warp_specialize, ttg.partition = array<i32: 0, 1>}
  tt.return
}

// Triton also lists partition 2, which runs the inner loop but has no stage to yield, and then cannot split the loop.
// CHECK-LABEL: @loop_under_a_branch
// CHECK: scf.if
// CHECK: else
// CHECK: } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>, array<i32: 1>]}
// CHECK: } {tt.warp_specialize, ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>, array<i32: 1>]}
tt.func @loop_under_a_branch(%n: i32, %flag: i1, %p: !tt.ptr<i32>) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    scf.if %flag {
      scf.for %j = %n to %n step %n : i32 {
        %slot, %token = nvws.aref.put.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
        nvws.aref.put.exit %a, %token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
        tt.store %p, %j {ttg.partition = array<i32: 2>} : !tt.ptr<i32>
      } {ttg.partition = array<i32: 1, 2>}
    } {ttg.partition = array<i32: 1, 2>}
  } {tt.warp_specialize, ttg.partition = array<i32: 1, 2>}
  tt.return
}

// The code after the loop reads one result, which was the other a trip earlier, so partition 0 carries both.
// CHECK-LABEL: @result_from_the_trip_before
// CHECK: arith.muli {{.*}} {ttg.partition = array<i32: 0, 1>}
// CHECK: ttg.partition.outputs = [array<i32: 0, 1>, array<i32: 0, 1>]
tt.func @result_from_the_trip_before(%n: i32) -> i32 {
  %results:2 = scf.for %i = %n to %n step %n iter_args(%older = %n, %newer = %n) -> (i32, i32) : i32 {
    %square = arith.muli %i, %i {ttg.partition = array<i32: 1>} : i32
    scf.yield {ttg.partition = array<i32: 1>} %newer, %square : i32, i32
  } {tt.warp_specialize, ttg.partition = array<i32: 1>, ttg.partition.outputs = [array<i32: 1>, array<i32: 1>]}
  tt.return %results#0 : i32
}

// The second branch only passes the token on, so the token carries a stage of its own, and nothing reads the counter's.
// The first branch may carry the counter only in the partitions in which the loop inside it does.
// CHECK-LABEL: @unread_counter
// CHECK: } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>, array<i32: 1>, array<i32: 1>, array<i32: 1>, array<i32: 1>]}
// CHECK: else
// CHECK: } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>, array<i32: 1>, array<i32: 1>, array<i32: 1>, array<i32: 1>]}
tt.func @unread_counter(%n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %first, %first_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  %last = scf.for %i = %n to %n step %n iter_args(%outer = %first_token) -> (!token) : i32 {
    %used = scf.if %flag -> !token {
      %looped = scf.for %j = %n to %n step %n iter_args(%inner = %outer) -> (!token) : i32 {
        %view = nvws.aref.buffer %a, %inner {ttg.partition = array<i32: 1>} : <[!ring]>, !token -> !slot
        scf.yield {ttg.partition = array<i32: 1, 2>} %inner : !token
      } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>]}
      scf.yield {ttg.partition = array<i32: 1, 2>} %looped : !token
    } else {
      scf.yield {ttg.partition = array<i32: 1, 2>} %outer : !token
    } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>]}
    %passed = scf.if %flag -> !token {
      scf.yield {ttg.partition = array<i32: 1>} %used : !token
    } else {
      scf.yield {ttg.partition = array<i32: 1>} %used : !token
    } {ttg.partition = array<i32: 1>, ttg.partition.outputs = [array<i32: 1>]}
    scf.yield {ttg.partition = array<i32: 1, 2>} %passed : !token
  } {tt.warp_specialize, ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>]}
  nvws.aref.put.exit %a, %last [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
  tt.return
}
