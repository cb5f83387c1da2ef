// RUN: not aref-opt %s --split-input-file 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t

// A part that fails does not stop the others, and its error has the line of the whole file.

// CHECK:      module @first
// CHECK:      {{^// -{5}$}}
// CHECK-NEXT: {{^// -{5}$}}
// CHECK-NEXT: module @third
module @first {}

// -----

// ERROR: split-input-file.mlir:[[@LINE+1]]:1: error:
broken

// -----

// ------------ A longer rule splits nothing.
module @third {}
