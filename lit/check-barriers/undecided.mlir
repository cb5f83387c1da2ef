// RUN: not aref-check %s --allow-unregistered-dialect | FileCheck %s

// What is not modelled is never ok.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
#lanes = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: undecided: @unknown_op: 'vendor.signal' may touch a barrier or shared memory, and is not modelled
// CHECK-NEXT: IR line {{[0-9]+}}: vendor.signal
tt.func @unknown_op() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  "vendor.signal"(%bar) : (!bar) -> ()
  tt.return
}

// CHECK: ok (proved): @harmless_op
tt.func @harmless_op(%n: i32) {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  "vendor.log"(%n) : (i32) -> ()
  tt.return
}

// CHECK: undecided: @unknown_region: 'vendor.repeat' is control flow that is not modelled
tt.func @unknown_region() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  "vendor.repeat"() ({
    ttng.arrive_barrier %bar, 1 : !bar
    "vendor.end"() : () -> ()
  }) : () -> ()
  tt.return
}

// CHECK: undecided: @assembly: 'tt.elementwise_inline_asm' may touch a barrier
tt.func @assembly() {
  %0 = tt.elementwise_inline_asm "bar.sync 1, 128;" {constraints = "=r", packed_element = 1 : i32, pure = false} -> i32
  tt.return
}

// CHECK: undecided: @from_outside: 'tt.func' takes shared or tensor memory from a caller that is not in the module
tt.func @from_outside(%bar: !bar) {
  ttng.arrive_barrier %bar, 1 : !bar
  tt.return
}

// CHECK: undecided: @poison: 'ttng.wait_barrier' depends on a value that is poison
tt.func @poison() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %phase = ub.poison : i32
  ttng.wait_barrier %bar, %phase : !bar
  tt.return
}

// CHECK: undecided: @recursive: 'tt.call' is recursive
tt.func @recursive() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  tt.call @recursive() : () -> ()
  tt.return
}

// CHECK: undecided: @barrier_as_data: the barrier %bar is also accessed as data
tt.func @barrier_as_data() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %bits = ttg.local_load %bar : !bar -> tensor<1xi64, #lanes>
  tt.return
}
}
