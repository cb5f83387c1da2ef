// Triton sinks a read whose only use is in an inner loop, so the slot is held until after that loop.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization="num-stages=2" -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: aref-check %t --triton-version=3.9
// RUN: aref-run %t --triton-version=3.9 --compare=%s --tolerance=0 \
// RUN:   'random:f16[640,64]' 'random:f16[320,64]' 'zeros:f16[640,192]' 5 2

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
  // CHECK:      %[[TILE:.*]] = ttg.local_load
  // CHECK-NOT:  ttng.arrive_barrier
  // CHECK:      scf.for
  // CHECK:        tt.descriptor_store {{.*}}, %[[TILE]]
  // CHECK-NEXT: }
  // CHECK:      ttng.arrive_barrier
  tt.func @sunk_load(%in: !desc, %w: !square, %out: !desc, %n: i32, %m: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c64 = arith.constant 64 : i32
    %c128 = arith.constant 128 : i32
    %true = arith.constant true
    %zero = arith.constant dense<0.0> : !wide
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %cleared = ttng.tmem_store %zero, %acc[%fresh], %true : !wide -> !acc
    %end = scf.for %i = %c0 to %n step %c1 iter_args(%token = %cleared) -> !token : i32 {
      %row = arith.muli %i, %c128 : i32
      %tile = tt.descriptor_load %in[%row, %c0] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %weights = tt.descriptor_load %w[%c0, %c0] : !square -> !weights
      %b = ttg.local_alloc %weights : (!weights) -> !b
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %true, %true : !a, !b, !acc
      scf.for %j = %c0 to %m step %c1 : i32 {
        %column = arith.muli %j, %c64 : i32
        tt.descriptor_store %out[%row, %column], %tile : !desc, !tile
      }
      scf.yield %done : !token
    } {tt.warp_specialize}
    %sum, %read = ttng.tmem_load %acc[%end] : !acc -> !wide
    %half = arith.truncf %sum : !wide to !tile
    tt.descriptor_store %out[%c0, %c128], %half : !desc, !tile
    tt.return
  }
}
