// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref --split-input-file --verify-diagnostics

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @unsupported_kind() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{names the async kind 'cp_async', which is not supported here}}
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<cp_async>] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @kind_of_the_other_side() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{names the async kind 'tma_load', which is not supported here}}
  nvws.aref.get.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @no_kind() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{names no async kind}}
  nvws.aref.get.exit %a, %x_token [] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
!desc = !tt.tensordesc<128x128xf16, #tile>
tt.func @load_not_named(%desc: !desc, %n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  // expected-note @below {{this op fills its slot}}
  nvws.descriptor_load %desc[%n, %n] 32768 %x : !desc, i32, i32, !slot
  // expected-error @below {{must name the async kind 'tma_load' once}}
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @named_without_load() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-note @below {{the slot is taken here}}
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  // expected-error @below {{but no such load fills its slot}}
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
!desc = !tt.tensordesc<128x128xf16, #tile>
tt.func @load_under_a_branch(%desc: !desc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  scf.if %flag {
    // expected-error @below {{must stand in the same block as the put.enter}}
    nvws.descriptor_load %desc[%n, %n] 32768 %x : !desc, i32, i32, !slot
  }
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @overlapping_partitions() {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  // expected-note @below {{the other enter is here}}
  %x, %x_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 0, 1>} : <[!ring]> -> !slot, !token
  // expected-error @below {{shares some of its partitions with another enter}}
  %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
  tt.return
}

// -----

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!token = !ttg.async.token
!desc = !tt.tensordesc<128x128xf16, #tile>
tt.func @shared_buffer(%desc: !desc, %n: i32) {
  %ring = ttg.local_alloc : () -> !ring
  // expected-error @below {{shares a buffer with another aref}}
  %a = nvws.aref.create %ring : <[!ring]>
  // expected-note @below {{the other aref is created here}}
  %b = nvws.aref.create %ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  nvws.descriptor_load %desc[%n, %n] 32768 %x : !desc, i32, i32, !slot
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
  tt.return
}
