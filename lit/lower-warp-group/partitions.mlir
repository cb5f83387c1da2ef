// RUN: aref-opt %s --triton-version=3.4 --nvws-lower-warp-group | FileCheck %s --check-prefixes=CHECK,V34
// RUN: aref-opt %s --triton-version=3.9 --nvws-lower-warp-group | FileCheck %s --check-prefixes=CHECK,V39

module attributes {"ttg.num-warps" = 4 : i32} {
  // Every partition gets every capture, in the order of first use, and its own copy of the constants that it needs.
  // CHECK-LABEL: @with_default
  // CHECK-NEXT: %[[ONE:.*]] = arith.constant 1
  // V34-NEXT:   ttg.warp_specialize(%arg1, %arg2, %arg0) attributes {warpGroupStartIds = array<i32: 4, 6>}
  // V39-NEXT:   ttg.warp_specialize(%arg1, %arg2, %arg0){{$}}
  // CHECK-NEXT: default {
  // CHECK-NEXT:   tt.store %arg0, %[[ONE]]
  // CHECK-NEXT:   ttg.warp_yield
  // CHECK:      partition0(%arg3: !tt.ptr<i32>, %arg4: i32, %arg5: !tt.ptr<i32>) num_warps(2) {
  // CHECK-NEXT:   tt.store %arg3, %arg4
  // CHECK-NEXT:   ttg.warp_return
  // CHECK:      partition1(%arg3: !tt.ptr<i32>, %arg4: i32, %arg5: !tt.ptr<i32>) num_warps(1) {
  // CHECK-NEXT:   %[[OWN:.*]] = arith.constant 1
  // CHECK-NEXT:   tt.store %arg5, %[[OWN]]
  tt.func @with_default(%p: !tt.ptr<i32>, %q: !tt.ptr<i32>, %n: i32) {
    %one = arith.constant 1 : i32
    nvws.warp_group
    partition0 num_warps(4) {
      tt.store %p, %one : !tt.ptr<i32>
      nvws.warp_group.return
    }
    partition1 num_warps(2) {
      tt.store %q, %n : !tt.ptr<i32>
      nvws.warp_group.return
    }
    partition2 num_warps(1) {
      tt.store %p, %one : !tt.ptr<i32>
      nvws.warp_group.return
    }
    tt.return
  }

  // CHECK-LABEL: @without_default
  // V34:        warpGroupStartIds = array<i32: 0>
  // CHECK:      default {
  // CHECK-NEXT:   ttg.warp_yield
  // CHECK:      partition0({{.*}}) num_warps(8)
  tt.func @without_default(%p: !tt.ptr<i32>, %n: i32) {
    nvws.warp_group
    partition0 num_warps(8) {
      tt.store %p, %n : !tt.ptr<i32>
      nvws.warp_group.return
    }
    tt.return
  }

  // Triton keeps the first block of a partition and drops the rest.
  // CHECK-LABEL: @branches
  // CHECK:      partition0
  // CHECK-NEXT:   cf.cond_br
  // CHECK:        tt.store
  // CHECK-NEXT:   ttg.warp_return
  // CHECK:        ttg.warp_return
  tt.func @branches(%p: !tt.ptr<i32>, %n: i32, %flag: i1) {
    nvws.warp_group
    partition0 num_warps(1) {
      cf.cond_br %flag, ^store, ^done
    ^store:
      tt.store %p, %n : !tt.ptr<i32>
      nvws.warp_group.return
    ^done:
      nvws.warp_group.return
    }
    tt.return
  }
}
