// RUN: aref-opt %s --pass-pipeline='builtin.module(tt.func(check-barriers{assume=n>=1}))' --mlir-pass-statistics -o %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: not aref-opt %s --pass-pipeline='builtin.module(tt.func(check-barriers{assume=m>=1}))' -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN

// Nested under tt.func, the pass checks each kernel once. An assumption need only name an input of one of them.
// CHECK:   2 {{.*}}kernels proved
// UNKNOWN: no kernel has an input called 'm'

#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!bar = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>

tt.func public @plain() {
  tt.return
}

tt.func private @signal(%bar: !bar) {
  ttng.arrive_barrier %bar, 1 : !bar
  tt.return
}

tt.func public @caller(%n: i32) {
  %zero = arith.constant 0 : i32
  %bar = ttg.local_alloc : () -> !bar
  ttng.init_barrier %bar, 1 : !bar
  %has_work = arith.cmpi sgt, %n, %zero : i32
  scf.if %has_work {
    tt.call @signal(%bar) : (!bar) -> ()
  }
  ttng.wait_barrier %bar, %zero : !bar
  tt.return
}
