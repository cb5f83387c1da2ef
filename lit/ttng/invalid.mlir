// RUN: aref-opt --triton-version=3.8 --split-input-file --verify-diagnostics %s
// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!barrier = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
tt.func @count(%b: !barrier) {
  // expected-error @below {{count must be greater than or equal to 1}}
  ttng.init_barrier %b, 0 : !barrier
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @no_barrier(%t: !tile) {
  // expected-error @below {{barrier allocation must be a descriptor of 1xi64 type}}
  ttng.arrive_barrier %t, 1 : !tile
  tt.return
}

// -----

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!barrier = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
!frozen = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory>
tt.func @load(%d: !tt.tensordesc<64x64xf16, #nvmma>, %i: i32, %t: !frozen, %b: !barrier, %p: i1) {
  // expected-error @below {{cannot store into immutable memory}}
  ttng.async_tma_copy_global_to_local %d[%i, %i] %t, %b, %p : !tt.tensordesc<64x64xf16, #nvmma>, !barrier -> !frozen
  tt.return
}

// -----

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!barrier = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @offsets(%d: !tt.tensordesc<64x64xf16, #nvmma>, %i: i32, %o: i16, %t: !tile, %b: !barrier, %p: i1) {
  // expected-error @below {{expected 0 im2col offsets, but got 1}}
  ttng.async_tma_copy_global_to_local %d[%i, %i] offsets = [%o] %t, %b, %p : !tt.tensordesc<64x64xf16, #nvmma>, !barrier -> !tile
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @not_tensor_memory(%t: !tile) {
  // expected-error @below {{'src' must be a tensor memory buffer}}
  %0 = ttng.tmem_load %t : !tile -> tensor<64x64xf16>
  tt.return
}

// -----

#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
tt.func @reduction(%d: !acc) {
  // expected-error @below {{must have both 'redOp' and a result for it}}
  %0 = ttng.tmem_load %d {redOp = #ttng.redOp<max>} : !acc -> tensor<128x128xf32>
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
tt.func @accumulator(%t: !tile, %d: !acc, %p: i1) {
  // expected-error @below {{expected an accumulator of 64x64}}
  ttng.tc_gen5_mma %t, %t, %d, %p, %p : !tile, !tile, !acc
  tt.return
}

// -----

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>
!barrier = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
!wide = !ttg.memdesc<128x128xf16, #nvmma, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<128x128xf32, #tmem, #ttng.tensor_memory, mutable>
tt.func @synchronous(%t: !wide, %d: !acc, %b: !barrier, %p: i1) {
  // expected-error @below {{is synchronous but a barrier is present}}
  ttng.tc_gen5_mma %t, %t, %d, %p, %p, %b[%p] : !wide, !wide, !acc, !barrier
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @wgmma(%t: !tile, %c: tensor<64x64xf32>) {
  // expected-error @below {{WGMMA result layout must be Hopper NVMMA}}
  %0 = ttng.warp_group_dot %t, %t, %c : !tile * !tile -> tensor<64x64xf32>
  tt.return
}

// -----

tt.func @cluster() {
  // expected-error @below {{requires ttg.num-ctas > 1}}
  ttng.cluster_barrier
  tt.return
}
