// The log is the start of what Triton 3.9 wrote with MLIR_ENABLE_DUMP=1, with a warning put between two dumps.

// RUN: not aref-opt %S/Inputs/add_one.log 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: add_one.log:1:1: error: this is a log of 3 IR dumps
// NONE: --list-dumps{{.*}}--dump=

// RUN: aref-opt %S/Inputs/add_one.log --list-dumps | FileCheck %s --check-prefix=LIST
// LIST:      1 line 3 Before inline (InlinerPass)
// LIST-NEXT: 2 line 29 Before canonicalize (CanonicalizerPass)
// LIST-NEXT: 3 line 58 Before canonicalize (CanonicalizerPass)

// RUN: aref-opt %S/Inputs/add_one.log --dump=2 | FileCheck %s --check-prefix=EARLY
// RUN: aref-opt %S/Inputs/add_one.log --dump=inline | FileCheck %s --check-prefix=EARLY
// RUN: aref-opt %S/Inputs/add_one.log --dump=InlinerPass | FileCheck %s --check-prefix=EARLY
// EARLY:      tt.func public @add_one
// EARLY-NEXT: tt.make_range

// RUN: aref-opt %S/Inputs/add_one.log --dump=3 | FileCheck %s --check-prefix=LATE
// LATE:      tt.func public @add_one
// LATE-NEXT: arith.constant

// RUN: aref-opt %S/Inputs/add_one.log --dump=canonicalize 2>&1 | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: warning: 'canonicalize' names dumps 2, 3; taking the first

// RUN: not aref-opt %S/Inputs/add_one.log --dump=4 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: none of this log's 3 dumps is '4'

// RUN: not aref-opt %s --list-dumps 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: error: this is not a dump log

// While it lays out a partition anew, Triton dumps a module from which that partition is missing.
// RUN: not aref-opt %S/Inputs/half-done.log 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID: half-done.log:4:5: error: 'ttg.warp_specialize' op needs a block
// INVALID: note: this dump is in generic form
