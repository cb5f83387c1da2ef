// RUN: aref-opt --triton-version=3.4 %s | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.4 --mlir-print-op-generic %s | aref-opt --triton-version=3.4 - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt --triton-version=3.9 %s | FileCheck %s --check-prefixes=CHECK,V39
// RUN: aref-opt --triton-version=3.9 --mlir-print-op-generic %s | aref-opt --triton-version=3.9 - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,V39

// The parts of gpu and llvm that stand in Triton kernels.

// CHECK-LABEL: @ids_and_barrier(
// V34-NEXT: %thread_id_x = gpu.thread_id  x
// V34-NEXT: %block_dim_y = gpu.block_dim  y upper_bound 32
// V34-NEXT: %0 = gpu.subgroup_id : index
// V34-NEXT: gpu.barrier
// V39-NEXT: %thread_id_x = gpu.thread_id x
// V39-NEXT: %block_dim_y = gpu.block_dim y upper_bound 32
// V39-NEXT: %0 = gpu.subgroup_id : index
// V39-NEXT: gpu.barrier
tt.func @ids_and_barrier() {
  %0 = gpu.thread_id x
  %1 = gpu.block_dim y upper_bound 32
  %2 = gpu.subgroup_id : index
  gpu.barrier
  tt.return
}

// CHECK-LABEL: @assumptions(
// CHECK-NEXT: llvm.intr.assume %arg0 : i1
// CHECK-NEXT: llvm.intr.assume %arg0 ["align"(%arg1, %arg1 : i32, i32)] : i1
tt.func @assumptions(%c: i1, %i: i32) {
  llvm.intr.assume %c : i1
  llvm.intr.assume %c ["align"(%i, %i : i32, i32)] : i1
  tt.return
}

// CHECK-LABEL: @loop_annotation(
// CHECK-NEXT: scf.for %arg1 = %arg0 to %arg0 step %arg0 {
// CHECK-NEXT: } {llvm.loop_annotation = #loop_annotation}
tt.func @loop_annotation(%n: index) {
  scf.for %k = %n to %n step %n {
  } {llvm.loop_annotation = #llvm.loop_annotation<licm = <versioningDisable = true, disable = true>>}
  tt.return
}
