// An MMA under a branch, whose tile is also read in registers.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization="num-stages=2 await-commits=true merge-arefs=false" -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=nvws. --implicit-check-not=ttg.partition
// RUN: aref-check %t --triton-version=3.9
// RUN: aref-run %t --triton-version=3.9 --compare=%s --tolerance=0 \
// RUN:   'random:f16[640,64]' 'random:f16[320,64]' 'zeros:f16[768,64]' 5

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!square = !tt.tensordesc<64x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!weights = tensor<64x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK: ttg.warp_specialize
  tt.func @banded(%in: !desc, %w: !square, %out: !desc, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c64 = arith.constant 64 : i32
    %c128 = arith.constant 128 : i32
    %true = arith.constant true
    %zero = arith.constant dense<0.0> : !wide
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%old = %zero) -> !wide : i32 {
      %row = arith.muli %i, %c128 : i32
      %column = arith.muli %i, %c64 : i32
      %tile = tt.descriptor_load %in[%row, %c0] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %weights = tt.descriptor_load %w[%column, %c0] : !square -> !weights
      %b = ttg.local_alloc %weights : (!weights) -> !b
      tt.descriptor_store %out[%row, %c0], %tile : !desc, !tile
      %wanted = arith.cmpi ne, %i, %c2 : i32
      %new = scf.if %wanted -> !wide {
        %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
        %filled = ttng.tmem_store %old, %acc[%fresh], %true : !wide -> !acc
        %done = ttng.tc_gen5_mma %a, %b, %acc[%filled], %true, %true : !a, !b, !acc
        %sum, %read = ttng.tmem_load %acc[%done] : !acc -> !wide
        scf.yield %sum : !wide
      } else {
        scf.yield %old : !wide
      }
      scf.yield %new : !wide
    } {tt.warp_specialize}
    %last = arith.muli %n, %c128 : i32
    %half = arith.truncf %total : !wide to !tile
    tt.descriptor_store %out[%last, %c0], %half : !desc, !tile
    tt.return
  }
}
