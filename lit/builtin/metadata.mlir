// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: aref-opt --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | aref-opt --allow-unregistered-dialect | FileCheck %s

#file = #llvm.di_file<"k.c" in "/">
#unit = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#unroll = #llvm.loop_unroll<disable = true>
#group = #llvm.access_group<id = distinct[0]<>>
"t.debug"() {a = #unit, b = #llvm.loop_annotation<unroll = #unroll, mustProgress = true, parallelAccesses = #group, #group>} : () -> ()

// CHECK: #access_group = #llvm.access_group<id = distinct[0]<>>
// CHECK-NEXT: #di_file = #llvm.di_file<"k.c" in "/">
// CHECK-NEXT: #loop_unroll = #llvm.loop_unroll<disable = true>
// CHECK-NEXT: #di_compile_unit = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C, file = #di_file, isOptimized = true, emissionKind = Full>
// CHECK-NEXT: #loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true, parallelAccesses = #access_group, #access_group>
// CHECK: "t.debug"() {a = #di_compile_unit, b = #loop_annotation} : () -> ()
// CHECK-NEXT: }
