// RUN: aref-opt --cse --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s

// The op that stays keeps its location, unless it has none.
// CHECK:      arith.muli {{.*}} loc("first")
// CHECK-NEXT: arith.subi {{.*}} loc("known")
// CHECK-NEXT: tt.return %0, %0, %1, %1
tt.func @locations(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.muli %a, %b : i32 loc("first")
  %1 = arith.muli %a, %b : i32 loc("second")
  %2 = arith.subi %a, %b : i32 loc(unknown)
  %3 = arith.subi %a, %b : i32 loc("known")
  tt.return %0, %1, %2, %3 : i32, i32, i32, i32
}

// Blocks are visited depth first along the branches, so ^join comes before ^right.
// CHECK-LABEL: @blocks
// CHECK-NEXT:  arith.xori {{.*}} loc("join")
tt.func @blocks(%c: i1, %x: i1) {
  %0 = arith.xori %c, %x : i1 loc(unknown)
  cf.cond_br %0, ^left, ^right
^left:
  cf.br ^join
^right:
  %1 = arith.xori %c, %x : i1 loc("right")
  cf.assert %1, "holds"
  cf.br ^join
^join:
  %2 = arith.xori %c, %x : i1 loc("join")
  cf.assert %2, "holds"
  tt.return
}
