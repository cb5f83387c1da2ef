// RUN: not aref-check %s | FileCheck %s

// A stride of 0 keeps a loop going for ever. A negative one does so until the counter wraps, and is taken as misuse.
// CHECK: ok (bounded): @running_away {{.*}}, given that sizes are not negative
// CHECK: undecided: @standing_still: 'scf.while' may never end: {{.*}} with stride=0

#sh = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #sh, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {
  tt.func @running_away(%stride: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c8 = arith.constant 8 : i32
    %step = arith.ori %stride, %c1 : i32
    %bar = ttg.local_alloc : () -> !bar
    ttng.init_barrier %bar, 1 : !bar
    %end:2 = scf.while (%at = %c0, %phase = %c0) : (i32, i32) -> (i32, i32) {
      %go = arith.cmpi slt, %at, %c8 : i32
      scf.condition(%go) %at, %phase : i32, i32
    } do {
    ^bb0(%at: i32, %phase: i32):
      ttng.arrive_barrier %bar, 1 : !bar
      ttng.wait_barrier %bar, %phase : !bar
      %next = arith.addi %at, %step : i32
      %flipped = arith.xori %phase, %c1 : i32
      scf.yield %next, %flipped : i32, i32
    }
    ttng.inval_barrier %bar : !bar
    tt.return
  }
  tt.func @standing_still(%stride: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c8 = arith.constant 8 : i32
    %step = arith.maxsi %stride, %c0 : i32
    %bar = ttg.local_alloc : () -> !bar
    ttng.init_barrier %bar, 1 : !bar
    %end:2 = scf.while (%at = %c0, %phase = %c0) : (i32, i32) -> (i32, i32) {
      %go = arith.cmpi slt, %at, %c8 : i32
      scf.condition(%go) %at, %phase : i32, i32
    } do {
    ^bb0(%at: i32, %phase: i32):
      ttng.arrive_barrier %bar, 1 : !bar
      ttng.wait_barrier %bar, %phase : !bar
      %next = arith.addi %at, %step : i32
      %flipped = arith.xori %phase, %c1 : i32
      scf.yield %next, %flipped : i32, i32
    }
    ttng.inval_barrier %bar : !bar
    tt.return
  }
}
