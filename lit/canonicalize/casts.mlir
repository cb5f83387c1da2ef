// RUN: aref-opt --triton-version=3.7 --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @ops_on_extensions_narrow(
// CHECK-NEXT: %0 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT: %1 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT: %2 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT: %3 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %4 = arith.extsi %3 : i8 to i32
// CHECK-NEXT: %5 = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT: %6 = arith.extui %5 : i8 to i32
// CHECK-NEXT: %7 = arith.ori %0, %2 : i32
// CHECK-NEXT: %8 = arith.cmpi eq, %arg0, %arg1 : i8
// CHECK-NEXT: %9 = arith.cmpi slt, %1, %2 : i32
// CHECK-NEXT: return %4, %6, %7, %8, %9 : i32, i32, i32, i1, i1
func.func @ops_on_extensions_narrow(%x: i8, %y: i8) -> (i32, i32, i32, i1, i1) {
  %sx = arith.extsi %x : i8 to i32
  %sy = arith.extsi %y : i8 to i32
  %ux = arith.extui %x : i8 to i32
  %uy = arith.extui %y : i8 to i32
  %0 = arith.andi %sx, %sy : i32
  %1 = arith.xori %ux, %uy : i32
  %mixed = arith.ori %sx, %uy : i32
  %equal = arith.cmpi eq, %ux, %uy : i32
  %less = arith.cmpi slt, %ux, %uy : i32
  return %0, %1, %mixed, %equal, %less : i32, i32, i32, i1, i1
}

// CHECK-LABEL: func.func @two_casts_become_one(
// CHECK-NEXT: %0 = arith.extui %arg0 : i8 to i64
// CHECK-NEXT: %1 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %2 = arith.sitofp %arg0 : i8 to f16
// CHECK-NEXT: %3 = arith.index_cast %arg0 : i8 to index
// CHECK-NEXT: %4 = arith.index_castui %arg0 : i8 to index
// CHECK-NEXT: %5 = arith.bitcast %arg1 : f16 to bf16
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 : i64, i16, f16, index, index, bf16
func.func @two_casts_become_one(%x: i8, %f: f16) -> (i64, i16, f16, index, index, bf16) {
  %u = arith.extui %x : i8 to i32
  %s = arith.extsi %x : i8 to i32
  %0 = arith.extsi %u : i32 to i64
  %1 = arith.trunci %s : i32 to i16
  %wide = arith.sitofp %x : i8 to f32
  %2 = arith.truncf %wide : f32 to f16
  %3 = arith.index_cast %s : i32 to index
  %4 = arith.index_castui %u : i32 to index
  %bits = arith.bitcast %f : f16 to i16
  %5 = arith.bitcast %bits : i16 to bf16
  return %0, %1, %2, %3, %4, %5 : i64, i16, f16, index, index, bf16
}

// CHECK-LABEL: func.func @there_and_back(
// CHECK-NEXT: return %arg0 : i32
func.func @there_and_back(%x: i32) -> i32 {
  %0 = arith.index_cast %x : i32 to index
  %1 = arith.index_cast %0 : index to i32
  return %1 : i32
}

// CHECK-LABEL: func.func @the_sign_is_shifted_out(
// CHECK-NEXT: %c24_i32 = arith.constant 24 : i32
// CHECK-NEXT: %c8_i32 = arith.constant 8 : i32
// CHECK-NEXT: %0 = arith.shrsi %arg0, %c8_i32 : i32
// CHECK-NEXT: %1 = arith.shrui %arg0, %c24_i32 : i32
// CHECK-NEXT: %2 = arith.trunci %1 : i32 to i8
// CHECK-NEXT: %3 = arith.trunci %0 : i32 to i8
// CHECK-NEXT: return %2, %3 : i8, i8
func.func @the_sign_is_shifted_out(%x: i32) -> (i8, i8) {
  %c8 = arith.constant 8 : i32
  %c24 = arith.constant 24 : i32
  %top = arith.shrsi %x, %c24 : i32
  %middle = arith.shrsi %x, %c8 : i32
  %0 = arith.trunci %top : i32 to i8
  %1 = arith.trunci %middle : i32 to i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: func.func @signs_cancel(
// CHECK-NEXT: %0 = arith.mulf %arg0, %arg1 fastmath<nnan> : f32
// CHECK-NEXT: %1 = arith.divf %arg0, %arg1 : f32
// CHECK-NEXT: return %0, %1 : f32, f32
func.func @signs_cancel(%x: f32, %y: f32) -> (f32, f32) {
  %a = arith.negf %x : f32
  %b = arith.negf %y : f32
  %0 = arith.mulf %a, %b fastmath<nnan> : f32
  %1 = arith.divf %a, %b : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func.func @constants_widen(
// CHECK-NEXT: %cst = arith.constant 1.500000e+00 : f80
// CHECK-NEXT: %cst_0 = arith.constant 1.500000e+00 : f128
// CHECK-NEXT: return %cst, %cst_0 : f80, f128
func.func @constants_widen() -> (f80, f128) {
  %cst = arith.constant 1.5 : f32
  %0 = arith.extf %cst : f32 to f80
  %1 = arith.extf %cst : f32 to f128
  return %0, %1 : f80, f128
}
