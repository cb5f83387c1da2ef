// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// Async work has to be waited for before the kernel ends, and before its result is read.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 128, 16]}>
#unswizzled = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 16, rank = 1}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#narrow = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
!values = tensor<128x128xf16, #rows>
!product = tensor<128x128xf32, #mma>
!pointers = tensor<128x128x!tt.ptr<f16>, #rows>
!desc = !tt.tensordesc<128x128xf16, #tiled>
!response = !ttg.memdesc<2xi64, #flat, #smem, mutable>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (use after free): @ends_under_cp_async: the kernel ends
tt.func public @ends_under_cp_async(%pointers: !pointers) {
  %tile = ttg.local_alloc : () -> !tile
  %1 = ttg.async_copy_global_to_local %pointers, %tile : !pointers -> !tile
  %2 = ttg.async_commit_group
  tt.return
}

// CHECK: fault (use after free): @ends_under_wgmma: the kernel ends
tt.func public @ends_under_wgmma() {
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %running = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  tt.return
}

// CHECK: fault (use after free): @mma_after_the_last_commit: the kernel ends
tt.func public @mma_after_the_last_commit() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
  ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true {is_async} : !tile, !tile, !acc
  ttng.wait_barrier %done, %c0 : !bar
  tt.return
}

// Store groups are each partition's own.
// CHECK: fault (use after free): @store_of_a_worker: the kernel ends
tt.func public @store_of_a_worker(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    nvws.warp_group.return
  }
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: ok (proved): @ends_under_a_commit{{:| }}
// CHECK: warning (late commit): {{.*}} lands after the kernel ends
tt.func public @ends_under_a_commit() {
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  ttng.tc_gen5_commit %done : !bar
  tt.return
}

// CHECK: fault (unawaited result): @result_before_the_wait{{:| }}
tt.func public @result_before_the_wait() {
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %running = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  %1 = arith.addf %running, %running : !product
  %product = ttng.warp_group_dot_wait %running {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: fault (unawaited result): @wait_leaves_it_pending{{:| }}
tt.func public @wait_leaves_it_pending() {
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %running = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  %early = ttng.warp_group_dot_wait %running {pendings = 1 : i32} : !product
  %1 = arith.addf %early, %early : !product
  %product = ttng.warp_group_dot_wait %early {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: ok (proved): @older_result{{:| }}
tt.func public @older_result() {
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %old = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  %new = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  %ready = ttng.warp_group_dot_wait %old {pendings = 1 : i32} : !product
  %1 = arith.addf %ready, %ready : !product
  %product = ttng.warp_group_dot_wait %new {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: fault (unawaited result): @result_of_the_last_trip{{:| }}
// CHECK: arguments: n=2
tt.func public @result_of_the_last_trip(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start) -> (!product) : i32 {
    %1 = arith.addf %sum, %sum : !product
    %running = ttng.warp_group_dot %tile, %tile, %sum {isAsync = true} : !tile * !tile -> !product
    scf.yield %running : !product
  }
  %product = ttng.warp_group_dot_wait %last {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: ok (proved): @one_trip_behind{{:| }}
tt.func public @one_trip_behind(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> (!product) : i32 {
    %new = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
    %ready = ttng.warp_group_dot_wait %old {pendings = 1 : i32} : !product
    %1 = arith.addf %ready, %ready : !product
    scf.yield %new : !product
  }
  %product = ttng.warp_group_dot_wait %last {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: fault (unawaited result): @wait_in_one_branch{{:| }}
// CHECK: arguments: flag=0
tt.func public @wait_in_one_branch(%flag: i1) {
  %start = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %running = ttng.warp_group_dot %tile, %tile, %start {isAsync = true} : !tile * !tile -> !product
  %either = scf.if %flag -> (!product) {
    %ready = ttng.warp_group_dot_wait %running {pendings = 0 : i32} : !product
    scf.yield %ready : !product
  } else {
    scf.yield %running : !product
  }
  %1 = arith.addf %either, %either : !product
  %product = ttng.warp_group_dot_wait %either {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: fault (misaligned): @store_from_a_short_slot: {{.*}} aligned to 128 bytes, and it starts 64 bytes past that
tt.func public @store_from_a_short_slot() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ring = ttg.local_alloc : () -> !ttg.memdesc<2x32xf16, #unswizzled, #smem, mutable>
  %slot = ttg.memdesc_index %ring[%c1] : !ttg.memdesc<2x32xf16, #unswizzled, #smem, mutable> -> !ttg.memdesc<32xf16, #unswizzled, #smem, mutable>
  %short = ub.poison : !tt.tensordesc<32xf16, #unswizzled>
  ttng.async_tma_copy_local_to_global %short[%c0] %slot : !tt.tensordesc<32xf16, #unswizzled>, !ttg.memdesc<32xf16, #unswizzled, #smem, mutable>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (misaligned): @rows_of_borrowed_memory: {{.*}} it starts 64 bytes past that
tt.func public @rows_of_borrowed_memory() {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !ttg.memdesc<4x16xf16, #narrow, #smem, mutable>
  %borrowed = ttg.memdesc_reinterpret %tile : !ttg.memdesc<4x16xf16, #narrow, #smem, mutable> -> !ttg.memdesc<8x8xf16, #narrow, #smem, mutable>
  %rows = ttg.memdesc_subslice %borrowed[4, 0] : !ttg.memdesc<8x8xf16, #narrow, #smem, mutable> -> !ttg.memdesc<4x8xf16, #narrow, #smem, mutable, 8x8>
  %short = ub.poison : !tt.tensordesc<4x8xf16, #narrow>
  ttng.async_tma_copy_local_to_global %short[%c0, %c0] %rows : !tt.tensordesc<4x8xf16, #narrow>, !ttg.memdesc<4x8xf16, #narrow, #smem, mutable, 8x8>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (misaligned): @stated_offset_off_alignment{{:| }}
tt.func public @stated_offset_off_alignment(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc {allocation.offset = 16 : i32} : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (misaligned): @stated_offset_within_a_swizzle: {{.*}} aligned to 1024 bytes
tt.func public @stated_offset_within_a_swizzle(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc {allocation.offset = 128 : i32} : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (request after refusal): @asks_whatever_the_answer{{:| }}
// CHECK: arguments: clc_is_canceled=0
tt.func public @asks_whatever_the_answer() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %response = ttg.local_alloc : () -> !response
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.barrier_expect %full, 16, %true : !bar
  ttng.clc_try_cancel %response, %full : !response, !bar
  ttng.wait_barrier %full, %c0 : !bar
  %answer = ttng.clc_load_result %response : !response -> i128
  %is_taken = ttng.clc_is_canceled %answer : i128 -> i1
  scf.if %is_taken {
    ttng.fence_async_shared {bCluster = false}
  }
  ttng.barrier_expect %full, 16, %true : !bar
  ttng.clc_try_cancel %response, %full : !response, !bar
  ttng.wait_barrier %full, %c1 : !bar
  tt.return
}

// CHECK: fault (request after refusal): @asks_again_in_a_worker{{:| }}
tt.func public @asks_again_in_a_worker() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %response = ttg.local_alloc : () -> !response
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.barrier_expect %full, 16, %true : !bar
  ttng.clc_try_cancel %response, %full : !response, !bar
  ttng.wait_barrier %full, %c0 : !bar
  %answer = ttng.clc_load_result %response : !response -> i128
  %is_taken = ttng.clc_is_canceled %answer : i128 -> i1
  scf.if %is_taken {
    ttng.fence_async_shared {bCluster = false}
  }
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.barrier_expect %full, 16, %true : !bar
    ttng.clc_try_cancel %response, %full : !response, !bar
    ttng.wait_barrier %full, %c1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @asks_only_after_work{{:| }}
tt.func public @asks_only_after_work() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %response = ttg.local_alloc : () -> !response
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.barrier_expect %full, 16, %true : !bar
  ttng.clc_try_cancel %response, %full : !response, !bar
  ttng.wait_barrier %full, %c0 : !bar
  %answer = ttng.clc_load_result %response : !response -> i128
  %is_taken = ttng.clc_is_canceled %answer : i128 -> i1
  scf.if %is_taken {
    ttng.barrier_expect %full, 16, %true : !bar
    ttng.clc_try_cancel %response, %full : !response, !bar
    ttng.wait_barrier %full, %c1 : !bar
  }
  tt.return
}

// The run goes on past the first.
// CHECK: fault (race): @two_faults{{:| }}
// CHECK: error (use after free): the kernel ends
tt.func public @two_faults(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  tt.return
}
}
