// RUN: not aref-check %S/../lower-aref/combine-across-blocks.mlir 2>&1 | FileCheck %s
// RUN: not aref-check %S/../lower-aref/combine-across-blocks.mlir --num-stages=2 2>&1 | FileCheck %s
// RUN: aref-opt %S/../lower-aref/combine-across-blocks.mlir --check-barriers=allow-undecided=true -o %t 2>&1 | FileCheck %s

// However the arefs come to be lowered, a guess of the release that decides how is reported.
// CHECK: warning: {{.*}} read as Triton 3.9 but also fits 3.8
