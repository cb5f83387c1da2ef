// Loops on which Triton's scheduler aborts, or gives partitions that its later passes cannot use.
// RUN: aref-opt %s --triton-version=3.8 --tritongpu-partition-scheduling | FileCheck %s
// RUN: aref-opt %s --triton-version=3.9 --tritongpu-partition-scheduling | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#rows = #ttg.slice<{dim = 1, parent = #regs}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 64, colStride = 1>
!desc = !tt.tensordesc<128x64xf16, #shared>
!tile = tensor<128x64xf16, #regs>
!wide = tensor<128x64xf32, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
!b = !ttg.memdesc<64x64xf16, #shared, #ttg.shared_memory>
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK-LABEL: @scan_and_two_results
  // CHECK:      "tt.scan"
  // CHECK:        arith.addf {{.*}}array<i32: 0>
  // CHECK:      "tt.reduce"
  // CHECK:        arith.maxnumf {{.*}}array<i32: 0>
  // CHECK:      ttg.partition = array<i32: 0>, ttg.partition.outputs = [array<i32: 0>, array<i32: 0>]
  // CHECK:      ttg.partition.stages = [0 : i32, 1 : i32, 0 : i32]
  tt.func @scan_and_two_results(%in: !desc, %b: !b, %acc: !acc, %start: !token, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    scf.for %i = %c0 to %n step %c1 iter_args(%token = %start) -> !token : i32 {
      %tile = tt.descriptor_load %in[%i, %c0] : !desc -> !tile
      %a = ttg.local_alloc %tile : (!tile) -> !a
      %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true : !a, !b, !acc
      %product, %read = ttng.tmem_load %acc[%done] : !acc -> !wide
      %sums = "tt.scan"(%product) <{axis = 1 : i32, reverse = false}> ({
      ^bb0(%x: f32, %y: f32):
        %sum = arith.addf %x, %y : f32
        tt.scan.return %sum : f32
      }) : (!wide) -> !wide
      %ends:2 = "tt.reduce"(%product, %sums) <{axis = 1 : i32}> ({
      ^bb0(%x: f32, %u: f32, %y: f32, %v: f32):
        %high = arith.maxnumf %x, %y : f32
        %low = arith.minnumf %u, %v : f32
        tt.reduce.return %high, %low : f32, f32
      }) : (!wide, !wide) -> (tensor<128xf32, #rows>, tensor<128xf32, #rows>)
      scf.yield %read : !token
    } {tt.warp_specialize}
    tt.return
  }

  // Every partition of the inner loop tests its condition.
  // CHECK-LABEL: @inner_while
  // CHECK:      scf.while
  // CHECK-NEXT:   arith.cmpi {{.*}}array<i32: 0, 1, 2>
  // CHECK-NEXT:   scf.condition{{.*}}array<i32: 0, 1, 2>
  // CHECK:        arith.addi {{.*}}array<i32: 0, 1, 2>
  // CHECK:      ttg.partition.outputs = [array<i32: 0, 1, 2>, array<i32: 1>]
  tt.func @inner_while(%in: !desc, %b: !b, %acc: !acc, %start: !token, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    scf.for %first = %c0 to %n step %c1 : i32 {
      %last:2 = scf.while (%k = %first, %carried = %start) : (i32, !token) -> (i32, !token) {
        %goes_on = arith.cmpi slt, %k, %n : i32
        scf.condition(%goes_on) %k, %carried : i32, !token
      } do {
      ^bb0(%i: i32, %token: !token):
        %tile = tt.descriptor_load %in[%i, %c0] : !desc -> !tile
        %a = ttg.local_alloc %tile : (!tile) -> !a
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %false, %true : !a, !b, !acc
        %product, %read = ttng.tmem_load %acc[%done] : !acc -> !wide
        %next = arith.addi %i, %c1 : i32
        scf.yield %next, %read : i32, !token
      }
    } {tt.warp_specialize}
    tt.return
  }

  // Only the outer of two loops that ask for it is specialised.
  // CHECK-LABEL: @both_marked
  // CHECK:   } {ttg.partition = array<i32: 0>}
  // CHECK: } {tt.warp_specialize, ttg.partition = array<i32: 0>, ttg.partition.stages
  tt.func @both_marked(%in: !desc, %n: i32) {
    scf.for %i = %n to %n step %n : i32 {
      scf.for %k = %n to %n step %n : i32 {
        %tile = tt.descriptor_load %in[%i, %k] : !desc -> !tile
        tt.descriptor_store %in[%k, %i], %tile : !desc, !tile
      } {tt.warp_specialize}
    } {tt.warp_specialize}
    tt.return
  }

  // A branch on data runs where its contents do, and is not copied for each partition.
  // CHECK-LABEL: @branch_on_data
  // CHECK:     arith.cmpf {{.*}}array<i32: 0>
  // CHECK:     scf.if
  // CHECK:       tt.descriptor_load {{.*}}array<i32: 2>
  // CHECK:       ttng.tc_gen5_mma {{.*}}array<i32: 1>
  // CHECK:     } {ttg.partition = array<i32: 1, 2>, ttg.partition.outputs = [array<i32: 1>]}
  // CHECK-NOT: scf.if
  tt.func @branch_on_data(%in: !desc, %b: !b, %acc: !acc, %start: !token, %n: i32, %limit: f32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    scf.for %i = %c0 to %n step %c1 iter_args(%token = %start) -> !token : i32 {
      %peak = arith.negf %limit {data} : f32
      %grown = arith.cmpf ogt, %peak, %limit : f32
      %after = scf.if %grown -> !token {
        %tile = tt.descriptor_load %in[%i, %c0] : !desc -> !tile
        %a = ttg.local_alloc %tile : (!tile) -> !a
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %true, %true : !a, !b, !acc
        scf.yield %done : !token
      } else {
        scf.yield %token : !token
      }
      scf.yield %after : !token
    } {tt.warp_specialize}
    tt.return
  }
}
