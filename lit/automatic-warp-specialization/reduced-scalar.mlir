// A count that a worker makes from a reduction comes back through shared memory.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization="num-stages=2" -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: aref-check %t --triton-version=3.9
// RUN: aref-run %t --triton-version=3.9 --compare=%s --tolerance=0 \
// RUN:   'random:f16[640,64]' 'random:f16[320,64]' 'zeros:f16[640,64]' 'zeros:i32[1]' 5

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!square = !tt.tensordesc<64x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!weights = tensor<64x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!column = tensor<128xf32, #ttg.slice<{dim = 1, parent = #regs}>>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK:      partition{{[0-9]}}
  // CHECK:        arith.cmpf
  // CHECK:        ttg.local_store {{.*}} : tensor<1xi32
  // CHECK:      %[[COUNT:.*]] = tt.unsplat
  // CHECK:      tt.store {{.*}}, %[[COUNT]]
  tt.func @reduced_scalar(%in: !desc, %w: !square, %out: !desc, %counts: !tt.ptr<i32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c128 = arith.constant 128 : i32
    %true = arith.constant true
    %false = arith.constant false
    %zero = arith.constant 0.0 : f32
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    %end:2 = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0, %token = %fresh) -> (i32, !token) : i32 {
      %row = arith.muli %i, %c128 : i32
      %tile = tt.descriptor_load %in[%row, %c0] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %weights = tt.descriptor_load %w[%c0, %c0] : !square -> !weights
      %b = ttg.local_alloc %weights : (!weights) -> !b
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true : !a, !b, !acc
      %product, %read = ttng.tmem_load %acc[%done] : !acc -> !wide
      %half = arith.truncf %product : !wide to !tile
      tt.descriptor_store %out[%row, %c0], %half : !desc, !tile
      %other = tt.descriptor_load %in[%c0, %c0] : !desc -> !tile
      %values = arith.extf %other : !tile to !wide
      %sums = "tt.reduce"(%values) <{axis = 1 : i32}> ({
      ^bb0(%x: f32, %y: f32):
        %z = arith.addf %x, %y : f32
        tt.reduce.return %z : f32
      }) : (!wide) -> !column
      %most = "tt.reduce"(%sums) <{axis = 0 : i32}> ({
      ^bb0(%x: f32, %y: f32):
        %z = arith.maxnumf %x, %y : f32
        tt.reduce.return %z : f32
      }) : (!column) -> f32
      %is_positive = arith.cmpf ogt, %most, %zero : f32
      %step = arith.extui %is_positive : i1 to i32
      %next = arith.addi %count, %step : i32
      scf.yield %next, %read : i32, !token
    } {tt.warp_specialize}
    tt.store %counts, %end#0 : !tt.ptr<i32>
    tt.return
  }
}
