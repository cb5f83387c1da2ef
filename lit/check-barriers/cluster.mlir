// RUN: not aref-check %s | FileCheck %s

module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100"} {

// CHECK: undecided: @pair: 'tt.func' runs as a cluster of 2 CTAs, which is not modelled
tt.func @pair() {
  
  tt.return
}
}
