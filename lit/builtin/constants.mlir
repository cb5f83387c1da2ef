// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: aref-opt --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | aref-opt --allow-unregistered-dialect | FileCheck %s

"t.wide"() {a = 1.5 : f80, b = 0.1 : f128, c = 0x7FFF0000000000000000000000000000 : f128, d = array<f80: 1.0>} : () -> ()
"t.long"() {a = 340282366920938463463374607431768211455 : ui128, b = -0x1000000000000000000000000000000000 : i200, c = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : i136} : () -> ()
"t.elements"() {a = dense<[1, -2]> : tensor<2xi128>, b = dense<1> : memref<2xi32>, c = dense<1.0> : vector<[2]xf32>, d = array<i128: 1>} : () -> ()
"t.complex"() {a = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, b = dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i8>>, c = dense<"0x01FF0304"> : tensor<2xcomplex<i8>>} : () -> ()
"t.strings"() {a = dense<[["a"], ["b"]]> : tensor<2x1x!t.text>, b = dense<["a", "a"]> : tensor<2x!t.text>, c = "typed" : i32} : () -> ()
"t.sparse"() {a = sparse<[[0, 1], [1, 2]], [1, 5]> : tensor<3x4xi32>, b = sparse<> : tensor<3xf32>, c = sparse<[[0]], [1.0]> : tensor<3xf32>} : () -> ()
"t.distinct"() {a = distinct[0]<1>, b = distinct[1]<>, c = distinct[0]<1>} : () -> ()
"t.locations"() {a = loc("k.py":1:2), b = [loc(callsite("f" at "k.py":1:2))]} : () -> ()
"t.resources"() {a = dense_resource<second> : tensor<1xi8>, b = dense_resource<first> : tensor<1xi8>, c = dense_resource<__elided__> : tensor<1xi8>} : () -> ()

{-#
  dialect_resources: {builtin: {first: "0x010000000a", unused: "0x0100000001", second: "0x010000000b"}},
  external_resources: {tool: {"a key": "text", flag: true}}
#-}

// CHECK: #distinct = distinct[0]<1 : i64>
// CHECK-NEXT: #loc = loc("k.py":1:2)
// CHECK-NEXT: #loc1 = loc("f")
// CHECK-NEXT: #loc2 = loc(callsite(#loc1 at #loc))
// CHECK: "t.wide"() {a = 1.500000e+00 : f80, b = 0.100000000000000005551115123125782702 : f128, c = 0x7FFF0000000000000000000000000000 : f128, d = array<f80: 1.000000e+00>} : () -> ()
// CHECK-NEXT: "t.long"() {a = 340282366920938463463374607431768211455 : ui128, b = -5444517870735015415413993718908291383296 : i200, c = -1 : i136} : () -> ()
// CHECK-NEXT: "t.elements"() {a = dense<[1, -2]> : tensor<2xi128>, b = dense<1> : memref<2xi32>, c = dense<1.000000e+00> : vector<[2]xf32>, d = array<i128: 1>} : () -> ()
// CHECK-NEXT: "t.complex"() {a = dense<(1.000000e+00,2.000000e+00)> : tensor<2xcomplex<f32>>, b = dense<[(1,2), (3,-4)]> : tensor<2xcomplex<i8>>, c = dense<[(1,-1), (3,4)]> : tensor<2xcomplex<i8>>} : () -> ()
// CHECK-NEXT{LITERAL}: "t.strings"() {a = dense<[["a"], ["b"]]> : tensor<2x1x!t.text>, b = dense<"a"> : tensor<2x!t.text>, c = "typed" : i32} : () -> ()
// CHECK-NEXT{LITERAL}: "t.sparse"() {a = sparse<[[0, 1], [1, 2]], [1, 5]> : tensor<3x4xi32>, b = sparse<> : tensor<3xf32>, c = sparse<0, 1.000000e+00> : tensor<3xf32>} : () -> ()
// CHECK-NEXT: "t.distinct"() {a = #distinct, b = distinct[1]<>, c = #distinct} : () -> ()
// CHECK-NEXT: "t.locations"() {a = #loc, b = [#loc2]} : () -> ()
// CHECK-NEXT: "t.resources"() {a = dense_resource<second> : tensor<1xi8>, b = dense_resource<first> : tensor<1xi8>, c = dense_resource<__elided__> : tensor<1xi8>} : () -> ()
// CHECK-NEXT: }
// CHECK: {-#
// CHECK-NEXT: dialect_resources: {
// CHECK-NEXT: builtin: {
// CHECK-NEXT: second: "0x010000000B",
// CHECK-NEXT: first: "0x010000000A"
// CHECK-NEXT: }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT: tool: {
// CHECK-NEXT: "a key": "text",
// CHECK-NEXT: flag: true
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #-}
