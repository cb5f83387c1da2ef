// RUN: aref-opt --triton-version=3.4 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.4 --mlir-print-op-generic %s | aref-opt --triton-version=3.4 - \
// RUN:   | FileCheck %s
// RUN: aref-opt --triton-version=3.9 %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --mlir-print-op-generic %s | aref-opt --triton-version=3.9 - \
// RUN:   | FileCheck %s

// CHECK-LABEL: @branches(
// CHECK-NEXT: cf.assert %arg0, "holds"
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%arg1, %arg2 : i32, f32), ^bb2 {note}
// CHECK-NEXT: ^bb1(%0: i32, %1: f32):
// CHECK-NEXT: cf.br ^bb1(%0, %1 : i32, f32)
// CHECK-NEXT: ^bb2:
tt.func @branches(%c: i1, %i: i32, %f: f32) {
  cf.assert %c, "holds"
  cf.cond_br %c, ^loop(%i, %f : i32, f32), ^exit {note}
^loop(%a: i32, %b: f32):
  cf.br ^loop(%a, %b : i32, f32)
^exit:
  tt.return
}

// Case values print as unsigned numbers.
// CHECK-LABEL: @switch(
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb1(%arg0 : i32),
// CHECK-NEXT: 4: ^bb2,
// CHECK-NEXT: 4294967295: ^bb1(%arg0 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: cf.switch %0 : i32, [
// CHECK-NEXT: default: ^bb2]
// CHECK-NEXT: ^bb2:
tt.func @switch(%i: i32) {
  cf.switch %i : i32, [default: ^first(%i : i32), 4: ^last, -1: ^first(%i : i32)]
^first(%a: i32):
  cf.switch %a : i32, [default: ^last]
^last:
  tt.return
}
