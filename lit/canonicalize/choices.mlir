// RUN: aref-opt --triton-version=3.7 --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @negated_conditions(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.select %arg0, %arg2, %arg1 : i32
// CHECK-NEXT: %1 = arith.xori %arg0, %true : i1
// CHECK-NEXT: %2 = arith.cmpi uge, %arg1, %arg2 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i1, i1
func.func @negated_conditions(%c: i1, %x: i32, %y: i32) -> (i32, i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %not = arith.xori %c, %true : i1
  %0 = arith.select %not, %x, %y : i32
  %1 = arith.select %c, %false, %true : i1
  %less = arith.cmpi ult, %x, %y : i32
  %2 = arith.xori %less, %true : i1
  return %0, %1, %2 : i32, i1, i1
}

// CHECK-LABEL: func.func @one_condition_twice(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg3 : i32
// CHECK-NEXT: %1 = arith.select %arg0, %arg3, %arg2 : i32
// CHECK-NEXT: return %0, %1 : i32, i32
func.func @one_condition_twice(%c: i1, %x: i32, %y: i32, %z: i32) -> (i32, i32) {
  %inner = arith.select %c, %x, %y : i32
  %0 = arith.select %c, %inner, %z : i32
  %1 = arith.select %c, %z, %inner : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func @one_or_zero(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.extui %arg0 : i1 to i32
// CHECK-NEXT: %1 = arith.xori %arg0, %true : i1
// CHECK-NEXT: %2 = arith.extui %1 : i1 to i32
// CHECK-NEXT: return %0, %2 : i32, i32
func.func @one_or_zero(%c: i1) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = arith.select %c, %c1, %c0 : i32
  %1 = arith.select %c, %c0, %c1 : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func @converted_integers_compare_as_integers(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %c-4_i8 = arith.constant -4 : i8
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %0 = arith.cmpi sle, %arg0, %c4_i8 : i8
// CHECK-NEXT: %1 = arith.cmpi sge, %arg0, %c-4_i8 : i8
// CHECK-NEXT: %2 = arith.cmpi uge, %arg0, %c-56_i8 : i8
// CHECK-NEXT: return %0, %1, %false, %true, %2 : i1, i1, i1, i1, i1
func.func @converted_integers_compare_as_integers(%x: i8) -> (i1, i1, i1, i1, i1) {
  %fraction = arith.constant 4.5 : f32
  %negative = arith.constant -4.5 : f32
  %large = arith.constant 200.0 : f32
  %signed = arith.sitofp %x : i8 to f32
  %unsigned = arith.uitofp %x : i8 to f32
  %0 = arith.cmpf olt, %signed, %fraction : f32
  %1 = arith.cmpf ogt, %signed, %negative : f32
  %2 = arith.cmpf oeq, %signed, %fraction : f32
  %3 = arith.cmpf olt, %signed, %large : f32
  %4 = arith.cmpf uge, %unsigned, %large : f32
  return %0, %1, %2, %3, %4 : i1, i1, i1, i1, i1
}

// CHECK-LABEL: func.func @not_where_the_conversion_rounds(
// CHECK-NEXT: %cst = arith.constant 0x4B800000 : f32
// CHECK-NEXT: %0 = arith.sitofp %arg0 : i32 to f32
// CHECK-NEXT: %1 = arith.cmpf ogt, %0, %cst : f32
// CHECK-NEXT: return %1 : i1
func.func @not_where_the_conversion_rounds(%x: i32) -> i1 {
  %bound = arith.constant 16777216.0 : f32
  %rounded = arith.sitofp %x : i32 to f32
  %0 = arith.cmpf ogt, %rounded, %bound : f32
  return %0 : i1
}
