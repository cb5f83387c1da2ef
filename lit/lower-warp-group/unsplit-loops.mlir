// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-warp-group --verify-diagnostics
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-partition-loops \
// RUN:   --nvws-lower-warp-group 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK: ttg.warp_specialize(
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @two_partitions(%n: i32) {
    // expected-warning @below {{has partitions but is not split}}
    scf.for %i = %n to %n step %n : i32 {
      "test.use"(%i) {ttg.partition = array<i32: 0, 1>} : (i32) -> ()
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }

  tt.func @nothing_to_split(%n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      "test.use"(%i) {ttg.partition = array<i32: 0>} : (i32) -> ()
    } {ttg.partition = array<i32: 0>, ttg.partition.stages = [0], ttg.warp_specialize.tag = 1 : i32}
    tt.return
  }
}
