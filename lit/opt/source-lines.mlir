// RUN: not aref-opt %s 2>&1 | FileCheck %s

// An error shows its line of IR, and then where the op was compiled from.

// CHECK:      source-lines.mlir:[[@LINE+6]]:3: error: redefinition of symbol named 'a'
// CHECK-NEXT: {{^}} module @a {} loc("kernel.py":7:5)
// CHECK-NEXT: {{^}} ^
// CHECK-NEXT: {{^}}kernel.py:7:5: note: compiled from here
module {
  module @a {}
  module @a {} loc("kernel.py":7:5)
}
