// RUN: aref-opt %s --triton-version=3.9 --print-aref-graph | FileCheck %s

// CHECK: digraph arefs {
// CHECK: [[AREF:n[0-9]+]] [label="nvws.aref.create\nin @say \"hi\" \\N &amp;lt;\nline
// CHECK: [[BUFFER:n[0-9]+]] [label="buffer 1x128x128\nline
// CHECK: [[PUT:n[0-9]+]] [label="nvws.aref.put.enter\nwarp group 1\nused by an async op\n\"]; evil.py:7",
// CHECK: [[EXIT:n[0-9]+]] [label="nvws.aref.put.exit\nwarp group 1\nline
// CHECK: [label="nvws.aref.get.enter\npartition 0, 2\nline
// CHECK: [[LEASE:n[0-9]+]] [label="", shape=point]
// CHECK: [[AREF]] -> [[PUT]];
// CHECK: [[AREF]] -> [[EXIT]];
// CHECK: [[BUFFER]] -> [[AREF]];
// CHECK: [[PUT]] -> [[LEASE]] [style=dashed];
// CHECK: [[LEASE]] -> [[EXIT]] [style=dashed];
// CHECK-NOT: tt.return

#tile = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
!ring = !ttg.memdesc<1x128x128xf16, #tile, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<128x128xf16, #tile, #ttg.shared_memory, mutable>
!desc = !tt.tensordesc<128x128xf16, #tile>
!token = !ttg.async.token
tt.func @"say \22hi\22 \\N &lt;"(%desc: !desc, %n: i32) {
  %a_ring = ttg.local_alloc : () -> !ring
  %a = nvws.aref.create %a_ring : <[!ring]>
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.yield
  }
  partition1 num_warps(1) {
    %x, %x_token = nvws.aref.put.enter %a : <[!ring]> -> !slot, !token loc("\22]; evil.py":7:1)
    nvws.descriptor_load %desc[%n, %n] 32768 %x : !desc, i32, i32, !slot
    nvws.aref.put.exit %a, %x_token [#nvws.async_op<tma_load>] : <[!ring]>, !token
    nvws.warp_group.return
  }
  %y, %y_token = nvws.aref.get.enter %a {ttg.partition = array<i32: 0, 2>} : <[!ring]> -> !slot, !token
  tt.return
}
