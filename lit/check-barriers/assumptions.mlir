// RUN: not aref-check %s | FileCheck %s --check-prefix=FREE
// RUN: aref-check %s --assume 'k>=1' | FileCheck %s --check-prefix=RANGE
// RUN: aref-check %s --arg k=5 | FileCheck %s --check-prefix=PINNED
// RUN: aref-check %s --assume 'k*k*k>3' | FileCheck %s --check-prefix=RELATION
// RUN: not aref-check %s --arg arg0=-7 | FileCheck %s --check-prefix=BY-NUMBER
// RUN: not aref-check %s --assume 'k>3' --assume 'k<2' | FileCheck %s --check-prefix=NONE
// RUN: not aref-check %s --timeout=0 | FileCheck %s --check-prefix=TIME
// RUN: not aref-check %s --arg kk=1 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: not aref-check %s --format=json | FileCheck %s --check-prefix=JSON
// RUN: not aref-check %s --trace=- | FileCheck %s --check-prefix=TRACE
// RUN: not aref-opt %s --check-barriers 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: aref-opt %s '--check-barriers=assume=k>=1' | FileCheck %s --check-prefix=UNCHANGED

// FREE: fault (deadlock): @last_trip_signals: partition0 waits for ever on %done
// FREE-NEXT: arguments: k=0
// RANGE: ok (proved): @last_trip_signals is sound for every trip count, given k>=1
// PINNED: ok (proved): {{.*}}, given k=5
// RELATION: ok (bounded): {{.*}}, given k*k*k>3
// RELATION-NEXT: k: 2 to
// RELATION-NEXT: trips of scf.for (IR line {{[0-9]+}}): 2 to
// BY-NUMBER: arguments: k=-7
// NONE: undecided: @last_trip_signals: found no inputs that satisfy the assumptions
// TIME: undecided: @last_trip_signals: the time budget of 0 s ran out
// TYPO: error: no kernel has an input called 'kk'; did you mean 'k'?
// JSON-DAG: "kind": "deadlock"
// JSON-DAG: "pending_arrivals": 1
// JSON-DAG: "fault": 1
// TRACE: "traceEvents"
// TRACE: "waits on %done with parity 0"
// PASS: assumptions.mlir:{{[0-9]+:[0-9]+}}: error: fault (deadlock): @last_trip_signals
// PASS-NEXT: ttng.wait_barrier %done
// PASS: note: arguments: k=0

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// UNCHANGED: nvws.warp_group
tt.func @last_trip_signals(%k: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %done, %c0 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %last = arith.subi %k, %c1 : i32
    scf.for %i = %c0 to %k step %c1 : i32 {
      %is_last = arith.cmpi eq, %i, %last : i32
      ttng.arrive_barrier %done, 1, %is_last : !bar
    }
    nvws.warp_group.return
  }
  tt.return
}
}
