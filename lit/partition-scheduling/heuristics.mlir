// RUN: aref-opt %s --triton-version=3.8 --tritongpu-partition-scheduling | FileCheck %s
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#spelt_out = #ttg.swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8, order = [1, 0]}>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // The epilogue, the MMA and the load get a partition each. An offset is computed wherever it is needed, and the
  // store that clears the accumulator stays out of the MMA's partition.
  // CHECK-LABEL: @persistent
  // CHECK: arith.muli {{.*}}array<i32: 0, 2>
  // CHECK: ttng.tmem_alloc {{.*}}array<i32: 0, 1>
  // CHECK: ttng.tmem_store {{.*}}array<i32: 0>
  // CHECK:   tt.descriptor_load {{.*}}array<i32: 2>
  // CHECK:   ttg.local_alloc {{.*}}array<i32: 2>
  // CHECK:   ttng.tc_gen5_mma {{.*}}array<i32: 1>
  // CHECK: } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>]}
  // CHECK: ttng.tmem_load {{.*}}array<i32: 0>
  // CHECK: tt.descriptor_store {{.*}}array<i32: 0>
  // CHECK: ttg.partition.stages = [0 : i32, 1 : i32, 0 : i32], ttg.warp_specialize.tag = 0 : i32
  tt.func @persistent(%in: !desc, %out: !desc, %b: !b, %n: i32, %zero: !wide) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    scf.for %i = %c0 to %n step %c1 : i32 {
      %row = arith.muli %i, %n : i32
      %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
      %cleared = ttng.tmem_store %zero, %acc[%fresh], %true : !wide -> !acc
      %summed = scf.for %k = %c0 to %n step %c1 iter_args(%token = %cleared) -> !token : i32 {
        %tile = tt.descriptor_load %in[%row, %k] : !desc -> !tile
        %a = ttg.local_alloc %tile : (!tile) -> !a
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %true, %true : !a, !b, !acc
        scf.yield %done : !token
      }
      %sum, %read = ttng.tmem_load %acc[%summed] : !acc -> !wide
      %half = arith.truncf %sum : !wide to !tile
      tt.descriptor_store %out[%row, %c0], %half : !desc, !tile
    } {tt.warp_specialize}
    tt.return
  }

  // A load writes a buffer in place if the layouts are equivalent, however they are written. Otherwise the tile goes
  // through the registers of another partition.
  // CHECK-LABEL: @layouts
  // CHECK: tt.descriptor_load {{.*}}array<i32: 2>
  // CHECK: ttg.local_alloc {{.*}}array<i32: 2>
  // CHECK: tt.descriptor_load {{.*}}array<i32: 2>
  // CHECK: ttg.local_alloc {{.*}}array<i32: 0>
  // CHECK: ttg.warp_specialize.tag = 1 : i32
  tt.func @layouts(%in: !desc, %n: i32) {
    %c0 = arith.constant 0 : i32
    scf.for %i = %c0 to %n step %n : i32 {
      %first = tt.descriptor_load %in[%i, %c0] : !desc -> !tile
      %same = ttg.local_alloc %first : (!tile) -> !ttg.memdesc<128x64xf16, #spelt_out, #ttg.shared_memory>
      %second = tt.descriptor_load %in[%c0, %i] : !desc -> !tile
      %other = ttg.local_alloc %second : (!tile) -> !ttg.memdesc<128x64xf16, #plain, #ttg.shared_memory>
      ttg.local_dealloc %same {mma} : !ttg.memdesc<128x64xf16, #spelt_out, #ttg.shared_memory>
      ttg.local_dealloc %other {mma} : !ttg.memdesc<128x64xf16, #plain, #ttg.shared_memory>
    } {tt.warp_specialize}
    tt.return
  }

  // Partitions that the input names stay apart, and plain arithmetic joins one.
  // CHECK-LABEL: @manual
  // CHECK: tt.descriptor_load {{.*}}array<i32: 1>
  // CHECK: arith.addf {{.*}}array<i32: 0>
  // CHECK: tt.descriptor_store {{.*}}array<i32: 0>
  tt.func @manual(%in: !desc, %out: !desc, %n: i32) {
    %c0 = arith.constant 0 : i32
    scf.for %i = %c0 to %n step %n : i32 {
      %tile = tt.descriptor_load %in[%i, %c0] {ttg.partition = array<i32: 7>} : !desc -> !tile
      %twice = arith.addf %tile, %tile : !tile
      tt.descriptor_store %out[%i, %c0], %twice {ttg.partition = array<i32: 9>} : !desc, !tile
    } {tt.warp_specialize}
    tt.return
  }
}
