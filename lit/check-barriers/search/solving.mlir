// RUN: not aref-check %s | FileCheck %s

// Each kernel hangs where one condition holds.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (deadlock): @conjunction
// CHECK-NEXT: arguments: a=301 b=1281 c=45
tt.func @conjunction(%a: i32, %b: i32, %c: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %c10 = arith.constant 10 : i32
  %c45 = arith.constant 45 : i32
  %c128 = arith.constant 128 : i32
  %c300 = arith.constant 300 : i32
  %blocks = arith.ceildivsi %b, %c128 : i32
  %first = arith.cmpi sgt, %a, %c300 : i32
  %second = arith.cmpi sgt, %blocks, %c10 : i32
  %third = arith.cmpi eq, %c, %c45 : i32
  %both = arith.andi %first, %second : i1
  %all = arith.andi %both, %third : i1
  ttng.wait_barrier %bar, %c0, %all : !bar
  tt.return
}

// No one value can be lowered from 1 and 91.
// CHECK: fault (deadlock): @product
// CHECK-NEXT: arguments: {{a=7 b=13|a=13 b=7}}
tt.func @product(%a: i32, %b: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %c91 = arith.constant 91 : i32
  %area = arith.muli %a, %b : i32
  %hangs = arith.cmpi eq, %area, %c91 : i32
  ttng.wait_barrier %bar, %c0, %hangs : !bar
  tt.return
}

// CHECK: fault (deadlock): @unaligned
// CHECK-NEXT: arguments: data=1
tt.func @unaligned(%data: !tt.ptr<i8>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %zero = arith.constant 0 : i64
  %mask = arith.constant 15 : i64
  %address = tt.ptr_to_int %data : !tt.ptr<i8> -> i64
  %low = arith.andi %address, %mask : i64
  %hangs = arith.cmpi ne, %low, %zero : i64
  ttng.wait_barrier %bar, %c0, %hangs : !bar
  tt.return
}

// A large factor is not assumed to fit.
// CHECK: fault (deadlock): @hash
// CHECK-NEXT: arguments: n=9
tt.func @hash(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %factor = arith.constant 268435456 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %hash = arith.muli %i, %factor : i32
    %hangs = arith.cmpi slt, %hash, %c0 : i32
    ttng.wait_barrier %bar, %c0, %hangs : !bar
  }
  tt.return
}
}
