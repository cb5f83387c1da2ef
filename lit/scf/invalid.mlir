// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

tt.func @f(%i: i32, %f: f32) {
  %0 = scf.for %k = %i to %i step %i iter_args(%a = %i) -> i32 : i32 {
    // expected-error @below {{has type 'f32' for #0 of its operands, but the results of its loop have 'i32' there}}
    scf.yield %f : f32
  }
  tt.return
}

// -----

tt.func @f(%i: i32) {
  // expected-error @below {{mismatch in number of loop-carried values (1) and their types (2)}}
  %0:2 = scf.for %k = %i to %i step %i iter_args(%a = %i) -> (i32, i32) : i32 {
  }
  tt.return
}

// -----

tt.func @f(%c: i1) {
  // expected-error @below {{must have an else block if defining values}}
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  tt.return
}

// -----

tt.func @f(%c: i1) {
  scf.if %c {
    // expected-error @below {{its operands number 1, but the results of its parent number 0}}
    scf.yield %c : i1
  }
  tt.return
}

// -----

tt.func @f(%c: i1) {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  tt.return
}

// -----

tt.func @f(%n: index) {
  // expected-error @below {{has duplicate case value: 1}}
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default { }
  tt.return
}

// -----

tt.func @f(%n: index) {
  // expected-error @below {{expects a lower bound, an upper bound and a step for each induction variable}}
  scf.parallel (%i, %j) = (%n) to (%n) step (%n) {
  }
  tt.return
}
