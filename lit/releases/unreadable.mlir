// Text that Triton prints and cannot read back.
// RUN: aref-opt --split-input-file --mlir-print-op-generic %s | FileCheck %s

// Before 3.9, a warp group does not show its result types.
// CHECK-LABEL: sym_name = "results"
// CHECK: %0:2 = "nvws.warp_group"()
// CHECK: }) : () -> (i32, f32)
tt.func @results(%n: i32, %x: f32) {
  %both:2 = nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.yield %n, %x : i32, f32
  }
  tt.return
}

// -----

// In 3.4, nothing ends an empty list of tokens.
// CHECK-LABEL: sym_name = "no_tokens"
// CHECK-NEXT: %0 = "ttg.async_commit_group"()
// CHECK-NEXT: %1 = "ttg.async_commit_group"(%0)
tt.func @no_tokens() {
  %0 = ttg.async_commit_group
  %1 = ttg.async_commit_group %0
  tt.return
}
