// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization=schedule-loops=false \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DROPPED --implicit-check-not=loop.stage

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!weights = tensor<64x64xf16, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // The pipeliner waits for an MMA with a latency, so that one is synchronous only where the loop has no schedule.
  // CHECK:   partition0
  // KEPT:      ttng.tc_gen5_mma {{.*}} {is_async, loop.cluster
  // DROPPED:   ttng.tc_gen5_mma {{.*}} {tt.self_latency
  tt.func @own_operand(%in: !desc, %acc: !acc, %start: !token, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    scf.for %i = %c0 to %n step %c1 iter_args(%token = %start) -> !token : i32 {
      %tile = tt.descriptor_load %in[%i, %c0] {loop.stage = 0 : i32, loop.cluster = 1 : i32} : !desc -> !tile
      %a = ttg.local_alloc %tile {loop.stage = 1 : i32, loop.cluster = 0 : i32} : (!tile) -> !a
      %scale = arith.sitofp %i {loop.stage = 1 : i32, loop.cluster = 0 : i32} : i32 to f16
      %weights = tt.splat %scale {loop.stage = 1 : i32, loop.cluster = 0 : i32} : f16 -> !weights
      %b = ttg.local_alloc %weights {loop.stage = 1 : i32, loop.cluster = 0 : i32} : (!weights) -> !b
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %true, %true {loop.stage = 1 : i32, loop.cluster = 0 : i32, tt.self_latency = 1 : i32} : !a, !b, !acc
      scf.yield %done : !token
    } {tt.warp_specialize, tt.scheduled_max_stage = 1 : i32}
    tt.return
  }
}
