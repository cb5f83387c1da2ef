// Triton 3.6 doubles the last coordinate of a load of padded fp4 here. Later releases do that further down.
// RUN: aref-opt %s --triton-version=3.6 --nvws-lower-aref | FileCheck %s --check-prefix=DOUBLED
// RUN: aref-opt %s --triton-version=3.7 --nvws-lower-aref | FileCheck %s --check-prefix=PLAIN

// DOUBLED: %[[COLUMN:.*]] = arith.muli %arg1, %c2_i32{{.*}} {ttg.partition = array<i32: 2>}
// DOUBLED-NEXT: ttng.async_tma_copy_global_to_local %arg0[%arg1, %[[COLUMN]]]
// PLAIN: ttng.async_tma_copy_global_to_local %arg0[%arg1, %arg1]

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 8, fp4Padded = true}>
!ring = !ttg.memdesc<1x128x128xi8, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xi8, #tile, #ttg.shared_memory, mutable>
!desc = !tt.tensordesc<tensor<128x128xi8, #tile>>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @load(%desc: !desc, %n: i32) {
    %a_ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %a_ring : <[!ring]>
    %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
    nvws.descriptor_load %desc[%n, %n] 32768 %x {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
    tt.return
  }
}
