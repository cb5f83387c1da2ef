// RUN: aref-opt --triton-version=3.4 --fold %s | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s --check-prefixes=CHECK,V39

// CHECK-LABEL: @identities_with_the_constant_on_either_side(
// CHECK-NEXT: tt.return %arg0, %arg0, %arg0, %arg0, %arg0 : i32, i32, i32, i32, i32
tt.func @identities_with_the_constant_on_either_side(%x: i32) -> (i32, i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ones = arith.constant -1 : i32
  %0 = arith.addi %zero, %x : i32
  %1 = arith.muli %x, %one : i32
  %2 = arith.andi %ones, %x : i32
  %3 = arith.shli %x, %zero : i32
  %4 = arith.maxui %x, %zero : i32
  tt.return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @absorbing_constants(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: tt.return %c0_i32, %c-1_i32, %c0_i32, %c0_i32 : i32, i32, i32, i32
tt.func @absorbing_constants(%x: i32) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ones = arith.constant -1 : i32
  %0 = arith.muli %zero, %x : i32
  %1 = arith.ori %x, %ones : i32
  %2 = arith.remsi %x, %one : i32
  %3 = arith.minui %x, %zero : i32
  tt.return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @constants_move_right(
// CHECK-NEXT: %c2_i32 = arith.constant 2 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %c2_i32 : i32
// CHECK-NEXT: %1 = arith.subi %c2_i32, %arg0 : i32
// CHECK-NEXT: %2 = arith.cmpi sgt, %arg0, %c2_i32 : i32
// CHECK-NEXT: tt.return %0, %1, %2 : i32, i32, i1
tt.func @constants_move_right(%x: i32) -> (i32, i32, i1) {
  %two = arith.constant 2 : i32
  %0 = arith.muli %two, %x : i32
  %1 = arith.subi %two, %x : i32
  %2 = arith.cmpi slt, %two, %x : i32
  tt.return %0, %1, %2 : i32, i32, i1
}

// CHECK-LABEL: @ops_that_cancel(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: %1 = arith.divui %0, %arg1 : i32
// CHECK-NEXT: tt.return %arg1, %arg0, %arg0, %1 : i32, i32, i32, i32
tt.func @ops_that_cancel(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %sum = arith.addi %x, %y : i32
  %mixed = arith.xori %x, %y : i32
  %product = arith.muli %x, %y overflow<nsw> : i32
  %0 = arith.subi %sum, %x : i32
  %1 = arith.xori %y, %mixed : i32
  %2 = arith.divsi %product, %y : i32
  %3 = arith.divui %product, %y : i32
  tt.return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @complements(
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: tt.return %c0_i32, %c-1_i32 : i32, i32
tt.func @complements(%x: i32) -> (i32, i32) {
  %ones = arith.constant -1 : i32
  %not = arith.xori %x, %ones : i32
  %0 = arith.andi %x, %not : i32
  %1 = arith.ori %not, %x : i32
  tt.return %0, %1 : i32, i32
}

// CHECK-LABEL: @arithmetic_wraps(
// V34-NEXT: %true = arith.constant true
// V34-NEXT: %c-7_i8 = arith.constant -7 : i8
// V34-NEXT: %c16_i8 = arith.constant 16 : i8
// V34-NEXT: %0 = arith.shrui %c-7_i8, %c-7_i8 : i8
// V34-NEXT: tt.return %c16_i8, %0, %c-7_i8, %true : i8, i8, i8, i1
// V39-NEXT: %c16_i8 = arith.constant 16 : i8
// V39-NEXT: %c0_i8 = arith.constant 0 : i8
// V39-NEXT: %c-7_i8 = arith.constant -7 : i8
// V39-NEXT: %true = arith.constant true
// V39-NEXT: tt.return %c16_i8, %c0_i8, %c-7_i8, %true : i8, i8, i8, i1
tt.func @arithmetic_wraps() -> (i8, i8, i8, i1) {
  %a = arith.constant 100 : i8
  %b = arith.constant -7 : i8
  %0 = arith.muli %a, %a : i8
  %1 = arith.shrui %b, %b : i8
  %2 = arith.maxui %a, %b : i8
  %3 = arith.cmpi ult, %a, %b : i8
  tt.return %0, %1, %2, %3 : i8, i8, i8, i1
}

// CHECK-LABEL: @quotients_round_their_own_way(
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c-4_i8 = arith.constant -4 : i8
// CHECK-NEXT: %c125_i8 = arith.constant 125 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: tt.return %c-3_i8, %c-4_i8, %c125_i8, %c-1_i8 : i8, i8, i8, i8
tt.func @quotients_round_their_own_way() -> (i8, i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %0 = arith.divsi %a, %b : i8
  %1 = arith.floordivsi %a, %b : i8
  %2 = arith.ceildivui %a, %b : i8
  %3 = arith.remsi %a, %b : i8
  tt.return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: @what_is_undefined_stays(
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %0 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %1 = arith.remui %c-1_i8, %c0_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c-1_i8, %c-128_i8 : i8
// CHECK-NEXT: tt.return %0, %1, %2 : i8, i8, i8
tt.func @what_is_undefined_stays() -> (i8, i8, i8) {
  %least = arith.constant -128 : i8
  %ones = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %0 = arith.divsi %least, %ones : i8
  %1 = arith.remui %ones, %zero : i8
  %2 = arith.shli %ones, %least : i8
  tt.return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @tensors(
// CHECK-NEXT: %cst = arith.constant dense<[3, 6]> : tensor<2xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<true> : tensor<2xi1>
// CHECK-NEXT: tt.return %cst, %cst_0 : tensor<2xi32>, tensor<2xi1>
tt.func @tensors() -> (tensor<2xi32>, tensor<2xi1>) {
  %list = arith.constant dense<[1, 2]> : tensor<2xi32>
  %splat = arith.constant dense<3> : tensor<2xi32>
  %0 = arith.muli %list, %splat : tensor<2xi32>
  %1 = arith.cmpi slt, %list, %splat : tensor<2xi32>
  tt.return %0, %1 : tensor<2xi32>, tensor<2xi1>
}

// CHECK-LABEL: @poison_spreads_but_not_through_shifts(
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: %1 = arith.shli %arg0, %0 : i32
// CHECK-NEXT: tt.return %0, %1 : i32, i32
tt.func @poison_spreads_but_not_through_shifts(%x: i32) -> (i32, i32) {
  %poison = ub.poison : i32
  %0 = arith.subi %x, %poison : i32
  %1 = arith.shli %x, %poison : i32
  tt.return %0, %1 : i32, i32
}

// CHECK-LABEL: @rules_of_later_releases(
// V34-NEXT: %c0_i32 = arith.constant 0 : i32
// V34-NEXT: %0 = arith.subi %arg0, %arg1 : i32
// V34-NEXT: %1 = arith.subi %arg0, %0 : i32
// V34-NEXT: %2 = arith.divsi %arg0, %arg0 : i32
// V34-NEXT: %3 = arith.shrsi %c0_i32, %arg0 : i32
// V34-NEXT: tt.return %1, %2, %3 : i32, i32, i32
// V39-NEXT: %c0_i32 = arith.constant 0 : i32
// V39-NEXT: %c1_i32 = arith.constant 1 : i32
// V39-NEXT: tt.return %arg1, %c1_i32, %c0_i32 : i32, i32, i32
tt.func @rules_of_later_releases(%x: i32, %y: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %rest = arith.subi %x, %y : i32
  %0 = arith.subi %x, %rest : i32
  %1 = arith.divsi %x, %x : i32
  %2 = arith.shrsi %zero, %x : i32
  tt.return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @two_results(
// CHECK-NEXT: %c56_i8 = arith.constant 56 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c16_i8 = arith.constant 16 : i8
// CHECK-NEXT: %c39_i8 = arith.constant 39 : i8
// CHECK-NEXT: tt.return %c56_i8, %true, %c16_i8, %c39_i8 : i8, i1, i8, i8
tt.func @two_results() -> (i8, i1, i8, i8) {
  %a = arith.constant -100 : i8
  %sum, %carry = arith.addui_extended %a, %a : i8, i1
  %low, %high = arith.mulsi_extended %a, %a : i8
  tt.return %sum, %carry, %low, %high : i8, i1, i8, i8
}
