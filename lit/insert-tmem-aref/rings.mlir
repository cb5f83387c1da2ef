// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-insert-tmem-aref | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#p01 = array<i32: 0, 1>
#all = array<i32: 0, 1, 2>
!tile = tensor<128x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!lhs = !ttg.memdesc<128x64xf16, #tmem, #ttng.tensor_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK-LABEL: @fresh_product
  // CHECK:       ttng.tmem_alloc : () -> !ttg.memdesc<2x128x64xf32
  // CHECK:       %{{.*}}, %[[FIRST:.*]] = nvws.aref.put.enter
  // CHECK:       scf.for {{.*}} = %[[FIRST]])
  // CHECK:         ttng.tc_gen5_mma
  // CHECK-NEXT:    nvws.aref.put.exit {{.*}}tc5mma{{.*}}array<i32: 1>
  // CHECK-NEXT:    nvws.aref.get.enter {{.*}}array<i32: 0>
  // CHECK:         nvws.aref.get.exit {{.*}}none
  // CHECK-NEXT:    %{{.*}}, %[[NEXT:.*]] = nvws.aref.put.enter {{.*}}array<i32: 1>
  // CHECK-NEXT:    scf.yield {{.*}}%[[NEXT]]
  // CHECK:       nvws.aref.put.exit {{.*}}array<i32: 1>, ttg.warp_specialize.tag = 0
  // CHECK-NEXT:  nvws.aref.get.enter {{.*}}array<i32: 0>, ttg.warp_specialize.tag = 0
  tt.func @fresh_product(%a: !a, %b: !b, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%keeps = %false, %token = %fresh) -> (i1, !token) : i32 {
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true {ttg.partition = #p1} : !a, !b, !acc
      %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p0} : !acc -> !wide
      scf.yield {ttg.partition = #all} %true, %read : i1, !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1, #p1]}
    tt.return
  }

  // With two slots, as in Triton, each would sum every other product.
  // CHECK-LABEL: @running_sum
  // CHECK:       ttng.tmem_alloc : () -> !ttg.memdesc<1x128x64xf32
  tt.func @running_sum(%a: !a, %b: !b, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%keeps = %false, %token = %fresh) -> (i1, !token) : i32 {
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
      %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p0} : !acc -> !wide
      scf.yield {ttg.partition = #all} %true, %read : i1, !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1, #p1]}
    tt.return
  }

  // CHECK-LABEL: @forbidden
  // CHECK:       ttng.tmem_alloc : () -> !ttg.memdesc<1x128x64xf32
  tt.func @forbidden(%a: !a, %b: !b, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %acc, %fresh = ttng.tmem_alloc : () -> (!acc, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%keeps = %false, %token = %fresh) -> (i1, !token) : i32 {
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true {ttg.partition = #p1} : !a, !b, !acc
      %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p0} : !acc -> !wide
      scf.yield {ttg.partition = #all} %true, %read : i1, !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1, #p1], tt.disallow_acc_multi_buffer}
    tt.return
  }

  // Both restart after the branch that reads them. The MMA's partition leaves and enters in branches of its own.
  // CHECK-LABEL:   @two_in_one_branch
  // CHECK-COUNT-2: ttng.tmem_alloc : () -> !ttg.memdesc<2x128x64xf32
  // CHECK:         scf.if
  // CHECK-NEXT:      nvws.aref.put.exit
  // CHECK-NEXT:    } {ttg.partition = array<i32: 1>}
  // CHECK:         scf.if
  // CHECK-NEXT:      nvws.aref.put.exit
  // CHECK-NEXT:    } {ttg.partition = array<i32: 1>}
  // CHECK-COUNT-2:   ttng.tmem_load
  // CHECK:         } {ttg.partition = array<i32: 0>, ttg.partition.outputs = [array<i32: 0>, array<i32: 0>]}
  // CHECK-COUNT-2:   nvws.aref.put.enter
  tt.func @two_in_one_branch(%a: !a, %b: !b, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %x, %x0 = ttng.tmem_alloc : () -> (!acc, !token)
    %y, %y0 = ttng.tmem_alloc : () -> (!acc, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%keeps = %false, %x1 = %x0, %y1 = %y0) -> (i1, !token, !token) : i32 {
      %x2 = ttng.tc_gen5_mma %a, %b, %x[%x1], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
      %y2 = ttng.tc_gen5_mma %a, %b, %y[%y1], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
      %last = "is_last"(%i) {ttg.partition = #p01} : (i32) -> i1
      %next = arith.select %last, %false, %true {ttg.partition = #p1} : i1
      %end:2 = scf.if %last -> (!token, !token) {
        %xs, %x3 = ttng.tmem_load %x[%x2] {ttg.partition = #p0} : !acc -> !wide
        %ys, %y3 = ttng.tmem_load %y[%y2] {ttg.partition = #p0} : !acc -> !wide
        scf.yield {ttg.partition = #p01} %x3, %y3 : !token, !token
      } else {
        scf.yield {ttg.partition = #p01} %x2, %y2 : !token, !token
      } {ttg.partition = #p01, ttg.partition.outputs = [#p1, #p1]}
      scf.yield {ttg.partition = #all} %next, %end#0, %end#1 : i1, !token, !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1, #p1, #p1]}
    tt.return
  }

  // CHECK-LABEL: @operand_of_two
  // CHECK:       nvws.aref.create
  // CHECK:       scf.for
  // CHECK:         ttng.tmem_store
  // CHECK:         nvws.aref.get.enter
  // CHECK-NEXT:    nvws.aref.buffer
  // CHECK-COUNT-2: ttng.tc_gen5_mma
  // CHECK-NEXT:    nvws.aref.get.exit {{.*}}tc5mma
  tt.func @operand_of_two(%tile: !tile, %b: !b, %acc: !acc, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    scf.for %i = %c0 to %n step %c1 : i32 {
      %lhs = ttng.tmem_alloc %tile {ttg.partition = #p0} : (!tile) -> !lhs
      ttng.tc_gen5_mma %lhs, %b, %acc, %true, %true {ttg.partition = #p1} : !lhs, !b, !acc
      ttng.tc_gen5_mma %lhs, %b, %acc, %true, %true {ttg.partition = #p1} : !lhs, !b, !acc
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // A second slot would take all 512 columns, and another buffer needs some.
  // CHECK-LABEL: @no_room
  // CHECK:       ttng.tmem_alloc : () -> !ttg.memdesc<1x128x256xf32
  tt.func @no_room(%tile: !tile, %b: !ttg.memdesc<64x256xf16, #shared, #ttg.shared_memory>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %lhs = ttng.tmem_alloc %tile : (!tile) -> !lhs
    %acc, %fresh = ttng.tmem_alloc : () -> (!ttg.memdesc<128x256xf32, #tmem, #ttng.tensor_memory, mutable>, !token)
    scf.for %i = %c0 to %n step %c1 iter_args(%token = %fresh) -> !token : i32 {
      %done = ttng.tc_gen5_mma %lhs, %b, %acc[%token], %false, %true {ttg.partition = #p1} : !lhs, !ttg.memdesc<64x256xf16, #shared, #ttg.shared_memory>, !ttg.memdesc<128x256xf32, #tmem, #ttng.tensor_memory, mutable>
      %sum, %read = ttng.tmem_load %acc[%done] {ttg.partition = #p0} : !ttg.memdesc<128x256xf32, #tmem, #ttng.tensor_memory, mutable> -> tensor<128x256xf32, #regs>
      scf.yield {ttg.partition = #all} %read : !token
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p1]}
    tt.return
  }
}
