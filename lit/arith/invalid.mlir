// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

tt.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  tt.return
}

// -----

tt.func @f() {
  // expected-error @below {{integer return type must be signless}}
  %0 = arith.constant 1 : si32
  tt.return
}

// -----

tt.func @f(%x: i32) {
  // expected-error @below {{are cast incompatible: the result must be wider}}
  %0 = arith.extsi %x : i32 to i8
  tt.return
}

// -----

tt.func @f(%x: i32) {
  // expected-error @below {{are cast incompatible: the widths must be equal}}
  %0 = arith.bitcast %x : i32 to f16
  tt.return
}

// -----

tt.func @f(%x: i32) {
  // expected-error @below {{are cast incompatible: the shape and the encoding must stay the same}}
  %0 = arith.sitofp %x : i32 to tensor<2xf32>
  tt.return
}

// -----

tt.func @f(%x: i32) {
  // expected-error @below {{are cast incompatible: exactly one side must be index}}
  %0 = arith.index_cast %x : i32 to i64
  tt.return
}

// -----

tt.func @f(%c: tensor<2xi1>, %x: i32) {
  // expected-error @below {{expected the condition to be 'i1' or a mask for 'i32'}}
  %0 = arith.select %c, %x, %x : tensor<2xi1>, i32
  tt.return
}

// -----

tt.func @f(%x: i32) {
  // expected-error @below {{expected one of: eq, ne, slt}}
  %0 = arith.cmpi olt, %x, %x : i32
  tt.return
}
