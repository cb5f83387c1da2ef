// RUN: not aref-check %s | FileCheck %s
// RUN: aref-check %s --assume 'n>=0' --assume 'n %% 2 == 0' | FileCheck %s --check-prefix=EVEN

// The counter steps over an odd bound.
// CHECK: undecided: @k: 'scf.while' may never end: it is still going after {{[0-9]+}} trips with n=1
// EVEN: ok (bounded)

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #sh, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @k(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %full = ttg.local_alloc : () -> !bar
    %empty = ttg.local_alloc : () -> !bar
    ttng.init_barrier %full, 1 : !bar
    ttng.init_barrier %empty, 1 : !bar
    nvws.warp_group
    partition0 num_warps(4) {
      %r = scf.while (%i = %c0) : (i32) -> i32 {
      %go = arith.cmpi ne, %i, %n : i32
      scf.condition(%go) %i : i32
      } do {
      ^bb0(%i: i32):
      %h = arith.shrui %i, %c1 : i32
      %q = arith.andi %h, %c1 : i32
      %p = arith.xori %q, %c0 : i32
      ttng.wait_barrier %full, %p : !bar
      ttng.arrive_barrier %empty, 1 : !bar
      %j = arith.addi %i, %c2 : i32
      scf.yield %j : i32
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %r = scf.while (%i = %c0) : (i32) -> i32 {
      %go = arith.cmpi ne, %i, %n : i32
      scf.condition(%go) %i : i32
      } do {
      ^bb0(%i: i32):
      %h = arith.shrui %i, %c1 : i32
      %q = arith.andi %h, %c1 : i32
      %p = arith.xori %q, %c1 : i32
      ttng.wait_barrier %empty, %p : !bar
      ttng.arrive_barrier %full, 1 : !bar
      %j = arith.addi %i, %c2 : i32
      scf.yield %j : i32
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
