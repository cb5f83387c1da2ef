// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: aref-opt --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | aref-opt --allow-unregistered-dialect | FileCheck %s

"t.floats"() : () -> (f80, f128, tf32, f8E8M0FNU, f4E2M1FN, complex<f128>)
"t.vectors"() : () -> (vector<f32>, vector<[4]xf32>, vector<2x[4]x8xi1>)
"t.unranked"() : () -> (tensor<*xf32>, memref<*xf32>, memref<*xf32, 3>)
"t.defaults"() : () -> (memref<4xf32, affine_map<(i) -> (i)>>, memref<4xf32, 0>, memref<f32, strided<[], offset: 0>>)
"t.layouts"() : () -> (memref<?x4xf32, strided<[?, -1], offset: ?>, "far">, memref<memref<?xi8>, 2 : i32>)
"t.long"() : () -> tuple<i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>
"t.opaque"() : () -> (!t<name>, !t<name<4>>, !t<"name">)

// CHECK: !tuple = tuple<i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>
// CHECK: %0:6 = "t.floats"() : () -> (f80, f128, tf32, f8E8M0FNU, f4E2M1FN, complex<f128>)
// CHECK-NEXT: %1:3 = "t.vectors"() : () -> (vector<f32>, vector<[4]xf32>, vector<2x[4]x8xi1>)
// CHECK-NEXT: %2:3 = "t.unranked"() : () -> (tensor<*xf32>, memref<*xf32>, memref<*xf32, 3>)
// CHECK-NEXT: %3:3 = "t.defaults"() : () -> (memref<4xf32>, memref<4xf32>, memref<f32, strided<[]>>)
// CHECK-NEXT: %4:2 = "t.layouts"() : () -> (memref<?x4xf32, strided<[?, -1], offset: ?>, "far">, memref<memref<?xi8>, 2 : i32>)
// CHECK-NEXT: %5 = "t.long"() : () -> !tuple
// CHECK-NEXT: %6:3 = "t.opaque"() : () -> (!t.name, !t.name<4>, !t<"name">)
// CHECK-NEXT: }
