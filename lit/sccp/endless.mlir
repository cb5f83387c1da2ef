// RUN: aref-opt %s --sccp | FileCheck %s

// The loop never gives its result, so the branch that passes it on is never taken, and what follows is left alone.
// CHECK: ^bb1
// CHECK: arith.addi
func.func @after_an_endless_loop(%x: i32) -> i32 {
  %true = arith.constant true
  %never = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%true) %a : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %b : i32
  }
  cf.br ^next(%never : i32)
^next(%y: i32):
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  return %two : i32
}
