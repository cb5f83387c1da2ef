// RUN: not aref-check %s | FileCheck %s

// Each way of misusing a barrier has a name of its own.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#rows = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!bars = !ttg.memdesc<3x1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x64xf16, #tiled, #smem, mutable>
!desc = !tt.tensordesc<128x64xf16, #tiled>
!regs = tensor<128x64xf16, #rows>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (count out of range): @count: default initialises %bar with count 1048576
tt.func @count() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1048576 : !bar
  tt.return
}

// CHECK: fault (too many arrivals): @arrivals: default arrives on %bar with count 3, but phase 0 needs only 2 more arrivals
tt.func @arrivals() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 2 : !bar
  ttng.arrive_barrier %bar, 3 : !bar
  tt.return
}

// CHECK: fault (byte mismatch): @too_few_bytes: {{.*}} expects 16384 bytes more than its copies deliver
tt.func @too_few_bytes(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  ttng.barrier_expect %bar, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %bar, %true : !desc, !bar -> !tile
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: fault (byte mismatch): @too_many_bytes: phase 0 of %bar gets 8192 bytes more than it expects
tt.func @too_many_bytes(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  ttng.barrier_expect %bar, 8192, %true : !bar
  ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %bar, %true : !desc, !bar -> !tile
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: ok (proved): @unseen_phase {{.*}}, with 1 warning
// CHECK-NEXT: warning (unobserved phase): default arrives on %bar in phase 1, before any wait has seen phase 0 end
tt.func @unseen_phase() {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  ttng.arrive_barrier %bar, 1 : !bar
  ttng.arrive_barrier %bar, 1 : !bar
  tt.return
}

// The second waiter is not waited for, so it can miss the phase.
// CHECK: fault (lapped phase): @lapped: partition1 waits on %bar with parity 0, which can pass until partition0 arrives
tt.func @lapped() {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  ttng.arrive_barrier %bar, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    ttng.arrive_barrier %bar, 1 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (phase out of range): @unmasked_phase: default waits on %bar with parity 2
// CHECK-NEXT: arguments: n=3
tt.func @unmasked_phase(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  scf.for %i = %c0 to %n step %c1 : i32 {
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %i : !bar
  }
  tt.return
}

// CHECK: fault (use before init): @init_in_a_sibling: partition1 arrives on %bar before it is initialised
tt.func @init_in_a_sibling() {
  %bar = ttg.local_alloc : () -> !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.init_barrier %bar, 1 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.arrive_barrier %bar, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (use after invalidate): @copy_in_flight: {{.*}} and that lands after default invalidates %bar
tt.func @copy_in_flight(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  ttng.barrier_expect %bar, 16384, %true : !bar
  ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %bar, %true : !desc, !bar -> !tile
  ttng.inval_barrier %bar : !bar
  tt.return
}

// CHECK: fault (second init): @init_in_a_loop:
// CHECK-NEXT: arguments: n=2
tt.func @init_in_a_loop(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  scf.for %i = %c0 to %n step %c1 : i32 {
    ttng.init_barrier %bar, 1 : !bar
  }
  tt.return
}

// CHECK: fault (out of bounds): @stage: default uses index 3 of %bars, which has room for 0 to 2 only
// CHECK-NEXT: arguments: n=4
tt.func @stage(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bars = ttg.local_alloc : () -> !bars
  scf.for %i = %c0 to %n step %c1 : i32 {
    %bar = ttg.memdesc_index %bars[%i] : !bars -> !bar
    ttng.init_barrier %bar, 1 : !bar
  }
  tt.return
}

// CHECK: fault (use after free): @freed: default reads %tile after default frees %tile
tt.func @freed() {
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_dealloc %tile : !tile
  %seen = ttg.local_load %tile : !tile -> !regs
  tt.return
}

// CHECK: fault (deadlock): @cycle: partition0 waits on %ping for partition1, which waits on %pong for partition0
// CHECK: barrier %ping: in phase 0, 0 of 1 arrival has come
tt.func @cycle() {
  %c0 = arith.constant 0 : i32
  %ping = ttg.local_alloc : () -> !bar
  ttng.init_barrier %ping, 1 : !bar
  %pong = ttg.local_alloc : () -> !bar
  ttng.init_barrier %pong, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %ping, %c0 : !bar
    ttng.arrive_barrier %pong, 1 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.wait_barrier %pong, %c0 : !bar
    ttng.arrive_barrier %ping, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (deadlock): @own_arrival: default waits on %bar for an arrival that it only makes afterwards
tt.func @own_arrival() {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  ttng.arrive_barrier %bar, 1 : !bar
  tt.return
}
}
