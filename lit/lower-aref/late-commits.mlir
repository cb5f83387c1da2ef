// Triton invalidates a barrier that the last commit has yet to reach. On request, the partition first waits for it.
// RUN: not aref-opt %s --triton-version=3.8 --nvws-lower-aref --check-barriers=strict=true 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: aref-opt %s --triton-version=3.8 --nvws-lower-aref=await-commits=true --check-barriers=strict=true | FileCheck %s

// LATE: (late commit): {{.*}}invalidates

// CHECK: ttng.init_barrier
// CHECK: scf.for
// CHECK: tt.warp_specialize
// CHECK: ttng.tc_gen5_commit %[[OWN:[0-9]+]] {ttg.partition = array<i32: 1>, ttg.warp_specialize.tag = 0 : i32}
// CHECK-NEXT: ttng.wait_barrier %[[OWN]], %c0_i32{{.*}} {ttg.partition = array<i32: 1>
// CHECK: ttng.inval_barrier

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<128x128xf16, #tile>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @square(%desc: !desc, %n: i32, %flag: i1) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %acc = ttng.tmem_alloc : () -> !acc
    %a_ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %a_ring : <[!ring]>
    scf.for %i = %c0 to %n step %c1 : i32 {
      %x, %x_token = nvws.aref.put.enter %a {ttg.partition = array<i32: 2>} : <[!ring]> -> !slot, !token
      nvws.descriptor_load %desc[%n, %n] 32768 %x {ttg.partition = array<i32: 2>} : !desc, i32, i32, !slot
      nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] {ttg.partition = array<i32: 2>} : <[!ring]>, !token
      %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
      ttng.tc_gen5_mma %y, %y, %acc, %flag, %flag {ttg.partition = array<i32: 1>} : !slot, !slot, !acc
      nvws.aref.get.exit %a, %y_token [#nvws.async_op<tc5mma>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    } {tt.warp_specialize, ttg.partition = array<i32: 0, 1, 2>, ttg.partition.stages = [0 : i32, 0 : i32, 0 : i32], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}
