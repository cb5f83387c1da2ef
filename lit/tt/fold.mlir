// RUN: aref-opt --triton-version=3.7 --fold %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s --check-prefixes=CHECK,NEW

// CHECK-LABEL: @constant_through_views
// CHECK-NEXT: %[[ALL:.*]] = arith.constant dense<7> : tensor<4x2xi32>
// CHECK-NEXT: tt.return %[[ALL]]
tt.func @constant_through_views() -> tensor<4x2xi32> {
  %seven = arith.constant 7 : i32
  %0 = tt.splat %seven : i32 -> tensor<4xi32>
  %1 = tt.expand_dims %0 {axis = 0 : i32} : tensor<4xi32> -> tensor<1x4xi32>
  %2 = tt.broadcast %1 : tensor<1x4xi32> -> tensor<2x4xi32>
  %3 = tt.trans %2 {order = array<i32: 1, 0>} : tensor<2x4xi32> -> tensor<4x2xi32>
  tt.return %3 : tensor<4x2xi32>
}

// CHECK-LABEL: @elements_keep_their_order
// CHECK-NEXT: arith.constant dense<{{\[\[}}1, 2], [3, 4]]> : tensor<2x2xi32>
tt.func @elements_keep_their_order() -> tensor<2x2xi32> {
  %row = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %0 = tt.reshape %row : tensor<4xi32> -> tensor<2x2xi32>
  tt.return %0 : tensor<2x2xi32>
}

// CHECK-LABEL: @range_of_one
// CHECK-NEXT: arith.constant dense<5> : tensor<1xi32>
tt.func @range_of_one() -> tensor<1xi32> {
  %0 = tt.make_range {start = 5 : i32, end = 6 : i32} : tensor<1xi32>
  tt.return %0 : tensor<1xi32>
}

// CHECK-LABEL: @zero_offset
// CHECK-NEXT: tt.return %arg0
tt.func @zero_offset(%p: !tt.ptr<f32>) -> !tt.ptr<f32> {
  %zero = arith.constant 0 : i32
  %0 = tt.addptr %p, %zero : !tt.ptr<f32>, i32
  tt.return %0 : !tt.ptr<f32>
}

// CHECK-LABEL: @transposes_merge
// CHECK-NEXT: %[[BOTH:.*]] = tt.trans %arg0 {order = array<i32: 2, 1, 0>}
// CHECK-NEXT: tt.return %[[BOTH]]
tt.func @transposes_merge(%t: tensor<2x4x8xf32>) -> tensor<8x4x2xf32> {
  %0 = tt.trans %t {order = array<i32: 1, 2, 0>} : tensor<2x4x8xf32> -> tensor<4x8x2xf32>
  %1 = tt.trans %0 {order = array<i32: 1, 0, 2>} : tensor<4x8x2xf32> -> tensor<8x4x2xf32>
  tt.return %1 : tensor<8x4x2xf32>
}

// CHECK-LABEL: @zero_keeps_its_sign
// CHECK-NEXT: arith.constant dense<-0.000000e+00> : tensor<4xf8E5M2>
tt.func @zero_keeps_its_sign() -> tensor<4xf8E5M2> {
  %zero = arith.constant dense<-0.0> : tensor<4xf32>
  %0 = tt.fp_to_fp %zero, rounding = rtne : tensor<4xf32> -> tensor<4xf8E5M2>
  tt.return %0 : tensor<4xf8E5M2>
}

// CHECK-LABEL: @reordering_stays
// CHECK-NEXT: tt.reshape %arg0 allow_reorder
tt.func @reordering_stays(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tt.reshape %t : tensor<4xf32> -> tensor<4xf32>
  %1 = tt.reshape %0 allow_reorder : tensor<4xf32> -> tensor<4xf32>
  tt.return %1 : tensor<4xf32>
}

// CHECK-LABEL: @folds_of_later_releases
// OLD-NEXT: tt.bitcast
// OLD-NEXT: tt.split
// OLD-NEXT: tt.join
// NEW-NEXT: tt.return %arg0
tt.func @folds_of_later_releases(%t: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %0 = tt.bitcast %t : tensor<4x2xf32> -> tensor<4x2xf32>
  %left, %right = tt.split %0 : tensor<4x2xf32> -> tensor<4xf32>
  %1 = tt.join %left, %right : tensor<4xf32> -> tensor<4x2xf32>
  tt.return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @unused_results
// CHECK-NEXT: tt.load %arg0 {isVolatile = true}
// CHECK-NEXT: symbol = "impure"
// CHECK-NEXT: tt.return
tt.func @unused_results(%p: !tt.ptr<f32>, %x: f32) {
  %0 = tt.load %p : !tt.ptr<f32>
  %1 = tt.load %p {isVolatile = true} : !tt.ptr<f32>
  %2 = tt.extern_elementwise %x {libname = "", libpath = "", symbol = "pure", pure = true} : (f32) -> f32
  %3 = tt.extern_elementwise %x {libname = "", libpath = "", symbol = "impure", pure = false} : (f32) -> f32
  tt.return
}
