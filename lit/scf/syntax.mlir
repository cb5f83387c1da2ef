// RUN: aref-opt --triton-version=3.4 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.4 --mlir-print-op-generic %s | aref-opt --triton-version=3.4 - \
// RUN:   | FileCheck %s
// RUN: aref-opt --triton-version=3.9 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --mlir-print-op-generic %s | aref-opt --triton-version=3.9 - \
// RUN:   | FileCheck %s

// CHECK-LABEL: @for(
// CHECK-NEXT: scf.for %arg3 = %arg1 to %arg1 step %arg1 {
// CHECK-NEXT: } {tt.flatten}
// CHECK-NEXT: %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2) -> (f32)  : i32 {
// CHECK-NEXT: scf.yield {note} %arg4 : f32
// CHECK-NEXT: }
tt.func @for(%i: i32, %n: index, %f: f32) {
  scf.for %k = %n to %n step %n {
    scf.yield
  } {tt.flatten}
  %0 = scf.for %k = %i to %i step %i iter_args(%sum = %f) -> f32 : i32 {
    scf.yield {note} %sum : f32
  }
  tt.return
}

// CHECK-LABEL: @if(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: } {note}
tt.func @if(%c: i1, %i: i32) {
  scf.if %c {
  }
  %0 = scf.if %c -> i32 {
    scf.yield %i : i32
  } else {
    scf.yield %i : i32
  } {note}
  tt.return
}

// CHECK-LABEL: @while(
// CHECK-NEXT: %0 = scf.while (%arg3 = %arg1) : (i32) -> f32 {
// CHECK-NEXT: scf.condition(%arg0) %arg2 : f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg3: f32):
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: } attributes {note}
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT: scf.condition(%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
tt.func @while(%c: i1, %i: i32, %f: f32) {
  %0 = scf.while (%before = %i) : (i32) -> f32 {
    scf.condition(%c) %f : f32
  } do {
  ^body(%after: f32):
    scf.yield %i : i32
  } attributes {note}
  scf.while () : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  tt.return
}

// CHECK-LABEL: @switch_and_region(
// CHECK-NEXT: %0 = scf.index_switch %arg0 -> i32
// CHECK-NEXT: case -5 {
// CHECK-NEXT: %1 = scf.execute_region -> i32 {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
tt.func @switch_and_region(%n: index, %i: i32) {
  %0 = scf.index_switch %n -> i32
  case -5 {
    %inner = scf.execute_region -> (i32) {
      scf.yield %i : i32
    }
    scf.yield %inner : i32
  }
  default {
    scf.yield %i : i32
  }
  tt.return
}

// CHECK-LABEL: @parallel_loops(
// CHECK-NEXT: %0 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1) -> f32 {
// CHECK-NEXT: scf.reduce(%arg1 : f32) {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: scf.reduce.return %arg5 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%arg3, %arg4) in (%arg0, 4) {
// CHECK-NEXT: }
// CHECK-NEXT: %1 = scf.forall (%arg3) = (1) to (%arg0) step (2) shared_outs(%arg4 = %arg2) -> (tensor<2xi32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: }
// CHECK-NEXT: }
tt.func @parallel_loops(%n: index, %f: f32, %t: tensor<2xi32>) {
  %0 = scf.parallel (%k) = (%n) to (%n) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^combine(%left: f32, %right: f32):
      scf.reduce.return %right : f32
    }
  }
  scf.forall (%row, %column) = (0, 0) to (%n, 4) step (1, 1) {
  }
  %1 = scf.forall (%k) = (1) to (%n) step (2) shared_outs(%out = %t) -> tensor<2xi32> {
  }
  tt.return
}
