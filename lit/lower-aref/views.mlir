// A slot forgets the ring around it, and so does each value that is derived from its view.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s

#rows = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#columns = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>
!ring = !ttg.memdesc<2x64x128xf32, #rows, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<64x128xf32, #rows, #ttg.shared_memory, mutable, 2x64x128>
!half = !ttg.memdesc<32x128xf32, #rows, #ttg.shared_memory, mutable, 2x64x128>
!flipped = !ttg.memdesc<128x64xf32, #columns, #ttg.shared_memory, mutable, 2x128x64>
!token = !ttg.async.token

// CHECK-LABEL: @derived
// CHECK: ttg.memdesc_subslice {{.*}} -> !ttg.memdesc<32x128xf32, #shared, #smem, mutable, 64x128>
// CHECK: ttg.memdesc_trans {{.*}} -> !ttg.memdesc<128x64xf32, #{{.*}}, #smem, mutable>
// CHECK: scf.for {{.*}} -> (!ttg.memdesc<64x128xf32, #shared, #smem, mutable>)
tt.func @derived(%n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
  %half = ttg.memdesc_subslice %x[32, 0] : !slot -> !half
  %flipped = ttg.memdesc_trans %x {order = array<i32: 1, 0>} : !slot -> !flipped
  %last = scf.for %i = %n to %n step %n iter_args(%carried = %x) -> (!slot) : i32 {
    "test.use"(%half, %flipped, %carried) : (!half, !flipped, !slot) -> ()
    scf.yield %carried : !slot
  }
  nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}
