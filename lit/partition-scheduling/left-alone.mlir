// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling=remarks=true --verify-diagnostics
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling --tritongpu-partition-loops 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark --implicit-check-not=nvws.warp_group

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK: ttg.partition.stages = [0 : i32]
  tt.func @copy(%in: !desc, %out: !desc, %n: i32) {
    // expected-remark @below {{this loop is not specialised: it has no MMA}}
    scf.for %i = %n to %n step %n : i32 {
      %tile = tt.descriptor_load %in[%i, %n] : !desc -> !tile
      tt.descriptor_store %out[%i, %n], %tile : !desc, !tile
    } {tt.warp_specialize}
    tt.return
  }

  // CHECK: } {tt.warp_specialize}
  tt.func @pointers(%to: !tt.ptr<i32>, %n: i32) {
    // expected-remark @below {{this loop is not specialised: it neither loads nor stores through a tensor descriptor}}
    scf.for %i = %n to %n step %n : i32 {
      tt.store %to, %i : !tt.ptr<i32>
    } {tt.warp_specialize}
    tt.return
  }
}
