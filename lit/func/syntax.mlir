// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: aref-opt --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | aref-opt --allow-unregistered-dialect | FileCheck %s

func.func private @declared(i32 {t.note}, f32) -> (i32 {t.note}) attributes {no_inline}
func.func @calls(%i: i32, %f: f32) -> i32 {
  %direct = call @declared(%i, %f) {no_inline} : (i32, f32) -> i32
  %callee = constant @declared : (i32, f32) -> i32
  %indirect = call_indirect %callee(%direct, %f) : (i32, f32) -> i32
  "t.region"() ({
    "t.end"() : () -> ()
  }) : () -> ()
  scf.execute_region {
    %inner = func.call @calls(%i, %f) : (i32, f32) -> i32
    scf.yield
  }
  return %indirect : i32
}

// CHECK: func.func private @declared(i32 {t.note}, f32) -> (i32 {t.note}) attributes {no_inline}
// CHECK-NEXT: func.func @calls(%arg0: i32, %arg1: f32) -> i32 {
// CHECK-NEXT: %0 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> i32
// CHECK-NEXT: %f = constant @declared : (i32, f32) -> i32
// CHECK-NEXT: %1 = call_indirect %f(%0, %arg1) : (i32, f32) -> i32
// CHECK-NEXT: "t.region"() ({
// CHECK-NEXT: "t.end"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: scf.execute_region {
// CHECK-NEXT: %2 = func.call @calls(%arg0, %arg1) : (i32, f32) -> i32
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
