// RUN: not aref-check %s | FileCheck %s

#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
!square = !ttg.memdesc<64x64xf16, #tiled, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {

// CHECK: ok (proved): @awaited
tt.func @awaited(%zero: tensor<64x64xf32, #mma>, %data: tensor<64x64xf16, #mma>) {
  %square = ttg.local_alloc : () -> !square
  %dot = ttng.warp_group_dot %square, %square, %zero {isAsync = true} : !square * !square -> tensor<64x64xf32, #mma>
  %done = ttng.warp_group_dot_wait %dot {pendings = 0 : i32} : tensor<64x64xf32, #mma>
  ttg.local_store %data, %square : tensor<64x64xf16, #mma> -> !square
  tt.return
}

// CHECK: fault (race): @pending: default writes %square while it still reads %square by wgmma
tt.func @pending(%zero: tensor<64x64xf32, #mma>, %data: tensor<64x64xf16, #mma>) {
  %square = ttg.local_alloc : () -> !square
  %dot = ttng.warp_group_dot %square, %square, %zero {isAsync = true} : !square * !square -> tensor<64x64xf32, #mma>
  %done = ttng.warp_group_dot_wait %dot {pendings = 1 : i32} : tensor<64x64xf32, #mma>
  ttg.local_store %data, %square : tensor<64x64xf16, #mma> -> !square
  tt.return
}
}
