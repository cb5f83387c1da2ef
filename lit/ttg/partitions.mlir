// RUN: aref-opt --triton-version=3.6 --split-input-file --verify-diagnostics %s
// RUN: aref-opt --triton-version=3.7 --split-input-file --verify-diagnostics %s
// Later releases leave these checks to their passes.
// RUN: aref-opt --triton-version=3.8 --split-input-file %s

tt.func @order() {
  // expected-error @below {{partition ids not in sorted order}}
  %0 = arith.constant {ttg.partition = array<i32: 1, 0>} 0 : i32
  tt.return
}

// -----

tt.func @twice() {
  // expected-error @below {{has duplicated partition ids}}
  %0 = arith.constant {ttg.partition = array<i32: 1, 1>} 0 : i32
  tt.return
}

// -----

tt.func @none() {
  // expected-error @below {{has no partition ids}}
  %0 = arith.constant {ttg.partition = array<i32>} 0 : i32
  tt.return
}

// -----

tt.func @child_without(%n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    // expected-error @below {{is expected for ops whose parent has partitions}}
    %0 = arith.addi %i, %n : i32
  } {ttg.partition = array<i32: 0>}
  tt.return
}

// -----

tt.func @child_elsewhere(%n: i32) {
  // expected-error @below {{does not contain partition ids of all child ops}}
  scf.for %i = %n to %n step %n : i32 {
    %0 = arith.addi %i, %n {ttg.partition = array<i32: 1>} : i32
  } {ttg.partition = array<i32: 0>}
  tt.return
}

// -----

tt.func @outputs(%n: i32) {
  // expected-error @below {{should match number of results}}
  scf.for %i = %n to %n step %n : i32 {
  } {ttg.partition = array<i32: 0>, ttg.partition.outputs = [array<i32: 0>]}
  tt.return
}
