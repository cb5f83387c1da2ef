// RUN: not aref-check --triton-version=3.8 %s | FileCheck %s

// 3.8 adds fewer cluster barriers than 3.9.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[1]]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16, CGALayout = [[1, 0]]}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
#columns = #ttg.blocked<{sizePerThread = [8, 1], threadsPerWarp = [8, 4], warpsPerCTA = [1, 4], order = [0, 1], CGALayout = [[0, 1]]}>
#copied = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16, CGALayout = [[0, 0]]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1, CGALayout = [[1, 0]]>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<2xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<256x128xf16, #tiled, #smem, mutable>
!copy = !ttg.memdesc<128x128xf16, #copied, #smem, mutable>
!acc = !ttg.memdesc<256x128xf32, #tmem, #ttng.tensor_memory, mutable>
!values = tensor<256x128xf16, #rows>
!across = tensor<256x128xf16, #columns>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (use after free): @peer_ends_under_a_load{{:| }}
tt.func public @peer_ends_under_a_load() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  ttng.cluster_barrier
  %1 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// CHECK: ok (proved): @meeting_before_the_end{{:| }}
tt.func public @meeting_before_the_end() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  ttng.cluster_barrier
  %1 = ttg.local_load %tile : !tile -> !across
  ttng.cluster_barrier
  tt.return
}

// CHECK: fault (use before init): @commit_before_the_peers_init{{:| }}
tt.func public @commit_before_the_peers_init() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %right = ttg.local_alloc : () -> !copy
  %acc = ttng.tmem_alloc : () -> !acc
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 2 : !bar
  ttng.tc_gen5_mma %tile, %right, %acc, %true, %true, %done[%true] {is_async, multicast} : !tile, !copy, !acc, !bar
  ttng.wait_barrier %done, %c0 deps %tile, %right : !bar, !tile, !copy
  ttng.inval_barrier %done : !bar
  tt.return
}
}
