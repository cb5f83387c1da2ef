// RUN: not aref-opt %s --triton-version=3.5 --nvws-lower-aref 2>&1 | FileCheck %s
// RUN: not aref-opt %s --triton-version=3.5 --nvws-assign-stage-phase 2>&1 | FileCheck %s

#plain = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x128xf32, #plain, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128xf32, #plain, #ttg.shared_memory, mutable>

// CHECK: transitional.mlir:[[@LINE+3]]:8: error: 'nvws.aref.create' op is in the transitional form of Triton 3.5
// CHECK-NOT: tt.return
tt.func @f(%ring: !ring) {
  %a = nvws.aref.create %ring : <[!ring]>
  tt.return
}
