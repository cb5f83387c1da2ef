// RUN: aref-opt %s --cse --fold --cse --mlir-timing --mlir-pass-statistics -o %t 2>&1 | FileCheck %s

// CHECK:      Pass statistics report
// CHECK:      {{^}}cse
// CHECK-NEXT:   (S) 1 dead ops erased
// CHECK:      Execution time report
// CHECK:      %) parse
// CHECK-NEXT: %) cse
// CHECK-NEXT: %) fold
// CHECK-NEXT: %) print
// CHECK-NEXT: (100.0%) Total

tt.func @unused() {
  %0 = arith.constant 2 : i32
  tt.return
}
