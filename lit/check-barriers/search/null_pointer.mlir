// RUN: not aref-check %s | FileCheck %s
// RUN: aref-check %s --assume 'bias>0' | FileCheck %s --check-prefix=GIVEN

// CHECK: fault (deadlock)
// CHECK-NEXT: arguments: bias=0 n=1
// GIVEN: ok (proved)

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #sh, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k(%bias: !tt.ptr<f32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i32
    %full = ttg.local_alloc : () -> !bar
    %empty = ttg.local_alloc : () -> !bar
    ttng.init_barrier %full, 1 : !bar
    ttng.init_barrier %empty, 1 : !bar
    %a = tt.ptr_to_int %bias : !tt.ptr<f32> -> i64
    %has = arith.cmpi ne, %a, %c0_i64 : i64
    nvws.warp_group
    partition0 num_warps(4) {
      scf.for %i = %c0 to %n step %c1 : i32 {
      %p = arith.andi %i, %c1 : i32
      ttng.wait_barrier %full, %p : !bar
      ttng.arrive_barrier %empty, 1 : !bar
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      scf.for %i = %c0 to %n step %c1 : i32 {
      %q = arith.andi %i, %c1 : i32
      %p = arith.xori %q, %c1 : i32
      ttng.wait_barrier %empty, %p : !bar
      ttng.arrive_barrier %full, 1, %has : !bar
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
