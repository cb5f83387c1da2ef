// RUN: aref-opt %s --triton-version=3.4 --nvws-lower-aref --check-barriers | FileCheck %s --check-prefix=DEFAULT
// RUN: aref-check %s --triton-version=3.4 | FileCheck %s --check-prefix=AREFS
// RUN: not aref-opt %s --triton-version=3.4 --nvws-lower-aref=upstream-exact=true --check-barriers 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EXACT

// Triton 3.4's own lowering has two defects. The pass finds both, and passes what is made by default.

// DEFAULT: ttng.wait_barrier
// AREFS: ok (proved): @ring
// EXACT: error: fault (count out of range): @ring: {{.*}} %channel.empty with count 0
// EXACT: note: with the count in range, fault (out of bounds): {{.*}} uses index 1 of %channel.full, which has room for 0 to 0

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<3x128xf32, #flat, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #flat, #ttg.shared_memory, mutable>
!channel = !nvws.aref<[!ring]>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {
  tt.func @ring() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %buffer = ttg.local_alloc : () -> !ring
    %channel = nvws.aref.create %buffer : !channel
    nvws.warp_group
    partition0 num_warps(4) {
      %slot = nvws.aref.get.enter %channel[%c1, %c0] : !channel -> !slot
      nvws.aref.get.exit %channel[%c1] : !channel
      nvws.warp_group.return
    }
    partition1 num_warps(4) {
      %slot = nvws.aref.put.enter %channel[%c1, %c1] : !channel -> !slot
      nvws.aref.put.exit %channel[%c1] : !channel
      nvws.warp_group.return
    }
    tt.return
  }
}
