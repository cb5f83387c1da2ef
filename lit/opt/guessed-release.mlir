// Triton 3.6 and 3.7 print this kernel alike, and only 3.6 makes its MMA asynchronous.

// RUN: aref-opt %S/Inputs/matmul-3.6-or-3.7.mlir -v --nvws-lower-aref=num-stages=1 -o %t 2>&1 | FileCheck %s
// CHECK:      note: read as Triton 3.7, the newest release that fits
// CHECK-NEXT: :47:19: warning: Triton 3.6 would {{.*}} asynchronous; {{.*}} --triton-version
// CHECK-NEXT: ttng.tc_gen5_mma

// There is no warning where the release is given, or makes no difference.

// RUN: aref-opt %S/Inputs/matmul-3.6-or-3.7.mlir --triton-version=3.7 --nvws-lower-aref=num-stages=1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=warning:
// RUN: aref-opt %S/Inputs/matmul-3.6-or-3.7.mlir --cse 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=warning:
// QUIET: tt.func
