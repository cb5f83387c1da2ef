// The tutorial's first example: the empty barriers wait for both readers, and the full ones for the load.
// RUN: aref-opt %S/../../docs/examples/two_consumers.mlir --nvws-lower-aref --nvws-lower-warp-group -o %t
// RUN: FileCheck %s < %t
// RUN: aref-check %t | FileCheck %s --check-prefix=VERDICT

// CHECK-COUNT-4: ttng.init_barrier %{{.*}}, 2
// CHECK-COUNT-4: ttng.init_barrier %{{.*}}, 1
// CHECK: default {
// CHECK:   ttng.wait_barrier
// CHECK:   ttg.local_load
// CHECK:   ttng.arrive_barrier
// CHECK: partition0({{.*}}) num_warps(4)
// CHECK:   ttng.wait_barrier
// CHECK:   ttg.local_load
// CHECK:   ttng.arrive_barrier
// CHECK: partition1({{.*}}) num_warps(1)
// CHECK:   ttng.wait_barrier
// CHECK:   ttng.barrier_expect %{{.*}}, 1024
// CHECK:   ttng.async_tma_copy_global_to_local
// CHECK-COUNT-8: ttng.inval_barrier

// VERDICT: ok (proved)
