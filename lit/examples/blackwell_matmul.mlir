// The tutorial's second example: the MMA's warp releases tiles and hands over sums by commits, never by arrivals.
// RUN: aref-opt %S/../../docs/examples/blackwell_matmul.mlir --nvws-lower-aref --nvws-lower-warp-group -o %t
// RUN: FileCheck %s < %t
// RUN: aref-check %t | FileCheck %s --check-prefix=VERDICT

// CHECK-COUNT-10: ttng.init_barrier %{{.*}}, 1
// CHECK: default {
// CHECK:   ttng.wait_barrier
// CHECK:   ttng.tmem_load
// CHECK:   ttng.arrive_barrier
// CHECK: partition0({{.*}}) num_warps(1)
// CHECK-COUNT-2: ttng.wait_barrier
// CHECK:   ttng.tc_gen5_mma {{.*}}is_async
// CHECK-COUNT-2: ttng.tc_gen5_commit
// CHECK-NOT: ttng.arrive_barrier
// CHECK: partition1({{.*}}) num_warps(1)
// CHECK:   ttng.barrier_expect %{{.*}}, 32768
// CHECK-COUNT-2: ttng.async_tma_copy_global_to_local

// VERDICT: ok (
