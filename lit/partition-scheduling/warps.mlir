// Three stores with nothing between them would get a partition each. With 16 warps in the kernel and tiles too large to
// give any of them fewer, that is more than a CTA has, so they share.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [16, 1], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
!large = tensor<256x256xf32, #regs>
!small = tensor<64x64xf32, #regs>
!large_desc = !tt.tensordesc<256x256xf32, #shared>
!small_desc = !tt.tensordesc<64x64xf32, #shared>
module attributes {"ttg.num-warps" = 16 : i32, ttg.target = "cuda:100"} {
  // CHECK-LABEL: @large
  // CHECK: ttg.partition.stages = [0 : i32]
  tt.func @large(%in: !large_desc, %n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      %a = tt.descriptor_load %in[%i, %n] : !large_desc -> !large
      tt.descriptor_store %in[%n, %i], %a : !large_desc, !large
      %b = tt.descriptor_load %in[%i, %n] : !large_desc -> !large
      tt.descriptor_store %in[%n, %i], %b : !large_desc, !large
      %c = tt.descriptor_load %in[%i, %n] : !large_desc -> !large
      tt.descriptor_store %in[%n, %i], %c : !large_desc, !large
    } {tt.warp_specialize}
    tt.return
  }

  // CHECK-LABEL: @small
  // CHECK: ttg.partition.stages = [0 : i32, 0 : i32, 0 : i32]
  tt.func @small(%in: !small_desc, %n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      %a = tt.descriptor_load %in[%i, %n] : !small_desc -> !small
      tt.descriptor_store %in[%n, %i], %a : !small_desc, !small
      %b = tt.descriptor_load %in[%i, %n] : !small_desc -> !small
      tt.descriptor_store %in[%n, %i], %b : !small_desc, !small
      %c = tt.descriptor_load %in[%i, %n] : !small_desc -> !small
      tt.descriptor_store %in[%n, %i], %c : !small_desc, !small
    } {tt.warp_specialize}
    tt.return
  }
}
