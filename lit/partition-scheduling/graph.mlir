// RUN: aref-opt %S/heuristics.mlir --triton-version=3.9 --print-partition-graph | FileCheck %s
// RUN: aref-opt %s --triton-version=3.9 --print-partition-graph | FileCheck %s --check-prefix=NAMES

// CHECK:      digraph partitions {
// CHECK:      label="scf.for\nin @persistent\nline
// CHECK:      [label="arith.muli\nline {{[0-9]+}}\npartitions 0, 2", style=dashed]
// CHECK:      label="partition 0: stores, tensor memory";
// CHECK:        [[READ:n0_[0-9]+]] [label="ttng.tmem_load\nline {{[0-9]+}}", style=bold]
// CHECK:      label="partition 1: MMAs";
// CHECK:        [[MMA:n0_[0-9]+]] [label="ttng.tc_gen5_mma
// CHECK:      label="partition 2: loads";
// CHECK:        [[LOAD:n0_[0-9]+]] [label="tt.descriptor_load
// CHECK:        [[BUFFER:n0_[0-9]+]] [label="ttg.local_alloc
// CHECK:      -> [[READ]] [color=red, label="token"]
// CHECK:      [[LOAD]] -> [[BUFFER]] [label="a load writes its buffer in place"]
// CHECK-NEXT: [[BUFFER]] -> [[MMA]] [color=red, label="8192 elements"]
// CHECK:      in @layouts
// CHECK:      label="partition 2: loads\nall loads share a partition";
// CHECK-NOT:  tt.return

// NAMES: label="scf.for\nin @say \"hi\"\n\"]; evil.py:7";
tt.func @"say \"hi\""(%n: i32) {
  scf.for %i = %n to %n step %n : i32 {
  } {tt.warp_specialize} loc("\"]; evil.py":7:1)
  tt.return
}
