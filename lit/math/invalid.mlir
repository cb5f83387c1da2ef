// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

tt.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.exp %x : i32
  tt.return
}

// -----

tt.func @f(%x: tensor<2xf32>, %n: i32) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %0 = math.fpowi %x, %n : tensor<2xf32>, i32
  tt.return
}
