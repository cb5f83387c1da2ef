// RUN: not aref-opt --triton-version=3.6 --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: custom op 'ttg.memdesc_subview' is unknown
// CHECK: note: 'ttg.memdesc_subview' is known to Triton 3.4
%0 = ttg.memdesc_subview

// -----

// CHECK: note: 'ttng.cluster_barrier' is known to Triton 3.8 and 3.9
"ttng.cluster_barrier"() : () -> ()

// -----

// CHECK: note: '!ttng.tensordesc_im2col' is known to Triton 3.7, 3.8 and 3.9
!descriptor = !ttng.tensordesc_im2col<8x8xf16>

// -----

// CHECK: error: custom op 'amdg.buffer_load' cannot be read: the dialect 'amdg' is not covered
// CHECK: note: {{.*}}generic form{{.*}}--allow-unregistered-dialect
%0 = amdg.buffer_load
