// The loop of a partition has what is left of the schedule of the whole loop.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-schedule-loops | FileCheck %s

// CHECK-LABEL: @nothing_to_overlap
// CHECK: tt.addptr {{.*}} {loop.cluster = 0 : i32, loop.stage = 0 : i32}
// CHECK: tt.load {{.*}} {loop.cluster = 0 : i32, loop.stage = 0 : i32}
// CHECK: } {tt.scheduled_max_stage = 3 : i32, tt.warp_specialize}
tt.func @nothing_to_overlap(%from: !tt.ptr<i32>, %n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    %at = tt.addptr %from, %i {loop.cluster = 3 : i32, loop.stage = 0 : i32} : !tt.ptr<i32>, i32
    %x = tt.load %at {loop.cluster = 1 : i32, loop.stage = 2 : i32} : !tt.ptr<i32>
  } {tt.scheduled_max_stage = 3 : i32, tt.warp_specialize}
  tt.return
}

// CHECK-LABEL: @shifted
// CHECK: tt.addptr {{.*}} {loop.cluster = 1 : i32, loop.stage = 0 : i32}
// CHECK: tt.load {{.*}} {loop.cluster = 1 : i32, loop.stage = 0 : i32}
// CHECK: tt.load {{.*}} {loop.cluster = 0 : i32, loop.stage = 1 : i32}
tt.func @shifted(%from: !tt.ptr<i32>, %n: i32) {
  scf.for %i = %n to %n step %n : i32 {
    %at = tt.addptr %from, %i : !tt.ptr<i32>, i32
    %x = tt.load %at {loop.cluster = 3 : i32, loop.stage = 2 : i32} : !tt.ptr<i32>
    %y = tt.load %from {loop.cluster = 2 : i32, loop.stage = 3 : i32} : !tt.ptr<i32>
  } {tt.scheduled_max_stage = 3 : i32, tt.warp_specialize}
  tt.return
}
