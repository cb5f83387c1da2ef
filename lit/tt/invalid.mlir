// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

tt.func @range() {
  // expected-error @below {{must return 'tensor<8xi32>'}}
  %0 = tt.make_range {start = 0 : i32, end = 8 : i32} : tensor<4xi32>
  tt.return
}

// -----

tt.func @broadcast(%t: tensor<4xf32>) {
  // expected-error @below {{can only widen a dimension of size 1}}
  %0 = tt.broadcast %t : tensor<4xf32> -> tensor<8xf32>
  tt.return
}

// -----

tt.func @expand_dims(%t: tensor<4xf32>) {
  // expected-error @below {{axis 2 is out of bounds}}
  %0 = tt.expand_dims %t {axis = 2 : i32} : tensor<4xf32> -> tensor<4x1xf32>
  tt.return
}

// -----

tt.func @reshape(%t: tensor<4xf32>) {
  // expected-error @below {{'src' has 4 elements, but 'result' has 8}}
  %0 = tt.reshape %t : tensor<4xf32> -> tensor<8xf32>
  tt.return
}

// -----

tt.func @transpose(%t: tensor<4x4xf32>) {
  // expected-error @below {{order must be a permutation}}
  %0 = tt.trans %t {order = array<i32: 0, -1>} : tensor<4x4xf32> -> tensor<4x4xf32>
  tt.return
}

// -----

tt.func @join(%t: tensor<4xf32>) {
  // expected-error @below {{a last dimension of 2}}
  %0 = tt.join %t, %t : tensor<4xf32> -> tensor<2x4xf32>
  tt.return
}

// -----

tt.func @bitcast(%x: f32) {
  // expected-error @below {{cannot bitcast 'f32' to 'i64'}}
  %0 = tt.bitcast %x : f32 -> i64
  tt.return
}

// -----

tt.func @downcast(%x: f32) {
  // expected-error @below {{needs a rounding mode}}
  %0 = tt.fp_to_fp %x : f32 -> f16
  tt.return
}

// -----

tt.func @dot(%a: tensor<16x32xf32>) {
  // expected-error @below {{the 32 columns of the first operand to match the 16 rows}}
  %0 = tt.dot %a, %a, %a : tensor<16x32xf32> * tensor<16x32xf32> -> tensor<16x32xf32>
  tt.return
}

// -----

tt.func @load(%p: !tt.ptr<f32>) {
  // expected-error @below {{result type 'i32' matches ptr type}}
  %0 = "tt.load"(%p) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!tt.ptr<f32>) -> i32
  tt.return
}

// -----

tt.func @block(%d: !tt.tensordesc<8x8xf32>, %i: i32) {
  // expected-error @below {{descriptor block has 64 elements, but 'result' has 32}}
  %0 = tt.descriptor_load %d[%i, %i] : !tt.tensordesc<8x8xf32> -> tensor<4x8xf32>
  tt.return
}

// -----

tt.func @reduce(%t: tensor<4xf32>) {
  // expected-error @below {{region must take the element types of the inputs, twice over}}
  %0 = "tt.reduce"(%t) <{axis = 0 : i32}> ({
  ^bb0(%a: f32):
    tt.reduce.return %a : f32
  }) : (tensor<4xf32>) -> f32
  tt.return
}

// -----

tt.func @call(%n: i32) {
  %x = arith.sitofp %n : i32 to f32
  // expected-error @below {{operand #0 has type 'f32', but the callee expects 'i32'}}
  tt.call @call(%x) : (f32) -> ()
  tt.return
}

// -----

tt.func @return(%n: i32) {
  // expected-error @below {{has 1 operands, but the enclosing function expects 0}}
  tt.return %n : i32
}

// -----

// expected-error @below {{declaration cannot have public visibility}}
tt.func @declared(i32)

// -----

// expected-error @below {{pointer types cannot point to ranked tensor types}}
!block = !tt.ptr<tensor<8xf32>>
