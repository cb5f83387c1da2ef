// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --split-input-file --verify-diagnostics --nvws-insert-aref

#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#all = array<i32: 0, 1, 2>
!desc = !tt.tensordesc<128x64xf16, #shared>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @descriptor(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      // expected-error @below {{cannot be sent there: only tensors, numbers, pointers and filled allocations can}}
      %in = "make"() {ttg.partition = #p0} : () -> !desc
      "use"(%in) {ttg.partition = #p1} : (!desc) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }
}

// -----

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#all = array<i32: 0, 1, 2>
!tile = tensor<128x64xf16, #regs>
!a = !ttg.memdesc<128x64xf16, #shared, #ttg.shared_memory>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  tt.func @escapes(%other: !a, %first: i1, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %tile = "make"() {ttg.partition = #p0} : () -> !tile
      // expected-note @below {{the memory is from here}}
      %a = ttg.local_alloc %tile {ttg.partition = #p0} : (!tile) -> !a
      // expected-error @below {{passes on shared memory that crosses partitions}}
      %chosen = arith.select %first, %a, %other {ttg.partition = #p1} : !a
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }
}
