// RUN: aref-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics %s

// expected-error @below {{use of undeclared identifier 'j'}}
"t.a"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @below {{redefinition of identifier 'i'}}
"t.a"() {a = affine_map<(i)[i] -> ()>} : () -> ()

// -----

// expected-error @below {{non-affine expression}}
"t.a"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{the right operand of 'mod'}}
"t.a"() {a = affine_map<(i) -> (4 mod i)>} : () -> ()

// -----

// expected-error @below {{expected '>=', '<=' or '=='}}
"t.a"() {a = affine_set<(i) : (i > 0)>} : () -> ()

// -----

// expected-error @below {{its layout is for rank 1}}
"t.a"() {a = memref<4x4xf32, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{an unranked memref cannot have a layout}}
"t.a"() {a = memref<*xf32, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{expected a layout and then a memory space}}
"t.a"() {a = memref<4xf32, 1, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{positive constant sizes}}
"t.a"() {a = vector<[0]xf32>} : () -> ()

// -----

// expected-error @below {{out of range}}
"t.a"() {a = 0x1000000000000000000000000000000000 : i132} : () -> ()

// -----

// expected-error @below {{out of range}}
"t.a"() {a = 0x800000000000000000000000000000000 : si132} : () -> ()

// -----

// expected-error @below {{wider than the limit of 4096 bits}}
"t.a"() {a = dense<1> : tensor<2xi5000>} : () -> ()

// -----

// expected-error @below {{are not numbers of the kind}}
"t.a"() {a = dense<[1.0, 2.0]> : tensor<2xcomplex<f32>>} : () -> ()

// -----

// expected-error @below {{must be strings}}
"t.a"() {a = dense<1> : tensor<2x!t.text>} : () -> ()

// -----

// expected-error @below {{not contained within the shape}}
"t.a"() {a = sparse<[[0, 4]], [1]> : tensor<3x4xi32>} : () -> ()

// -----

// expected-error @below {{each index must have 2 coordinates}}
"t.a"() {a = sparse<[[0]], [1]> : tensor<3x4xi32>} : () -> ()

// -----

// expected-error @below {{does not match previous definition}}
"t.a"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error @below {{an alignment of 4 bytes}}
{-# dialect_resources: {builtin: {blob: "0x01"}} #-}

// -----

// expected-error @below {{expected 'dialect_resources' or 'external_resources'}}
{-# other: {} #-}
