// RUN: not aref-opt %s --split-input-file --verify-diagnostics -o %t 2>&1 | FileCheck %S/Inputs/unmet.txt

// expected-error @below {{never said}}
module {}

// -----

// expected-error @below {{other words}}
module @a {} module @a {}

// -----

// expected-warning @below {{redefinition}}
module @a {} module @a {}

// -----

// expected-error-re @below {{{{(redefinition}}}}
// expected-error @sideways {{redefinition}}
module {}

// -----

// expected-remark @below {{never said}}
// expected-error-re @below {{redefinition of sym.ol}}
module @a {} module @a {}
