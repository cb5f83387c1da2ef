// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

tt.func @f(%i: i32) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^next(%i : i32)
^next:
  tt.return
}

// -----

tt.func @f(%c: i1) {
  // expected-error @below {{expects 2 branch weights, but has 3}}
  cf.cond_br %c weights([1, 2, 3]), ^next, ^next
^next:
  tt.return
}

// -----

tt.func @f(%i: i32, %f: f32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #2}}
  cf.switch %i : i32, [default: ^next(%i : i32), 0: ^next(%i : i32), 1: ^next(%f : f32)]
^next(%a: i32):
  tt.return
}
