// RUN: aref-opt --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: Available Dialects: arith,builtin,cf,func,gluon,gpu,llvm,math,memref,nvws,scf,tt,ttg,ttng,ub

// RUN: aref-opt %s --cse --fold --dump-pass-pipeline -o %t 2>&1 | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: Pass Manager with 2 passes:
// PIPELINE-NEXT: builtin.module(
// PIPELINE-NEXT: cse,
// PIPELINE-NEXT: fold{max-iterations=10}
// PIPELINE-NEXT: )

// RUN: not aref-opt %s --cse --check-barriers --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=FAILURE
// FAILURE-NOT: (cse)
// FAILURE: IR Dump After CheckBarriers Failed (check-barriers)
// FAILURE: tt.func @hang

!barrier = !ttg.memdesc<1xi64, #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>, #ttg.shared_memory, mutable>
tt.func @hang() {
  %even = arith.constant 0 : i32
  %barrier = ttg.local_alloc : () -> !barrier
  ttng.init_barrier %barrier, 1 : !barrier
  ttng.wait_barrier %barrier, %even : !barrier
  tt.return
}
