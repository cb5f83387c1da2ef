// RUN: not aref-check %s | FileCheck %s

// The trip in which the predicate is false lies behind two quotients and a maximum.
// CHECK: fault (deadlock)
// CHECK-NEXT: arguments: n=817

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #sh, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @s72(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %full = ttg.local_alloc : () -> !bar
    %empty = ttg.local_alloc : () -> !bar
    ttng.init_barrier %full, 1 : !bar
    ttng.init_barrier %empty, 1 : !bar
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
      %v1 = arith.constant 6 : i32
      %v2 = arith.divui %i, %v1 : i32
      %v3 = arith.constant 8 : i32
      %v4 = arith.divui %v2, %v3 : i32
      %v5 = arith.constant 8 : i32
      %v6 = arith.maxsi %v4, %v5 : i32
      %v7 = arith.constant 17 : i32
      %v8 = arith.cmpi ne, %v6, %v7 : i32
      ttng.arrive_barrier %full, 1, %v8 : !bar
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
