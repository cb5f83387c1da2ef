// With one stage, only Triton 3.6 makes the MMA asynchronous. 3.7 reads the same text, so a guess gets a warning.
// RUN: aref-opt %s --triton-version=3.6 --nvws-lower-aref=num-stages=1 2>&1 | FileCheck %s --check-prefix=ASYNC
// RUN: aref-opt %s --triton-version=3.7 --nvws-lower-aref=num-stages=1 2>&1 | FileCheck %s --check-prefix=SYNC
// RUN: aref-opt %s --nvws-lower-aref=num-stages=2 2>&1 | FileCheck %s --check-prefix=ASYNC
// RUN: aref-opt %s --nvws-lower-aref=num-stages=1 2>&1 | FileCheck %s --check-prefix=GUESS

// ASYNC-NOT: warning
// ASYNC: ttng.tc_gen5_mma {{.*}}is_async

// SYNC-NOT: warning
// SYNC: ttng.tc_gen5_mma
// SYNC-NOT: is_async

// GUESS: warning: Triton 3.6 would decide otherwise whether this MMA is asynchronous
// GUESS: --triton-version

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<tensor<128x128xf16, #tile>>
!token = !ttg.async.token
tt.func @square(%desc: !desc, %acc: !acc, %n: i32, %flag: i1) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  scf.for %i = %n to %n step %n : i32 {
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %x {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    ttng.tc_gen5_mma %y, %y, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
    nvws.aref.get.exit %a, %y_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    scf.yield {ttg.partition = array<i32: 1, 2>}
  } {tt.warp_specialize, ttg.partition = array<i32: 1, 2>}
  tt.return
}
