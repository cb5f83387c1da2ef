// Barriers are freed after their last use, or from 3.9 at the end of the block. From 3.7 each CTA has its own.
// RUN: aref-opt %s --triton-version=3.6 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s --check-prefixes=SHARED,EARLY
// RUN: aref-opt %s --triton-version=3.8 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s --check-prefixes=SPLIT,EARLY
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-aref | FileCheck %s --check-prefixes=SPLIT,LATE

// SHARED: ttg.local_alloc : () -> !ttg.memdesc<2x1xi64
// SPLIT: ttg.local_alloc : () -> !ttg.memdesc<2x2xi64
// LATE: "test.later"
// EARLY-COUNT-2: ttg.local_dealloc
// LATE-COUNT-2: ttg.local_dealloc
// EARLY: "test.later"

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[0]]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32} {
  tt.func @f() {
    %a_ring = ttg.local_alloc : () -> !ring
    %a = nvws.aref.create %a_ring : <[!ring]>
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<none>] : <[!ring]>, !token
    "test.later"() : () -> ()
    tt.return
  }
}
