// RUN: aref-opt --fold %s | FileCheck %s

func.func @sizes(%n: index, %k: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc(%n, %k) : memref<?x4x?xf32>
  %first = memref.dim %m, %c0 : memref<?x4x?xf32>
  %second = memref.dim %m, %c1 : memref<?x4x?xf32>
  %third = memref.dim %m, %c2 : memref<?x4x?xf32>
  %rank = memref.rank %m : memref<?x4x?xf32>
  return %first, %second, %third, %rank : index, index, index, index
}
func.func @casts(%m: memref<4xf32>, %i: index) -> (memref<4xf32>, memref<4xf32>) {
  %vague = memref.cast %m : memref<4xf32> to memref<?xf32>
  %x = memref.load %vague[%i] : memref<?xf32>
  memref.store %x, %vague[%i] : memref<?xf32>
  %back = memref.cast %vague : memref<?xf32> to memref<4xf32>
  %far = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %near = memref.memory_space_cast %far : memref<4xf32, 1> to memref<4xf32>
  return %back, %near : memref<4xf32>, memref<4xf32>
}
func.func @views(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<2xf32>) {
  %whole = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  %square = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  %flat = memref.collapse_shape %square [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %head = memref.subview %m[0] [3] [1] : memref<4xf32> to memref<3xf32>
  %pair = memref.reinterpret_cast %head to offset: [0], sizes: [2], strides: [1] : memref<3xf32> to memref<2xf32>
  return %whole, %flat, %pair : memref<4xf32>, memref<4xf32>, memref<2xf32>
}

// CHECK: func.func @sizes(%arg0: index, %arg1: index) -> (index, index, index, index) {
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: return %arg0, %c4, %arg1, %c3 : index, index, index, index
// CHECK-NEXT: }
// CHECK-NEXT: func.func @casts(%arg0: memref<4xf32>, %arg1: index) -> (memref<4xf32>, memref<4xf32>) {
// CHECK-NEXT: %0 = memref.load %arg0[%arg1] : memref<4xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg1] : memref<4xf32>
// CHECK-NEXT: return %arg0, %arg0 : memref<4xf32>, memref<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: func.func @views(%arg0: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<2xf32>) {
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
// CHECK-NEXT: return %arg0, %arg0, %reinterpret_cast : memref<4xf32>, memref<4xf32>, memref<2xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
