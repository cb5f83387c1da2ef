// 3.4 to 3.4
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @shared_memory(%arg0: tensor<128xf32, #blocked>, %arg1: tensor<128x!tt.ptr<f32>, #blocked>, %arg2: tensor<128xi1, #blocked>, %arg3: tensor<128xi32, #blocked>) {
    %0 = ttg.local_alloc %arg0 {alignment = 16 : i32} : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    ttg.local_store %arg0, %0 : tensor<128xf32, #blocked> -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    %1 = ttg.async_copy_global_to_local %arg1, %0 mask %arg2 other %arg0 cacheModifier = cg : tensor<128x!tt.ptr<f32>, #blocked> -> <128xf32, #shared, #smem, mutable>
    %2 = ttg.async_commit_group %1
    %3 = ttg.async_commit_group 
    %4 = ttg.async_wait %2 {num = 0 : i32}
    %5 = ttg.async_wait  {num = 0 : i32}
    %6 = ttg.local_load %0 token %4 : !ttg.memdesc<128xf32, #shared, #smem, mutable> -> tensor<128xf32, #blocked>
    ttg.local_dealloc %0 : !ttg.memdesc<128xf32, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.5 to 3.6
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @shared_memory(%arg0: tensor<128xf32, #blocked>, %arg1: tensor<128x!tt.ptr<f32>, #blocked>, %arg2: tensor<128xi1, #blocked>, %arg3: tensor<128xi32, #blocked>) {
    %0 = ttg.local_alloc %arg0 {alignment = 16 : i32} : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    ttg.local_store %arg0, %0 : tensor<128xf32, #blocked> -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    %1 = ttg.async_copy_global_to_local %arg1, %0 mask %arg2 other %arg0 cacheModifier = cg : tensor<128x!tt.ptr<f32>, #blocked> -> <128xf32, #shared, #smem, mutable>
    %2 = ttg.async_commit_group tokens %1
    %3 = ttg.async_commit_group
    %4 = ttg.async_wait %2 {num = 0 : i32}
    %5 = ttg.async_wait {num = 0 : i32}
    %6 = ttg.local_load %0 token %4 : !ttg.memdesc<128xf32, #shared, #smem, mutable> -> tensor<128xf32, #blocked>
    ttg.local_dealloc %0 : !ttg.memdesc<128xf32, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.7 to 3.7
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @shared_memory(%arg0: tensor<128xf32, #blocked>, %arg1: tensor<128x!tt.ptr<f32>, #blocked>, %arg2: tensor<128xi1, #blocked>, %arg3: tensor<128xi32, #blocked>) {
    %0 = ttg.local_alloc %arg0 {alignment = 16 : i32} : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    ttg.local_store %arg0, %0 : tensor<128xf32, #blocked> -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    %1 = ttg.async_copy_global_to_local %arg1, %0 mask %arg2 other %arg0 cacheModifier = cg : tensor<128x!tt.ptr<f32>, #blocked> -> <128xf32, #shared, #smem, mutable>
    %2 = ttg.async_commit_group tokens %1
    %3 = ttg.async_commit_group
    %4 = ttg.async_wait %2 {num = 0 : i32}
    %5 = ttg.async_wait {num = 0 : i32}
    %6 = ttg.local_load %0 token %4 : !ttg.memdesc<128xf32, #shared, #smem, mutable> -> tensor<128xf32, #blocked>
    %7 = ttg.local_gather %0[%arg3] token %4 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked> -> tensor<128xf32, #blocked>
    ttg.local_scatter %0[%arg3], %arg0 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked>, tensor<128xf32, #blocked>
    ttg.local_dealloc %0 : !ttg.memdesc<128xf32, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.8 to 3.8
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @shared_memory(%arg0: tensor<128xf32, #blocked>, %arg1: tensor<128x!tt.ptr<f32>, #blocked>, %arg2: tensor<128xi1, #blocked>, %arg3: tensor<128xi32, #blocked>) {
    %0 = ttg.local_alloc %arg0 {alignment = 16 : i32} : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    ttg.local_store %arg0, %0 : tensor<128xf32, #blocked> -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    %1 = ttg.async_copy_global_to_local %arg1, %0 mask %arg2 other %arg0 cacheModifier = cg : tensor<128x!tt.ptr<f32>, #blocked> -> <128xf32, #shared, #smem, mutable>
    %2 = ttg.async_commit_group tokens %1
    %3 = ttg.async_commit_group
    %4 = ttg.async_wait %2 {num = 0 : i32}
    %5 = ttg.async_wait {num = 0 : i32}
    %6 = ttg.local_load %0 token %4 : !ttg.memdesc<128xf32, #shared, #smem, mutable> -> tensor<128xf32, #blocked>
    %7 = ttg.local_gather %0[%arg3] token %4 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked> -> tensor<128xf32, #blocked>
    ttg.local_scatter %0[%arg3], %arg0 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked>, tensor<128xf32, #blocked>
    %8 = ttg.local_atomic_scatter_rmw fadd, %0[%arg3], %arg0, %arg2 {axis = 0 : i32} : (!ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xf32, #blocked>, tensor<128xi32, #blocked>, tensor<128xi1, #blocked>) -> tensor<128xf32, #blocked>
    ttg.local_dealloc %0 : !ttg.memdesc<128xf32, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.9 to 3.9
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @shared_memory(%arg0: tensor<128xf32, #blocked>, %arg1: tensor<128x!tt.ptr<f32>, #blocked>, %arg2: tensor<128xi1, #blocked>, %arg3: tensor<128xi32, #blocked>) {
    %0 = ttg.local_alloc %arg0 {alignment = 16 : i32} : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    ttg.local_store %arg0, %0 : tensor<128xf32, #blocked> -> !ttg.memdesc<128xf32, #shared, #smem, mutable>
    %1 = ttg.async_copy_global_to_local %arg1, %0 mask %arg2 other %arg0 {contiguity = 4 : i32} : tensor<128x!tt.ptr<f32>, #blocked> -> <128xf32, #shared, #smem, mutable>
    %2 = ttg.async_commit_group tokens %1
    %3 = ttg.async_commit_group
    %4 = ttg.async_wait %2 {num = 0 : i32}
    %5 = ttg.async_wait {num = 0 : i32}
    %6 = ttg.local_load %0 token %4 : !ttg.memdesc<128xf32, #shared, #smem, mutable> -> tensor<128xf32, #blocked>
    %7 = ttg.local_gather %0[%arg3] token %4 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked> -> tensor<128xf32, #blocked>
    ttg.local_scatter %0[%arg3], %arg0 {axis = 0 : i32} : !ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xi32, #blocked>, tensor<128xf32, #blocked>
    %8 = ttg.local_atomic_scatter_rmw fadd, %0[%arg3], %arg0, %arg2 {axis = 0 : i32} : (!ttg.memdesc<128xf32, #shared, #smem, mutable>, tensor<128xf32, #blocked>, tensor<128xi32, #blocked>, tensor<128xi1, #blocked>) -> tensor<128xf32, #blocked>
    ttg.local_dealloc %0 : !ttg.memdesc<128xf32, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.4 to 3.4
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#shared1 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>
#shared2 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @views(%arg0: !ttg.memdesc<2x8x8xf32, #shared, #smem>, %arg1: i32, %arg2: !ttg.memdesc<8x8xf32, #shared, #smem>) {
    %c0_i32 = arith.constant 0 : i32
    %0 = ttg.memdesc_subview %arg0[%arg1, %c0_i32, %c0_i32] : !ttg.memdesc<2x8x8xf32, #shared, #smem> -> !ttg.memdesc<8x8xf32, #shared, #smem, 2x8x8>
    %1 = ttg.memdesc_trans %arg2 {order = array<i32: 1, 0>} : !ttg.memdesc<8x8xf32, #shared, #smem> -> !ttg.memdesc<8x8xf32, #shared1, #smem>
    %2 = ttg.memdesc_reinterpret %arg2 : !ttg.memdesc<8x8xf32, #shared, #smem> -> !ttg.memdesc<64xi32, #shared2, #smem>
    tt.return
  }
}

// -----
// 3.5 to 3.9
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#shared1 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>
#shared2 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @views(%arg0: !ttg.memdesc<2x8x8xf32, #shared, #smem>, %arg1: i32, %arg2: !ttg.memdesc<8x8xf32, #shared, #smem>) {
    %0 = ttg.memdesc_index %arg0[%arg1] : !ttg.memdesc<2x8x8xf32, #shared, #smem> -> !ttg.memdesc<8x8xf32, #shared, #smem>
    %1 = ttg.memdesc_subslice %arg2[4, 0] : !ttg.memdesc<8x8xf32, #shared, #smem> -> !ttg.memdesc<4x8xf32, #shared, #smem, 8x8>
    %2 = ttg.memdesc_trans %arg2 {order = array<i32: 1, 0>} : !ttg.memdesc<8x8xf32, #shared, #smem> -> !ttg.memdesc<8x8xf32, #shared1, #smem>
    %3 = ttg.memdesc_reinterpret %arg2 : !ttg.memdesc<8x8xf32, #shared, #smem> -> !ttg.memdesc<64xi32, #shared2, #smem>
    tt.return
  }
}

// -----
// 3.4 to 3.9
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @reshape(%arg0: !ttg.memdesc<64x64xf16, #shared, #smem, mutable>) {
    %0 = ttg.memdesc_reshape %arg0 : !ttg.memdesc<64x64xf16, #shared, #smem, mutable> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    tt.return
  }
}

// -----
// 3.4 to 3.5
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @others(%arg0: tensor<128xf32, #blocked>, %arg1: i32, %arg2: i1, %arg3: tensor<8xi8>) {
    %0 = ttg.convert_layout %arg0 : tensor<128xf32, #blocked> -> tensor<128xf32, #ttg.slice<{dim = 0, parent = #blocked1}>>
    %1 = ttg.fp4_to_fp %arg3 {axis = 0 : i32} : tensor<8xi8> -> tensor<16xf16>
    %2 = ttg.global_scratch_alloc {alignment = 16 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
    %3 = ttg.predicate_stage %arg1, %arg1, %arg1 maxStage 2 stage 0 : i32 -> i1
    %4 = "ttg.mask"(%arg2) ({
      ttg.mask.return %arg1 : i32
    }) : (i1) -> i32
    tt.return
  }
}

// -----
// 3.6 to 3.6
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @others(%arg0: tensor<128xf32, #blocked>, %arg1: i32, %arg2: i1, %arg3: tensor<8xi8>) {
    %0 = ttg.convert_layout %arg0 : tensor<128xf32, #blocked> -> tensor<128xf32, #ttg.slice<{dim = 0, parent = #blocked1}>>
    %1 = ttg.fp4_to_fp %arg3 {axis = 0 : i32} : tensor<8xi8> -> tensor<16xf16>
    %2 = ttg.global_scratch_alloc {alignment = 16 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
    %3 = ttg.predicate_stage %arg1, %arg1, %arg1 maxStage 2 stage 0 : i32 -> i1
    %4 = "ttg.mask"(%arg2) ({
      ttg.mask.return %arg1 : i32
    }) : (i1) -> i32
    ttg.local_barrier
    tt.return
  }
}

// -----
// 3.7 to 3.8
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @others(%arg0: tensor<128xf32, #blocked>, %arg1: i32, %arg2: i1, %arg3: tensor<8xi8>) {
    %0 = ttg.convert_layout %arg0 : tensor<128xf32, #blocked> -> tensor<128xf32, #ttg.slice<{dim = 0, parent = #blocked1}>>
    %1 = ttg.fp4_to_fp %arg3 {axis = 0 : i32} : tensor<8xi8> -> tensor<16xf16>
    %2 = ttg.global_scratch_alloc {alignment = 16 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
    %3 = ttg.predicate_stage %arg1, %arg1, %arg1 maxStage 2 stage 0 : i32 -> i1
    %4 = "ttg.mask"(%arg2) ({
      ttg.mask.return %arg1 : i32
    }) : (i1) -> i32
    ttg.barrier local|global_write
    ttg.barrier all
    ttg.barrier none
    %5 = ttg.warp_id {omitUniformHint}
    tt.return
  }
}

// -----
// 3.9 to 3.9
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @others(%arg0: tensor<128xf32, #blocked>, %arg1: i32, %arg2: i1, %arg3: tensor<8xi8>) {
    %0 = ttg.convert_layout %arg0 : tensor<128xf32, #blocked> -> tensor<128xf32, #ttg.slice<{dim = 0, parent = #blocked1}>>
    %1 = ttg.fp4_to_fp %arg3 {axis = 0 : i32} : tensor<8xi8> -> tensor<16xf16>
    %2 = ttg.global_scratch_alloc {alignment = 16 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
    %3 = ttg.predicate_stage %arg1, %arg1, %arg1 maxStage 2 stage 0 : i32 -> i1
    %4 = "ttg.mask"(%arg2) ({
      ttg.mask.return %arg1 : i32
    }) : (i1) -> i32
    ttg.barrier local|global_write
    ttg.barrier all
    ttg.barrier none
    %5 = ttg.warp_id {omitUniformHint}
    %6 = ttg.inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", pure = true} %arg1 : (i32) -> i32
    tt.return
  }
}

// -----
// 3.4 to 3.9
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @warp_specialize(%arg0: i32) {
    %0 = ttg.warp_specialize(%arg0) attributes {requestedRegisters = array<i32: 24, 40>}
    default {
      ttg.warp_yield %arg0 : i32
    }
    partition0(%arg1: i32) num_warps(1) {
      ttg.warp_return
    }
    partition1(%arg1: i32) num_warps(4) {
      ttg.warp_return
    } : (i32) -> i32
    ttg.warp_specialize()
    default {
      ttg.warp_yield
    } : () -> ()
    tt.return
  }
}

// -----
// 3.4 to 3.4
#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CTAsPerCGA = [2, 1], CTASplitNum = [2, 1], CTAOrder = [0, 1]}>
#linear = #ttg.linear<{register = [[1]], lane = [[2], [0]], warp = [], block = []}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = true, elementBitWidth = 8, fp4Padded = true, CTAsPerCGA = [1, 1, 1], CTASplitNum = [1, 1, 1], CTAOrder = [2, 1, 0]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 32, unpacked = false, CTASplitN = 2>
#tmem_scales = #ttng.tensor_memory_scales_encoding<CTASplitN = 2>
module {
  tt.func @layouts() attributes {a = #blocked, b = #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>, c = #linear, d = #shared, j = #tmem_scales, k = #tmem} {
    tt.return
  }
}

// -----
// 3.5 to 3.5
#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CTAsPerCGA = [2, 1], CTASplitNum = [2, 1], CTAOrder = [0, 1]}>
#linear = #ttg.linear<{register = [[1]], lane = [[2], [0]], warp = [], block = []}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = true, elementBitWidth = 8, fp4Padded = true, CTAsPerCGA = [1, 1, 1], CTASplitNum = [1, 1, 1], CTAOrder = [2, 1, 0]}>
#shared1 = #ttg.padded_shared<[32:+4, 64:+8] {order = [1, 0]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 32, unpacked = false, CTASplitN = 2>
#tmem_scales = #ttng.tensor_memory_scales_encoding<CTASplitN = 2>
module {
  tt.func @layouts() attributes {a = #blocked, b = #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>, c = #linear, d = #shared, e = #shared1, j = #tmem_scales, k = #tmem} {
    tt.return
  }
}

// -----
// 3.6 to 3.7
#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
#linear = #ttg.linear<{register = [[1]], lane = [[2], [0]], warp = [], block = []}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = true, elementBitWidth = 8, fp4Padded = true, rank = 3}>
#shared1 = #ttg.padded_shared<[32:+4, 64:+8] {order = [1, 0], shape = [8, 16]}>
#shared2 = #ttg.padded_shared<[2:+1] {offset = [[0, 2], [1, 0], [0, 1]], block = []}>
#shared3 = #ttg.shared_linear<{offset = [[2], [1]]}, alignment = 16>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 32, colStride = 2, CTASplitM = 2, twoCTAs = true>
#tmem_scales = #ttng.tensor_memory_scales_encoding<CTASplitN = 2>
module {
  tt.func @layouts() attributes {a = #blocked, b = #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>, c = #linear, d = #shared, e = #shared1, f = #shared2, g = #shared3, j = #tmem_scales, k = #tmem} {
    tt.return
  }
}

// -----
// 3.8 to 3.9
#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
#generic_linear = #ttg.generic_linear<{register = [[1, 0]], lane = [[0, 1]], warp = [[2, 1]], block = []}>
#linear = #ttg.linear<{register = [[1]], lane = [[2], [0]], warp = [], block = []}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 64, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = true, elementBitWidth = 8, fp4Padded = true, rank = 3}>
#shared1 = #ttg.padded_shared<[32:+4, 64:+8] {order = [1, 0], shape = [8, 16]}>
#shared2 = #ttg.padded_shared<[2:+1] {offset = [[0, 2], [1, 0], [0, 1]], block = []}>
#shared3 = #ttg.shared_linear<{offset = [[2], [1]]}, alignment = 16>
#shared4 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 32, colStride = 1, CGALayout = [[1, 0]], twoCTAs = true, fp4Padded = true>
#tmem_scales = #ttng.tensor_memory_scales_encoding<CGALayout = [[1, 0]], blockRepOrder = kThenMn>
#shared5 = #ttg.partitioned_shared<{numPartitions = 2, numGroups = 1, partitionDim = 0, partitionLayout = #shared4}>
module {
  tt.func @layouts() attributes {a = #blocked, b = #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>, c = #linear, d = #shared, e = #shared1, f = #shared2, g = #shared3, h = #shared5, i = #generic_linear, j = #tmem_scales, k = #tmem} {
    tt.return
  }
}
