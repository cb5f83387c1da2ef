// RUN: not aref-check %s | FileCheck %s

// Values keep their meaning through memory, calls, branches and loops of every kind.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
#lanes = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!box = !ttg.memdesc<1xi32, #flat, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// Two loads of one address agree.
// CHECK: ok (proved): @loaded_twice
tt.func @loaded_twice(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ping = ttg.local_alloc : () -> !bar
  ttng.init_barrier %ping, 1 : !bar
  %pong = ttg.local_alloc : () -> !bar
  ttng.init_barrier %pong, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    %n = tt.load %counts : !tt.ptr<i32>
    scf.for %i = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.wait_barrier %ping, %phase : !bar
      ttng.arrive_barrier %pong, 1 : !bar
    }
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %n = tt.load %counts : !tt.ptr<i32>
    scf.for %i = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.arrive_barrier %ping, 1 : !bar
      ttng.wait_barrier %pong, %phase : !bar
    }
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (deadlock): @loaded_apart:
// CHECK-NEXT: arguments: counts[]=0 counts[]#2=1
tt.func @loaded_apart(%counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ping = ttg.local_alloc : () -> !bar
  ttng.init_barrier %ping, 1 : !bar
  %pong = ttg.local_alloc : () -> !bar
  ttng.init_barrier %pong, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    %next = tt.addptr %counts, %c1 : !tt.ptr<i32>, i32
    %n = tt.load %next : !tt.ptr<i32>
    scf.for %i = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.wait_barrier %ping, %phase : !bar
      ttng.arrive_barrier %pong, 1 : !bar
    }
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %n = tt.load %counts : !tt.ptr<i32>
    scf.for %i = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.arrive_barrier %ping, 1 : !bar
      ttng.wait_barrier %pong, %phase : !bar
    }
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @through_shared_memory
tt.func @through_shared_memory(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %box = ttg.local_alloc : () -> !box
  %ping = ttg.local_alloc : () -> !bar
  ttng.init_barrier %ping, 1 : !bar
  %pong = ttg.local_alloc : () -> !bar
  ttng.init_barrier %pong, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    %cell = ttg.local_load %box : !box -> tensor<1xi32, #lanes>
    %told = tt.unsplat %cell : tensor<1xi32, #lanes>
    scf.for %i = %c0 to %told step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.wait_barrier %ping, %phase : !bar
      ttng.arrive_barrier %pong, 1 : !bar
    }
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %cell = tt.splat %n : i32 -> tensor<1xi32, #lanes>
    ttg.local_store %cell, %box : tensor<1xi32, #lanes> -> !box
    ttng.arrive_barrier %bar, 1 : !bar
    scf.for %i = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %i, %c1 : i32
      ttng.arrive_barrier %ping, 1 : !bar
      ttng.wait_barrier %pong, %phase : !bar
    }
    nvws.warp_group.return
  }
  tt.return
}

// A helper is checked with its callers, not on its own.
// CHECK-NOT: @signal
tt.func private @signal(%bar: !bar) {
  ttng.arrive_barrier %bar, 1 : !bar
  tt.return
}

// CHECK: ok (proved): @calls
tt.func @calls() {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 2 : !bar
  tt.call @signal(%bar) : (!bar) -> ()
  tt.call @signal(%bar) : (!bar) -> ()
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: fault (deadlock): @branches:
// CHECK-NEXT: arguments: n=5
tt.func @branches(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c5 = arith.constant 5 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %small = arith.cmpi slt, %n, %c5 : i32
  cf.cond_br %small, ^signal, ^wait(%c0 : i32)
^wait(%phase: i32):
  ttng.wait_barrier %bar, %phase : !bar
  tt.return
^signal:
  ttng.arrive_barrier %bar, 1 : !bar
  cf.br ^wait(%c0 : i32)
}

// The phase is not carried from one ticket to the next.
// CHECK: fault (deadlock): @tickets:
// CHECK-NEXT: arguments: tiles=2 counter[]=(0, 1)
tt.func @tickets(%counter: !tt.ptr<i32>, %tiles: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  scf.while : () -> () {
    %ticket = tt.atomic_rmw add, relaxed, gpu, %counter, %c1 : (!tt.ptr<i32>, i32) -> i32
    %more = arith.cmpi slt, %ticket, %tiles : i32
    scf.condition(%more)
  } do {
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %c0 : !bar
    scf.yield
  }
  tt.return
}
}
