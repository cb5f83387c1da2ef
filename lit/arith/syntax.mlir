// RUN: aref-opt --triton-version=3.4 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.4 --mlir-print-op-generic %s | aref-opt --triton-version=3.4 - \
// RUN:   | FileCheck %s
// RUN: aref-opt --triton-version=3.9 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --mlir-print-op-generic %s | aref-opt --triton-version=3.9 - \
// RUN:   | FileCheck %s

// CHECK-LABEL: @constants_are_named_after_their_values(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c3 = arith.constant {note} 3 : index
// CHECK-NEXT: %cst = arith.constant 9.997550e-02 : f16
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : tensor<2xi32>
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: %1 = ub.poison : f32
tt.func @constants_are_named_after_their_values() {
  %0 = arith.constant 1 : i1
  %1 = arith.constant 255 : i8
  %2 = arith.constant {note} 3 : index
  %3 = arith.constant 0.1 : f16
  %4 = arith.constant dense<[1, 1]> : tensor<2xi32>
  %5 = ub.poison : i32
  %6 = "ub.poison"() : () -> f32
  tt.return
}

// CHECK-LABEL: @flags_are_normalised(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: %2 = arith.shli %arg0, %arg0 overflow<nuw> : i32
// CHECK-NEXT: %3 = arith.addf %arg1, %arg1 fastmath<reassoc,ninf> : f32
// CHECK-NEXT: %4 = arith.negf %arg1 fastmath<fast> : f32
// CHECK-NEXT: %5 = arith.extf %arg2 fastmath<none> : f16 to f32
// CHECK-NEXT: %6 = arith.truncf %arg1 toward_zero fastmath<afn> : f32 to f16
// CHECK-NEXT: %7 = arith.scaling_truncf %arg1, %arg2 upward : f32, f16 to f16
tt.func @flags_are_normalised(%i: i32, %f: f32, %h: f16) {
  %0 = arith.addi %i, %i overflow<nuw, nsw> : i32
  %1 = arith.muli %i, %i overflow<none> : i32
  %2 = arith.shli %i, %i {overflowFlags = #arith.overflow<nuw>} : i32
  %3 = arith.addf %f, %f fastmath<ninf,reassoc> : f32
  %4 = arith.negf %f fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %5 = arith.extf %h fastmath<none> : f16 to f32
  %6 = arith.truncf %f toward_zero fastmath<afn> : f32 to f16
  %7 = arith.scaling_truncf %f, %h upward : f32, f16 to f16
  tt.return
}

// CHECK-LABEL: @comparisons_and_choices(
// CHECK-NEXT: %0 = arith.cmpi uge, %arg0, %arg0 : tensor<2xi32>
// CHECK-NEXT: %1 = arith.cmpf uno, %arg1, %arg1 fastmath<nnan> : f32
// CHECK-NEXT: %2 = arith.select %0, %arg0, %arg0 : tensor<2xi1>, tensor<2xi32>
// CHECK-NEXT: %3 = arith.select %1, %arg0, %arg0 : tensor<2xi32>
tt.func @comparisons_and_choices(%t: tensor<2xi32>, %f: f32) {
  %0 = arith.cmpi uge, %t, %t : tensor<2xi32>
  %1 = arith.cmpf uno, %f, %f fastmath<nnan> : f32
  %2 = arith.select %0, %t, %t : tensor<2xi1>, tensor<2xi32>
  %3 = arith.select %1, %t, %t : i1, tensor<2xi32>
  tt.return
}

// CHECK-LABEL: @several_results_go_by_their_roles(
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: %low, %high = arith.mului_extended %sum, %arg0 : i32
tt.func @several_results_go_by_their_roles(%i: i32) {
  %0:2 = arith.addui_extended %i, %i : i32, i1
  %1:2 = arith.mului_extended %0#0, %i : i32
  tt.return
}
