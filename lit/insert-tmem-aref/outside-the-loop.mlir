// A signal between ops that are in no specialised loop has its channel before all of its uses.
// RUN: aref-opt %s --triton-version=3.9 --nvws-insert-tmem-aref | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#p01 = array<i32: 0, 1>
!wide = tensor<128x64xf32, #regs>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK:     nvws.aref.create
  // CHECK:     scf.for
  // CHECK-NOT: nvws.aref.create
  tt.func @after_the_loop(%start: !wide, %wanted: i1, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %acc = ttng.tmem_alloc : () -> !acc
    scf.for %i = %c0 to %n step %c1 : i32 {
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #p01}
    scf.for %i = %c0 to %n step %c1 : i32 {
      ttng.tmem_store %start, %acc, %true {ttg.partition = #p1} : !wide -> !acc
      scf.if %wanted {
        %sum = ttng.tmem_load %acc {ttg.partition = #p0} : !acc -> !wide
      } {ttg.partition = #p01}
    } {ttg.warp_specialize.tag = 0 : i32, ttg.partition = #p01}
    tt.return
  }
}
