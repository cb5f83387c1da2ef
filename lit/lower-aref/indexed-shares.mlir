// In the indexed form too, a lone get before a group of two consumers arrives for both.
// RUN: aref-opt %s --triton-version=3.4 --nvws-lower-aref --check-barriers | FileCheck %s

// CHECK: ttng.init_barrier %{{.*}}, 2 :
// CHECK: ttng.arrive_barrier %{{.*}}, 1 :
// CHECK: ttng.arrive_barrier %{{.*}}, 2 :
// CHECK: nvws.warp_group
#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#smem = #ttg.shared_memory
!ring = !ttg.memdesc<1x64x16xi32, #sh, #smem, mutable>
!slot = !ttg.memdesc<64x16xi32, #sh, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %ring = ttg.local_alloc : () -> !ring
    %ch = nvws.aref.create %ring : <[!ring]>
    %v9 = nvws.aref.put.enter %ch[%c0, %c1] : <[!ring]> -> !slot
    nvws.aref.put.exit %ch[%c0] : <[!ring]>
    %v10 = nvws.aref.get.enter %ch[%c0, %c0] : <[!ring]> -> !slot
    nvws.aref.get.exit %ch[%c0] : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %v11 = nvws.aref.put.enter %ch[%c0, %c0] : <[!ring]> -> !slot
      nvws.aref.put.exit %ch[%c0] : <[!ring]>
      nvws.warp_group.return
    }
    partition1 num_warps(4) {
      %v12 = nvws.aref.get.enter %ch[%c0, %c1] : <[!ring]> -> !slot
      nvws.aref.get.exit %ch[%c0] : <[!ring]>
      nvws.warp_group.return
    }
    partition2 num_warps(4) {
      %v13 = nvws.aref.get.enter %ch[%c0, %c1] : <[!ring]> -> !slot
      nvws.aref.get.exit %ch[%c0] : <[!ring]>
      nvws.warp_group.return
    }
    tt.return
  }
}
