// RUN: not aref-check %s --triton-version=3.9 --trace %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=TRACE --input-file %t
// RUN: not aref-check %s --triton-version=3.9 --format=json | FileCheck %s --check-prefix=JSON

// Sixteen CTAs, in groups of two. Reports, timelines and JSON all name the CTA.
// CHECK: fault (deadlock): @groups: default of CTA 0 waits for ever on %bar of CTA 0, whose phase 0 needs 2 more arrivals
// CHECK: default of CTA 14 waits on %bar of CTA 14 with parity 0
// CHECK: default of CTA 15 waits on the cluster barrier
// CHECK: barrier %bar of CTA 0: in phase 0, 2 of 4 arrivals have come
// CHECK: {{^ *}}the cluster barrier: in phase
// TRACE: default of CTA 15
// JSON: "cta": 14

#pairs = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[0], [1], [2], [4]]}>
!bar = !ttg.memdesc<8xi64, #pairs, #ttg.shared_memory, mutable>
module attributes {"ttg.num-ctas" = 16 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
tt.func @groups() {
  %even = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 2 : !bar
  ttng.arrive_barrier %bar, 1 : !bar
  ttng.wait_barrier %bar, %even : !bar
  tt.return
}
}
