// RUN: aref-opt --triton-version=3.4 --fold %s | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s --check-prefixes=CHECK,V39

// CHECK-LABEL: @only_negative_zero_is_an_identity_of_addition(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT: tt.return %arg0, %0, %arg0 : f32, f32, f32
tt.func @only_negative_zero_is_an_identity_of_addition(%x: f32) -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %0 = arith.addf %x, %negative : f32
  %1 = arith.addf %x, %zero : f32
  %2 = arith.subf %x, %zero : f32
  tt.return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @results_round_to_their_format(
// CHECK-NEXT: %cst = arith.constant 2.052000e+03 : f16
// CHECK-NEXT: %cst_0 = arith.constant 0x7C00 : f16
// CHECK-NEXT: %cst_1 = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: tt.return %cst, %cst_0, %cst_1 : f16, f16, f16
tt.func @results_round_to_their_format() -> (f16, f16, f16) {
  %a = arith.constant 2048.0 : f16
  %b = arith.constant 3.0 : f16
  %0 = arith.addf %a, %b : f16
  %1 = arith.mulf %a, %a : f16
  %2 = arith.remf %a, %b : f16
  tt.return %0, %1, %2 : f16, f16, f16
}

// CHECK-LABEL: @nan_keeps_its_payload(
// CHECK-NEXT: %cst = arith.constant 0x7FC00001 : f32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: tt.return %cst, %arg0, %true : f32, f32, i1
tt.func @nan_keeps_its_payload(%x: f32) -> (f32, f32, i1) {
  %nan = arith.constant 0x7F800001 : f32
  %two = arith.constant 2.0 : f32
  %0 = arith.mulf %two, %nan : f32
  %1 = arith.maxnumf %x, %nan : f32
  %2 = arith.cmpf ult, %x, %nan : f32
  tt.return %0, %1, %2 : f32, f32, i1
}

// CHECK-LABEL: @negative_zero_is_the_lesser(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: tt.return %cst, %cst_0 : f32, f32
tt.func @negative_zero_is_the_lesser() -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %0 = arith.maximumf %negative, %zero : f32
  %1 = arith.minnumf %zero, %negative : f32
  tt.return %0, %1 : f32, f32
}

// CHECK-LABEL: @fast_math(
// V34-NEXT: %cst = arith.constant 0.000000e+00 : f32
// V34-NEXT: %0 = arith.mulf %arg0, %cst fastmath<nnan,nsz> : f32
// V34-NEXT: tt.return %0 : f32
// V39-NEXT: %cst = arith.constant 0.000000e+00 : f32
// V39-NEXT: tt.return %cst : f32
tt.func @fast_math(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  tt.return %0 : f32
}

// Elementary functions fold for f32 and f64 only, and inside their domains.
// CHECK-LABEL: @functions(
// CHECK-NEXT: %cst = arith.constant 2.500000e+00 : f16
// CHECK-NEXT: %cst_0 = arith.constant -1.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %cst_2 = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: %0 = math.sqrt %cst : f16
// CHECK-NEXT: %1 = math.log %cst_0 : f32
// CHECK-NEXT: tt.return %cst_1, %cst_2, %0, %1 : f32, f16, f16, f32
tt.func @functions() -> (f32, f16, f16, f32) {
  %four = arith.constant 4.0 : f32
  %half = arith.constant 2.5 : f16
  %negative = arith.constant -1.0 : f32
  %0 = math.sqrt %four : f32
  %1 = math.roundeven %half : f16
  %2 = math.sqrt %half : f16
  %3 = math.log %negative : f32
  tt.return %0, %1, %2, %3 : f32, f16, f16, f32
}

// CHECK-LABEL: @rsqrt(
// V34-NEXT: %cst = arith.constant 4.000000e+00 : f32
// V34-NEXT: %0 = math.rsqrt %cst : f32
// V34-NEXT: tt.return %0 : f32
// V39-NEXT: %cst = arith.constant 5.000000e-01 : f32
// V39-NEXT: tt.return %cst : f32
tt.func @rsqrt() -> f32 {
  %four = arith.constant 4.0 : f32
  %0 = math.rsqrt %four : f32
  tt.return %0 : f32
}

// CHECK-LABEL: @integer_functions(
// CHECK-NEXT: %c3_i8 = arith.constant 3 : i8
// CHECK-NEXT: %c5_i8 = arith.constant 5 : i8
// CHECK-NEXT: %c13_i8 = arith.constant 13 : i8
// CHECK-NEXT: tt.return %c3_i8, %c5_i8, %c13_i8 : i8, i8, i8
tt.func @integer_functions() -> (i8, i8, i8) {
  %a = arith.constant -3 : i8
  %b = arith.constant 5 : i8
  %0 = math.absi %a : i8
  %1 = math.ctlz %b : i8
  %2 = math.ipowi %a, %b : i8
  tt.return %0, %1, %2 : i8, i8, i8
}
