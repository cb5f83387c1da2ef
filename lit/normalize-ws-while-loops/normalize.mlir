// RUN: aref-opt %s --triton-version=3.9 --tritongpu-normalize-ws-while-loops | FileCheck %s
// RUN: not aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling 2>&1 | FileCheck %s --check-prefix=ERROR

#pair = #ttg.blocked<{sizePerThread = [2], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // The first region runs once before the loop, and then at the end of each trip.
  // CHECK-LABEL: @rotated
  // CHECK:      scf.for %[[I:[a-z0-9]+]] =
  // CHECK-NEXT:   %[[SQUARE:.*]] = arith.muli %[[I]], %[[I]]
  // CHECK-NEXT:   %[[GOES:.*]] = arith.cmpi slt, %[[SQUARE]]
  // CHECK-NEXT:   %[[LAST:.*]]:2 = scf.while (%[[A:.*]] = %[[SQUARE]], %[[B:.*]] = %[[GOES]])
  // CHECK-NEXT:     scf.condition(%[[B]]) %[[A]], %[[B]]
  // CHECK:          %[[NEXT:.*]] = arith.addi
  // CHECK-NEXT:     %[[SQUARE:.*]] = arith.muli %[[NEXT]], %[[NEXT]]
  // CHECK-NEXT:     %[[GOES:.*]] = arith.cmpi slt, %[[SQUARE]]
  // CHECK-NEXT:     scf.yield %[[SQUARE]], %[[GOES]]
  // CHECK:        tt.store %{{.*}}, %[[LAST]]#0
  // ERROR: normalize.mlir:[[@LINE+4]]:15: error: 'scf.while' op cannot be partitioned
  // ERROR: run --tritongpu-normalize-ws-while-loops first
  tt.func @rotated(%to: !tt.ptr<i32>, %n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      %last = scf.while (%k = %i) : (i32) -> i32 {
        %square = arith.muli %k, %k : i32
        %goes_on = arith.cmpi slt, %square, %n : i32
        scf.condition(%goes_on) %square : i32
      } do {
      ^bb0(%square: i32):
        %next = arith.addi %square, %n : i32
        scf.yield %next : i32
      }
      tt.store %to, %last : !tt.ptr<i32>
    } {tt.warp_specialize}
    tt.return
  }

  // CHECK-LABEL: @launch_control
  // CHECK:      scf.for
  // CHECK-NEXT: }{{$}}
  // CHECK:      } attributes {tt.disallow_acc_multi_buffer, tt.warp_specialize}
  tt.func @launch_control(%first: i1, %n: i32) {
    %last = scf.while (%goes_on = %first) : (i1) -> i1 {
      scf.condition(%goes_on) %goes_on : i1
    } do {
    ^bb0(%goes_on: i1):
      %answer = ttng.clc_try_cancel_sync : tensor<2xi64, #pair>
      scf.for %i = %n to %n step %n : i32 {
      } {tt.disallow_acc_multi_buffer, tt.warp_specialize}
      scf.yield %goes_on : i1
    }
    tt.return
  }

  // A loop around a specialised one is left as it is.
  // CHECK-LABEL: @around
  // CHECK: scf.while (%{{.*}}) : (i1) -> ()
  // CHECK: } {tt.warp_specialize}
  tt.func @around(%first: i1, %n: i32) {
    scf.while (%goes_on = %first) : (i1) -> () {
      scf.condition(%goes_on)
    } do {
      scf.for %i = %n to %n step %n : i32 {
      } {tt.warp_specialize}
      scf.yield %first : i1
    }
    tt.return
  }
}
