// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-insert-aref | FileCheck %s --check-prefixes=CHECK,PHI
// RUN: aref-opt %s --triton-version=3.8 --allow-unregistered-dialect --nvws-insert-aref | FileCheck %s --check-prefixes=CHECK,BOTH

// CHECK: #[[SWIZZLED:.*]] = #ttg.swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8, order = [1, 0]}>

#regs = #ttg.blocked<{sizePerThread = [1, 64], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 8]}>
#p0 = array<i32: 0>
#p1 = array<i32: 1>
#p01 = array<i32: 0, 1>
#p12 = array<i32: 1, 2>
#all = array<i32: 0, 1, 2>
!tile = tensor<128x64xf16, #regs>
!fragments = tensor<128x64xf16, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>>
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {
  // CHECK-LABEL: @carried
  // CHECK:       scf.for {{.*}}iter_args(%[[OLD:.*]] =
  // CHECK-NEXT:    nvws.aref.put.enter {{.*}}array<i32: 0>
  // CHECK-NEXT:    ttg.local_store %[[OLD]]
  // CHECK:         %[[COPY:.*]] = ttg.local_load {{.*}}array<i32: 1>
  // CHECK-NEXT:    nvws.aref.get.exit
  // CHECK-NEXT:    "use"(%[[COPY]])
  tt.func @carried(%start: !tile, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> !tile : i32 {
      "use"(%old) {ttg.partition = #p1} : (!tile) -> ()
      %new = "step"(%old) {ttg.partition = #p0} : (!tile) -> !tile
      scf.yield {ttg.partition = #all} %new : !tile
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all, ttg.partition.outputs = [#p0]}
    tt.return
  }

  // Shared memory holds whole bytes, in tensors.
  // CHECK-LABEL: @flags_and_pointers
  // CHECK:       arith.extui {{.*}}i1 to i32
  // CHECK-NEXT:  tt.splat {{.*}}tensor<1xi32
  // CHECK:       tt.ptr_to_int
  // CHECK:       %[[FLAG:.*]] = arith.trunci {{.*}}i32 to i1
  // CHECK:       %[[POINTER:.*]] = tt.int_to_ptr
  // CHECK-NEXT:  "use"(%[[FLAG]], %[[POINTER]])
  tt.func @flags_and_pointers(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %flag = "make"() {ttg.partition = #p0} : () -> i1
      %pointer = "make"() {ttg.partition = #p0} : () -> !tt.ptr<f32>
      "use"(%flag, %pointer) {ttg.partition = #p1} : (i1, !tt.ptr<f32>) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // An op that runs where its operand is made, and elsewhere. Triton 3.8 has no phi, so there both partitions get.
  // CHECK-LABEL: @here_and_there
  // PHI:         nvws.aref.get.enter {{.*}}array<i32: 1>
  // PHI:         nvws.aref.phi {{.*}}array<i32: 0, 1>
  // BOTH:        nvws.aref.get.enter {{.*}}array<i32: 0, 1>
  // BOTH-NOT:    nvws.aref.phi
  tt.func @here_and_there(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %value = "make"() {ttg.partition = #p0} : () -> i32
      "use"(%value) {ttg.partition = #p01} : (i32) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // Partition 1 must not take two slots for one put.
  // CHECK-LABEL: @one_get_each
  // CHECK:       nvws.aref.get.enter {{.*}}array<i32: 1, 2>
  // CHECK-NOT:   nvws.aref.get.enter
  tt.func @one_get_each(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %value = "make"() {ttg.partition = #p0} : () -> !tile
      "use"(%value) {ttg.partition = #p1} : (!tile) -> ()
      "use"(%value) {ttg.partition = #p12} : (!tile) -> ()
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }

  // CHECK-LABEL: @swizzled_for_its_reader
  // CHECK:       ttg.local_alloc : () -> !ttg.memdesc<1x128x64xf16, #[[SWIZZLED]],
  tt.func @swizzled_for_its_reader(%n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    scf.for %i = %c0 to %n step %c1 : i32 {
      %value = "make"() {ttg.partition = #p0} : () -> !tile
      %operand = ttg.convert_layout %value {ttg.partition = #p1} : !tile -> !fragments
    } {tt.warp_specialize, ttg.warp_specialize.tag = 0 : i32, ttg.partition = #all}
    tt.return
  }
}
