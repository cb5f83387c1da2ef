// RUN: not aref-check %s | FileCheck %s

// For each engine, an access that is waited for and one that is not.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#rows = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x64xf16, #tiled, #smem, mutable>
!tiles = !ttg.memdesc<3x128x64xf16, #tiled, #smem, mutable>
!square = !ttg.memdesc<64x64xf16, #tiled, #smem, mutable>
!half = !ttg.memdesc<64x64xf16, #tiled, #smem, mutable, 128x64>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!desc = !tt.tensordesc<128x64xf16, #tiled>
!regs = tensor<128x64xf16, #rows>
!sums = tensor<128x64xf32, #rows>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: ok (proved): @handed_over
tt.func @handed_over(%data: !regs) {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    %seen = ttg.local_load %tile : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %data, %tile : !regs -> !tile
    ttng.arrive_barrier %bar, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @released_early: partition0 reads %tile while partition1 writes %tile, with no barrier between them
tt.func @released_early(%data: !regs) {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    %seen = ttg.local_load %tile : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.arrive_barrier %bar, 1 : !bar
    ttg.local_store %data, %tile : !regs -> !tile
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): nothing to check, since @two_halves has no barrier or async op
tt.func @two_halves(%data: tensor<64x64xf16, #rows>) {
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    %half = ttg.memdesc_subslice %tile[0, 0] : !tile -> !half
    ttg.local_store %data, %half : tensor<64x64xf16, #rows> -> !half
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %half = ttg.memdesc_subslice %tile[64, 0] : !tile -> !half
    ttg.local_store %data, %half : tensor<64x64xf16, #rows> -> !half
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @same_half: partition1 writes %tile[64:128] while partition0 writes %tile[64:128]
tt.func @same_half(%data: tensor<64x64xf16, #rows>) {
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    %half = ttg.memdesc_subslice %tile[64, 0] : !tile -> !half
    ttg.local_store %data, %half : tensor<64x64xf16, #rows> -> !half
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %half = ttg.memdesc_subslice %tile[64, 0] : !tile -> !half
    ttg.local_store %data, %half : tensor<64x64xf16, #rows> -> !half
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): nothing to check, since @reinterpreted_other_slot
tt.func @reinterpreted_other_slot(%data: tensor<64x64xf16, #rows>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %pool = ttg.local_alloc : () -> !tiles
  %tile = ttg.memdesc_index %pool[%c0] : !tiles -> !tile
  %other = ttg.memdesc_index %pool[%c1] : !tiles -> !tile
  %pair = ttg.memdesc_reinterpret %other : !tile -> !ttg.memdesc<2x64x64xf16, #tiled, #smem, mutable>
  %second = ttg.memdesc_index %pair[%c1] : !ttg.memdesc<2x64x64xf16, #tiled, #smem, mutable> -> !square
  nvws.warp_group
  partition0 num_warps(4) {
    %seen = ttg.local_load %tile : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %data, %second : tensor<64x64xf16, #rows> -> !square
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @reinterpreted_same_slot
tt.func @reinterpreted_same_slot(%data: tensor<64x64xf16, #rows>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %pool = ttg.local_alloc : () -> !tiles
  %tile = ttg.memdesc_index %pool[%c0] : !tiles -> !tile
  %other = ttg.memdesc_index %pool[%c0] : !tiles -> !tile
  %pair = ttg.memdesc_reinterpret %other : !tile -> !ttg.memdesc<2x64x64xf16, #tiled, #smem, mutable>
  %second = ttg.memdesc_index %pair[%c1] : !ttg.memdesc<2x64x64xf16, #tiled, #smem, mutable> -> !square
  nvws.warp_group
  partition0 num_warps(4) {
    %seen = ttg.local_load %tile : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %data, %second : tensor<64x64xf16, #rows> -> !square
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @tma_load: default reads %tile while it still copies 16384 bytes into %tile
tt.func @tma_load(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  ttng.barrier_expect %bar, 16384, %true : !bar
  ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %bar, %true : !desc, !bar -> !tile
  %seen = ttg.local_load %tile : !tile -> !regs
  ttng.wait_barrier %bar, %c0 : !bar
  tt.return
}

// A copy's end publishes the copy alone.
// CHECK: fault (race): @store_after_expect: partition0 reads %note while partition1 writes %note
tt.func @store_after_expect(%desc: !desc, %data: !regs) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %note = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    %seen = ttg.local_load %note : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.barrier_expect %bar, 16384, %true : !bar
    ttg.local_store %data, %note : !regs -> !tile
    ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %bar, %true : !desc, !bar -> !tile
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @tma_store_awaited
tt.func @tma_store_awaited(%desc: !desc, %data: !regs) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  ttg.local_store %data, %tile : !regs -> !tile
  tt.return
}

// CHECK: fault (race): @tma_store_pending: default writes %tile while it still reads %tile by TMA store
tt.func @tma_store_pending(%desc: !desc, %data: !regs) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttng.async_tma_store_wait {pendings = 1 : i32}
  ttg.local_store %data, %tile : !regs -> !tile
  tt.return
}

// CHECK: fault (use after free): @tma_store_outlives_kernel: the kernel ends, freeing its memory, while default reads
tt.func @tma_store_outlives_kernel(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  tt.return
}

// An allocation in a loop is the same memory on each trip.
// CHECK: fault (race): @allocated_again:
// CHECK-NEXT: arguments: n=2
tt.func @allocated_again(%desc: !desc, %data: !regs, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %tile = ttg.local_alloc %data : (!regs) -> !tile
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  }
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: ok (proved): @cp_async_awaited
tt.func @cp_async_awaited(%from: tensor<128x64x!tt.ptr<f16>, #rows>) {
  %tile = ttg.local_alloc : () -> !tile
  %copied = ttg.async_copy_global_to_local %from, %tile : tensor<128x64x!tt.ptr<f16>, #rows> -> !tile
  %group = ttg.async_commit_group
  %done = ttg.async_wait {num = 0 : i32}
  %seen = ttg.local_load %tile : !tile -> !regs
  tt.return
}

// CHECK: fault (race): @cp_async_uncommitted: default reads %tile while it still writes %tile by cp.async
tt.func @cp_async_uncommitted(%from: tensor<128x64x!tt.ptr<f16>, #rows>) {
  %tile = ttg.local_alloc : () -> !tile
  %copied = ttg.async_copy_global_to_local %from, %tile : tensor<128x64x!tt.ptr<f16>, #rows> -> !tile
  %done = ttg.async_wait {num = 0 : i32}
  %seen = ttg.local_load %tile : !tile -> !regs
  tt.return
}

// Each of the 128 threads arrives.
// CHECK: ok (proved): @cp_async_arrives
tt.func @cp_async_arrives(%from: tensor<128x64x!tt.ptr<f16>, #rows>) {
  %c0 = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 128 : !bar
  %tile = ttg.local_alloc : () -> !tile
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %bar, %c0 : !bar
    %seen = ttg.local_load %tile : !tile -> !regs
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %copied = ttg.async_copy_global_to_local %from, %tile : tensor<128x64x!tt.ptr<f16>, #rows> -> !tile
    ttng.async_copy_mbarrier_arrive %bar {noIncrement} : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @mma_committed
tt.func @mma_committed() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %square = ttg.local_alloc : () -> !square
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %square, %acc, %true, %true {is_async} : !tile, !square, !acc
  ttng.tc_gen5_mma %tile, %square, %acc, %true, %true {is_async} : !tile, !square, !acc
  ttng.tc_gen5_commit %bar : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  %sums = ttng.tmem_load %acc : !acc -> !sums
  tt.return
}

// CHECK: fault (race): @mma_arrives: default reads %acc while it still accumulates into %acc by tcgen05
tt.func @mma_arrives() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %square = ttg.local_alloc : () -> !square
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %square, %acc, %true, %true {is_async} : !tile, !square, !acc
  ttng.arrive_barrier %bar, 1 : !bar
  ttng.wait_barrier %bar, %c0 : !bar
  %sums = ttng.tmem_load %acc : !acc -> !sums
  tt.return
}

// Without is_async, Triton will make an MMA wait, and Gluon will not.
// CHECK: ok (proved): @mma_from_triton
tt.func @mma_from_triton() {
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %square = ttg.local_alloc : () -> !square
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %square, %acc, %true, %true : !tile, !square, !acc
  %sums = ttng.tmem_load %acc : !acc -> !sums
  tt.return
}

// CHECK: fault (race): @mma_from_gluon
tt.func @mma_from_gluon() {
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %square = ttg.local_alloc : () -> !square
  %acc = ttng.tmem_alloc : () -> !acc
  %token = ttng.tc_gen5_mma %tile, %square, %acc[], %true, %true : !tile, !square, !acc
  %sums = ttng.tmem_load %acc : !acc -> !sums
  tt.return
}
}
