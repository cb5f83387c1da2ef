// RUN: not aref-check --triton-version=3.7 %s | FileCheck %s

// What lies beyond the model is undecided, and what lies beyond a proof is searched.

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
#tiled = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 128, 16]}>
#smem = #ttg.shared_memory
!bar = !ttg.memdesc<1xi64, #flat, #smem, mutable>
!tile = !ttg.memdesc<128x128xf16, #tiled, #smem, mutable>
!product = tensor<128x128xf32, #mma>
!desc = !tt.tensordesc<tensor<128x128xf16, #tiled>>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {

// CHECK: undecided: @larger_view: 'ttg.memdesc_reinterpret' makes a view of memory that is not modelled
tt.func public @larger_view() {
  %bar = ttg.local_alloc : () -> !bar
  %tile = ttg.memdesc_reinterpret %bar : !bar -> !tile
  %0 = ttg.local_load %tile : !tile -> tensor<128x128xf16, #mma>
  tt.return
}

// CHECK: undecided: @intrinsic: 'tt.extern_elementwise' may touch a barrier
tt.func public @intrinsic(%n: i32) {
  %0 = tt.extern_elementwise %n {libname = "", libpath = "", pure = true, symbol = "llvm.nvvm.barrier0.popc"} : (i32) -> i32
  tt.return
}

// CHECK: undecided: @impure_function: 'tt.extern_elementwise' may touch a barrier
tt.func public @impure_function(%n: i32) {
  %0 = tt.extern_elementwise %n {libname = "own", libpath = "own.bc", pure = false, symbol = "signal"} : (i32) -> i32
  tt.return
}

// CHECK: ok (proved): @library_function
tt.func public @library_function(%n: i32) {
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %0 = tt.extern_elementwise %n {libname = "", libpath = "", pure = true, symbol = "__nv_popc"} : (i32) -> i32
  tt.return
}

// CHECK: undecided: @many_pending_wgmmas: 'ttng.warp_group_dot_wait' leaves more than 32 groups pending
tt.func public @many_pending_wgmmas() {
  %zeros = arith.constant dense<0.0> : !product
  %tile = ttg.local_alloc : () -> !tile
  %0 = ttng.warp_group_dot %tile, %tile, %zeros {isAsync = true} : !tile * !tile -> !product
  %1 = ttng.warp_group_dot_wait %0 {pendings = 33 : i32} : !product
  %2 = arith.addf %1, %1 : !product
  tt.return
}

// CHECK: ok (bounded): @many_pending_stores
tt.func public @many_pending_stores(%desc: !desc, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %tile = ttg.local_alloc : () -> !tile
  scf.for %i = %c0 to %n step %c1 : i32 {
    ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %tile : !desc, !tile
    ttng.async_tma_store_wait {pendings = 2000000000 : i32}
  }
  ttng.async_tma_store_wait {pendings = 0 : i32}
  tt.return
}
}
