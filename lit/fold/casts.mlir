// RUN: aref-opt --triton-version=3.4 --fold %s | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s --check-prefixes=CHECK,V39

// CHECK-LABEL: @chains_shorten(
// CHECK-NEXT: %0 = arith.extsi %arg0 : i8 to i64
// CHECK-NEXT: %1 = arith.trunci %arg0 : i8 to i1
// CHECK-NEXT: tt.return %0, %arg0, %1 : i64, i8, i1
tt.func @chains_shorten(%x: i8) -> (i64, i8, i1) {
  %wide = arith.extsi %x : i8 to i32
  %0 = arith.extsi %wide : i32 to i64
  %1 = arith.trunci %wide : i32 to i8
  %2 = arith.trunci %wide : i32 to i1
  tt.return %0, %1, %2 : i64, i8, i1
}

// CHECK-LABEL: @a_float_that_was_cut_stays_cut(
// CHECK-NEXT: %0 = arith.truncf %arg0 : f32 to f16
// CHECK-NEXT: %1 = arith.extf %0 : f16 to f32
// CHECK-NEXT: tt.return %arg0, %1 : f32, f32
tt.func @a_float_that_was_cut_stays_cut(%x: f32) -> (f32, f32) {
  %wide = arith.extf %x : f32 to f64
  %cut = arith.truncf %x : f32 to f16
  %0 = arith.truncf %wide : f64 to f32
  %1 = arith.extf %cut : f16 to f32
  tt.return %0, %1 : f32, f32
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: %c253_i32 = arith.constant 253 : i32
// CHECK-NEXT: %c-3 = arith.constant -3 : index
// CHECK-NEXT: %cst = arith.constant 2.530000e+02 : f16
// CHECK-NEXT: tt.return %c253_i32, %c-3, %cst : i32, index, f16
tt.func @integers() -> (i32, index, f16) {
  %a = arith.constant -3 : i8
  %0 = arith.extui %a : i8 to i32
  %1 = arith.index_cast %a : i8 to index
  %2 = arith.uitofp %a : i8 to f16
  tt.return %0, %1, %2 : i32, index, f16
}

// CHECK-LABEL: @floats_fold_only_where_they_fit(
// CHECK-NEXT: %c-1071644672_i32 = arith.constant -1071644672 : i32
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %cst = arith.constant -2.500000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 1.000000e-01 : f32
// CHECK-NEXT: %cst_1 = arith.constant -2.500000e+00 : f16
// CHECK-NEXT: %0 = arith.truncf %cst_0 : f32 to f16
// CHECK-NEXT: %1 = arith.fptoui %cst : f32 to i8
// CHECK-NEXT: tt.return %cst_1, %0, %c-2_i8, %1, %c-1071644672_i32 : f16, f16, i8, i8, i32
tt.func @floats_fold_only_where_they_fit() -> (f16, f16, i8, i8, i32) {
  %a = arith.constant -2.5 : f32
  %tenth = arith.constant 0.1 : f32
  %0 = arith.truncf %a : f32 to f16
  %1 = arith.truncf %tenth : f32 to f16
  %2 = arith.fptosi %a : f32 to i8
  %3 = arith.fptoui %a : f32 to i8
  %4 = arith.bitcast %a : f32 to i32
  tt.return %0, %1, %2, %3, %4 : f16, f16, i8, i8, i32
}

// CHECK-LABEL: @wide_integers_round_once(
// CHECK-NEXT: %cst = arith.constant 1.15292164E+18 : f32
// CHECK-NEXT: tt.return %cst : f32
tt.func @wide_integers_round_once() -> f32 {
  %above_a_tie = arith.constant 1152921573326323713 : i64
  %0 = arith.sitofp %above_a_tie : i64 to f32
  tt.return %0 : f32
}

// CHECK-LABEL: @through_index_and_back(
// V34-NEXT: %0 = arith.index_cast %arg0 : i32 to index
// V34-NEXT: %1 = arith.index_cast %0 : index to i32
// V34-NEXT: tt.return %1 : i32
// V39-NEXT: tt.return %arg0 : i32
tt.func @through_index_and_back(%x: i32) -> i32 {
  %index = arith.index_cast %x : i32 to index
  %0 = arith.index_cast %index : index to i32
  tt.return %0 : i32
}
