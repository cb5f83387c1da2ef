// RUN: aref-opt --triton-version=3.6 --split-input-file --verify-diagnostics %s
// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!frozen = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory>
tt.func @alloc() {
  // expected-error @below {{uninitialized alloc must have a mutable memdesc type}}
  %0 = ttg.local_alloc : () -> !frozen
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!frozen = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory>
tt.func @store(%t: tensor<64x64xf16>, %m: !frozen) {
  // expected-error @below {{cannot store into immutable memory}}
  ttg.local_store %t, %m : tensor<64x64xf16> -> !frozen
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @load(%m: !tile) {
  // expected-error @below {{shape [64, 64] of 'src' must match shape [64, 32]}}
  %0 = ttg.local_load %m : !tile -> tensor<64x32xf16>
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!wide = !ttg.memdesc<128x128xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @index(%m: !ring, %i: i32) {
  // expected-error @below {{result shape must equal to srcShape[1:]}}
  %0 = ttg.memdesc_index %m[%i] : !ring -> !wide
  tt.return
}

// -----

tt.func @warps() {
  // expected-error @below {{number of warps (3) must be a power of 2}}
  ttg.warp_specialize()
  default { ttg.warp_yield }
  partition0() num_warps(3) { ttg.warp_return } : () -> ()
  tt.return
}

// -----

tt.func @captures(%n: i32) {
  // expected-error @below {{partition argument #0 has type 'i64', but its list of captures expects 'i32'}}
  ttg.warp_specialize(%n)
  default { ttg.warp_yield }
  partition0(%own: i64) num_warps(1) { ttg.warp_return } : (i32) -> ()
  tt.return
}

// -----

tt.func @target() {
  // expected-error @below {{expected only on `module` ops}}
  %0 = arith.constant {ttg.target = "cuda:90"} 0 : i32
  tt.return
}

// -----

// expected-error @below {{unexpected key 'CTAOrder'}}
#a = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CTAOrder = [0]}>

// -----

// expected-error @below {{duplicate key 'vec'}}
#a = #ttg.swizzled_shared<{vec = 1, vec = 2}>

// -----

// expected-error @below {{expected an unsigned 32-bit integer}}
#a = #ttg.swizzled_shared<{vec = -1}>

// -----

// expected-error @below {{must be a power of two}}
#a = #ttg.blocked<{sizePerThread = [3], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>

// -----

// expected-error @below {{the field 'parent' is missing}}
#a = #ttg.slice<{dim = 0}>

// -----

// expected-error @below {{all bases must have the same rank}}
#a = #ttg.linear<{register = [[1]], lane = [[0, 1]], warp = [], block = []}>

// -----

// expected-error @below {{needs a shared layout in #ttg.shared_memory}}
!a = !ttg.memdesc<8xf32, #ttg.swizzled_shared<{order = [0]}>, #ttng.tensor_memory>
