// RUN: not aref-check --triton-version=3.9 %s | FileCheck %s

// An ordinary access and a later async one need a proxy fence between them.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#rows = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
!values = tensor<128x128xf16, #rows>
!pointers = tensor<128x128x!tt.ptr<f16>, #rows>
!desc = !tt.tensordesc<128x128xf16, #tiled>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (missing fence): @fence_before_store{{:| }}
// CHECK: note: a fence_async_shared belongs after the write
tt.func public @fence_before_store(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.fence_async_shared {bCluster = false}
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (missing fence): @fence_before_wait{{:| }}
tt.func public @fence_before_wait(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.fence_async_shared {bCluster = false}
    ttng.wait_barrier %full, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (missing fence): @fence_in_a_branch{{:| }}
// CHECK: arguments: flag=0
tt.func public @fence_in_a_branch(%desc: !desc, %flag: i1) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    scf.if %flag {
      ttng.fence_async_shared {bCluster = false}
    }
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// Nothing orders this fence before the reader.
// CHECK: fault (missing fence): @fence_in_a_bystander{{:| }}
tt.func public @fence_in_a_bystander(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  partition2 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.fence_async_shared {bCluster = false}
    nvws.warp_group.return
  }
  tt.return
}

// A partition between the writer and the reader may fence.
// CHECK: ok (proved): @fence_on_the_way{{:| }}
tt.func public @fence_on_the_way(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  %fenced = ttg.local_alloc : () -> !bar
  ttng.init_barrier %fenced, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %fenced, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  partition2 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.fence_async_shared {bCluster = false}
    ttng.arrive_barrier %fenced, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (missing fence): @cp_async_feeds_mma{{:| }}
tt.func public @cp_async_feeds_mma(%pointers: !pointers) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %acc = ttng.tmem_alloc : () -> !acc
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.tc_gen5_mma %tile, %tile, %acc, %true, %true, %done[%true] {is_async} : !tile, !tile, !acc, !bar
    ttng.wait_barrier %done, %c0 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.async_copy_global_to_local %pointers, %tile : !pointers -> !tile
    %2 = ttg.async_commit_group
    %3 = ttg.async_wait {num = 0 : i32}
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// CHECK: fault (missing fence): @one_of_two_readers_fences{{:| }}
// CHECK: note: this is the milder kind
tt.func public @one_of_two_readers_fences(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 2 : !bar
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttng.barrier_expect %full, 32768, %true : !bar
    ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %tile, %full, %true : !desc, !bar -> !tile
    ttng.wait_barrier %full, %c0 : !bar
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %1 = ttg.local_load %tile : !tile -> !values
    ttng.fence_async_shared {bCluster = false}
    ttng.arrive_barrier %empty, 1 : !bar
    nvws.warp_group.return
  }
  partition2 num_warps(4) {
    %2 = ttg.local_load %tile : !tile -> !values
    ttng.arrive_barrier %empty, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// Triton fences the first TMA store, for the partition's own write, and so sees no need for a second fence.
// CHECK: fault (missing fence): @only_the_first_op_gets_a_fence{{:| }}
tt.func public @only_the_first_op_gets_a_fence(%desc: !desc) {
  %c0 = arith.constant 0 : i32
  %zeros = arith.constant dense<0.0> : !values
  %tile = ttg.local_alloc : () -> !tile
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  nvws.warp_group
  partition0 num_warps(4) {
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    ttng.arrive_barrier %empty, 1 : !bar
    ttng.wait_barrier %full, %c0 : !bar
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 0 : i32}
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.wait_barrier %empty, %c0 : !bar
    ttg.local_store %zeros, %tile : !values -> !tile
    ttng.arrive_barrier %full, 1 : !bar
    nvws.warp_group.return
  }
  tt.return
}

// From 3.9, Triton follows a worker across the join.
// CHECK: ok (proved): @worker_before_the_join{{:| }}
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
}
