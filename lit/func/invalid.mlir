// RUN: aref-opt --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{'@nowhere' does not reference a valid symbol}}
  call @nowhere() : () -> ()
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{has 0 operands, but the callee expects 1}}
  call @f() : () -> ()
  return
}

// -----

tt.func private @kernel()
func.func @f() {
  // expected-error @below {{does not reference a valid function}}
  call @kernel() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{mismatched type}}
  %f = constant @f : (i32) -> ()
  return
}

// -----

func.func @f(%f: (i32) -> (), %b: i1) {
  // expected-error @below {{argument #0 has type 'i1'}}
  "func.call_indirect"(%f, %b) : ((i32) -> (), i1) -> ()
  return
}

// -----

func.func @f() -> i32 {
  // expected-error @below {{the enclosing function expects 1}}
  return
}
