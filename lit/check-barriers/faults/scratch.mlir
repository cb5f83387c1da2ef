// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// Each op runs while the TMA still reads a dead tile, whose bytes its scratch memory would take.

#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#columns = #ttg.blocked<{sizePerThread = [8, 1], threadsPerWarp = [8, 4], warpsPerCTA = [1, 4], order = [0, 1]}>
#line = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#in_each_warp = #ttg.linear<{register = [[32], [64]], lane = [[1], [2], [4], [8], [16]], warp = [[0], [0]], block = []}>
#in_each_thread = #ttg.linear<{register = [[1], [2], [4], [8], [16]], lane = [[0], [0], [0], [0], [0]], warp = [[32], [64]], block = []}>
#lanes_swapped = #ttg.linear<{register = [], lane = [[2], [1], [4], [8], [16]], warp = [[32], [64]], block = []}>
#smem = #ttg.shared_memory
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!values = tensor<128x128xf16, #rows>
!desc = !tt.tensordesc<128x128xf16, #tiled>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// Each warp has all that it needs, and Triton still goes through memory.
// CHECK: fault (race): @from_copies_in_warps{{:| }}
tt.func public @from_copies_in_warps(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %zeros = arith.constant dense<0> : tensor<128xi32, #in_each_warp>
  %1 = ttg.convert_layout %zeros : tensor<128xi32, #in_each_warp> -> tensor<128xi32, #line>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// So it does if several bits of a thread's number gain a meaning.
// CHECK: fault (race): @from_copies_in_threads{{:| }}
tt.func public @from_copies_in_threads(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %zeros = arith.constant dense<0> : tensor<128xi32, #in_each_thread>
  %1 = ttg.convert_layout %zeros : tensor<128xi32, #in_each_thread> -> tensor<128xi32, #line>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// Threads of one warp trade their elements.
// CHECK: ok (proved): @by_shuffles{{:| }}
tt.func public @by_shuffles(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %zeros = arith.constant dense<0> : tensor<128xi32, #line>
  %1 = ttg.convert_layout %zeros : tensor<128xi32, #line> -> tensor<128xi32, #lanes_swapped>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// A row and its indices lie in the same threads.
// CHECK: ok (proved): @gather_in_a_warp{{:| }}
tt.func public @gather_in_a_warp(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %zeros = arith.constant dense<0.0> : !values
  %indices = arith.constant dense<0> : tensor<128x128xi32, #rows>
  %1 = tt.gather %zeros[%indices] {axis = 1 : i32} : (!values, tensor<128x128xi32, #rows>) -> tensor<128x128xf16, #rows>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// Here they do not.
// CHECK: fault (race): @gather_by_other_warps{{:| }}
tt.func public @gather_by_other_warps(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %zeros = arith.constant dense<0.0> : !values
  %indices = arith.constant dense<0> : tensor<128x128xi32, #columns>
  %1 = tt.gather %zeros[%indices] {axis = 1 : i32} : (!values, tensor<128x128xi32, #columns>) -> tensor<128x128xf16, #columns>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault ({{.*}}): @stated_on_a_live_tile: {{.*}}the scratch memory of ttg.convert_layout
tt.func public @stated_on_a_live_tile() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc %zeros {allocation.offset = 0 : i32} : (!values) -> !tile
  %1 = ttg.convert_layout %zeros {allocation.offset = 1024 : i32} : !values -> tensor<128x128xf16, #columns>
  %2 = ttg.local_load %tile : !tile -> !values
  tt.return
}
}
