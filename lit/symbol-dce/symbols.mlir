// RUN: aref-opt --allow-unregistered-dialect --symbol-dce %s | FileCheck %s --implicit-check-not=dead
// RUN: not aref-opt --allow-unregistered-dialect --pass-pipeline='func.func(symbol-dce)' %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NESTED

// NESTED: error: 'func.func' op is not a symbol table, which pass 'symbol-dce' needs

// CHECK: func.func @entry
func.func @entry() {
  call @called() : () -> ()
  "any.refer"() {deep = {list = [@listed, @inner::@reached]}} : () -> ()
  "any.region"() ({
    "any.refer"() <{symbol = @in_unknown_region}> : () -> ()
  }) : () -> ()
  return
}

// CHECK: func.func private @called
func.func private @called() {
  %0 = memref.get_global @table : memref<4xi32>
  return
}

// CHECK: memref.global "private" @table
// CHECK: func.func private @listed
// CHECK: func.func private @in_unknown_region
memref.global "private" @table : memref<4xi32>
memref.global "private" @dead_table : memref<4xi32>
func.func private @listed()
func.func private @in_unknown_region()

func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}

func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}

// CHECK: module @inner
// CHECK-NEXT: func.func nested @reached
module @inner attributes {sym_visibility = "private"} {
  func.func nested @reached()
  func.func nested @dead_nested()
}

module @dead_module attributes {sym_visibility = "private"} {
  func.func @dead_with_its_module() {
    return
  }
}
