// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-insert-aref | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#flipped = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = true, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#p2 = array<i32: 2>
#p02 = array<i32: 0, 2>
#all = array<i32: 0, 1, 2>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!at = !ttg.memdesc<64x128xf16, #flipped, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // TMA writes into the slot, and the reader holds it from its first view to its last MMA.
  // CHECK-LABEL: @loaded
  // CHECK:       %[[AREF:.*]] = nvws.aref.create {{.*}}1x128x64xf16
  // CHECK:       %[[SLOT:.*]], %{{.*}} = nvws.aref.put.enter %[[AREF]] {{.*}}loop.stage = 0 {{.*}}array<i32: 2>
  // CHECK-NEXT:  nvws.descriptor_load {{.*}} 16384 %[[SLOT]]
  // CHECK-NEXT:  nvws.aref.put.exit {{.*}}[#nvws.async_op<tma_load>]
  // CHECK-NEXT:  %[[VIEW:.*]], %{{.*}} = nvws.aref.get.enter %[[AREF]] {{.*}}loop.stage = 1 {{.*}}array<i32: 1>
  // CHECK-NEXT:  ttg.memdesc_trans %[[VIEW]] {{.*}} -> !ttg.memdesc<64x128xf16, {{.*}}, 1x64x128>
  // CHECK-NEXT:  "read"
  // CHECK-NEXT:  ttng.tc_gen5_mma %[[VIEW]]
  // CHECK-NEXT:  nvws.aref.get.exit {{.*}}[#nvws.async_op<tc5mma>, #nvws.async_op<none>] {{.*}}loop.stage = 2
  tt.func @loaded(%in: !desc, %b: !b, %acc: !acc, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    scf.for %i = %c0 to %n step %c1 : i32 {
      %tile = tt.descriptor_load %in[%i, %c0] {ttg.partition = #p2, loop.stage = 0 : i32, loop.cluster = 0 : i32} : !desc -> !tile
      %a = ttg.local_alloc %tile {ttg.partition = #p2, loop.stage = 1 : i32, loop.cluster = 0 : i32} : (!tile) -> !a
      %at = ttg.memdesc_trans %a {order = array<i32: 1, 0>, ttg.partition = #p1} : !a -> !at
      "read"(%at) {ttg.partition = #p1, loop.stage = 1 : i32, loop.cluster = 0 : i32} : (!at) -> ()
      ttng.tc_gen5_mma %a, %b, %acc, %true, %true {ttg.partition = #p1, loop.stage = 2 : i32, loop.cluster = 0 : i32} : !a, !b, !acc
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, tt.scheduled_max_stage = 2 : i32}
    tt.return
  }

  // One load serves two allocations, a view in another partition, and registers in its own.
  // CHECK-LABEL: @any_consumers
  // CHECK:       nvws.aref.create
  // CHECK-NOT:   nvws.aref.create
  // CHECK:       nvws.descriptor_load
  // CHECK-NOT:   ttg.local_alloc
  // CHECK:       nvws.aref.get.enter {{.*}}array<i32: 2>
  // CHECK-NEXT:  ttg.local_load
  // CHECK:       nvws.aref.get.enter {{.*}}array<i32: 0>
  // CHECK-NEXT:  ttg.memdesc_trans {{.*}}array<i32: 0>
  // CHECK:       nvws.aref.get.enter {{.*}}array<i32: 1>
  // CHECK-NEXT:  ttng.tc_gen5_mma
  tt.func @any_consumers(%in: !desc, %b: !b, %acc: !acc, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    scf.for %i = %c0 to %n step %c1 : i32 {
      %tile = tt.descriptor_load %in[%i, %c0] {ttg.partition = #p2} : !desc -> !tile
      "sum"(%tile) {ttg.partition = #p2} : (!tile) -> ()
      %first = ttg.local_alloc %tile {ttg.partition = #p2} : (!tile) -> !a
      %second = ttg.local_alloc %tile {ttg.partition = #p2} : (!tile) -> !a
      %at = ttg.memdesc_trans %first {order = array<i32: 1, 0>, ttg.partition = #p2} : !a -> !at
      "read"(%at) {ttg.partition = #p0} : (!at) -> ()
      ttng.tc_gen5_mma %second, %b, %acc, %true, %true {ttg.partition = #p1} : !a, !b, !acc
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // The slot is left once, after the loop, though the view is taken inside it.
  // CHECK-LABEL: @held_through_a_loop
  // CHECK:       ttg.local_store
  // CHECK:       nvws.aref.get.enter
  // CHECK-NEXT:  scf.for
  // CHECK-NEXT:    ttg.memdesc_trans
  // CHECK-NEXT:    "read"
  // CHECK-NEXT:  {{^ +[}]}}
  // CHECK-NEXT:  nvws.aref.get.exit
  tt.func @held_through_a_loop(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %tile = "make"() {ttg.partition = #p0} : () -> !tile
      %a = ttg.local_alloc %tile {ttg.partition = #p0} : (!tile) -> !a
      scf.for %k = %c0 to %n step %c1 : i32 {
        %at = ttg.memdesc_trans %a {order = array<i32: 1, 0>, ttg.partition = #p1} : !a -> !at
        "read"(%at) {ttg.partition = #p1} : (!at) -> ()
      } {ttg.partition = #p1}
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // CHECK-LABEL: @result_of_a_branch
  // CHECK:       scf.if
  // CHECK:         nvws.descriptor_load
  // CHECK:         %[[COPY:.*]] = ttg.local_load {{.*}}array<i32: 0>
  // CHECK:         scf.yield {{.*}}%[[COPY]]
  tt.func @result_of_a_branch(%in: !desc, %other: !tile, %first: i1, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %chosen = scf.if %first -> !tile {
        %tile = tt.descriptor_load %in[%i, %c0] {ttg.partition = #p2} : !desc -> !tile
        scf.yield {ttg.partition = #p02} %tile : !tile
      } else {
        scf.yield {ttg.partition = #p02} %other : !tile
      } {ttg.partition = #p02, ttg.partition.outputs = [#p0], loop.stage = 0 : i32, loop.cluster = 0 : i32}
      "use"(%chosen) {ttg.partition = #p0, loop.stage = 0 : i32, loop.cluster = 0 : i32} : (!tile) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, tt.scheduled_max_stage = 0 : i32}
    tt.return
  }
}
