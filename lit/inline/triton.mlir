// RUN: aref-opt --triton-version=3.9 --inline --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s
// RUN: aref-opt --triton-version=3.9 --inline=default-pipeline= %s | FileCheck %s --check-prefix=BARE
// RUN: aref-opt --triton-version=3.9 --inline=inlining-threshold=0 %s | FileCheck %s --check-prefix=NONE

tt.func private @double(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %same = arith.addi %x, %c0 : i32
  %0 = arith.addi %same, %x : i32 loc(callsite("add.py":1:1 at "double.py":2:1))
  tt.return %0 : i32
}

// CHECK-NOT: @double
// CHECK: tt.func private @apart
tt.func private @apart() attributes {noinline = true} {
  tt.return
}

// CHECK-LABEL: @kernel(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i32 loc(callsite("add.py":1:1 at callsite("double.py":2:1 at "kernel.py":3:1)))
// CHECK-NEXT: tt.call @apart
// BARE-LABEL: @kernel(
// BARE-NEXT: arith.constant 0
// NONE: tt.call @double
tt.func @kernel(%x: i32) -> i32 {
  %0 = tt.call @double(%x) : (i32) -> i32 loc("kernel.py":3:1)
  tt.call @apart() : () -> ()
  tt.return %0 : i32
}
