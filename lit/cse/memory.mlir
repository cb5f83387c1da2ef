// RUN: aref-opt --triton-version=3.7 --cse %s | FileCheck %s --check-prefixes=CHECK,UNTIL-37
// RUN: aref-opt --triton-version=3.8 --cse %s | FileCheck %s --check-prefixes=CHECK,FROM-38

#row = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!buffer = !ttg.memdesc<128xi32, #plain, #ttg.shared_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32} {
  // CHECK-LABEL: @store_between
  // CHECK-NEXT: %[[BEFORE:.*]] = tt.load
  // CHECK-NEXT: tt.store %arg0, %[[BEFORE]]
  // CHECK-NEXT: %[[AFTER:.*]] = tt.load
  // CHECK-NEXT: tt.return %[[BEFORE]], %[[AFTER]]
  tt.func @store_between(%p: !tt.ptr<i32>) -> (i32, i32) {
    %0 = tt.load %p : !tt.ptr<i32>
    %1 = tt.load %p : !tt.ptr<i32>
    tt.store %p, %1 : !tt.ptr<i32>
    %2 = tt.load %p : !tt.ptr<i32>
    tt.return %0, %2 : i32, i32
  }

  // From 3.8, a write to shared memory does not keep two reads of global memory apart.
  // CHECK-LABEL: @other_memory
  // UNTIL-37: tt.return %0, %1
  // FROM-38:  tt.return %0, %0
  tt.func @other_memory(%p: !tt.ptr<i32>, %row: tensor<128xi32, #row>, %buffer: !buffer) -> (i32, i32) {
    %0 = tt.load %p : !tt.ptr<i32>
    ttg.local_store %row, %buffer : tensor<128xi32, #row> -> !buffer
    %1 = tt.load %p : !tt.ptr<i32>
    tt.return %0, %1 : i32, i32
  }

  // CHECK-LABEL: @allocations
  // CHECK-NEXT: %[[FIRST:.*]] = ttg.local_alloc :
  // CHECK-NEXT: %[[SECOND:.*]] = ttg.local_alloc :
  // CHECK-NEXT: tt.return %[[FIRST]], %[[SECOND]]
  tt.func @allocations(%row: tensor<128xi32, #row>) -> (!buffer, !buffer) {
    %unused = ttg.local_alloc %row : (tensor<128xi32, #row>) -> !buffer
    %0 = ttg.local_alloc : () -> !buffer
    %1 = ttg.local_alloc : () -> !buffer
    tt.return %0, %1 : !buffer, !buffer
  }
}
