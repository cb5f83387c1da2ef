// What the whole pass changes for the sake of Triton's later passes.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization=num-stages=3 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEEP
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization=num-stages=2 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SHALLOW

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
#turned = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = true, elementBitWidth = 16}>
!turned = !ttg.memdesc<64x64xf16, #turned, #ttg.shared_memory>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // The first MMA runs three trips ahead of the second, which frees the tile. A ring of two slots cannot hold that.
  // CHECK-LABEL: @ahead
  // DEEP:        ttng.tc_gen5_mma {{.*}}loop.stage = 3
  // SHALLOW-NOT: loop.stage
  tt.func @ahead(%in: !desc, %b: !b, %n: i32) {
    %true = arith.constant true
    %first, %first_fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %second, %second_fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %last:2 = scf.for %i = %n to %n step %n iter_args(%x = %first_fresh, %y = %second_fresh) -> (!token, !token) : i32 {
      %tile = tt.descriptor_load %in[%i, %n] {loop.cluster = 2 : i32, loop.stage = 0 : i32} : !desc -> !tile
      %a = ttg.local_alloc %tile {loop.cluster = 2 : i32, loop.stage = 0 : i32} : (!tile) -> !a
      %u = ttng.tc_gen5_mma %a, %b, %first[%x], %true, %true {loop.cluster = 2 : i32, loop.stage = 0 : i32} : !a, !b, !acc
      %v = ttng.tc_gen5_mma %a, %b, %second[%y], %true, %true {loop.cluster = 0 : i32, loop.stage = 3 : i32} : !a, !b, !acc
      scf.yield %u, %v : !token, !token
    } {tt.scheduled_max_stage = 3 : i32, tt.warp_specialize}
    tt.return
  }

  // A view of a tile that is loaded before the loop is taken before it too.
  // CHECK-LABEL: @view_in_branch
  // CHECK:     ttg.memdesc_trans
  // CHECK:     ttg.warp_specialize(
  // CHECK-NOT: ttg.memdesc_trans
  tt.func @view_in_branch(%in: !desc, %weights: !tt.tensordesc<64x64xf16, #shared>, %flag: i1, %n: i32) {
    %true = arith.constant true
    %loaded = tt.descriptor_load %weights[%n, %n] : !tt.tensordesc<64x64xf16, #shared> -> tensor<64x64xf16, #regs>
    %b = ttg.local_alloc %loaded : (tensor<64x64xf16, #regs>) -> !b
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %summed = scf.for %i = %n to %n step %n iter_args(%token = %fresh) -> !token : i32 {
      %next = scf.if %flag -> !token {
        %tile = tt.descriptor_load %in[%i, %n] : !desc -> !tile
        %a = ttg.local_alloc %tile : (!tile) -> !a
        %turned = ttg.memdesc_trans %b {order = array<i32: 1, 0>} : !b -> !turned
        %done = ttng.tc_gen5_mma %a, %turned, %acc[%token], %true, %true : !a, !turned, !acc
        scf.yield %done : !token
      } else {
        scf.yield %token : !token
      }
      scf.yield %next : !token
    } {tt.warp_specialize}
    tt.return
  }

  // The load that starts a second accumulator gives no token, since it takes none.
  // CHECK-LABEL: @handed_over
  // CHECK:      ttg.warp_specialize(
  // CHECK:      %[[SUM:[a-z_0-9]+]] = ttng.tmem_load %{{[0-9]+}} :
  // CHECK:      ttng.tmem_store %[[SUM]]
  tt.func @handed_over(%in: !desc, %b: !b, %extra: !a, %n: i32) {
    %true = arith.constant true
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %summed = scf.for %i = %n to %n step %n iter_args(%token = %fresh) -> !token : i32 {
      %tile = tt.descriptor_load %in[%i, %n] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %true, %true : !a, !b, !acc
      scf.yield %done : !token
    } {tt.warp_specialize}
    %sum, %read = ttng.tmem_load %acc[%summed] : !acc -> !wide
    %next, %next_fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %stored = ttng.tmem_store %sum, %next[%next_fresh], %true : !wide -> !acc
    %done = ttng.tc_gen5_mma %extra, %b, %next[%stored], %true, %true : !a, !b, !acc
    tt.return
  }
}
