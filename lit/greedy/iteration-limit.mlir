// RUN: aref-opt --fold=max-iterations=2 %s | FileCheck %s
// RUN: not aref-opt --fold=max-iterations=1 %s 2>&1 | FileCheck %s --check-prefix=LIMIT

// CHECK: tt.return %arg0
// LIMIT: iteration-limit.mlir:6:1: error: the greedy rewrite did not converge within 1 iterations
module {
  tt.func @twice(%a: i32) -> i32 {
    %0 = arith.andi %a, %a : i32
    tt.return %0 : i32
  }
}
