// RUN: not aref-check --triton-version=3.7 %s | FileCheck %s

// In 3.7 the author publishes the inits, and each CTA arrives on a word of its own.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[1]]}>
#in_lead = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[0]]}>
#copied = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16, CGALayout = [[0, 0]]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<2xi64, #flat, #smem, mutable>
!lead = !ttg.memdesc<1xi64, #in_lead, #smem, mutable>
!copy = !ttg.memdesc<128x128xf16, #copied, #smem, mutable>
!shared_desc = !tt.tensordesc<tensor<128x128xf16, #copied>>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: fault (use before init): @multicast_before_the_peers_init{{:| }}
tt.func public @multicast_before_the_peers_init(%shared: !shared_desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !copy
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %shared[%c0, %c0] %tile, %full, %true {multicast} : !shared_desc, !bar -> !copy
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// CHECK: ok (proved): @inits_published{{:| }}
tt.func public @inits_published(%shared: !shared_desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !copy
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.fence_mbarrier_init_release_cluster
  ttng.cluster_arrive {relaxed = true}
  ttng.cluster_wait
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %shared[%c0, %c0] %tile, %full, %true {multicast} : !shared_desc, !bar -> !copy
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// CHECK: undecided: @inits_not_fenced{{:| }}
tt.func public @inits_not_fenced(%shared: !shared_desc) {
  %c0 = arith.constant 0 : i32
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !copy
  %full = ttg.local_alloc : () -> !bar
  ttng.init_barrier %full, 1 : !bar
  ttng.cluster_arrive {relaxed = true}
  ttng.cluster_wait
  ttng.barrier_expect %full, 32768, %true : !bar
  ttng.async_tma_copy_global_to_local %shared[%c0, %c0] %tile, %full, %true {multicast} : !shared_desc, !bar -> !copy
  ttng.wait_barrier %full, %c0 : !bar
  tt.return
}

// CHECK: fault (deadlock): @lead_hears_only_itself{{:| }}
tt.func public @lead_hears_only_itself() {
  %c0 = arith.constant 0 : i32
  %done = ttg.local_alloc : () -> !lead
  ttng.init_barrier %done, 2 : !lead
  ttng.cluster_arrive {relaxed = false}
  ttng.cluster_wait
  ttng.arrive_barrier %done, 1 : !lead
  ttng.wait_barrier %done, %c0 : !lead
  tt.return
}
}
