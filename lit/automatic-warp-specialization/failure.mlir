// A step late in the pass refuses, and the module is as it was.
// RUN: not aref-opt %s --triton-version=3.9 --tritongpu-automatic-warp-specialization --mlir-print-ir-after-failure 2>&1 \
// RUN:   | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
!tile = tensor<128x64xf16, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK:      IR Dump After {{.*}}tritongpu-automatic-warp-specialization
  // CHECK-NOT:    ttg.partition
  // CHECK:        tt.make_tensor_descriptor
  // CHECK-NOT:    ttg.partition
  // CHECK:      error: 'tt.make_tensor_descriptor' op gives a descriptor with no layout
  tt.func @no_layout(%base: !tt.ptr<f16>, %stride: i64, %tile: !tile, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c64 = arith.constant 64 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %out = tt.make_tensor_descriptor %base, [%i, %c64], [%stride, %stride] : !tt.ptr<f16>, !tt.tensordesc<128x64xf16>
      tt.descriptor_store %out[%i, %c0], %tile : !tt.tensordesc<128x64xf16>, !tile
    } {tt.warp_specialize}
    tt.return
  }
}
