// RUN: aref-opt --triton-version=3.6 --canonicalize --check-patterns %s | FileCheck %s --check-prefixes=CHECK,V36,UNTIL38
// RUN: aref-opt --triton-version=3.8 --canonicalize --check-patterns %s | FileCheck %s --check-prefixes=CHECK,FROM38,UNTIL38
// RUN: aref-opt --triton-version=3.9 --canonicalize --check-patterns %s | FileCheck %s --check-prefixes=CHECK,FROM38,V39

// CHECK-LABEL: @masks(
// V36-COUNT-2: arith.andi
// FROM38-NEXT: %c4_i32 = arith.constant 4 : i32
// FROM38-NEXT: %0 = arith.andi %arg0, %c4_i32
tt.func @masks(%x: i32) -> i32 {
  %c6 = arith.constant 6 : i32
  %c12 = arith.constant 12 : i32
  %0 = arith.andi %x, %c6 : i32
  %1 = arith.andi %0, %c12 : i32
  tt.return %1 : i32
}

// CHECK-LABEL: @conversions(
// V36: arith.subf
// FROM38-NEXT: %0 = arith.sitofp %arg0 : i8 to f32
// FROM38-NEXT: %1 = arith.uitofp %arg0 : i8 to f32
// FROM38-NEXT: %2 = arith.uitofp %arg0 : i8 to f16
// FROM38-NEXT: %3 = arith.negf %0
tt.func @conversions(%x: i8) -> (f32, f16, f32) {
  %zero = arith.constant -0.0 : f32
  %signed = arith.extsi %x : i8 to i32
  %unsigned = arith.extui %x : i8 to i32
  %0 = arith.sitofp %signed : i32 to f32
  %1 = arith.sitofp %unsigned : i32 to f32
  %2 = arith.uitofp %unsigned : i32 to f16
  %3 = arith.subf %zero, %0 : f32
  tt.return %1, %2, %3 : f32, f16, f32
}

// CHECK-LABEL: @extrema_and_negated_addends(
// UNTIL38: arith.select
// UNTIL38: arith.addf
// V39-NEXT: %0 = arith.maxui %arg0, %arg1
// V39-NEXT: %1 = arith.subf %arg3, %arg2
tt.func @extrema_and_negated_addends(%x: i32, %y: i32, %f: f32, %g: f32) -> (i32, f32) {
  %less = arith.cmpi ult, %x, %y : i32
  %0 = arith.select %less, %y, %x : i32
  %negated = arith.negf %f : f32
  %1 = arith.addf %negated, %g : f32
  tt.return %0, %1 : i32, f32
}

// CHECK-LABEL: @a_loop_that_never_goes_round(
// V36: scf.while
// FROM38-NEXT: tt.store
// FROM38-NEXT: tt.return
tt.func @a_loop_that_never_goes_round(%p: !tt.ptr<i32>, %x: i32) {
  %false = arith.constant false
  scf.while : () -> () {
    tt.store %p, %x : !tt.ptr<i32>
    scf.condition(%false)
  } do {
    scf.yield
  }
  tt.return
}

// CHECK-LABEL: @one_value_along_every_edge(
// V36: tt.return %0
// FROM38: tt.return %arg1
tt.func @one_value_along_every_edge(%p: !tt.ptr<i32>, %x: i32, %c: i1) -> i32 {
  cf.cond_br %c, ^store, ^end(%x : i32)
^store:
  tt.store %p, %x : !tt.ptr<i32>
  cf.br ^end(%x : i32)
^end(%y: i32):
  tt.return %y : i32
}

// CHECK-LABEL: @a_switch_with_no_cases(
// V36: scf.index_switch
// FROM38-NEXT: tt.store
tt.func @a_switch_with_no_cases(%p: !tt.ptr<i32>, %x: i32, %i: index) {
  scf.index_switch %i
  default {
    tt.store %p, %x : !tt.ptr<i32>
  }
  tt.return
}
