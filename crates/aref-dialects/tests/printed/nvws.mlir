// 3.4 to 3.4
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @arefs(%arg0: !ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>, %arg1: i32) {
    %0 = nvws.aref.create %arg0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>], 1>
    %1 = nvws.aref.put.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>], 1> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.put.exit %0[%arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>], 1>
    %2 = nvws.aref.get.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>], 1> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.get.exit %0[%arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>], 1>
    tt.return
  }
}

// -----
// 3.5 to 3.5
#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @arefs(%arg0: !ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>, %arg1: i32, %arg2: !tt.tensordesc<tensor<64x64xf16, #shared>>, %arg3: !tt.tensordesc<tensor<1x64xf16, #shared>>, %arg4: tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>) {
    %0 = nvws.aref.create %arg0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>
    %buffers, %token = nvws.aref.put.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    nvws.descriptor_load %arg2[%arg1, %arg1] 8192 %buffers cacheModifier = cg : !tt.tensordesc<tensor<64x64xf16, #shared>>, i32, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.descriptor_gather %arg3[%arg4, %arg1] 8192 %buffers : !tt.tensordesc<tensor<1x64xf16, #shared>>, tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.put.exit %0[%arg1], %token [#nvws.async_op<tma_load>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    %buffers_0, %token_1 = nvws.aref.get.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    nvws.aref.get.exit %0[%arg1], %token_1 [#nvws.async_op<none>, #nvws.async_op<tc5mma>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    tt.return
  }
}

// -----
// 3.6 to 3.7
#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @arefs(%arg0: !ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>, %arg1: i32, %arg2: !tt.tensordesc<tensor<64x64xf16, #shared>>, %arg3: !tt.tensordesc<tensor<1x64xf16, #shared>>, %arg4: tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>) {
    %0 = nvws.aref.create %arg0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>
    %buffers, %token = nvws.aref.put.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    nvws.descriptor_load %arg2[%arg1, %arg1] 8192 %buffers cacheModifier = cg : !tt.tensordesc<tensor<64x64xf16, #shared>>, i32, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.descriptor_gather %arg3[%arg4, %arg1] 8192 %buffers : !tt.tensordesc<tensor<1x64xf16, #shared>>, tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.put.exit %0[%arg1], %token [#nvws.async_op<tma_load>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    %buffers_0, %token_1 = nvws.aref.get.enter %0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    %1 = nvws.aref.buffer %0[%arg1], %token_1 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.get.exit %0, %token_1 [#nvws.async_op<none>, #nvws.async_op<tc5mma>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    tt.return
  }
}

// -----
// 3.8 to 3.8
#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @arefs(%arg0: !ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>, %arg1: i32, %arg2: !tt.tensordesc<64x64xf16, #shared>, %arg3: !tt.tensordesc<1x64xf16, #shared>, %arg4: tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>) {
    %0 = nvws.aref.create %arg0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>
    %buffers, %token = nvws.aref.put.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    nvws.descriptor_load %arg2[%arg1, %arg1] 8192 %buffers cacheModifier = cg : !tt.tensordesc<64x64xf16, #shared>, i32, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.descriptor_gather %arg3[%arg4, %arg1] 8192 %buffers : !tt.tensordesc<1x64xf16, #shared>, tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.put.exit %0[%arg1], %token [#nvws.async_op<tma_load>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    %buffers_0, %token_1 = nvws.aref.get.enter %0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    %1 = nvws.aref.buffer %0[%arg1], %token_1 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.get.exit %0, %token_1 [#nvws.async_op<none>, #nvws.async_op<tc5mma>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    tt.return
  }
}

// -----
// 3.9 to 3.9
#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @arefs(%arg0: !ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>, %arg1: i32, %arg2: !tt.tensordesc<64x64xf16, #shared>, %arg3: !tt.tensordesc<1x64xf16, #shared>, %arg4: tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>) {
    %0 = nvws.aref.create %arg0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>
    %buffers, %token = nvws.aref.put.enter %0[%arg1, %arg1] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    nvws.descriptor_load %arg2[%arg1, %arg1] 8192 %buffers : !tt.tensordesc<64x64xf16, #shared>, i32, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.descriptor_gather %arg3[%arg4, %arg1] 8192 %buffers : !tt.tensordesc<1x64xf16, #shared>, tensor<64xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32, !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.put.exit %0[%arg1], %token [#nvws.async_op<tma_load>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    %buffers_0, %token_1 = nvws.aref.get.enter %0 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]> -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>, !ttg.async.token
    %1 = nvws.aref.buffer %0[%arg1], %token_1 : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token -> !ttg.memdesc<64x64xf16, #shared, #smem, mutable>
    nvws.aref.get.exit %0, %token_1 [#nvws.async_op<none>, #nvws.async_op<tc5mma>] : <[!ttg.memdesc<2x64x64xf16, #shared, #smem, mutable>]>, !ttg.async.token
    tt.return
  }
}

// -----
// 3.9 to 3.9
module {
  tt.func @phi(%arg0: i32) {
    %0 = arith.addi %arg0, %arg0 {ttg.partition = array<i32: 1>} : i32
    %1 = arith.muli %arg0, %arg0 {ttg.partition = array<i32: 0>} : i32
    %2 = nvws.aref.phi %0, %1 {ttg.partition = array<i32: 0, 1>} : i32
    tt.return
  }
}

// -----
// 3.4 to 3.4
module {
  tt.func @warp_group(%arg0: i32) {
    nvws.warp_group attributes {note}
    partition0 num_warps(4) {
      nvws.warp_group.return
    }
    partition1 num_warps(1) {
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----
// 3.5 to 3.8
module {
  tt.func @warp_group(%arg0: i32) {
    %0 = nvws.warp_group attributes {note}
    partition0 num_warps(4) {
      nvws.warp_group.yield %arg0 : i32
    }
    partition1 num_warps(1) {
      nvws.warp_group.return
    }
    tt.return
  }
}

// -----
// 3.9 to 3.9
module {
  tt.func @warp_group(%arg0: i32) {
    %0 = nvws.warp_group attributes {note}
    partition0 num_warps(4) {
      nvws.warp_group.yield %arg0 : i32
    }
    partition1 num_warps(1) {
      nvws.warp_group.return
    } -> i32
    tt.return
  }
}

// -----
// 3.4 to 3.9
module {
  tt.func @tokens(%arg0: i32, %arg1: i1) {
    %0 = nvws.create_token {loadType = 2 : i32, numBuffers = 2 : i32} : tensor<2x!nvws.token>
    nvws.producer_acquire %0, %arg0, %arg1 : tensor<2x!nvws.token>, i32, i1
    nvws.producer_commit %0, %arg0 : tensor<2x!nvws.token>, i32
    nvws.consumer_wait %0, %arg0, %arg1 : tensor<2x!nvws.token>, i32, i1
    nvws.consumer_release %0, %arg0 : tensor<2x!nvws.token>, i32
    tt.return
  }
}
