// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --split-input-file --verify-diagnostics --nvws-insert-tmem-aref

#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p1 = array<i32: 1>
#all = array<i32: 0, 1, 2>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @unknown_user(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    // expected-note @below {{the memory is allocated here}}
    %acc = ttng.tmem_alloc : () -> !acc
    scf.for %i = %c0 to %n step %c1 : i32 {
      // expected-error @below {{cannot take one: it is no load, store or MMA}}
      "use"(%acc) {ttg.partition = #p1} : (!acc) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }
}

// -----

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p01 = array<i32: 0, 1>
#all = array<i32: 0, 1, 2>
!wide = tensor<128x64xf32, #regs>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @two_at_once(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    // expected-note @below {{the memory is allocated here}}
    %acc = ttng.tmem_alloc : () -> !acc
    scf.for %i = %c0 to %n step %c1 : i32 {
      // expected-error @below {{cannot take one: it runs in several partitions}}
      %sum = ttng.tmem_load %acc {ttg.partition = #p01} : !acc -> !wide
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }
}
