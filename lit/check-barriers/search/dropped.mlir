// RUN: not aref-check %s --memory-limit=1 | FileCheck %s
// RUN: not aref-check %s --timeout=0.02 | FileCheck %s --check-prefix=CUT

// Neither kernel is proved, since only a product tells that its last wait is skipped.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// A budget that runs out keeps the runs that were finished.
// CUT: ok (bounded): @divides
// CUT: the time budget ran out with inputs left to try
// CUT: undecided: @long: the time budget of 0.02 s ran out

// CHECK: ok (bounded): @divides
// CHECK: dropped: {{[0-9]+}} run{{s?}} for being too long
// CHECK-NEXT: dropped: {{[0-9]+}} run{{s?}} for undefined arithmetic
tt.func @divides(%n: i32, %parts: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %large = arith.constant 1000000 : i32
  %capped = arith.minsi %n, %large : i32
  %trips = arith.divsi %capped, %parts : i32
  scf.for %i = %c0 to %trips step %c1 : i32 {
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
  }
  %square = arith.muli %n, %n : i32
  %c2 = arith.constant 2 : i32
  %never = arith.cmpi eq, %square, %c2 : i32
  ttng.wait_barrier %bar, %c2, %never : !bar
  tt.return
}

// CHECK: undecided: @long: a run needs more than the memory budget of 1 MB
tt.func @long(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %large = arith.constant 1000000 : i32
  scf.for %i = %c0 to %large step %c1 : i32 {
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
  }
  %square = arith.muli %n, %n : i32
  %c2 = arith.constant 2 : i32
  %never = arith.cmpi eq, %square, %c2 : i32
  ttng.wait_barrier %bar, %c2, %never : !bar
  tt.return
}
}
