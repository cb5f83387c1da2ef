// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-partition-loops \
// RUN:   --split-input-file --verify-diagnostics

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      // expected-note @below {{partition 0 computes it here}}
      %x = "test.make"() {ttg.partition = array<i32: 0>} : () -> i32
      // expected-error @below {{runs in partition 1, and uses a value that is not computed there}}
      "test.use"(%x) {ttg.partition = array<i32: 1>} : (i32) -> ()
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      // expected-error @below {{does not have expected attribute ttg.partition}}
      "test.use"() : () -> ()
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      // expected-error @below {{partition ids not in sorted order}}
      "test.use"() {ttg.partition = array<i32: 1, 0>} : () -> ()
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      // expected-error @below {{has invalid partition index 2: the loop has 2 partitions}}
      "test.use"() {ttg.partition = array<i32: 2>} : () -> ()
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    // expected-error @below {{does not contain partition ids of all child ops}}
    scf.for %i = %n to %n step %n : i32 {
      // expected-note @below {{runs in a partition that the op around it is not in}}
      "test.use"() {ttg.partition = array<i32: 1>} : () -> ()
    } {ttg.partition = array<i32: 0>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    // expected-error @below {{needs a number in attribute ttg.warp_specialize.tag}}
    scf.for %i = %n to %n step %n : i32 {
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0]}
    tt.return
  }
}

// -----

module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @f(%n: i32) {
    // expected-note @below {{only the tensors of a loop, and its results in partition 0, can}}
    %x = "test.make"() {ttg.partition = array<i32: 1>, ttg.warp_specialize.tag = 0 : i32} : () -> i32
    // expected-error @below {{uses a value that cannot leave them}}
    "test.use"(%x) : (i32) -> ()
    scf.for %i = %n to %n step %n : i32 {
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}
