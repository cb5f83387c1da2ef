// RUN: aref-opt --triton-version=3.9 --allow-unregistered-dialect --canonicalize --check-patterns %s | FileCheck %s

// Directly in a module, an op may use its own result.
// CHECK: %0 = arith.andi %0, %c6_i32
%c6 = arith.constant 6 : i32
%0 = arith.andi %0, %c6 : i32
"any.use"(%0) : (i32) -> ()

// Once the way in is gone, merging the two blocks makes the mask use its own result.
// CHECK-LABEL: @a_cycle_becomes_unreachable(
// CHECK-NEXT: return
func.func @a_cycle_becomes_unreachable(%x: i32) {
  %false = arith.constant false
  %c3 = arith.constant 3 : i32
  cf.cond_br %false, ^second(%x : i32), ^end
^first(%a: i32):
  %masked = arith.andi %a, %c3 : i32
  "any.use"(%masked) : (i32) -> ()
  cf.br ^second(%masked : i32)
^second(%b: i32):
  "any.use"(%b) : (i32) -> ()
  cf.br ^first(%b : i32)
^end:
  return
}
