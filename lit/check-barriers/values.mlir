// RUN: not aref-check %s | FileCheck %s

// Faults that only some inputs show, each with the smallest that do. Every kernel skips its arrival at `%odd_one`.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: @relation:
// CHECK-NEXT: arguments: n=37 m=0
tt.func @relation(%n: i32, %m: i32) {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c37 = arith.constant 37 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %twice = arith.muli %m, %c2 : i32
  %sum = arith.addi %twice, %c37 : i32
  %odd_one = arith.cmpi eq, %n, %sum : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @divisible:
// CHECK-NEXT: arguments: k=336
tt.func @divisible(%k: i32 {tt.divisibility = 16 : i32}) {
  %c0 = arith.constant 0 : i32
  %c5 = arith.constant 5 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %rounded = arith.addi %k, %c63 : i32
  %tiles = arith.divsi %rounded, %c64 : i32
  %odd_one = arith.cmpi sgt, %tiles, %c5 : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @negative:
// CHECK-NEXT: arguments: n=-1
tt.func @negative(%n: i32) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %odd_one = arith.cmpi slt, %n, %c0 : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @wraps:
// CHECK-NEXT: arguments: n=128
tt.func @wraps(%n: i32) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %byte = arith.trunci %n : i32 to i8
  %back = arith.extsi %byte : i8 to i32
  %odd_one = arith.cmpi slt, %back, %n : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @grid:
// CHECK-NEXT: arguments: program_id.y=131
tt.func @grid() {
  %c0 = arith.constant 0 : i32
  %c131 = arith.constant 131 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %id = tt.get_program_id y : i32
  %odd_one = arith.cmpi eq, %id, %c131 : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @loaded:
// CHECK-NEXT: arguments: flags[]=7
tt.func @loaded(%flags: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %flag = tt.load %flags : !tt.ptr<i32>
  %odd_one = arith.cmpi eq, %flag, %c7 : i32
  %fine = arith.xori %odd_one, %true : i1
  ttng.arrive_barrier %bar, 1, %fine : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// CHECK: @late_trip:
// CHECK-NEXT: arguments: n=1001
tt.func @late_trip(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c1000 = arith.constant 1000 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  scf.for %i = %c0 to %n step %c1 : i32 {
    %odd_one = arith.cmpi eq, %i, %c1000 : i32
    %fine = arith.xori %odd_one, %true : i1
    %phase = arith.andi %i, %c1 : i32
    ttng.arrive_barrier %bar, 1, %fine : !bar
    ttng.wait_barrier %bar, %phase : !bar
  }
  tt.return
}
}
