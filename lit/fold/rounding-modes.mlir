// RUN: aref-opt --triton-version=3.8 --fold %s | FileCheck %s

// CHECK-LABEL: @directed(
// CHECK-NEXT: %cst = arith.constant 1.00000012 : f32
// CHECK-NEXT: %cst_0 = arith.constant 0.99999994 : f32
// CHECK-NEXT: tt.return %cst, %cst_0 : f32, f32
tt.func @directed() -> (f32, f32) {
  %one = arith.constant 1.0 : f32
  %tiny = arith.constant 1.0e-30 : f32
  %0 = arith.addf %one, %tiny upward : f32
  %1 = arith.subf %one, %tiny toward_zero : f32
  tt.return %0, %1 : f32, f32
}

// CHECK-LABEL: @ties_and_overflow(
// CHECK-NEXT: %cst = arith.constant 2.050000e+03 : f16
// CHECK-NEXT: %cst_0 = arith.constant 6.550400e+04 : f16
// CHECK-NEXT: tt.return %cst, %cst_0 : f16, f16
tt.func @ties_and_overflow() -> (f16, f16) {
  %large = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %large, %one to_nearest_away : f16
  %1 = arith.mulf %large, %large downward : f16
  tt.return %0, %1 : f16, f16
}
