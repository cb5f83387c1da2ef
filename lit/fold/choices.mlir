// RUN: aref-opt --triton-version=3.4 --fold %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s

// CHECK-LABEL: @select(
// CHECK-NEXT: tt.return %arg1, %arg2, %arg2 : i32, i32, i32
tt.func @select(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %true = arith.constant true
  %poison = ub.poison : i32
  %equal = arith.cmpi eq, %x, %y : i32
  %0 = arith.select %true, %x, %y : i32
  %1 = arith.select %c, %poison, %y : i32
  %2 = arith.select %equal, %x, %y : i32
  tt.return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @select_by_a_mask(
// CHECK-NEXT: %cst = arith.constant dense<[1, 9]> : tensor<2xi32>
// CHECK-NEXT: tt.return %cst : tensor<2xi32>
tt.func @select_by_a_mask() -> tensor<2xi32> {
  %mask = arith.constant dense<[true, false]> : tensor<2xi1>
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<9> : tensor<2xi32>
  %0 = arith.select %mask, %a, %b : tensor<2xi1>, tensor<2xi32>
  tt.return %0 : tensor<2xi32>
}

// CHECK-LABEL: @a_flag_that_is_only_tested(
// CHECK-NEXT: tt.return %arg0 : i1
tt.func @a_flag_that_is_only_tested(%c: i1) -> i1 {
  %zero = arith.constant 0 : i32
  %wide = arith.extui %c : i1 to i32
  %0 = arith.cmpi ne, %wide, %zero : i32
  tt.return %0 : i1
}

// CHECK-LABEL: @a_negated_condition_exchanges_the_branches(
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: tt.return %0 : i32
tt.func @a_negated_condition_exchanges_the_branches(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %not -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  tt.return %0 : i32
}

// CHECK-LABEL: @a_lone_branch_keeps_its_negation(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.xori %arg0, %true : i1
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: }
tt.func @a_lone_branch_keeps_its_negation(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    gpu.barrier
  }
  tt.return
}
