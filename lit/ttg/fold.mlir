// RUN: aref-opt --triton-version=3.6 --fold %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: aref-opt --triton-version=3.9 --fold %s | FileCheck %s --check-prefixes=CHECK,NEW

#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#rows = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#columns = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>
#smem = #ttg.shared_memory
!values = tensor<16x16xf32, #blocked>
!tile = !ttg.memdesc<16x16xf32, #rows, #smem>
!mutable = !ttg.memdesc<16x16xf32, #rows, #smem, mutable>
!half = !ttg.memdesc<8x16xf32, #rows, #smem, 16x16>
!quarter = !ttg.memdesc<4x16xf32, #rows, #smem, 16x16>
module attributes {"ttg.num-warps" = 4 : i32} {
  // CHECK-LABEL: @views_that_change_nothing
  // CHECK-NEXT: tt.return %arg0
  tt.func @views_that_change_nothing(%tile: !tile) -> !tile {
    %0 = ttg.memdesc_trans %tile {order = array<i32: 1, 0>} : !tile -> !ttg.memdesc<16x16xf32, #columns, #smem>
    %1 = ttg.memdesc_trans %0 {order = array<i32: 1, 0>} : !ttg.memdesc<16x16xf32, #columns, #smem> -> !tile
    %2 = ttg.memdesc_reinterpret %1 : !tile -> !tile
    tt.return %2 : !tile
  }

  // CHECK-LABEL: @slice_of_a_slice
  // OLD-NEXT: ttg.memdesc_subslice %arg0[8, 0]
  // NEW-NEXT: ttg.memdesc_subslice %arg0[12, 0]
  tt.func @slice_of_a_slice(%tile: !tile) -> !quarter {
    %0 = ttg.memdesc_subslice %tile[8, 0] : !tile -> !half
    %1 = ttg.memdesc_subslice %0[4, 0] : !half -> !quarter
    tt.return %1 : !quarter
  }

  // CHECK-LABEL: @only_an_immutable_copy_is_its_source
  // CHECK-NEXT: %[[VALUES:.*]] = ttg.local_load %arg1
  // CHECK-NEXT: %[[COPY:.*]] = ttg.local_alloc %[[VALUES]]
  // CHECK-NEXT: tt.return %arg0, %[[COPY]]
  tt.func @only_an_immutable_copy_is_its_source(%tile: !tile, %mutable: !mutable) -> (!tile, !mutable) {
    %0 = ttg.local_load %tile : !tile -> !values
    %1 = ttg.local_alloc %0 : (!values) -> !tile
    %2 = ttg.local_load %mutable : !mutable -> !values
    %3 = ttg.local_alloc %2 : (!values) -> !mutable
    tt.return %1, %3 : !tile, !mutable
  }

  // CHECK-LABEL: @unused_buffers
  // CHECK-NEXT: tt.return
  tt.func @unused_buffers(%values: !values) {
    %0 = ttg.local_alloc : () -> !mutable
    %1 = ttg.local_alloc %values : (!values) -> !mutable
    tt.return
  }
}
