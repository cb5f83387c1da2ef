// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --canonicalize --check-patterns %s | FileCheck %s

// CHECK-LABEL: func.func @no_trips_and_one(
// CHECK-NEXT: %0 = "any.once"(%arg1, %arg0) : (i32, i32) -> i32
// CHECK-NEXT: return %arg0, %0 : i32, i32
func.func @no_trips_and_one(%x: i32, %n: i32) -> (i32, i32) {
  %c4 = arith.constant 4 : i32
  %0 = scf.for %i = %n to %n step %c4 iter_args(%a = %x) -> i32 : i32 {
    %next = "any.never"(%a) : (i32) -> i32
    scf.yield %next : i32
  }
  %end = arith.addi %n, %c4 overflow<nsw> : i32
  %1 = scf.for %i = %n to %end step %c4 iter_args(%a = %x) -> i32 : i32 {
    %next = "any.once"(%i, %a) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func.func @a_bound_that_may_wrap_is_not_counted(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = arith.addi %arg0, %c1_i32 : i32
// CHECK-NEXT: scf.for %arg1 = %arg0 to %0 step %c1_i32  : i32 {
// CHECK-NEXT: "any.maybe"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @a_bound_that_may_wrap_is_not_counted(%n: i32) {
  %c1 = arith.constant 1 : i32
  %end = arith.addi %n, %c1 : i32
  scf.for %i = %n to %end step %c1 : i32 {
    "any.maybe"() : () -> ()
  }
  return
}

// CHECK-LABEL: func.func @an_empty_loop_that_surely_runs(
// CHECK-NEXT: return %arg1 : i32
func.func @an_empty_loop_that_surely_runs(%x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %0 = scf.for %i = %c1 to %c9 step %c1 iter_args(%a = %x) -> i32 {
    scf.yield %y : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @fixed_repeated_and_unused_arguments_go(
// CHECK-NEXT: %0 = scf.for %arg3 = %arg0 to %arg2 step %arg1 iter_args(%arg4 = %arg0) -> (i32)  : i32 {
// CHECK-NEXT: %1 = "any.step"(%arg1, %arg4, %arg4) : (i32, i32, i32) -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: } {kept}
// CHECK-NEXT: return %arg1, %0 : i32, i32
func.func @fixed_repeated_and_unused_arguments_go(%x: i32, %y: i32, %n: i32) -> (i32, i32) {
  %0:4 = scf.for %i = %x to %n step %y iter_args(%fixed = %y, %a = %x, %twin = %x, %unused = %y)
      -> (i32, i32, i32, i32) : i32 {
    %next = "any.step"(%fixed, %a, %twin) : (i32, i32, i32) -> i32
    scf.yield %fixed, %next, %next, %i : i32, i32, i32, i32
  } {kept}
  return %0#0, %0#2 : i32, i32
}

// CHECK-LABEL: func.func @the_body_knows_the_condition(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %0 = scf.while (%arg2 = %arg0) : (i32) -> i32 {
// CHECK-NEXT: %1 = arith.cmpi slt, %arg2, %arg1 : i32
// CHECK-NEXT: scf.condition(%1) %arg2 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i32):
// CHECK-NEXT: %1 = "any.step"(%arg2, %true, %false) : (i32, i1, i1) -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @the_body_knows_the_condition(%x: i32, %n: i32) {
  %0:2 = scf.while (%i = %x) : (i32) -> (i32, i1) {
    %less = arith.cmpi slt, %i, %n : i32
    scf.condition(%less) %i, %less : i32, i1
  } do {
  ^body(%i: i32, %flag: i1):
    %done = arith.cmpi sge, %i, %n : i32
    %next = "any.step"(%i, %flag, %done) : (i32, i1, i1) -> i32
    scf.yield %next : i32
  }
  return
}

// CHECK-LABEL: func.func @arguments_are_handed_on_in_order(
// CHECK-NEXT: %0:2 = scf.while (%arg2 = %arg0, %arg3 = %arg1) : (i32, f32) -> (i32, f32) {
// CHECK-NEXT: %1 = "any.more"() : () -> i1
// CHECK-NEXT: scf.condition(%1) %arg2, %arg3 : i32, f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i32, %arg3: f32):
// CHECK-NEXT: %1:2 = "any.step"(%arg2, %arg3) : (i32, f32) -> (i32, f32)
// CHECK-NEXT: scf.yield %1#0, %1#1 : i32, f32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#1, %0#0 : f32, i32
func.func @arguments_are_handed_on_in_order(%x: i32, %y: f32) -> (f32, i32) {
  %0:2 = scf.while (%a = %x, %b = %y) : (i32, f32) -> (f32, i32) {
    %more = "any.more"() : () -> i1
    scf.condition(%more) %b, %a : f32, i32
  } do {
  ^body(%b: f32, %a: i32):
    %next:2 = "any.step"(%a, %b) : (i32, f32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %0#0, %0#1 : f32, i32
}

// CHECK-LABEL: func.func @a_branch_on_the_condition_sinks(
// CHECK-NEXT: %0:2 = scf.while (%arg1 = %arg0) : (i32) -> (i32, f32) {
// CHECK-NEXT: %1:2 = "any.more"(%arg1) : (i32) -> (i1, f32)
// CHECK-NEXT: scf.condition(%1#0) %arg1, %1#1 : i32, f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg1: i32, %arg2: f32):
// CHECK-NEXT: %1 = "any.a"(%arg2) : (f32) -> i32
// CHECK-NEXT: %2 = "any.b"(%1) : (i32) -> i32
// CHECK-NEXT: scf.yield %2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#0 : i32
func.func @a_branch_on_the_condition_sinks(%x: i32) -> i32 {
  %0 = scf.while (%i = %x) : (i32) -> i32 {
    %more, %extra = "any.more"(%i) : (i32) -> (i1, f32)
    %next = scf.if %more -> i32 {
      %a = "any.a"(%extra) : (f32) -> i32
      scf.yield %a : i32
    } else {
      scf.yield %i : i32
    }
    scf.condition(%more) %next : i32
  } do {
  ^body(%i: i32):
    %b = "any.b"(%i) : (i32) -> i32
    scf.yield %b : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @parallel_dimensions_of_one_trip_go(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%arg2) = (%c0) to (%arg0) step (%c1) {
// CHECK-NEXT: "any.use"(%c0, %arg2) : (index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: %0 = "any.part"(%c0) : (index) -> f32
// CHECK-NEXT: %1 = arith.addf %arg1, %0 : f32
// CHECK-NEXT: return %1 : f32
func.func @parallel_dimensions_of_one_trip_go(%n: index, %init: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    "any.use"(%i, %j) : (index, index) -> ()
  }
  scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c1) step (%c1, %c1) {
    "any.never"() : () -> ()
  }
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%init) -> f32 {
    %part = "any.part"(%i) : (index) -> f32
    scf.reduce(%part : f32) {
    ^reduce(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %0 : f32
}

// CHECK-LABEL: func.func @nested_parallel_loops_merge(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%arg2, %arg3) = (%c0, %c0) to (%arg0, %arg1) step (%c1, %c1) {
// CHECK-NEXT: "any.rectangle"(%arg2, %arg3) : (index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.parallel (%arg2) = (%c0) to (%arg0) step (%c1) {
// CHECK-NEXT: scf.parallel (%arg3) = (%c0) to (%arg2) step (%c1) {
// CHECK-NEXT: "any.triangle"(%arg2, %arg3) : (index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @nested_parallel_loops_merge(%m: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%m) step (%c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      "any.rectangle"(%i, %j) : (index, index) -> ()
    }
  }
  scf.parallel (%i) = (%c0) to (%m) step (%c1) {
    scf.parallel (%j) = (%c0) to (%i) step (%c1) {
      "any.triangle"(%i, %j) : (index, index) -> ()
    }
  }
  return
}

// CHECK-LABEL: func.func @forall_bounds_become_numbers_and_trivial_dimensions_go(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: scf.forall (%arg1, %arg2) in (8, %arg0) {
// CHECK-NEXT: "any.use"(%arg1, %c0, %arg2) : (index, index, index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: "any.once"(%c3) : (index) -> ()
// CHECK-NEXT: return
func.func @forall_bounds_become_numbers_and_trivial_dimensions_go(%n: index) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.forall (%i, %j, %k) in (%c8, %c1, %n) {
    "any.use"(%i, %j, %k) : (index, index, index) -> ()
  }
  scf.forall (%i) = (3) to (4) step (2) {
    "any.once"(%i) : (index) -> ()
  }
  scf.forall (%i, %j) in (%n, 0) {
    "any.never"() : () -> ()
  }
  return
}
