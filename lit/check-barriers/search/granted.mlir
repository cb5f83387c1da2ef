// RUN: not aref-check %s | FileCheck %s
// RUN: not aref-check %s --assume 'length %% 128 == 0' | FileCheck %s --check-prefix=EVEN

// A proof names what it takes for granted.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: ok (proved): @counted is sound for every trip count{{$}}
tt.func @counted(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  scf.for %i = %c0 to %n step %c1 : i32 {
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
  }
  tt.return
}

// CHECK: ok (proved): @shifted {{.*}}, given that sizes and counters do not overflow{{$}}
tt.func @shifted(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %short = arith.subi %n, %c1 : i32
  %has_wrapped = arith.cmpi sgt, %short, %n : i32
  ttng.wait_barrier %bar, %c0, %has_wrapped : !bar
  tt.return
}

// CHECK: ok (proved): @towards_bound {{.*}}, given that sizes and counters do not overflow{{$}}
tt.func @towards_bound(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %last = scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  tt.return
}

// CHECK: ok (proved): @on_data {{.*}}that the data lets each while loop end
tt.func @on_data(%flag: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %last = scf.while (%i = %c0) : (i32) -> i32 {
    %seen = tt.load %flag {isVolatile = true} : !tt.ptr<i32>
    %more = arith.cmpi ne, %seen, %c0 : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  tt.return
}

// No data could end this one.
// CHECK: undecided: @no_way_out
tt.func @no_way_out(%flag: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %last = scf.while (%i = %c0) : (i32) -> i32 {
    %seen = tt.load %flag {isVolatile = true} : !tt.ptr<i32>
    %more = arith.cmpi sle, %seen, %seen : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  tt.return
}

// The last wait passes only after an even number of trips.
// CHECK: fault (deadlock): @even_trips
// EVEN: ok (proved): @even_trips {{.*}}, given length % 128 == 0{{$}}
tt.func @even_trips(%length: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %last = scf.for %i = %c0 to %length step %c64 iter_args(%phase = %c0) -> i32 : i32 {
    ttng.arrive_barrier %bar, 1 : !bar
    ttng.wait_barrier %bar, %phase : !bar
    %next = arith.xori %phase, %c1 : i32
    scf.yield %next : i32
  }
  ttng.wait_barrier %bar, %c1 : !bar
  tt.return
}
}
