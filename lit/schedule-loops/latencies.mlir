// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-schedule-loops | FileCheck %s

// The longest chain of latencies sets the stages, and later stages run first.
// CHECK-LABEL: @chains
// CHECK: "test.offset"{{.*}} {loop.cluster = 4 : i32, loop.stage = 0 : i32}
// CHECK: "test.far"{{.*}} {loop.cluster = 4 : i32, loop.stage = 0 : i32}
// CHECK: "test.middle"{{.*}} {loop.cluster = 1 : i32, loop.stage = 2 : i32}
// CHECK: "test.near"{{.*}} {loop.cluster = 1 : i32, loop.stage = 2 : i32}
// CHECK: "test.use"{{.*}} {loop.cluster = 0 : i32, loop.stage = 3 : i32}
// CHECK: "test.advance"{{.*}} {loop.cluster = 3 : i32, loop.stage = 1 : i32}
// CHECK: "test.other"{{.*}} {loop.cluster = 0 : i32, loop.stage = 3 : i32}
// CHECK: } {tt.scheduled_max_stage = 3 : i32}
tt.func @chains(%n: i32) {
  %last = scf.for %i = %n to %n step %n iter_args(%place = %n) -> i32 : i32 {
    %offset = "test.offset"(%place) : (i32) -> i32
    %far = "test.far"(%offset) {tt.latency = 2 : i32} : (i32) -> i32
    %middle = "test.middle"(%far) {tt.latency = 1 : i32} : (i32) -> i32
    %near = "test.near"() {tt.latency = 1 : i32} : () -> i32
    "test.use"(%middle, %near) : (i32, i32) -> ()
    %next = "test.advance"(%place) : (i32) -> i32
    "test.other"() : () -> ()
    scf.yield %next : i32
  }
  tt.return
}

// A branch that a load needs comes first in the trip, and one that nothing needs last.
// CHECK-LABEL: @branches
// CHECK: } {loop.cluster = 0 : i32, loop.stage = 0 : i32}
// CHECK: "test.load"{{.*}} {loop.cluster = 2 : i32, loop.stage = 0 : i32}
// CHECK: } {loop.cluster = 3 : i32, loop.stage = 1 : i32}
tt.func @branches(%n: i32, %flag: i1) {
  scf.for %i = %n to %n step %n : i32 {
    %offset = scf.if %flag -> i32 {
      scf.yield %i : i32
    } else {
      scf.yield %n : i32
    }
    %loaded = "test.load"(%offset) {tt.latency = 1 : i32} : (i32) -> i32
    scf.if %flag {
      "test.use"(%loaded) : (i32) -> ()
    }
  }
  tt.return
}

// CHECK-LABEL: @prints
// CHECK-NOT: loop.stage
// CHECK-NOT: tt.latency
tt.func @prints(%n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    %loaded = "test.load"() {tt.latency = 1 : i32} : () -> i32
    tt.print "loaded" {hex = false, isSigned = array<i32: 1>} : %loaded : i32
  }
  tt.return
}
