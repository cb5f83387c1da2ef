// RUN: aref-check %s --assume 'm==n' --assume 'n>=5000' | FileCheck %s
// RUN: not aref-check %s --assume 'm==n+7' --assume 'n>=5000' | FileCheck %s --check-prefix=APART

// Assumptions that relate inputs hold in a proof, and the search solves them.
// CHECK: ok (proved): @k is sound for every trip count, given m==n, n>=5000{{$}}
// APART: fault (deadlock)
// APART-NEXT: arguments: n=5000 m=5007

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #sh, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k(%n: i32, %m: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %full = ttg.local_alloc : () -> !bar
    %empty = ttg.local_alloc : () -> !bar
    ttng.init_barrier %full, 1 : !bar
    ttng.init_barrier %empty, 1 : !bar
    nvws.warp_group
    partition0 num_warps(4) {
      scf.for %i = %c0 to %m step %c1 : i32 {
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
      ttng.arrive_barrier %full, 1 : !bar
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
