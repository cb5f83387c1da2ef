// Two spellings of one layout are one attribute, and so get one alias.
// RUN: aref-opt --split-input-file %s | FileCheck %s

// CHECK: #shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
// CHECK-NEXT: {layout.a = #shared, layout.b = #shared}
module attributes {
  layout.a = #ttg.swizzled_shared<{order = [1, 0], maxPhase = 1 : i32, perPhase = 1, vec = 1}>,
  layout.b = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0], CTAsPerCGA = [1, 1], CTASplitNum = [1, 1], CTAOrder = [0, 1]}>
} {}

// -----

// CHECK: #shared = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 8}>
// CHECK-NEXT: {layout.a = #shared, layout.b = #shared}
module attributes {
  layout.a = #ttg.nvmma_shared<{swizzlingByteWidth = 32, elementBitWidth = 8}>,
  layout.b = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 8, fp4Padded = false, rank = 2, CGALayout = []}>
} {}

// -----

// CHECK: #shared = #ttg.padded_shared<[4:+4] {order = [1, 2, 0], shape = [1, 4, 1]}>
// CHECK-NEXT: {layout.a = #shared, layout.b = #shared}
module attributes {
  layout.a = #ttg.padded_shared<[4:+4] {order = [0, 1, 2], shape = [1, 4, 1]}>,
  layout.b = #ttg.padded_shared<[4:+4] {offset = [[0, 1, 0], [0, 2, 0]], block = []}>
} {}
