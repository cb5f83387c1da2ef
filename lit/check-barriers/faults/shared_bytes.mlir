// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// A buffer dies at its last use, and what is allocated next may take its bytes.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#columns = #ttg.blocked<{sizePerThread = [8, 1], threadsPerWarp = [8, 4], warpsPerCTA = [1, 4], order = [0, 1]}>
#line = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 128, 16]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!ring = !ttg.memdesc<2x128x128xf16, #tiled, #smem, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
!values = tensor<128x128xf16, #rows>
!across = tensor<128x128xf16, #columns>
!sums = tensor<128x128xf32, #rows>
!product = tensor<128x128xf32, #mma>
!desc = !tt.tensordesc<128x128xf16, #tiled>
!row = tensor<128xi32, #line>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (race): @operand_dies_under_mma: {{.*}}may take the bytes of a dead buffer
// CHECK: note: a buffer dies at its last use
tt.func public @operand_dies_under_mma() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %acc = ttng.tmem_alloc : () -> !acc
  %operand = ttg.local_alloc : () -> !tile
  ttng.tc_gen5_mma %operand, %operand, %acc, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.wait_barrier %done, %c0 : !bar
  tt.return
}

// CHECK: ok (proved): @operand_in_deps{{:| }}
tt.func public @operand_in_deps() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %acc = ttng.tmem_alloc : () -> !acc
  %operand = ttg.local_alloc : () -> !tile
  ttng.tc_gen5_mma %operand, %operand, %acc, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.wait_barrier %done, %c0 deps %operand : !bar, !tile
  tt.return
}

// CHECK: fault (race): @deps_on_an_earlier_wait: {{.*}}may take the bytes of a dead buffer
tt.func public @deps_on_an_earlier_wait() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %other = ttg.local_alloc : () -> !bar
  ttng.init_barrier %other, 1 : !bar
  %acc = ttng.tmem_alloc : () -> !acc
  %operand = ttg.local_alloc : () -> !tile
  ttng.tc_gen5_mma %operand, %operand, %acc, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
  ttng.wait_barrier %other, %c1 deps %operand : !bar, !tile
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.wait_barrier %done, %c0 : !bar
  ttng.inval_barrier %other : !bar
  tt.return
}

// CHECK: fault (race): @conversion_under_store: default writes the scratch memory of ttg.convert_layout
tt.func public @conversion_under_store(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %1 = ttg.convert_layout %zeros : !values -> !across
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// This conversion moves nothing between threads.
// CHECK: ok (proved): @conversion_in_registers{{:| }}
tt.func public @conversion_in_registers(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %same = ttg.convert_layout %zeros : !values -> tensor<128x128xf16, #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>>
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (race): @reduction_in_a_later_loop: {{.*}}may take the bytes of a dead buffer
tt.func public @reduction_in_a_later_loop(%desc: !desc, %n: i32, %counts: !tt.ptr<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    %steps = tt.make_range {start = 0 : i32, end = 128 : i32} : !row
    %base = tt.splat %counts : !tt.ptr<i32> -> tensor<128x!tt.ptr<i32>, #line>
    %places = tt.addptr %base, %steps : tensor<128x!tt.ptr<i32>, #line>, !row
    %table = tt.load %places : tensor<128x!tt.ptr<i32>, #line>
    %sum = "tt.reduce"(%table) <{axis = 0 : i32}> ({
    ^bb0(%x: i32, %y: i32):
      %z = arith.addi %x, %y : i32
      tt.reduce.return %z : i32
    }) : (!row) -> i32
  }
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// The store outlives its trip, and the next trip starts with other memory.
// CHECK: fault (race): @store_of_the_last_trip: {{.*}}may take the bytes of a dead buffer
// CHECK: arguments: n=2
tt.func public @store_of_the_last_trip(%desc: !desc, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0.0> : !values
  scf.for %i = %c0 to %n step %c1 : i32 {
    %first = ttg.local_alloc : () -> !tile
    ttg.local_store %zeros, %first : !values -> !tile
    %1 = ttg.local_load %first : !tile -> !values
    ttng.async_tma_store_wait {pendings = 0 : i32}
    %second = ttg.local_alloc : () -> !tile
    ttg.local_store %zeros, %second : !values -> !tile
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %second : !desc, !tile
  }
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (race): @operand_dies_under_wgmma: {{.*}}may take the bytes of a dead buffer
tt.func public @operand_dies_under_wgmma() {
  %zeros = arith.constant dense<0.0> : !values
  %start = arith.constant dense<0.0> : !product
  %operand = ttg.local_alloc : () -> !tile
  %running = ttng.warp_group_dot %operand, %operand, %start {isAsync = true} : !tile * !tile -> !product
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  %product = ttng.warp_group_dot_wait %running {pendings = 0 : i32} : !product
  tt.return
}

// CHECK: fault (race): @accumulator_dies_under_mma: {{.*}}may take the bytes of a dead buffer
tt.func public @accumulator_dies_under_mma() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %nothing = arith.constant dense<0.0> : !sums
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %first = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %tile, %first, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
  %second = ttng.tmem_alloc : () -> !acc
  ttng.tmem_store %nothing, %second, %true : !sums -> !acc
  ttng.wait_barrier %done, %c0 deps %tile : !bar, !tile
  tt.return
}

// CHECK: fault (race): @captures_under_store: default writes the scratch memory of ttg.warp_specialize
tt.func public @captures_under_store(%desc: !desc, %n: i32) {
  %c0 = arith.constant 0 : i32
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  ttg.warp_specialize(%n)
  default {
    ttg.warp_yield
  }
  partition0(%count: i32) num_warps(4) {
    ttg.warp_return
  } : (i32) -> ()
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// An allocation touches nothing.
// CHECK: ok (proved): @allocated_early_and_used_late{{:| }}
tt.func public @allocated_early_and_used_late(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
  %later = ttg.local_alloc : () -> !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  ttg.local_store %zeros, %later : !values -> !tile
  tt.return
}

// CHECK: fault (use after invalidate): @late_commit_under_a_store: {{.*}} may take the dead barrier
tt.func public @late_commit_under_a_store() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true, %empty[%true] {is_async} : !tile, !tile, !acc, !bar
  ttng.tc_gen5_commit %done : !bar
  ttng.inval_barrier %empty : !bar
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.wait_barrier %done, %c0 deps %tile : !bar, !tile
  ttng.inval_barrier %done : !bar
  tt.return
}

// CHECK: fault (use after invalidate): @late_commit_under_an_init{{:| }}
tt.func public @late_commit_under_an_init() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true, %empty[%true] {is_async} : !tile, !tile, !acc, !bar
  ttng.tc_gen5_commit %done : !bar
  ttng.inval_barrier %empty : !bar
  ttng.init_barrier %empty, 1 : !bar
  ttng.wait_barrier %done, %c0 deps %tile : !bar, !tile
  ttng.inval_barrier %done : !bar
  ttng.inval_barrier %empty : !bar
  tt.return
}

// CHECK: ok (proved): @late_commit_before_a_store{{:| }}
// CHECK: warning (late commit)
tt.func public @late_commit_before_a_store() {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %zeros = arith.constant dense<0.0> : !values
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %tile = ttg.local_alloc : () -> !tile
  %acc = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true, %empty[%true] {is_async} : !tile, !tile, !acc, !bar
  ttng.tc_gen5_commit %done : !bar
  ttng.inval_barrier %empty : !bar
  ttng.wait_barrier %done, %c0 deps %tile : !bar, !tile
  ttng.inval_barrier %done : !bar
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  tt.return
}

// CHECK: ok (proved): @barrier_never_invalidated{{:| }}
// CHECK: warning (not invalidated): default initialises %first
tt.func public @barrier_never_invalidated() {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %first = ttg.local_alloc : () -> !bar
  ttng.init_barrier %first, 1 : !bar
  ttng.arrive_barrier %first, 1 : !bar
  ttng.wait_barrier %first, %c0 : !bar
  %later = ttg.local_alloc : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  tt.return
}

// CHECK: fault (overlapping allocations): @stated_offsets_overlap{{:| }}
tt.func public @stated_offsets_overlap() {
  %zeros = arith.constant dense<0.0> : !values
  %first = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !tile
  ttg.local_store %zeros, %first : !values -> !tile
  %second = ttg.local_alloc {allocation.offset = 16384 : i32} : () -> !tile
  ttg.local_store %zeros, %second : !values -> !tile
  %1 = ttg.local_load %first : !tile -> !values
  tt.return
}

// CHECK: fault (overlapping allocations): @stated_columns_overlap{{:| }}
tt.func public @stated_columns_overlap() {
  %true = arith.constant true
  %nothing = arith.constant dense<0.0> : !sums
  %first = ttng.tmem_alloc {tensor_memory_col_offset = 0 : i32, tensor_memory_row_offset = 0 : i32} : () -> !acc
  ttng.tmem_store %nothing, %first, %true : !sums -> !acc
  %second = ttng.tmem_alloc {tensor_memory_col_offset = 64 : i32, tensor_memory_row_offset = 0 : i32} : () -> !acc
  ttng.tmem_store %nothing, %second, %true : !sums -> !acc
  %1 = ttng.tmem_load %first : !acc -> !sums
  tt.return
}

// CHECK: ok (proved): @stated_offsets_apart{{:| }}
tt.func public @stated_offsets_apart(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %first = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %first : !desc, !tile
  %second = ttg.local_alloc {allocation.offset = 32768 : i32} : () -> !tile
  ttg.local_store %zeros, %second : !values -> !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: fault (race): @stated_offset_in_a_busy_slot: {{.*}}may take the bytes of a dead buffer
tt.func public @stated_offset_in_a_busy_slot(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0.0> : !values
  %ring = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !ring
  %slot = ttg.memdesc_index %ring[%c1] : !ring -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %slot : !desc, !tile
  %later = ttg.local_alloc {allocation.offset = 32768 : i32} : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}

// CHECK: ok (proved): @stated_offset_in_an_idle_slot{{:| }}
tt.func public @stated_offset_in_an_idle_slot(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zeros = arith.constant dense<0.0> : !values
  %ring = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !ring
  %slot = ttg.memdesc_index %ring[%c1] : !ring -> !tile
  ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %slot : !desc, !tile
  %later = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !tile
  ttg.local_store %zeros, %later : !values -> !tile
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}
}
