// The get after the loop runs in the default partition and goes on from the loop's stage, so that one counts too.
// RUN: aref-opt %s --triton-version=3.9 --nvws-assign-stage-phase | FileCheck %s

// CHECK: scf.while
// CHECK: arith.addi {{.*}} {ttg.partition = array<i32: 0, 1>}
// CHECK: arith.xori {{.*}} {ttg.partition = array<i32: 0, 1>}
// CHECK: ttg.partition.outputs = [array<i32: 0, 1>, array<i32: 0, 1>]

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
tt.func @read_after_while(%more: i1) {
  %ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %ring : <[!ring]>
  scf.while : () -> () {
    scf.condition(%more) {ttg.partition = array<i32: 0, 1>}
  } do {
    %slot, %token = nvws.aref.get.enter %a {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !token
    nvws.aref.get.exit %a, %token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!ring]>, !token
    scf.yield {ttg.partition = array<i32: 0, 1>}
  } attributes {tt.warp_specialize, ttg.partition = array<i32: 0, 1>}
  %last, %last_token = nvws.aref.get.enter %a : <[!ring]> -> !slot, !token
  nvws.aref.get.exit %a, %last_token [#nvws.async_op<none>] : <[!ring]>, !token
  tt.return
}
