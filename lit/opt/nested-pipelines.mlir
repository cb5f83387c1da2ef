// RUN: aref-opt %s --allow-unregistered-dialect --pass-pipeline='builtin.module(t.module(func.func(cse)))' \
// RUN:   | FileCheck %s
// RUN: not aref-opt %s --allow-unregistered-dialect --pass-pipeline='t.loop(cse)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPEN

// CHECK: func.func @inner
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: call @inner
"t.module"() ({
  func.func @inner() -> i32 {
    %0 = arith.constant 1 : i32
    %1 = arith.constant 1 : i32
    %2 = call @inner() : () -> i32
    return %1 : i32
  }
  "t.end"() : () -> ()
}) : () -> ()

// CHECK: func.func @outer
// CHECK-NEXT: arith.constant 2
func.func @outer() {
  %0 = arith.constant 2 : i32
  return
}

// OPEN: cannot run a nested pipeline on 't.loop': it is not isolated from above
%outside = arith.constant 3 : i32
"t.loop"() ({
  "t.end"(%outside) : (i32) -> ()
}) : () -> ()
