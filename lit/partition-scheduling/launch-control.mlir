// One partition asks for the next tile. Each reads the answer, and decides for itself whether to go on.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling | FileCheck %s

// CHECK: scf.condition{{.*}}array<i32: 0, 1>
// CHECK: ttng.clc_try_cancel_sync {{.*}}array<i32: 1>
// CHECK: ttg.local_alloc {{.*}}array<i32: 1>
// CHECK: tt.descriptor_load {{.*}}array<i32: 0>
// CHECK: ttng.clc_load_result {{.*}}array<i32: 0, 1>
// CHECK: ttng.clc_is_canceled {{.*}}array<i32: 0, 1>
// CHECK: ttg.partition.outputs = [array<i32: 0, 1>, array<i32: 0, 1>]

#pair = #ttg.blocked<{sizePerThread = [2], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!answer = !ttg.memdesc<2xi64, #plain, #ttg.shared_memory, mutable>
#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @tiles(%in: !desc, %first: i32, %start: i1) {
    %last:2 = scf.while (%tile = %first, %goes_on = %start) : (i32, i1) -> (i32, i1) {
      scf.condition(%goes_on) %tile, %goes_on : i32, i1
    } do {
    ^bb0(%row: i32, %goes_on: i1):
      %request = ttng.clc_try_cancel_sync : tensor<2xi64, #pair>
      %buffer = ttg.local_alloc %request {alignment = 16 : i32} : (tensor<2xi64, #pair>) -> !answer
      %tile = tt.descriptor_load %in[%row, %first] : !desc -> !tile
      tt.descriptor_store %in[%first, %row], %tile : !desc, !tile
      %answer = ttng.clc_load_result %buffer : !answer -> i128
      %more = ttng.clc_is_canceled %answer : i128 -> i1
      %next = ttng.clc_get_program_id %answer, x : i128 -> i32
      scf.yield %next, %more : i32, i1
    } attributes {tt.warp_specialize}
    tt.return
  }
}
