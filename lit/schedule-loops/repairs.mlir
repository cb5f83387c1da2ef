// Loops of partitions that Triton's pipeliner would abort on, or spoil.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-schedule-loops | FileCheck %s

#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!row = tensor<128xf32, #row>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32} {
  // The prologue would need an unchanged carried value for a second trip.
  // CHECK-LABEL: @unchanged
  // CHECK-SAME:  %[[N:[a-z0-9]+]]: i32
  // CHECK:       iter_args(%{{.*}} = %[[N]], %[[LATE:.*]] = %[[N]])
  // CHECK-NEXT:    "test.early"(%[[N]]) {loop.cluster = 1 : i32, loop.stage = 1 : i32}
  // CHECK-NEXT:    "test.late"(%[[LATE]]) {loop.cluster = 0 : i32, loop.stage = 3 : i32}
  tt.func @unchanged(%n: i32) {
    ttg.warp_specialize() default {
      %last:2 = scf.for %i = %n to %n step %n iter_args(%early = %n, %late = %n) -> (i32, i32) : i32 {
        "test.early"(%early) {loop.cluster = 1 : i32, loop.stage = 1 : i32} : (i32) -> ()
        "test.late"(%late) {loop.cluster = 0 : i32, loop.stage = 3 : i32} : (i32) -> ()
        scf.yield %early, %late : i32, i32
      } {tt.scheduled_max_stage = 3 : i32, tt.warp_specialize}
      ttg.warp_yield
    } : () -> ()
    tt.return
  }

  // Past the last trip, an early stage would still store, and would take the `else`.
  // CHECK-LABEL: @guards
  // CHECK:      scf.for
  // CHECK-NEXT:   scf.if %true
  // CHECK-NEXT:     ttg.local_store
  // CHECK:        } {loop.cluster = 1 : i32, loop.stage = 0 : i32}
  // CHECK-NEXT:   %[[CHOSEN:.*]] = scf.if %true
  // CHECK-NEXT:     scf.if %arg
  // CHECK:            "test.effect"
  // CHECK:        } {loop.cluster = 1 : i32, loop.stage = 0 : i32}
  // CHECK:        ttg.local_store {{.*}} {loop.cluster = 0 : i32, loop.stage = 1 : i32}
  // CHECK-NEXT:   "test.use"(%[[CHOSEN]])
  tt.func @guards(%n: i32, %flag: i1, %row: !row, %slot: !slot) {
    ttg.warp_specialize() default {
      scf.for %i = %n to %n step %n : i32 {
        ttg.local_store %row, %slot {loop.cluster = 1 : i32, loop.stage = 0 : i32} : !row -> !slot
        %chosen = scf.if %flag -> i32 {
          scf.yield %i : i32
        } else {
          "test.effect"() : () -> ()
          scf.yield %n : i32
        } {loop.cluster = 1 : i32, loop.stage = 0 : i32}
        ttg.local_store %row, %slot {loop.cluster = 0 : i32, loop.stage = 1 : i32} : !row -> !slot
        "test.use"(%chosen) {loop.cluster = 0 : i32, loop.stage = 1 : i32} : (i32) -> ()
      } {tt.scheduled_max_stage = 1 : i32}
      ttg.warp_yield
    } : () -> ()
    tt.return
  }
}
