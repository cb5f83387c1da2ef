// RUN: aref-check %s | FileCheck %s
// RUN: not aref-check %s --strict | FileCheck %s --check-prefix=STRICT
// RUN: aref-check %s --format=json | FileCheck %s --check-prefix=JSON
// RUN: aref-check %s --strict --join-awaits-commits | FileCheck %s --check-prefix=ASSUMED
// RUN: aref-opt %s --check-barriers -o %t 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: not aref-opt %s --check-barriers=strict=true -o %t 2>&1 | FileCheck %s --check-prefix=STRICT

// Triton 3.6 to 3.8 end a warp-specialised matmul like this. The join does not wait for the tensor core.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x64xf16, #tiled, #smem, mutable>
!square = !ttg.memdesc<64x64xf16, #tiled, #smem, mutable>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK:      ok (proved): @late {{.*}}, with 1 warning
// CHECK-NEXT: warning (late commit): partition1 commits tcgen05 to %bar, and that lands after partition0 invalidates %bar
// CHECK-NOT:  join-awaits-commits
// STRICT: fault (late commit): @late: partition1 commits tcgen05 to %bar
// JSON: "findings": [
// JSON: "kind": "late_commit"
// PASS: warning: late commit: @late: partition1 commits tcgen05 to %bar
// ASSUMED: ok (proved): @late {{.*}}, given that joins await commits
tt.func @late() {
  %even = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %square = ttg.local_alloc : () -> !square
  %acc = ttng.tmem_alloc : () -> !acc
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.tc_gen5_mma %tile, %square, %acc, %true, %true {is_async} : !tile, !square, !acc
    ttng.tc_gen5_commit %bar : !bar
    ttng.tc_gen5_commit %done : !bar
    nvws.warp_group.return
  }
  ttng.inval_barrier %bar : !bar
  ttng.wait_barrier %done, %even : !bar
  tt.return
}
}
