// RUN: aref-opt --triton-version=3.7 --canonicalize %s | FileCheck %s --check-prefix=NORMAL
// RUN: aref-opt --triton-version=3.7 --canonicalize=top-down=false %s | FileCheck %s --check-prefix=NORMAL
// RUN: aref-opt --triton-version=3.7 --canonicalize=region-simplify=aggressive %s | FileCheck %s --check-prefix=MERGED
// RUN: aref-opt --triton-version=3.7 --canonicalize=region-simplify=disabled %s | FileCheck %s --check-prefix=KEPT
// RUN: aref-opt --triton-version=3.7 --canonicalize='max-iterations=1 max-num-rewrites=1' %s \
// RUN:   | FileCheck %s --check-prefix=ONE
// RUN: not aref-opt --triton-version=3.7 --canonicalize='max-iterations=1 test-convergence=true' %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNSETTLED
// RUN: not aref-opt --canonicalize=region-simplify=all %s 2>&1 | FileCheck %s --check-prefix=LEVEL

// NORMAL-NOT: cf.assert
// NORMAL: cf.cond_br %arg0, ^bb1, ^bb2
// MERGED: func.func
// MERGED-NEXT: return
// KEPT: cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb2
// ONE-NOT: "first"
// ONE: "second"
// UNSETTLED: error: the greedy rewrite did not converge within 1 iterations
// LEVEL: option 'region-simplify' of pass 'canonicalize' must be disabled, normal or aggressive, not 'all'
func.func @twins(%c: i1, %x: i32) {
  %true = arith.constant true
  cf.assert %true, "first"
  cf.assert %true, "second"
  cf.cond_br %c, ^left(%x : i32), ^right
^left(%unused: i32):
  return
^right:
  return
}
