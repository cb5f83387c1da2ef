// RUN: not aref-check --triton-version=3.7 %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: not aref-check --triton-version=3.6 %s | FileCheck %s --check-prefixes=CHECK,OLD

// Up to 3.7, one warp runs an expect or a commit, and the others may lag behind.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#columns = #ttg.blocked<{sizePerThread = [8, 1], threadsPerWarp = [8, 4], warpsPerCTA = [1, 4], order = [0, 1]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!values = tensor<128x128xf16, #rows>
!across = tensor<128x128xf16, #columns>
!half = !ttg.memdesc<64x128xf16, #tiled, #smem, mutable, 128x128>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (race): @expect_after_a_load{{:| }}
// CHECK: note: up to Triton 3.7
tt.func public @expect_after_a_load() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @expect_after_a_barrier{{:| }}
tt.func public @expect_after_a_barrier() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    gpu.barrier
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: ok (proved): @expect_in_one_warp{{:| }}
tt.func public @expect_in_one_warp() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(1) {
    %1 = ttg.local_load %tile : !tile -> !values
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// From 3.7, Triton synchronises the warps between a wait and an expect on one barrier.
// NEW: ok (proved): @expect_after_a_wait_on_it{{:| }}
// OLD: fault (race): @expect_after_a_wait_on_it{{:| }}
tt.func public @expect_after_a_wait_on_it() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.wait_barrier %empty, %c1 : !bar
    %1 = ttg.local_load %tile : !tile -> !values
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (race): @commit_in_a_ring{{:| }}
// CHECK: arguments: n=2
tt.func public @commit_in_a_ring(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    scf.for %i = %c0 to %n step %c1 : i32 {
      %this = arith.andi %i, %c1 : i32
      %last = arith.xori %this, %c1 : i32
      ttng.wait_barrier %empty, %last : !bar
      ttg.local_store %zeros, %tile : !values -> !tile
      ttng.arrive_barrier %full, 1 : !bar
    }
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    scf.for %i = %c0 to %n step %c1 : i32 {
      %lap = arith.andi %i, %c1 : i32
      ttng.wait_barrier %full, %lap : !bar
      %1 = ttg.local_load %tile : !tile -> !values
      ttng.tc_gen5_commit %empty : !bar
    }
    nvws.warp_group.return
  }
  tt.return
}

// The warps meet in a conversion.
// CHECK: ok (proved): @after_an_exchange{{:| }}
tt.func public @after_an_exchange() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %other = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    %2 = ttg.convert_layout %1 : !values -> !across
    tt.print "" {hex = false, isSigned = array<i32: 0>} : %2 : !across
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// Not if Triton erases it.
// CHECK: fault (race): @after_an_unused_exchange{{:| }}
tt.func public @after_an_unused_exchange() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %other = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    %2 = ttg.convert_layout %1 : !values -> !across
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// Nor if it is skipped.
// CHECK: fault (race): @after_an_exchange_in_a_branch{{:| }}
tt.func public @after_an_exchange_in_a_branch(%flag: i1) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %other = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    scf.if %flag {
      %2 = ttg.convert_layout %1 : !values -> !across
      tt.print "" {hex = false, isSigned = array<i32: 0>} : %2 : !across
    }
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}

// From 3.7, Triton sees that these do not conflict.
// NEW: fault (race): @after_two_halves{{:| }}
// OLD: ok (proved): @after_two_halves{{:| }}
tt.func public @after_two_halves() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %other = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    %top = ttg.memdesc_subslice %other[0, 0] : !tile -> !half
    %bottom = ttg.memdesc_subslice %other[64, 0] : !tile -> !half
    %2 = ttg.local_load %top : !half -> tensor<64x128xf16, #rows>
    ttg.local_store %2, %bottom : tensor<64x128xf16, #rows> -> !half
    ttng.barrier_expect %empty, 0, %true : !bar
    nvws.warp_group.return
  }
  tt.return
}
}
