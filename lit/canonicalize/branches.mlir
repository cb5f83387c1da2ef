// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @a_constant_condition_leaves_one_block(
// CHECK-NEXT: return %arg0 : i32
func.func @a_constant_condition_leaves_one_block(%x: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^yes(%x : i32), ^no
^yes(%y: i32):
  return %y : i32
^no:
  %never = "any.never"() : () -> i32
  return %never : i32
}

// CHECK-LABEL: func.func @forwarders_are_skipped_and_edges_joined(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: return %0 : i32
func.func @forwarders_are_skipped_and_edges_joined(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left(%x : i32), ^right
^left(%a: i32):
  cf.br ^end(%a : i32)
^right:
  cf.br ^end(%y : i32)
^end(%b: i32):
  return %b : i32
}

// CHECK-LABEL: func.func @the_condition_is_known_after_the_branch(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "any.yes"(%true) : (i1) -> ()
// CHECK-NEXT: cf.br ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "any.no"(%false) : (i1) -> ()
// CHECK-NEXT: cf.br ^bb3
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return
func.func @the_condition_is_known_after_the_branch(%c: i1) {
  cf.cond_br %c, ^yes, ^no
^yes:
  "any.yes"(%c) : (i1) -> ()
  cf.cond_br %c, ^end, ^no
^no:
  "any.no"(%c) : (i1) -> ()
  cf.br ^end
^end:
  return
}

// CHECK-LABEL: func.func @unreachable_code_is_avoided(
// CHECK-NEXT: return
func.func @unreachable_code_is_avoided(%c: i1) {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

// CHECK-LABEL: func.func @an_endless_cycle_stays(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1
func.func @an_endless_cycle_stays(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

// CHECK-LABEL: func.func @a_switch_loses_needless_cases_and_arguments(
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 2: ^bb1(%arg0 : i32),
// CHECK-NEXT: 3: ^bb1(%arg1 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: "any.use"(%0) : (i32) -> ()
// CHECK-NEXT: return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "any.other"() : () -> ()
// CHECK-NEXT: return
func.func @a_switch_loses_needless_cases_and_arguments(%flag: i32, %x: i32) {
  cf.switch %flag : i32, [
    default: ^other,
    1: ^forwarder,
    2: ^used(%x, %flag : i32, i32),
    3: ^used(%flag, %x : i32, i32)
  ]
^forwarder:
  cf.br ^other
^used(%unused: i32, %value: i32):
  "any.use"(%value) : (i32) -> ()
  return
^other:
  "any.other"() : () -> ()
  return
}

// CHECK-LABEL: func.func @a_constant_picks_a_case(
// CHECK-NEXT: "any.all_ones"() : () -> ()
// CHECK-NEXT: return
func.func @a_constant_picks_a_case() {
  %c-1 = arith.constant -1 : i8
  cf.switch %c-1 : i8, [default: ^other, 255: ^all_ones]
^all_ones:
  "any.all_ones"() : () -> ()
  return
^other:
  "any.other"() : () -> ()
  return
}

// CHECK-LABEL: func.func @the_flag_is_known_after_a_switch(
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "any.one"() : () -> ()
// CHECK-NEXT: "any.b"() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: "any.not_one"() : () -> ()
// CHECK-NEXT: cf.switch %arg0 : i32, [
// CHECK-NEXT: default: ^bb3,
// CHECK-NEXT: 2: ^bb4
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: "any.a"() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: "any.c"() : () -> ()
// CHECK-NEXT: return
func.func @the_flag_is_known_after_a_switch(%flag: i32) {
  cf.switch %flag : i32, [default: ^not_one, 1: ^one]
^one:
  "any.one"() : () -> ()
  cf.switch %flag : i32, [default: ^a, 1: ^b]
^not_one:
  "any.not_one"() : () -> ()
  cf.switch %flag : i32, [default: ^a, 1: ^b, 2: ^c]
^a:
  "any.a"() : () -> ()
  return
^b:
  "any.b"() : () -> ()
  return
^c:
  "any.c"() : () -> ()
  return
}

// CHECK-LABEL: func.func @a_constant_callee_is_called_directly(
// CHECK-NEXT: call @unreachable_code_is_avoided(%arg0) : (i1) -> ()
// CHECK-NEXT: return
func.func @a_constant_callee_is_called_directly(%c: i1) {
  %f = constant @unreachable_code_is_avoided : (i1) -> ()
  call_indirect %f(%c) : (i1) -> ()
  return
}
