// RUN: aref-opt --triton-version=3.9 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --mlir-print-op-generic %s | aref-opt --triton-version=3.9 - \
// RUN:   | FileCheck %s

// CHECK-LABEL: @functions(
// CHECK-NEXT: %0 = math.exp2 %arg0 fastmath<afn> : tensor<2xf32>
// CHECK-NEXT: %1 = math.fma %arg0, %arg0, %0 upward : tensor<2xf32>
// CHECK-NEXT: %2 = math.clampf %arg0 to [%0, %1] : tensor<2xf32>
// CHECK-NEXT: %sin, %cos = math.sincos %arg0 : tensor<2xf32>
// CHECK-NEXT: %3 = math.fpowi %arg0, %arg1 : tensor<2xf32>, tensor<2xi32>
// CHECK-NEXT: %4 = math.isnan %arg0 {fastmath = #arith.fastmath<nsz>} : tensor<2xf32>
// CHECK-NEXT: %5 = math.ctpop %arg1 : tensor<2xi32>
tt.func @functions(%f: tensor<2xf32>, %i: tensor<2xi32>) {
  %0 = math.exp2 %f fastmath<afn> : tensor<2xf32>
  %1 = math.fma %f, %f, %0 upward : tensor<2xf32>
  %2 = math.clampf %f to [%0, %1] : tensor<2xf32>
  %3:2 = math.sincos %f : tensor<2xf32>
  %4 = math.fpowi %f, %i : tensor<2xf32>, tensor<2xi32>
  %5 = math.isnan %f {fastmath = #arith.fastmath<nsz>} : tensor<2xf32>
  %6 = math.ctpop %i : tensor<2xi32>
  tt.return
}
