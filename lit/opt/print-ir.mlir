// RUN: aref-opt %s --cse --fold --cse --mlir-print-ir-before-all --mlir-print-ir-after-all -o %t 2> %t.log
// RUN: aref-opt %t.log --list-dumps | FileCheck %s --check-prefix=ALL
// RUN: aref-opt %t.log --dump=4 | FileCheck %s --check-prefix=FOLDED
// RUN: aref-opt %s --fold --cse --mlir-print-ir-before=cse --mlir-print-ir-after=fold -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAMED --implicit-check-not=Dump
// RUN: aref-opt %s --cse --fold --cse --mlir-print-ir-after-change -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGE --implicit-check-not=Dump
// RUN: aref-opt %s '--pass-pipeline=builtin.module(tt.func(fold))' --mlir-print-ir-after-all -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NESTED

// ALL:      1 line 1 Before cse
// ALL-NEXT: 2 {{.*}} After cse
// ALL-NEXT: 3 {{.*}} Before fold
// ALL-NEXT: 4 {{.*}} After fold
// ALL-NEXT: 5 {{.*}} Before cse
// ALL-NEXT: 6 {{.*}} After cse

// FOLDED: tt.return %c4_i32

// NAMED: IR Dump After Fold (fold)
// NAMED: IR Dump Before Cse (cse)

// CHANGE: IR Dump After Fold (fold)

// NESTED:      IR Dump After Fold (fold)
// NESTED-NEXT: {{^}}tt.func @four

tt.func @four() -> i32 {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  tt.return %four : i32
}
