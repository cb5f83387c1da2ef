// RUN: aref-opt --triton-version=3.7 --allow-unregistered-dialect --loop-invariant-code-motion %s | FileCheck %s

// CHECK-LABEL: func.func @each_op_leaves_the_loops_that_it_can(
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : index
// CHECK-NEXT: %1 = arith.addi %0, %arg0 : index
// CHECK-NEXT: scf.for %arg2 = %arg1 to %arg0 step %arg1 {
// CHECK-NEXT: %2 = arith.addi %1, %arg2 : index
// CHECK-NEXT: scf.for %arg3 = %arg1 to %arg0 step %arg1 {
// CHECK-NEXT: %3 = arith.addi %2, %arg3 : index
// CHECK-NEXT: "any.use"(%3) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @each_op_leaves_the_loops_that_it_can(%n: index, %x: index) {
  scf.for %i = %x to %n step %x {
    scf.for %j = %x to %n step %x {
      %fixed = arith.muli %x, %x : index
      %also_fixed = arith.addi %fixed, %n : index
      %row = arith.addi %also_fixed, %i : index
      %cell = arith.addi %row, %j : index
      "any.use"(%cell) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: func.func @what_may_trap_or_read_stays(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = arith.divsi %arg0, %c4 : index
// CHECK-NEXT: scf.for %arg2 = %c4 to %arg0 step %c4 {
// CHECK-NEXT: %1 = arith.divsi %c4, %arg0 : index
// CHECK-NEXT: %2 = memref.load %arg1[] : memref<index>
// CHECK-NEXT: "any.use"(%0, %1, %2) : (index, index, index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @what_may_trap_or_read_stays(%n: index, %buffer: memref<index>) {
  %c4 = arith.constant 4 : index
  scf.for %i = %c4 to %n step %c4 {
    %safe = arith.divsi %n, %c4 : index
    %trapping = arith.divsi %c4, %n : index
    %read = memref.load %buffer[] : memref<index>
    "any.use"(%safe, %trapping, %read) : (index, index, index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @a_pure_branch_moves_whole(
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %3 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: scf.yield %3 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: %1 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: %2 = scf.while (%arg2 = %arg1) : (i32) -> i32 {
// CHECK-NEXT: %3 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: scf.condition(%arg0) %3 : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i32):
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @a_pure_branch_moves_whole(%c: i1, %x: i32) {
  %0 = scf.while (%a = %x) : (i32) -> i32 {
    %fixed = scf.if %c -> i32 {
      %square = arith.muli %x, %x : i32
      scf.yield %square : i32
    } else {
      scf.yield %x : i32
    }
    %changing = scf.if %c -> i32 {
      scf.yield %a : i32
    } else {
      scf.yield %fixed : i32
    }
    scf.condition(%c) %changing : i32
  } do {
  ^body(%b: i32):
    %double = arith.addi %x, %x : i32
    scf.yield %double : i32
  }
  return
}
