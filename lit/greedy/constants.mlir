// RUN: aref-opt --triton-version=3.4 --fold --mlir-print-debuginfo --mlir-print-local-scope %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.9 --fold --mlir-print-debuginfo --mlir-print-local-scope %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V39

// Leading constants stay in place, and each later one goes before them all. One that stands for several, or leaves its
// block, loses its location; in 3.4, so does one that moves within its block.
// CHECK-LABEL: @hoisting
// CHECK-NEXT: arith.constant 9 : i32 loc(unknown)
// V34-NEXT:   arith.constant 2 : i32 loc(unknown)
// V39-NEXT:   arith.constant 2 : i32 loc("moved")
// CHECK-NEXT: arith.constant 0 : i32 loc("leading")
// CHECK-NEXT: arith.constant 1 : i32 loc(unknown)
// CHECK-NEXT: tt.store
tt.func @hoisting(%p: !tt.ptr<i32>, %c: i1) -> (i32, i32, i32) {
  %0 = arith.constant 0 : i32 loc("leading")
  %1 = arith.constant 1 : i32 loc("repeated")
  tt.store %p, %1 : !tt.ptr<i32>
  %2 = arith.constant 2 : i32 loc("moved")
  %3 = arith.constant 1 : i32 loc("repeat")
  scf.if %c {
    %9 = arith.constant 9 : i32 loc("nested")
    tt.store %p, %9 : !tt.ptr<i32>
  }
  tt.return %0, %2, %3 : i32, i32, i32
}

// CHECK-LABEL: @folding
// CHECK-NEXT: %[[TWELVE:.*]] = arith.constant 12 : i32 loc("product")
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %[[TWELVE]]
// CHECK-NEXT: tt.return %[[SUM]]
tt.func @folding(%a: i32) -> i32 {
  %3 = arith.constant 3 : i32
  %4 = arith.constant 4 : i32
  %product = arith.muli %3, %4 : i32 loc("product")
  %sum = arith.addi %product, %a : i32
  %zero = arith.subi %a, %a : i32
  %same = arith.ori %sum, %zero : i32
  tt.return %same : i32
}
