// RUN: aref-opt --pass-pipeline='func.func(cse)' %s | FileCheck %s

func.func @loads(%m: memref<f32>) -> (f32, f32, f32) {
  %unused = memref.alloc() : memref<f32>
  %a = memref.load %m[] : memref<f32>
  %b = memref.load %m[] : memref<f32>
  memref.store %a, %m[] : memref<f32>
  %c = memref.load %m[] : memref<f32>
  return %a, %b, %c : f32, f32, f32
}
func.func @allocations() -> (memref<f32>, memref<f32>) {
  %a = memref.alloca() : memref<f32>
  %b = memref.alloca() : memref<f32>
  return %a, %b : memref<f32>, memref<f32>
}

// CHECK: func.func @loads(%arg0: memref<f32>) -> (f32, f32, f32) {
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: memref.store %0, %arg0[] : memref<f32>
// CHECK-NEXT: %1 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: return %0, %0, %1 : f32, f32, f32
// CHECK-NEXT: }
// CHECK-NEXT: func.func @allocations() -> (memref<f32>, memref<f32>) {
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: %alloca_0 = memref.alloca() : memref<f32>
// CHECK-NEXT: return %alloca, %alloca_0 : memref<f32>, memref<f32>
// CHECK-NEXT: }
// CHECK-NEXT: }
