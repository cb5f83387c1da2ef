// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --tritongpu-partition-loops | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
!wide = tensor<128x64xf32, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // Each partition carries only its own values, and the tagged ops beside the loop go with it.
  // CHECK-LABEL: @results
  // CHECK:      %[[BUFFER:.*]] = ttg.local_alloc : () -> !ttg.memdesc<128x64xf32
  // CHECK-NEXT: %[[GROUP:.*]] = nvws.warp_group
  // CHECK-NEXT: partition0 num_warps(4) {
  // CHECK-NEXT:   %[[COUNT:.*]] = scf.for {{.*}} -> (i32)
  // CHECK-NEXT:     arith.addi %{{[a-z0-9]+}}, %{{[a-z0-9]+}} : i32
  // CHECK:        nvws.warp_group.yield %[[COUNT]]
  // CHECK:      partition1 num_warps(4) {
  // CHECK-NEXT:   "test.before"
  // CHECK-NEXT:   %[[TILE:.*]] = scf.for {{.*}} -> (tensor<128x64xf32
  // CHECK-NEXT:     scf.if
  // CHECK-NEXT:       arith.negf
  // CHECK:        "test.after"(%[[TILE]])
  // CHECK-NEXT:   ttg.local_store %[[TILE]], %[[BUFFER]]
  // CHECK-NEXT:   nvws.warp_group.return
  // CHECK:      %[[BACK:.*]] = ttg.local_load %[[BUFFER]]
  // CHECK-NEXT: ttg.local_dealloc %[[BUFFER]]
  // CHECK-NEXT: "test.use"(%[[GROUP]], %[[BACK]])
  tt.func @results(%n: i32, %flag: i1, %first: !wide) {
    "test.before"() {ttg.partition = array<i32: 1>, ttg.warp_specialize.tag = 0 : i32} : () -> ()
    %last:2 = scf.for %i = %n to %n step %n iter_args(%count = %n, %tile = %first) -> (i32, !wide) : i32 {
      %more = arith.addi %count, %i {ttg.partition = array<i32: 0>} : i32
      %next = scf.if %flag -> !wide {
        %negated = arith.negf %tile {ttg.partition = array<i32: 1>} : !wide
        scf.yield %negated : !wide
      } else {
        scf.yield %tile : !wide
      } {ttg.partition = array<i32: 1>, ttg.partition.outputs = [array<i32: 1>]}
      scf.yield %more, %next : i32, !wide
    } {ttg.partition = array<i32: 0, 1>, ttg.partition.outputs = [array<i32: 0>, array<i32: 1>],
       ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    "test.after"(%last#1) {ttg.partition = array<i32: 1>, ttg.warp_specialize.tag = 0 : i32} : (!wide) -> ()
    "test.use"(%last#0, %last#1) : (i32, !wide) -> ()
    tt.return
  }

  // A phi is the value itself where that is computed, and what came through the aref elsewhere.
  // CHECK-LABEL: @while_and_phi
  // CHECK:      partition0
  // CHECK:        scf.while
  // CHECK:          %[[OWN:.*]] = "test.compute"
  // CHECK-NEXT:     scf.yield %[[OWN]]
  // CHECK:      partition1
  // CHECK:        scf.while
  // CHECK:          %[[RECEIVED:.*]] = "test.receive"
  // CHECK-NEXT:     scf.yield %[[RECEIVED]]
  tt.func @while_and_phi(%first: i1) {
    %last = scf.while (%goes_on = %first) : (i1) -> i1 {
      scf.condition(%goes_on) {ttg.partition = array<i32: 0, 1>} %goes_on : i1
    } do {
    ^bb0(%goes_on: i1):
      %own = "test.compute"() {ttg.partition = array<i32: 0>} : () -> i1
      %received = "test.receive"() {ttg.partition = array<i32: 1>} : () -> i1
      %next = nvws.aref.phi %own, %received {ttg.partition = array<i32: 0, 1>} : i1
      scf.yield %next : i1
    } attributes {ttg.partition = array<i32: 0, 1>, ttg.partition.outputs = [array<i32: 0, 1>],
                  ttg.partition.stages = [0, 0], ttg.warp_specialize.tag = 0 : i32}
    tt.return
  }
}
