// RUN: aref-opt --triton-version=3.5 %s | FileCheck %s --check-prefixes=CHECK,V35
// RUN: aref-opt --triton-version=3.5 --mlir-print-op-generic %s | aref-opt --triton-version=3.5 - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V35
// RUN: aref-opt --triton-version=3.6 %s | FileCheck %s --check-prefixes=CHECK,V36
// RUN: aref-opt --triton-version=3.6 --mlir-print-op-generic %s | aref-opt --triton-version=3.6 - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V36

// CHECK-LABEL: @unsigned_bounds(
// CHECK-NEXT: scf.for unsigned %arg1 = %arg0 to %arg0 step %arg0  : i32 {
// CHECK-NEXT: }
tt.func @unsigned_bounds(%i: i32) {
  scf.for unsigned %k = %i to %i step %i : i32 {
  }
  tt.return
}

// 3.5 spells the flag twice.
// CHECK-LABEL: @no_inline(
// V35-NEXT: scf.execute_region no_inline {
// V35-NEXT: scf.yield
// V35-NEXT: } {no_inline}
// V36-NEXT: scf.execute_region no_inline {
// V36-NEXT: scf.yield
// V36-NEXT: }
tt.func @no_inline() {
  scf.execute_region no_inline {
    scf.yield
  }
  tt.return
}
