// RUN: aref-opt %s --mlir-use-nameloc-as-prefix | FileCheck %s
// RUN: aref-opt %s | FileCheck %s --check-prefix=PLAIN

// An argument with no name keeps its number, and gives way to one that took that name first.
// CHECK: tt.func @names(%arg1: i32, %arg1_0: i32, %flag: i1) {
// PLAIN: tt.func @names(%arg0: i32, %arg1: i32, %arg2: i1) {
tt.func @names(%a: i32 loc("arg1"), %b: i32, %c: i1 loc("flag"("k.py":1:0))) {
  // CHECK-NEXT: %c1_i32 = arith.constant 1
  // CHECK-NEXT: %step = arith.constant 2
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32 loc("step")

  // The first name counts, wherever it stands in the location.
  // CHECK-NEXT: %inner = arith.addi %arg1, %arg1_0
  // CHECK-NEXT: %step_1 = arith.addi %inner, %step
  // CHECK-NEXT: %0 = arith.addi %step_1, %c1_i32
  %x = arith.addi %a, %b : i32 loc(callsite("inner"("k.py":2:0) at "outer"("k.py":3:0)))
  %y = arith.addi %x, %two : i32 loc(fused["k.py":4:0, "step"])
  %z = arith.addi %y, %one : i32 loc("k.py":5:0)

  // CHECK-NEXT: %_2_words:2 = scf.if %flag
  // CHECK-NEXT:   %step_2 = arith.muli
  // CHECK:        %step_2 = arith.subi
  %pair:2 = scf.if %c -> (i32, i32) {
    %m = arith.muli %z, %z : i32 loc("step")
    scf.yield %m, %z : i32, i32
  } else {
    %s = arith.subi %z, %z : i32 loc("step")
    scf.yield %s, %z : i32, i32
  } loc("2 words")

  // CHECK: ^bb1(%passed: i32, %1: i32):
  cf.br ^next(%pair#0, %pair#1 : i32, i32)
^next(%p: i32 loc("passed"), %q: i32):
  tt.return
}
