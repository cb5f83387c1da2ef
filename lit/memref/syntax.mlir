// RUN: aref-opt %s | FileCheck %s
// RUN: aref-opt --mlir-print-op-generic %s \
// RUN:   | aref-opt | FileCheck %s

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
memref.global @scratch : memref<f32> = uninitialized
memref.global "private" @outside : memref<4xi8, 1>
func.func @access(%n: index, %x: f32) {
  %0 = memref.alloc(%n) {alignment = 8} : memref<?x4xf32>
  %1 = memref.alloca()[%n] : memref<4xf32, strided<[?]>>
  %2 = memref.load %0[%n, %n] {nontemporal = true} : memref<?x4xf32>
  memref.store %x, %1[%n] : memref<4xf32, strided<[?]>>
  %3 = memref.atomic_rmw maximumf %x, %0[%n, %n] : (f32, memref<?x4xf32>) -> f32
  memref.copy %0, %0 : memref<?x4xf32> to memref<?x4xf32>
  %4 = memref.get_global @table : memref<2xi32>
  %5 = memref.realloc %4(%n) : memref<2xi32> to memref<?xi32>
  memref.dealloc %0 : memref<?x4xf32>
  memref.alloca_scope {
  }
  %6 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %x : f32
  }
  return
}
func.func @queries(%m: memref<?x4xf32>, %n: index) {
  %0 = memref.dim %m, %n : memref<?x4xf32>
  %1 = memref.rank %m : memref<?x4xf32>
  %2 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %3:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  return
}
func.func @views(%m: memref<8x4xf32>, %bytes: memref<64xi8>, %shape: memref<1xindex>, %n: index) {
  %0 = memref.cast %m : memref<8x4xf32> to memref<*xf32>
  %1 = memref.memory_space_cast %m : memref<8x4xf32> to memref<8x4xf32, 3>
  %2 = memref.reinterpret_cast %0 to offset: [%n], sizes: [2, %n], strides: [%n, 1] : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %3 = memref.subview %m[%n, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %4 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?x2xf32>
  %5 = memref.reshape %m(%shape) : (memref<8x4xf32>, memref<1xindex>) -> memref<32xf32>
  %6 = memref.expand_shape %4 [[0, 1], [2]] output_shape [%n, 2, 2] : memref<?x2xf32> into memref<?x2x2xf32>
  %7 = memref.collapse_shape %m [[0, 1]] : memref<8x4xf32> into memref<32xf32>
  %8 = memref.transpose %m (i, j) -> (j, i) : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
  %9 = memref.assume_alignment %m, 16 : memref<8x4xf32>
  return
}

// CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
// CHECK-NEXT: memref.global @scratch : memref<f32> = uninitialized
// CHECK-NEXT: memref.global "private" @outside : memref<4xi8, 1>
// CHECK-NEXT: func.func @access(%arg0: index, %arg1: f32) {
// CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 8 : i64} : memref<?x4xf32>
// CHECK-NEXT: %alloca = memref.alloca()[%arg0] : memref<4xf32, strided<[?]>>
// CHECK-NEXT: %0 = memref.load %alloc[%arg0, %arg0] {nontemporal = true} : memref<?x4xf32>
// CHECK-NEXT: memref.store %arg1, %alloca[%arg0] : memref<4xf32, strided<[?]>>
// CHECK-NEXT: %1 = memref.atomic_rmw maximumf %arg1, %alloc[%arg0, %arg0] : (f32, memref<?x4xf32>) -> f32
// CHECK-NEXT: memref.copy %alloc, %alloc : memref<?x4xf32> to memref<?x4xf32>
// CHECK-NEXT: %2 = memref.get_global @table : memref<2xi32>
// CHECK-NEXT: %3 = memref.realloc %2(%arg0) : memref<2xi32> to memref<?xi32>
// CHECK-NEXT: memref.dealloc %alloc : memref<?x4xf32>
// CHECK-NEXT: memref.alloca_scope  {
// CHECK-NEXT: }
// CHECK-NEXT: %4 = memref.alloca_scope  -> (f32) {
// CHECK-NEXT: memref.alloca_scope.return %arg1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func @queries(%arg0: memref<?x4xf32>, %arg1: index) {
// CHECK-NEXT: %dim = memref.dim %arg0, %arg1 : memref<?x4xf32>
// CHECK-NEXT: %0 = memref.rank %arg0 : memref<?x4xf32>
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func @views(%arg0: memref<8x4xf32>, %arg1: memref<64xi8>, %arg2: memref<1xindex>, %arg3: index) {
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<8x4xf32> to memref<*xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<8x4xf32> to memref<8x4xf32, 3>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %cast to offset: [%arg3], sizes: [2, %arg3], strides: [%arg3, 1] : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT: %subview = memref.subview %arg0[%arg3, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
// CHECK-NEXT: %view = memref.view %arg1[%arg3][%arg3] : memref<64xi8> to memref<?x2xf32>
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg2) : (memref<8x4xf32>, memref<1xindex>) -> memref<32xf32>
// CHECK-NEXT{LITERAL}: %expand_shape = memref.expand_shape %view [[0, 1], [2]] output_shape [%arg3, 2, 2] : memref<?x2xf32> into memref<?x2x2xf32>
// CHECK-NEXT{LITERAL}: %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<8x4xf32> into memref<32xf32>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 16 : memref<8x4xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }

// CHECK: arith.index_cast %arg0 : memref<4xi32> to memref<4xindex>
// CHECK-NEXT: arith.bitcast %arg0 : memref<4xi32> to memref<4xf32>
// CHECK-NEXT: %c-340282366920938463463374607431768211456_i256 = arith.constant
func.func @arith(%m: memref<4xi32>) {
  %0 = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  %1 = arith.bitcast %m : memref<4xi32> to memref<4xf32>
  %2 = arith.constant -340282366920938463463374607431768211456 : i256
  return
}
