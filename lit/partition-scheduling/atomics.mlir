// Triton takes a ticket in each partition that needs one. That is the default, with a warning.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,REPEATED
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling=repeat-atomics=false 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ONCE

// ONCE-NOT: warning
// REPEATED: tt.atomic_rmw {{.*}}array<i32: 0, 2>
// ONCE:     tt.atomic_rmw {{.*}}array<i32: 2>
// CHECK:    tt.print {{.*}}array<i32: 2>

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
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @tickets(%in: !desc, %out: !desc, %b: !b, %acc: !acc, %start: !token, %counter: !tt.ptr<i32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    scf.for %trip = %c0 to %n step %c1 iter_args(%token = %start) -> !token : i32 {
      // expected-warning @below {{runs once in each of 2 partitions}}
      %i = tt.atomic_rmw add, relaxed, gpu, %counter, %c1 : (!tt.ptr<i32>, i32) -> i32
      tt.print "trip" {hex = false, isSigned = array<i32>}
      %tile = tt.descriptor_load %in[%i, %c0] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true : !a, !b, !acc
      %product, %read = ttng.tmem_load %acc[%done] : !acc -> !wide
      %half = arith.truncf %product : !wide to !tile
      tt.descriptor_store %out[%i, %c0], %half : !desc, !tile
      scf.yield %read : !token
    } {tt.warp_specialize}
    tt.return
  }
}
