// Triton 3.6 takes together all gets of one partition under one op of the outer loop, whatever their block. As those
// have two producers here, it combines none. From 3.7 the two gets of the inner loop's own body are combined.
// RUN: aref-opt %s --triton-version=3.6 --nvws-lower-aref | FileCheck %s --check-prefix=V36
// RUN: aref-opt %s --triton-version=3.7 --nvws-lower-aref | FileCheck %s --check-prefix=V37

// V36-COUNT-6: ttng.init_barrier
// V36-NOT: ttng.init_barrier
// V37-COUNT-4: ttng.init_barrier
// V37-NOT: ttng.init_barrier

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
tt.func @two_producers(%acc: !acc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %b_ring = ttg.local_alloc : () -> !ring
  %b = nvws.aref.create %b_ring : <[!ring]>
  %c_ring = ttg.local_alloc : () -> !ring
  %c = nvws.aref.create %c_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    scf.for %j = %n to %n step %n : i32 {
      %a_put, %a_filling = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %a, %a_filling [#nvws.async_op<none>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %b_put, %b_filling = nvws.aref.put.enter %b {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %b, %b_filling [#nvws.async_op<none>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %c_put, %c_filling = nvws.aref.put.enter %c {ttg.partition = array<i32: 3>} : <[!ring]> -> !slot, !token
      nvws.aref.put.exit %c, %c_filling [#nvws.async_op<none>] {ttg.partition = array<i32: 3>} : <[!ring]>, !token
      %a_slot, %a_held = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      %b_slot, %b_held = nvws.aref.get.enter %b {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      ttng.tc_gen5_mma %a_slot, %b_slot, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %a, %a_held [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
      nvws.aref.get.exit %b, %b_held [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
      scf.if %flag {
        %c_slot, %c_held = nvws.aref.get.enter %c {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
        ttng.tc_gen5_mma %c_slot, %c_slot, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
        nvws.aref.get.exit %c, %c_held [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
        scf.yield {ttg.partition = array<i32: 1>}
      } {ttg.partition = array<i32: 1>, ttg.partition.outputs = []}
      scf.yield {ttg.partition = array<i32: 1, 2, 3>}
    } {ttg.partition = array<i32: 1, 2, 3>, ttg.partition.outputs = []}
    scf.yield {ttg.partition = array<i32: 1, 2, 3>}
  } {tt.warp_specialize, ttg.partition = array<i32: 1, 2, 3>, ttg.partition.outputs = []}
  tt.return
}
