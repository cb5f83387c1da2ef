// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-insert-tmem-aref | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#p2 = array<i32: 2>
#p01 = array<i32: 0, 1>
#all = array<i32: 0, 1, 2>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // One signal for each handover, and one that lets the first owner start again. The loop loses its schedule.
  // CHECK-LABEL: @three_owners
  // CHECK:       %[[ACC:.*]] = ttng.tmem_alloc : () -> !ttg.memdesc<128x64xf32
  // CHECK:       scf.for
  // CHECK-NEXT:    nvws.aref.put.enter %[[FREE:[0-9]+]] {ttg.partition = array<i32: 0>}
  // CHECK:         ttng.tmem_store %{{.*}}, %[[ACC]]
  // CHECK-NEXT:    nvws.aref.put.enter %[[FILLED:[0-9]+]] {ttg.partition = array<i32: 0>}
  // CHECK:         nvws.aref.get.enter %[[FILLED]] {ttg.partition = array<i32: 1>}
  // CHECK:         ttng.tc_gen5_mma
  // CHECK:         nvws.aref.put.exit %[[SUMMED:[0-9]+]], {{.*}}tc5mma
  // CHECK-NEXT:    nvws.aref.get.enter %[[SUMMED]] {ttg.partition = array<i32: 2>}
  // CHECK:         ttng.tmem_load %[[ACC]]
  // CHECK:         nvws.aref.get.exit %[[FREE]], {{.*}}array<i32: 2>
  // CHECK-NOT:   tt.scheduled_max_stage
  tt.func @three_owners(%start: !wide, %a: !a, %b: !b, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    scf.for %i = %c0 to %n step %c1 : i32 {
      %acc, %filled = ttng.tmem_alloc %start {ttg.partition = #p0, loop.stage = 0 : i32, loop.cluster = 0 : i32} : (!wide) -> (!acc, !token)
      %done = ttng.tc_gen5_mma %a, %b, %acc[%filled], %true, %true {ttg.partition = #p1, loop.stage = 0 : i32, loop.cluster = 0 : i32} : !a, !b, !acc
      %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p2, loop.stage = 1 : i32, loop.cluster = 0 : i32} : !acc -> !wide
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, tt.scheduled_max_stage = 1 : i32}
    tt.return
  }

  // No token leaves the branch. The buffer goes to the reader and back only when it is taken.
  // CHECK-LABEL: @read_in_a_branch
  // CHECK:       ttng.tc_gen5_mma
  // CHECK-NEXT:  scf.if
  // CHECK:         nvws.aref.put.exit {{.*}}tc5mma{{.*}}array<i32: 1>
  // CHECK:         ttng.tmem_load
  // CHECK:         nvws.aref.get.exit {{.*}}array<i32: 1>
  // CHECK-NEXT:  {{^ +[}]}}
  // CHECK:       nvws.aref.put.exit {{.*}}tc5mma{{.*}}ttg.warp_specialize.tag = 0
  tt.func @read_in_a_branch(%a: !a, %b: !b, %wanted: i1, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%token = %fresh) -> !token : i32 {
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true {ttg.partition = #p1} : !a, !b, !acc
      scf.if %wanted {
        %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p0} : !acc -> !wide
      } {ttg.partition = #p01}
      scf.yield {ttg.partition = #all} %done : !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1]}
    tt.return
  }
}
