// Merged arefs are released at the stage of the last exit in the text. That must be no sooner than any of their own.
// RUN: aref-opt %s --triton-version=3.9 --nvws-lower-aref | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: aref-opt %s --triton-version=3.9 --nvws-lower-aref=merge-arefs=false | FileCheck %s --check-prefixes=CHECK,APART

// CHECK-LABEL: @last_exit_is_latest
// MERGED: ttng.barrier_expect %{{.*}}, 65536
// APART-COUNT-2: ttng.barrier_expect %{{.*}}, 32768
// CHECK-LABEL: @last_exit_is_too_soon
// CHECK-COUNT-2: ttng.barrier_expect %{{.*}}, 32768

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<128x128xf16, #tile>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @last_exit_is_latest(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
    %a_ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %a_ring : <[!ring]>
    %b_ring = ttg.local_alloc : () -> !ring
    %b = nvws.aref.create %b_ring : <[!ring]>
    scf.for %i = %n to %n step %n : i32 {
      %a_put, %a_pt = nvws.aref.put.enter %a {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %a_put {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
      nvws.aref.put.exit %a, %a_pt [#nvws.async_op<tma_load>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %b_put, %b_pt = nvws.aref.put.enter %b {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %b_put {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
      nvws.aref.put.exit %b, %b_pt [#nvws.async_op<tma_load>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %x, %x_token = nvws.aref.get.enter %a {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      %y, %y_token = nvws.aref.get.enter %b {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      ttng.tc_gen5_mma %x, %y, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      ttng.tc_gen5_mma %x, %x, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %a, %x_token [#nvws.async_op<tc5mma>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]>, !token
      ttng.tc_gen5_mma %y, %y, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 1 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %b, %y_token [#nvws.async_op<tc5mma>] {loop.cluster = 0 : i32, loop.stage = 1 : i32, ttg.partition = array<i32: 1>} : <[!ring]>, !token
    } {tt.warp_specialize, ttg.partition = array<i32: 0, 1, 2>, ttg.partition.stages = [0 : i32, 0 : i32, 0 : i32], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }

  tt.func @last_exit_is_too_soon(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
    %a_ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %a_ring : <[!ring]>
    %b_ring = ttg.local_alloc : () -> !ring
    %b = nvws.aref.create %b_ring : <[!ring]>
    scf.for %i = %n to %n step %n : i32 {
      %a_put, %a_pt = nvws.aref.put.enter %a {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %a_put {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
      nvws.aref.put.exit %a, %a_pt [#nvws.async_op<tma_load>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %b_put, %b_pt = nvws.aref.put.enter %b {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %b_put {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
      nvws.aref.put.exit %b, %b_pt [#nvws.async_op<tma_load>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %x, %x_token = nvws.aref.get.enter %a {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      %y, %y_token = nvws.aref.get.enter %b {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      ttng.tc_gen5_mma %x, %y, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      ttng.tc_gen5_mma %x, %x, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 1 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %a, %x_token [#nvws.async_op<tc5mma>] {loop.cluster = 0 : i32, loop.stage = 1 : i32, ttg.partition = array<i32: 1>} : <[!ring]>, !token
      ttng.tc_gen5_mma %y, %y, %acc, %flag, %flag {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %b, %y_token [#nvws.async_op<tc5mma>] {loop.cluster = 0 : i32, loop.stage = 0 : i32, ttg.partition = array<i32: 1>} : <[!ring]>, !token
    } {tt.warp_specialize, ttg.partition = array<i32: 0, 1, 2>, ttg.partition.stages = [0 : i32, 0 : i32, 0 : i32], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}
