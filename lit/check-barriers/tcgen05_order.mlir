// RUN: not aref-opt %s --split-input-file --check-barriers -o %t 2>&1 | FileCheck %s
// RUN: not aref-opt %s --split-input-file --check-barriers=tcgen05-in-order=true -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ASSUMED --implicit-check-not=@reused

// Attention keeps the weights where the scores were, and then computes the next scores there with no wait.
// CHECK: warning: tensor core order: @reused: default accumulates into %scores by tcgen05 while it still reads %scores by tcgen05
// CHECK: note: Triton documents that the tensor core keeps this order
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
!tile = !ttg.memdesc<128x128xf32, #tiled, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>, #ttg.shared_memory, mutable>
tt.func @reused() {
  %done = ttg.local_alloc : () -> !bar
  ttng.init_barrier %done, 1 : !bar
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %scores = ttng.tmem_alloc : () -> !acc
  %out = ttng.tmem_alloc : () -> !acc
  ttng.tc_gen5_mma %scores, %tile, %out, %true, %true {is_async} : !acc, !tile, !acc
  ttng.tc_gen5_mma %tile, %tile, %scores, %true, %true {is_async} : !tile, !tile, !acc
  %even = arith.constant 0 : i32
  ttng.tc_gen5_commit %done : !bar
  ttng.wait_barrier %done, %even : !bar
  tt.return
}

// -----

// The assumption orders nothing between partitions.
// CHECK:     fault (race): @two_issuers
// CHECK-NOT: Triton documents
// ASSUMED:   fault (race): @two_issuers
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
!tile = !ttg.memdesc<128x128xf32, #tiled, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
tt.func @two_issuers() {
  %true = arith.constant true
  %tile = ttg.local_alloc : () -> !tile
  %scores = ttng.tmem_alloc : () -> !acc
  nvws.warp_group
  partition0 num_warps(4) {
    ttng.tc_gen5_mma %tile, %tile, %scores, %true, %true {is_async} : !tile, !tile, !acc
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    ttng.tc_gen5_mma %tile, %tile, %scores, %true, %true {is_async} : !tile, !tile, !acc
    nvws.warp_group.return
  }
  tt.return
}
