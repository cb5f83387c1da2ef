// The sum and the maximum of a vector whose length is a multiple of 256. One warp loads each block once, and two
// warp groups read it.
#row = #ttg.blocked<{sizePerThread = [2], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#block = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, rank = 1}>
#smem = #ttg.shared_memory
!desc = !tt.tensordesc<256xf32, #block>
!ring = !ttg.memdesc<4x256xf32, #block, #smem, mutable>
!slot = !ttg.memdesc<256xf32, #block, #smem, mutable, 4x256>
!row = tensor<256xf32, #row>
!token = !ttg.async.token
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func public @sum_and_max(%x: !desc, %sum_out: !tt.ptr<f32>, %max_out: !tt.ptr<f32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c256 = arith.constant 256 : i32
    %ring = ttg.local_alloc : () -> !ring
    %blocks = nvws.aref.create %ring : <[!ring]>
    nvws.warp_group
    partition0 num_warps(4) {
      %zero = arith.constant dense<0.0> : !row
      %sums = scf.for %i = %c0 to %n step %c256 iter_args(%so_far = %zero) -> (!row) : i32 {
        %slot, %held = nvws.aref.get.enter %blocks : <[!ring]> -> !slot, !token
        %block = ttg.local_load %slot : !slot -> !row
        nvws.aref.get.exit %blocks, %held [#nvws.async_op<none>] : <[!ring]>, !token
        %next = arith.addf %so_far, %block : !row
        scf.yield %next : !row
      }
      %sum = "tt.reduce"(%sums) <{axis = 0 : i32}> ({
      ^bb0(%a: f32, %b: f32):
        %both = arith.addf %a, %b : f32
        tt.reduce.return %both : f32
      }) : (!row) -> f32
      tt.store %sum_out, %sum : !tt.ptr<f32>
      nvws.warp_group.yield
    }
    partition1 num_warps(4) {
      %lowest = arith.constant dense<0xFF800000> : !row
      %maxima = scf.for %i = %c0 to %n step %c256 iter_args(%so_far = %lowest) -> (!row) : i32 {
        %slot, %held = nvws.aref.get.enter %blocks : <[!ring]> -> !slot, !token
        %block = ttg.local_load %slot : !slot -> !row
        nvws.aref.get.exit %blocks, %held [#nvws.async_op<none>] : <[!ring]>, !token
        %next = arith.maxnumf %so_far, %block : !row
        scf.yield %next : !row
      }
      %max = "tt.reduce"(%maxima) <{axis = 0 : i32}> ({
      ^bb0(%a: f32, %b: f32):
        %larger = arith.maxnumf %a, %b : f32
        tt.reduce.return %larger : f32
      }) : (!row) -> f32
      tt.store %max_out, %max : !tt.ptr<f32>
      nvws.warp_group.return
    }
    partition2 num_warps(1) {
      scf.for %i = %c0 to %n step %c256 : i32 {
        %slot, %held = nvws.aref.put.enter %blocks : <[!ring]> -> !slot, !token
        nvws.descriptor_load %x[%i] 1024 %slot : !desc, i32, !slot
        nvws.aref.put.exit %blocks, %held [#nvws.async_op<tma_load>] : <[!ring]>, !token
      }
      nvws.warp_group.return
    }
    tt.return
  }
}
