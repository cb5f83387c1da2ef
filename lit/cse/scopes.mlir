// RUN: aref-opt --triton-version=3.9 --cse %s | FileCheck %s

// CHECK-LABEL: @commutative
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %arg1
// CHECK-NEXT: %[[LEFT:.*]] = arith.subi %arg0, %arg1
// CHECK-NEXT: %[[RIGHT:.*]] = arith.subi %arg1, %arg0
// CHECK-NEXT: tt.return %[[SUM]], %[[SUM]], %[[LEFT]], %[[RIGHT]]
tt.func @commutative(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  tt.return %0, %1, %2, %3 : i32, i32, i32, i32
}

// An op serves the regions below it, but not the other branch or what follows.
// CHECK-LABEL: @branches
// CHECK-NEXT: %[[OUTER:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: scf.if
// CHECK-NEXT:   arith.xori %[[OUTER]], %arg0
// CHECK:      else
// CHECK-NEXT:   arith.xori %[[OUTER]], %arg0
// CHECK:      }
// CHECK-NEXT: arith.xori %[[OUTER]], %arg0
tt.func @branches(%a: i32, %c: i1) -> (i32, i32) {
  %square = arith.muli %a, %a : i32
  %0 = scf.if %c -> i32 {
    %again = arith.muli %a, %a : i32
    %x = arith.xori %again, %a : i32
    scf.yield %x : i32
  } else {
    %x = arith.xori %square, %a : i32
    scf.yield %x : i32
  }
  %1 = arith.xori %square, %a : i32
  tt.return %0, %1 : i32, i32
}

// A partition is isolated from above; the default region is not.
// CHECK-LABEL: @partitions
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1
// CHECK:      default
// CHECK-NEXT:   tt.store %arg0, %[[ONE]]
// CHECK:      partition0
// CHECK-NEXT:   arith.constant 1
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @partitions(%p: !tt.ptr<i32>) {
    %one = arith.constant 1 : i32
    tt.store %p, %one : !tt.ptr<i32>
    ttg.warp_specialize(%p)
    default {
      %same = arith.constant 1 : i32
      tt.store %p, %same : !tt.ptr<i32>
      ttg.warp_yield
    }
    partition0(%q: !tt.ptr<i32>) num_warps(1) {
      %own = arith.constant 1 : i32
      tt.store %q, %own : !tt.ptr<i32>
      ttg.warp_return
    } : (!tt.ptr<i32>) -> ()
    tt.return
  }
}
