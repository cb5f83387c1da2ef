// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @constant_conditions(
// CHECK-NEXT: %0 = "any.a"() : () -> i32
// CHECK-NEXT: return %0 : i32
func.func @constant_conditions(%x: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  scf.if %false {
    "any.never"() : () -> ()
  }
  %0 = scf.if %true -> i32 {
    %a = "any.a"() : () -> i32
    scf.yield %a : i32
  } else {
    %b = "any.b"() : () -> i32
    scf.yield %b : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @outside_values_are_selected(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %2 = "any.a"() : () -> i32
// CHECK-NEXT: scf.yield %2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %1, %arg2 : i32, i32, i32
func.func @outside_values_are_selected(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %0:3 = scf.if %c -> (i32, i32, i32) {
    %a = "any.a"() : () -> i32
    scf.yield %x, %a, %y : i32, i32, i32
  } else {
    scf.yield %y, %x, %y : i32, i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

// CHECK-LABEL: func.func @unused_and_repeated_results_go(
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %1:2 = "any.a"() : () -> (i32, i32)
// CHECK-NEXT: scf.yield %1#0 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %1 = "any.b"() : () -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: } {kept}
// CHECK-NEXT: return %0, %0 : i32, i32
func.func @unused_and_repeated_results_go(%c: i1) -> (i32, i32) {
  %0:3 = scf.if %c -> (i32, i32, i32) {
    %a:2 = "any.a"() : () -> (i32, i32)
    scf.yield %a#0, %a#1, %a#0 : i32, i32, i32
  } else {
    %b = "any.b"() : () -> i32
    scf.yield %b, %b, %b : i32, i32, i32
  } {kept}
  return %0#0, %0#2 : i32, i32
}

// CHECK-LABEL: func.func @the_condition_is_known_inside(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "any.a"(%true) : (i1) -> ()
// CHECK-NEXT: } else {
// CHECK-NEXT: "any.b"(%false) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @the_condition_is_known_inside(%c: i1) {
  scf.if %c {
    "any.a"(%c) : (i1) -> ()
  } else {
    "any.b"(%c) : (i1) -> ()
  }
  return
}

// CHECK-LABEL: func.func @an_empty_else_goes(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "any.a"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @an_empty_else_goes(%c: i1) {
  scf.if %c {
    "any.a"() : () -> ()
  } else {
  }
  return
}

// CHECK-LABEL: func.func @neighbours_merge(
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %1 = "any.a"() : () -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %1 = "any.b"() : () -> i32
// CHECK-NEXT: "any.after_b"(%1) : (i32) -> ()
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32
func.func @neighbours_merge(%c: i1) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %c -> i32 {
    %a = "any.a"() : () -> i32
    scf.yield %a : i32
  } else {
    %b = "any.b"() : () -> i32
    scf.yield %b : i32
  }
  scf.if %not {
    "any.after_b"(%0) : (i32) -> ()
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @nested_branches_merge(
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i1
// CHECK-NEXT: %1 = arith.select %arg0, %arg3, %arg2 : i32
// CHECK-NEXT: %2 = scf.if %0 -> (i32) {
// CHECK-NEXT: %3 = "any.a"() : () -> i32
// CHECK-NEXT: scf.yield %3 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %2, %1 : i32, i32
func.func @nested_branches_merge(%c: i1, %d: i1, %x: i32, %y: i32) -> (i32, i32) {
  %0:2 = scf.if %c -> (i32, i32) {
    %1 = scf.if %d -> i32 {
      %a = "any.a"() : () -> i32
      scf.yield %a : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %1, %y : i32, i32
  } else {
    scf.yield %x, %x : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: func.func @folded_flags_are_the_condition(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.xori %arg0, %true : i1
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "any.a"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0, %0 : i1, i1
func.func @folded_flags_are_the_condition(%c: i1, %x: i32) -> (i1, i1) {
  %0:2 = scf.if %c -> (i1, i1) {
    "any.a"() : () -> ()
    %same = arith.cmpi eq, %x, %x : i32
    %other = arith.cmpi ne, %x, %x : i32
    scf.yield %same, %other : i1, i1
  } else {
    %same = arith.cmpi eq, %x, %x : i32
    %other = arith.cmpi ne, %x, %x : i32
    scf.yield %other, %same : i1, i1
  }
  return %0#0, %0#1 : i1, i1
}

// CHECK-LABEL: func.func @a_constant_picks_a_case(
// CHECK-NEXT: "any.two"() : () -> ()
// CHECK-NEXT: return
func.func @a_constant_picks_a_case() {
  %c2 = arith.constant 2 : index
  scf.index_switch %c2
  case 2 {
    "any.two"() : () -> ()
    scf.yield
  }
  default {
    "any.other"() : () -> ()
  }
  return
}

// CHECK-LABEL: func.func @regions_are_inlined(
// CHECK-NEXT: %0 = "any.a"() : () -> i32
// CHECK-NEXT: %1 = scf.execute_region -> i32 no_inline {
// CHECK-NEXT: %4 = "any.b"() : () -> i32
// CHECK-NEXT: scf.yield %4 : i32
// CHECK-NEXT: }
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %2 = "any.left"() : () -> i32
// CHECK-NEXT: cf.br ^bb2(%2 : i32)
// CHECK-NEXT: ^bb2(%3: i32):
// CHECK-NEXT: return %0, %1, %3 : i32, i32, i32
func.func @regions_are_inlined(%c: i1, %x: i32) -> (i32, i32, i32) {
  %0 = scf.execute_region -> i32 {
    %a = "any.a"() : () -> i32
    scf.yield %a : i32
  }
  %1 = scf.execute_region -> i32 no_inline {
    %b = "any.b"() : () -> i32
    scf.yield %b : i32
  }
  %2 = scf.execute_region -> i32 {
    cf.cond_br %c, ^left, ^right
  ^left:
    %l = "any.left"() : () -> i32
    scf.yield %l : i32
  ^right:
    scf.yield %x : i32
  }
  return %0, %1, %2 : i32, i32, i32
}
