// RUN: aref-check %S/../opt/Inputs/matmul-3.6-or-3.7.mlir 2>&1 | FileCheck %s
// RUN: aref-check %S/../opt/Inputs/matmul-3.6-or-3.7.mlir --num-stages=1 2>&1 | FileCheck %s
// RUN: aref-opt %S/../opt/Inputs/matmul-3.6-or-3.7.mlir --check-barriers -o %t 2>&1 | FileCheck %s

// However the arefs come to be lowered, a guess of the release that decides how is reported.
// CHECK: warning: {{.*}} read as Triton 3.7 but also fits 3.6
