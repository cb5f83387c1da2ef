// RUN: aref-opt --triton-version=3.7 --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @a_buffer_that_is_never_read_goes(
// CHECK-NEXT: %alloc = memref.alloc() : memref<f32>
// CHECK-NEXT: memref.store %alloc, %arg1[] : memref<memref<f32>>
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: memref.store %arg0, %alloca[] : memref<f32>
// CHECK-NEXT: %0 = memref.load %alloca[] : memref<f32>
// CHECK-NEXT: return %0 : f32
func.func @a_buffer_that_is_never_read_goes(%x: f32, %holder: memref<memref<f32>>) -> f32 {
  %unread = memref.alloc() : memref<f32>
  memref.store %x, %unread[] : memref<f32>
  memref.dealloc %unread : memref<f32>
  %escaping = memref.alloc() : memref<f32>
  memref.store %escaping, %holder[] : memref<memref<f32>>
  %read = memref.alloca() : memref<f32>
  memref.store %x, %read[] : memref<f32>
  %0 = memref.load %read[] : memref<f32>
  return %0 : f32
}
