// RUN: aref-opt --triton-version=3.8 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.8 --mlir-print-op-generic %s | aref-opt --triton-version=3.8 - \
// RUN:   | FileCheck %s

// What arith gained from 3.5 to 3.8.

// CHECK-LABEL: @flags(
// CHECK-NEXT: %0 = arith.trunci %arg0 overflow<nsw> : i32 to i8
// CHECK-NEXT: %1 = arith.divsi %arg0, %arg0 exact : i32
// CHECK-NEXT: %2 = arith.extui %arg0 nneg : i32 to i64
// CHECK-NEXT: %3 = arith.mulf %arg1, %arg1 downward fastmath<nsz> : f32
tt.func @flags(%i: i32, %f: f32) {
  %0 = arith.trunci %i overflow<nsw> : i32 to i8
  %1 = arith.divsi %i, %i exact : i32
  %2 = arith.extui %i nneg : i32 to i64
  %3 = arith.mulf %f, %f downward fastmath<nsz> : f32
  tt.return
}

// CHECK-LABEL: @ops(
// CHECK-NEXT: %0 = arith.convertf %arg1 upward : f16 to bf16
// CHECK-NEXT: %1 = arith.flush_denormals %arg1 : f16
// CHECK-NEXT: %diff, %borrow = arith.subui_extended %arg0, %arg0 : i32, i1
tt.func @ops(%i: i32, %h: f16) {
  %0 = arith.convertf %h upward : f16 to bf16
  %1 = arith.flush_denormals %h : f16
  %2:2 = arith.subui_extended %i, %i : i32, i1
  tt.return
}
