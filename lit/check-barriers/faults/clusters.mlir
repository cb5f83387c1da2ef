// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// Two CTAs. A `!bar` is in each, and a `!lead` in the first alone.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[1]]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16, CGALayout = [[1, 0]]}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
#columns = #ttg.blocked<{sizePerThread = [8, 1], threadsPerWarp = [8, 4], warpsPerCTA = [1, 4], order = [0, 1], CGALayout = [[0, 1]]}>
#in_lead = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[0]]}>
#copied = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16, CGALayout = [[0, 0]]}>
#everywhere = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[0, 0]]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1, CGALayout = [[1, 0]]>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<2xi64, #flat, #smem, mutable>
!lead = !ttg.memdesc<1xi64, #in_lead, #smem, mutable>
!tile = !ttg.memdesc<256x128xf16, #tiled, #smem, mutable>
!copy = !ttg.memdesc<128x128xf16, #copied, #smem, mutable>
!acc = !ttg.memdesc<256x128xf32, #tmem, #ttng.tensor_memory, mutable>
!values = tensor<256x128xf16, #rows>
!across = tensor<256x128xf16, #columns>
!all = tensor<128x128xf16, #everywhere>
!desc = !tt.tensordesc<256x128xf16, #tiled>
!shared_desc = !tt.tensordesc<128x128xf16, #copied>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (race): @peer_reads_too_early: {{.*}} of CTA {{[01]}}
tt.func public @peer_reads_too_early() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  %1 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// CHECK: fault (race): @relaxed_meeting{{:| }}
tt.func public @relaxed_meeting() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  ttng.cluster_barrier {relaxed = true}
  %1 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// CHECK: ok (proved): @exchange{{:| }}
tt.func public @exchange() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  ttng.cluster_barrier
  %1 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// A conversion across CTAs holds a cluster barrier.
// CHECK: ok (proved): @exchange_through_a_conversion{{:| }}
tt.func public @exchange_through_a_conversion() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  %1 = ttg.convert_layout %zeros : !values -> !across
  %2 = ttg.local_load %tile : !tile -> !across
  tt.print "" {hex = false, isSigned = array<i32: 0>} : %1 : !across
  tt.return
}

// Triton erases it, and its meeting with it.
// CHECK: fault (race): @unused_conversion{{:| }}
tt.func public @unused_conversion() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : !values -> !tile
  %1 = ttg.convert_layout %zeros : !values -> !across
  %2 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// Each CTA stores all that it has in its registers, so also into its peer's part.
// CHECK: fault (race): @both_store_everything{{:| }}
tt.func public @both_store_everything() {
  %zeros = arith.constant dense<0.0> : tensor<256x128xf16, #everywhere>
  %tile = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %tile : tensor<256x128xf16, #everywhere> -> !tile
  %1 = ttg.local_load %tile : !tile -> !values
  tt.return
}

// CHECK: fault (race): @meeting_of_another_partition{{:| }}
tt.func public @meeting_of_another_partition() {
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.cluster_barrier
    %1 = ttg.local_load %tile : !tile -> !across
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.cluster_barrier
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @meeting_finishes_no_copy{{:| }}
tt.func public @meeting_finishes_no_copy(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %full, %true : !desc, !bar -> !tile
  ttng.cluster_barrier
  %1 = ttg.local_load %tile : !tile -> !across
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// CHECK: fault (race): @peer_skips_the_wait: {{.*}} of CTA 1 reads %tile of CTA 1
tt.func public @peer_skips_the_wait() {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %done = ttg.local_alloc : () -> !lead
  ttng.init_barrier %done, 1 : !lead
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %done, %c0 : !lead
    %1 = ttg.local_load %tile : !tile -> !values
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %done, 1 : !lead
    nvws.warp_group.return
  }
  ttng.cluster_barrier
  tt.return
}

// CHECK: fault (race): @multicast_over_a_reader{{:| }}
tt.func public @multicast_over_a_reader(%shared: !shared_desc) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !copy
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.wait_barrier %full, %c1 : !bar
  %1 = ttg.local_load %tile : !copy -> !all
  ttng.fence_async_shared {bCluster = false}
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %shared[%c0, %c0] %tile, %full, %true {multicast} : !shared_desc, !bar -> !copy
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// CHECK: ok (proved): @multicast_after_a_meeting{{:| }}
tt.func public @multicast_after_a_meeting(%shared: !shared_desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !copy
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  %1 = ttg.local_load %tile : !copy -> !all
  ttng.fence_async_shared {bCluster = false}
  ttng.cluster_barrier
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %shared[%c0, %c0] %tile, %full, %true {multicast} : !shared_desc, !bar -> !copy
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// Triton multiplies the count by the size of the group.
// CHECK: fault (deadlock): @count_scaled_by_hand: default of CTA 0 waits for ever on %done of CTA 0
tt.func public @count_scaled_by_hand() {
  %c0 = arith.constant 0 : i32
  %done = ttg.local_alloc : () -> !lead
  ttng.init_barrier %done, 2 : !lead
  ttng.arrive_barrier %done, 1 : !lead
  ttng.wait_barrier %done, %c0 : !lead
  tt.return
}

// CHECK: fault (use after invalidate): @lead_invalidates_early{{:| }}
tt.func public @lead_invalidates_early() {
  %done = ttg.local_alloc : () -> !lead
  ttng.init_barrier %done, 1 : !lead
  ttng.arrive_barrier %done, 1 : !lead
  ttng.inval_barrier %done : !lead
  tt.return
}

// CHECK: fault ({{.*}}): @multicast_commit_counted_once{{:| }}
tt.func public @multicast_commit_counted_once() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %right = ttg.local_alloc : () -> !copy
  %acc = ttng.tmem_alloc : () -> !acc
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  ttng.tc_gen5_mma %tile, %right, %acc, %true, %true, %done[%true] {is_async, multicast} : !tile, !copy, !acc, !bar
  ttng.wait_barrier %done, %c0 deps %tile, %right : !bar, !tile, !copy
  ttng.cluster_barrier
  ttng.inval_barrier %done : !bar
  tt.return
}

// CHECK: ok (proved): @multicast_commit_counted_twice{{:| }}
tt.func public @multicast_commit_counted_twice() {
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

// Only the first CTA's work is released.
// CHECK: fault (race): @arrival_from_the_lead_alone{{:| }}
tt.func public @arrival_from_the_lead_alone() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.wait_barrier %full, %c1 : !bar
  ttng.cluster_barrier
  ttg.local_store %zeros, %tile : !values -> !tile
  ttng.arrive_barrier %full, 1 {fromCTA = 0 : i32} : !bar
  ttng.wait_barrier %full, %c0 : !bar
  %1 = ttg.local_load %tile : !tile -> !across
  tt.return
}

// Each CTA gets the same result from an atomic.
// CHECK: ok (proved): @one_ticket_for_all{{:| }}
tt.func public @one_ticket_for_all(%counts: !tt.ptr<i32>) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %ticket = tt.atomic_rmw add, relaxed, gpu, %counts, %c1 : (!tt.ptr<i32>, i32) -> i32
  %is_last = arith.cmpi eq, %ticket, %c2 : i32
  scf.if %is_last {
    ttng.cluster_barrier
  }
  tt.return
}

// CHECK: fault (deadlock): @meeting_in_one_cta{{:| }}
tt.func public @meeting_in_one_cta() {
  %c0 = arith.constant 0 : i32
  %rank = tt.elementwise_inline_asm "mov.u32 $0, %cluster_ctarank;" {constraints = "=r", packed_element = 1 : i32, pure = true} -> i32
  %is_first = arith.cmpi eq, %rank, %c0 : i32
  scf.if %is_first {
    ttng.cluster_barrier
  }
  tt.return
}
}
