// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --sccp %s | FileCheck %s

// CHECK-LABEL: func.func private @always_gets_two(
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: return %c4_i32 : i32
func.func private @always_gets_two(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func.func private @gets_two_and_three(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: return %0 : i32
func.func private @gets_two_and_three(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func.func private @escapes(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: return %0 : i32
func.func private @escapes(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func.func @is_public(
// CHECK-NEXT: %c5_i32 = arith.constant 5 : i32
// CHECK-NEXT: return %arg0, %c5_i32 : i32, i32
func.func @is_public(%x: i32) -> (i32, i32) {
  %c5 = arith.constant 5 : i32
  return %x, %c5 : i32, i32
}

// CHECK-LABEL: func.func @caller(
// CHECK-NEXT: %c5_i32 = arith.constant 5 : i32
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: "any.take"() {callbacks = [@escapes]} : () -> ()
// CHECK-NEXT: %0 = call @always_gets_two(%c2_i32) : (i32) -> i32
// CHECK-NEXT: %1 = call @gets_two_and_three(%c2_i32) : (i32) -> i32
// CHECK-NEXT: %2 = call @gets_two_and_three(%c3_i32) : (i32) -> i32
// CHECK-NEXT: %3 = call @escapes(%c2_i32) : (i32) -> i32
// CHECK-NEXT: %4:2 = call @is_public(%c2_i32) : (i32) -> (i32, i32)
// CHECK-NEXT: return %c4_i32, %1, %2, %3, %4#0, %c5_i32 : i32, i32, i32, i32, i32, i32
func.func @caller() -> (i32, i32, i32, i32, i32, i32) {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  "any.take"() {callbacks = [@escapes]} : () -> ()
  %0 = call @always_gets_two(%c2) : (i32) -> i32
  %1 = call @gets_two_and_three(%c2) : (i32) -> i32
  %2 = call @gets_two_and_three(%c3) : (i32) -> i32
  %3 = call @escapes(%c2) : (i32) -> i32
  %4:2 = call @is_public(%c2) : (i32) -> (i32, i32)
  return %0, %1, %2, %3, %4#0, %4#1 : i32, i32, i32, i32, i32, i32
}
