// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: aref-opt --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | aref-opt --allow-unregistered-dialect | FileCheck %s

#shift = affine_map<(i)[n] -> (n + i)>
"t.sums"() {a = affine_map<(i, j)[n] -> (1 + i, (i + 1) + 2, i - j, j + i, i + i, (i + 2) + j, i - (j + n), i * 2 - j * 3, i - 3)>} : () -> ()
"t.products"() {a = affine_map<(i, j)[n] -> (2 * i * 3, n * i, -i, -(i + j), (i * 2) * n, (i + 2) * 3, i * 0)>} : () -> ()
"t.quotients"() {a = affine_map<(i, j) -> ((i * 4 + j) floordiv 2, i ceildiv 1, -7 floordiv 2, 7 ceildiv 2, i floordiv 0)>} : () -> ()
"t.remainders"() {a = affine_map<(i, j) -> ((i * 4 + j) mod 2, (i mod 8) mod 4, i - (i floordiv 4) * 4, -7 mod 2, 7 mod -2)>} : () -> ()
"t.sets"() {all = affine_set<() : ()>, some = affine_set<(i)[n] : (i >= n, i <= 5, i == 3)>} : () -> ()
"t.shared"() {a = #shift, b = [affine_map<(x)[y] -> (x + y)>]} : () -> memref<4xf32, #shift>
// Properties give aliases only in a dialect that MLIR has.
"t.unknown"() <{a = #shift, b = affine_map<() -> (9)>}> : () -> ()
%0 = "affine.apply"() <{map = affine_map<() -> (8)>}> : () -> index

// CHECK: #map = affine_map<(d0, d1)[s0] -> (d0 + 1, d0 + 3, d0 - d1, d0 + d1, d0 * 2, d0 + d1 + 2, d0 - (d1 + s0), d0 * 2 - d1 * 3, d0 - 3)>
// CHECK-NEXT: #map1 = affine_map<(d0, d1)[s0] -> (d0 * 6, d0 * s0, -d0, -(d0 + d1), (d0 * s0) * 2, (d0 + 2) * 3, 0)>
// CHECK-NEXT: #map2 = affine_map<(d0, d1) -> (d0 * 2 + d1 floordiv 2, d0, -4, 4, d0 floordiv 0)>
// CHECK-NEXT: #map3 = affine_map<(d0, d1) -> (d1 mod 2, d0 mod 4, d0 mod 4, 1, 7 mod -2)>
// CHECK-NEXT: #map4 = affine_map<(d0)[s0] -> (d0 + s0)>
// CHECK-NEXT: #map5 = affine_map<() -> (8)>
// CHECK-NEXT: #set = affine_set<() : (0 == 0)>
// CHECK-NEXT: #set1 = affine_set<(d0)[s0] : (d0 - s0 >= 0, -d0 + 5 >= 0, d0 - 3 == 0)>
// CHECK: "t.sums"() {a = #map} : () -> ()
// CHECK-NEXT: "t.products"() {a = #map1} : () -> ()
// CHECK-NEXT: "t.quotients"() {a = #map2} : () -> ()
// CHECK-NEXT: "t.remainders"() {a = #map3} : () -> ()
// CHECK-NEXT: "t.sets"() {all = #set, some = #set1} : () -> ()
// CHECK-NEXT: %0 = "t.shared"() {a = #map4, b = [#map4]} : () -> memref<4xf32, #map4>
// CHECK-NEXT: "t.unknown"() <{a = #map4, b = affine_map<() -> (9)>}> : () -> ()
// CHECK-NEXT: %1 = "affine.apply"() <{map = #map5}> : () -> index
// CHECK-NEXT: }
