// A view that two partitions use is taken in each. In 3.8 the first copy gets only one of its partition's users.
// RUN: aref-opt %s --triton-version=3.8 --tritongpu-partition-scheduling | FileCheck %s --check-prefixes=CHECK,V38
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling | FileCheck %s --check-prefixes=CHECK,V39

// CHECK:     %[[FIRST:.*]] = tt.broadcast {{.*}}array<i32: 0>
// CHECK:     %[[SECOND:.*]] = tt.broadcast {{.*}}array<i32: 1>
// V38:       %[[BOTH:.*]] = tt.broadcast {{.*}}array<i32: 0, 1>
// V38-NEXT:  tt.descriptor_store %{{.*}}, %[[BOTH]]
// V39-NEXT:  tt.descriptor_store %{{.*}}, %[[FIRST]]
// CHECK-NEXT: tt.descriptor_store %{{.*}}, %[[FIRST]]
// CHECK-NEXT: tt.descriptor_store %{{.*}}, %[[SECOND]]

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!column = tensor<128x1xf16, #regs>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @shared_view(%out: !desc, %column: !column, %n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      %negated = arith.negf %column {data, ttg.partition = array<i32: 0>} : !column
      %tile = tt.broadcast %negated : !column -> !tile
      tt.descriptor_store %out[%i, %i], %tile {ttg.partition = array<i32: 0>} : !desc, !tile
      tt.descriptor_store %out[%i, %n], %tile {ttg.partition = array<i32: 0>} : !desc, !tile
      tt.descriptor_store %out[%n, %i], %tile {ttg.partition = array<i32: 1>} : !desc, !tile
    } {tt.warp_specialize}
    tt.return
  }
}
