// RUN: aref-opt --allow-unregistered-dialect %s | FileCheck %s

// The aliases in the text of an unregistered attribute are followed, so none is left without its definition.

#order = affine_map<(i) -> (i + 1)>
!word = i32
"t.a"() {a = #t.layout<#order, !word, #later, #t.plain, #own, "#order">} : () -> !t.box<!word>
#later = 5 : i8

// CHECK: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK: {a = #t.layout<#map, i32, 5 : i8, #t.plain, #own, "#order">} : () -> !t.box<i32>

// With its alias written out, this has a shorter form.

"t.short"() : () -> !t<!word>

// CHECK: "t.short"() : () -> !t.i32

// This has none, since `!1.name` would be read as an alias.

"t.number"() : () -> !1<name>

// CHECK: "t.number"() : () -> !1<name>

// A blob is kept if such text may refer to it.

"t.b"() {a = #t.weights<dense_resource<blob> : tensor<1xi8>>} : () -> ()
{-# dialect_resources: {builtin: {blob: "0x0100000007"}, other: {key: "value"}} #-}

// CHECK: blob: "0x0100000007"
// CHECK: key: "value"
