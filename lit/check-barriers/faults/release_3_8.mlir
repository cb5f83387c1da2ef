// RUN: not aref-check --triton-version=3.8 %s | FileCheck %s

// What 3.8 does not add, and 3.9 does.

#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#smem = #ttg.shared_memory
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!values = tensor<128x128xf16, #rows>
!desc = !tt.tensordesc<128x128xf16, #tiled>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (missing fence): @worker_before_the_join{{:| }}
tt.func public @worker_before_the_join(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: ok (proved): @default_before_the_join{{:| }}
tt.func public @default_before_the_join(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    nvws.warp_group.return
  }
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}
}
