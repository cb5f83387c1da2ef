// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-hoist-tmem-store | FileCheck %s

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 8]}>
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
!acc = !ttg.memdesc<128x64xf32, #tmem, #ttng.tensor_memory, mutable>
!token = !ttg.async.token
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK-LABEL: @same_trips
  // CHECK:       %{{.*}}, %[[START:.*]] = ttng.tmem_alloc %cst :
  // CHECK-NEXT:  scf.for {{.*}}iter_args(%{{.*}} = %[[START]])
  // CHECK-NOT:     ttng.tmem_store
  // CHECK:         %{{.*}}, %[[READ:.*]] = ttng.tmem_load
  // CHECK:         scf.yield {{.*}}%[[READ]]
  // CHECK-NEXT:  ttg.partition.outputs = [array<i32: 1>]
  tt.func @same_trips(%a: !a, %b: !b, %lengths: !tt.ptr<i32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %zero = arith.constant dense<0.0> : !wide
    scf.for %i = %c0 to %n step %c1 : i32 {
      %acc, %fresh = ttng.tmem_alloc {ttg.partition = #p01} : () -> (!acc, !token)
      %cleared = ttng.tmem_store %zero, %acc[%fresh], %true {ttg.partition = #p0} : !wide -> !acc
      %end:2 = scf.for %k = %c0 to %n step %c1 iter_args(%keeps = %false, %token = %cleared) -> (i1, !token) : i32 {
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
        scf.yield {ttg.partition = #p1} %true, %done : i1, !token
      } {ttg.partition = #p1, ttg.partition.outputs = [#p1, #p1]}
      %sum, %read = ttng.tmem_load %acc[%end#1] {ttg.partition = #p0} : !acc -> !wide
      "use"(%sum) {ttg.partition = #p0} : (!wide) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // A trip with no MMAs would read the sum of the one before.
  // CHECK-LABEL: @other_trips
  // CHECK:       scf.for
  // CHECK:         ttng.tmem_alloc %cst {ttg.partition = array<i32: 1>}
  tt.func @other_trips(%a: !a, %b: !b, %lengths: !tt.ptr<i32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %zero = arith.constant dense<0.0> : !wide
    scf.for %i = %c0 to %n step %c1 : i32 {
      %place = tt.addptr %lengths, %i {ttg.partition = #p1} : !tt.ptr<i32>, i32
      %length = tt.load %place {ttg.partition = #p1} : !tt.ptr<i32>
      %acc, %fresh = ttng.tmem_alloc {ttg.partition = #p01} : () -> (!acc, !token)
      %cleared = ttng.tmem_store %zero, %acc[%fresh], %true {ttg.partition = #p0} : !wide -> !acc
      %end:2 = scf.for %k = %c0 to %length step %c1 iter_args(%keeps = %false, %token = %cleared) -> (i1, !token) : i32 {
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
        scf.yield {ttg.partition = #p1} %true, %done : i1, !token
      } {ttg.partition = #p1, ttg.partition.outputs = [#p1, #p1]}
      %sum, %read = ttng.tmem_load %acc[%end#1] {ttg.partition = #p0} : !acc -> !wide
      "use"(%sum) {ttg.partition = #p0} : (!wide) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // CHECK-LABEL: @assumed_trips
  // CHECK:       ttng.tmem_alloc %cst :
  // CHECK-NEXT:  scf.for
  tt.func @assumed_trips(%a: !a, %b: !b, %lengths: !tt.ptr<i32>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %true = arith.constant true
    %false = arith.constant false
    %zero = arith.constant dense<0.0> : !wide
    scf.for %i = %c0 to %n step %c1 : i32 {
      %place = tt.addptr %lengths, %i {ttg.partition = #p1} : !tt.ptr<i32>, i32
      %length = tt.load %place {ttg.partition = #p1} : !tt.ptr<i32>
      %some = arith.cmpi sgt, %length, %c0 {ttg.partition = #p1} : i32
      llvm.intr.assume %some : i1 {ttg.partition = #p1}
      %acc, %fresh = ttng.tmem_alloc {ttg.partition = #p01} : () -> (!acc, !token)
      %cleared = ttng.tmem_store %zero, %acc[%fresh], %true {ttg.partition = #p0} : !wide -> !acc
      %end:2 = scf.for %k = %c0 to %length step %c1 iter_args(%keeps = %false, %token = %cleared) -> (i1, !token) : i32 {
        %done = ttng.tc_gen5_mma %a, %b, %acc[%token], %keeps, %true {ttg.partition = #p1} : !a, !b, !acc
        scf.yield {ttg.partition = #p1} %true, %done : i1, !token
      } {ttg.partition = #p1, ttg.partition.outputs = [#p1, #p1]}
      %sum, %read = ttng.tmem_load %acc[%end#1] {ttg.partition = #p0} : !acc -> !wide
      "use"(%sum) {ttg.partition = #p0} : (!wide) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // CHECK-LABEL: @conversions
  // CHECK-NEXT:  %[[ONCE:.*]] = ttg.convert_layout %arg0
  // CHECK-NEXT:  "use"(%[[ONCE]])
  tt.func @conversions(%tile: !tile) {
    %between = ttg.convert_layout %tile : !tile -> tensor<128x64xf16, #mma>
    %again = ttg.convert_layout %between : tensor<128x64xf16, #mma> -> tensor<128x64xf16, #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>>
    "use"(%again) : (tensor<128x64xf16, #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>>) -> ()
    tt.return
  }
}
