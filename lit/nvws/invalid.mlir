// RUN: aref-opt --triton-version=3.6 --split-input-file --verify-diagnostics %s
// RUN: aref-opt --triton-version=3.9 --split-input-file --verify-diagnostics %s

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!deeper = !ttg.memdesc<3x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @depths(%a: !ring, %b: !deeper) {
  // expected-error @below {{Leading dims of sliced aref inputs don't match}}
  %0 = nvws.aref.create %a, %b : <[!ring, !deeper]>
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @shared_buffer(%a: !ring, %i: i32) {
  %0 = ttg.memdesc_index %a[%i] : !ring -> !tile
  // expected-error @below {{Aref buffer is used elsewhere}}
  %1 = nvws.aref.create %a : <[!ring]>
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!tile = !ttg.memdesc<64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @views(%aref: !nvws.aref<[!ring]>) {
  // expected-error @below {{Aref has different number of arguments than enter}}
  %0:3 = nvws.aref.put.enter %aref : <[!ring]> -> !tile, !tile, !ttg.async.token
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @rank(%aref: !nvws.aref<[!ring]>) {
  // expected-error @below {{Ranks don't match}}
  %0:2 = nvws.aref.get.enter %aref : <[!ring]> -> !ring, !ttg.async.token
  tt.return
}

// -----

#nvmma = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<2x64x64xf16, #nvmma, #ttg.shared_memory, mutable>
!wide = !ttg.memdesc<128x128xf16, #nvmma, #ttg.shared_memory, mutable>
tt.func @shape(%aref: !nvws.aref<[!ring]>) {
  // expected-error @below {{Dimensions don't match}}
  %0:2 = nvws.aref.get.enter %aref : <[!ring]> -> !wide, !ttg.async.token
  tt.return
}

// -----

tt.func @warps() {
  // expected-error @below {{must supply numWarps for each warp group}}
  "nvws.warp_group"() <{numWarps = array<i32: 4, 4>}> ({ nvws.warp_group.return }) : () -> ()
  tt.return
}

// -----

tt.func @results() {
  // expected-error @below {{its first region must end with 'nvws.warp_group.yield'}}
  %0 = "nvws.warp_group"() <{numWarps = array<i32: 4>}> ({ nvws.warp_group.return }) : () -> i32
  tt.return
}
