// C = A * B on Blackwell, one band of 128 rows to a program. One warp loads tiles, one issues MMAs, and a warp group
// stores each finished tile of C while the next one accumulates in the other half of tensor memory.
#lanes = #ttg.blocked<{sizePerThread = [1, 128], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#acc = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
#smem = #ttg.shared_memory
!a_desc = !tt.tensordesc<128x64xf16, #tile>
!b_desc = !tt.tensordesc<64x128xf16, #tile>
!c_desc = !tt.tensordesc<128x128xf16, #tile>
!a_ring = !ttg.memdesc<3x128x64xf16, #tile, #smem, mutable>
!a_slot = !ttg.memdesc<128x64xf16, #tile, #smem, mutable, 3x128x64>
!b_ring = !ttg.memdesc<3x64x128xf16, #tile, #smem, mutable>
!b_slot = !ttg.memdesc<64x128xf16, #tile, #smem, mutable, 3x64x128>
!acc_ring = !ttg.memdesc<2x128x128xf32, #acc, #ttng.tensor_memory, mutable>
!acc_slot = !ttg.memdesc<128x128xf32, #acc, #ttng.tensor_memory, mutable, 2x128x128>
!staging = !ttg.memdesc<128x128xf16, #tile, #smem, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @matmul(%a: !a_desc, %b: !b_desc, %c: !c_desc, %columns: i32, %depth: i32) {
    %true = arith.constant true
    %c0 = arith.constant 0 : i32
    %c64 = arith.constant 64 : i32
    %c128 = arith.constant 128 : i32
    %band = tt.get_program_id x : i32
    %row = arith.muli %band, %c128 : i32
    %a_ring = ttg.local_alloc : () -> !a_ring
    %b_ring = ttg.local_alloc : () -> !b_ring
    %tiles = nvws.aref.create %a_ring, %b_ring : <[!a_ring, !b_ring]>
    %acc_ring = ttng.tmem_alloc : () -> !acc_ring
    %sums = nvws.aref.create %acc_ring : <[!acc_ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %staging = ttg.local_alloc : () -> !staging
      scf.for %column = %c0 to %columns step %c128 : i32 {
        %acc, %held = nvws.aref.get.enter %sums : <[!acc_ring]> -> !acc_slot, !token
        %sum = ttng.tmem_load %acc : !acc_slot -> tensor<128x128xf32, #lanes>
        nvws.aref.get.exit %sums, %held [#nvws.async_op<none>] : <[!acc_ring]>, !token
        %half = arith.truncf %sum : tensor<128x128xf32, #lanes> to tensor<128x128xf16, #lanes>
        ttg.local_store %half, %staging : tensor<128x128xf16, #lanes> -> !staging
        ttng.fence_async_shared {bCluster = false}
        ttng.async_tma_copy_local_to_global %c[%row, %column] %staging : !c_desc, !staging
        ttng.async_tma_store_wait {pendings = 0 : i32}
      }
      nvws.warp_group.yield
    }
    partition1 num_warps(1) {
      scf.for %column = %c0 to %columns step %c128 : i32 {
        %acc, %acc_held = nvws.aref.put.enter %sums : <[!acc_ring]> -> !acc_slot, !token
        scf.for %k = %c0 to %depth step %c64 : i32 {
          %x, %y, %held = nvws.aref.get.enter %tiles : <[!a_ring, !b_ring]> -> !a_slot, !b_slot, !token
          %accumulate = arith.cmpi ne, %k, %c0 : i32
          ttng.tc_gen5_mma %x, %y, %acc, %accumulate, %true {is_async} : !a_slot, !b_slot, !acc_slot
          nvws.aref.get.exit %tiles, %held [#nvws.async_op<tc5mma>] : <[!a_ring, !b_ring]>, !token
        }
        nvws.aref.put.exit %sums, %acc_held [#nvws.async_op<tc5mma>] : <[!acc_ring]>, !token
      }
      nvws.warp_group.return
    }
    partition2 num_warps(1) {
      scf.for %column = %c0 to %columns step %c128 : i32 {
        scf.for %k = %c0 to %depth step %c64 : i32 {
          %x, %y, %held = nvws.aref.put.enter %tiles : <[!a_ring, !b_ring]> -> !a_slot, !b_slot, !token
          nvws.descriptor_load %a[%row, %k] 16384 %x : !a_desc, i32, i32, !a_slot
          nvws.descriptor_load %b[%k, %column] 16384 %y : !b_desc, i32, i32, !b_slot
          nvws.aref.put.exit %tiles, %held [#nvws.async_op<tma_load>] : <[!a_ring, !b_ring]>, !token
        }
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
