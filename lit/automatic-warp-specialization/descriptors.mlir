// A descriptor that the loop makes gets one copy more than there are stages. Its counter steps only when it is made.
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization=num-stages=2 | FileCheck %s
// RUN: not aref-opt %S/Inputs/empty.mlir --triton-version=3.7 --tritongpu-automatic-warp-specialization 2>&1 | FileCheck %s --check-prefix=OLD

// OLD: error: warp specialisation needs IR of Triton 3.8 or later

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK:      %[[RING:.*]] = ttg.global_scratch_alloc {alignment = 128 : i32, nbytes = 384 : i32}
  // CHECK:      scf.for {{.*}}iter_args(%[[COUNT:.*]] = %{{.*}}) -> (i32)
  // CHECK:        %[[NEXT:.*]] = scf.if
  // CHECK:          %[[MAP:.*]] = tt.addptr %[[RING]]
  // CHECK:          ttng.tensormap_create %[[MAP]], {{.*}}elem_type = 6 : i32, fill_mode = 0 : i32, interleave_layout = 0 : i32, swizzle_mode = 3
  // CHECK-NEXT:     ttng.tensormap_fenceproxy_acquire %[[MAP]]
  // CHECK:        } else {
  // CHECK-NEXT:     scf.yield %[[COUNT]]
  // CHECK:        scf.yield {{.*}}%[[NEXT]]
  tt.func @copies(%base: !tt.ptr<f16>, %stride: i64, %tile: !tile, %wanted: i1, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c64 = arith.constant 64 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      scf.if %wanted {
        %out = tt.make_tensor_descriptor %base, [%i, %c64], [%stride, %stride] : !tt.ptr<f16>, !desc
        tt.descriptor_store %out[%i, %c0], %tile : !desc, !tile
      }
    } {tt.warp_specialize}
    tt.return
  }
}
