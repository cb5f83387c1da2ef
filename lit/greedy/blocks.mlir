// RUN: aref-opt --fold %s | FileCheck %s

// CHECK-LABEL: @early_returns
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb1(%arg2 : i32)
// CHECK-NEXT: ^bb1(%[[VALUE:.*]]: i32):
// CHECK-NEXT: tt.return %[[VALUE]]
// CHECK-NEXT: }
tt.func @early_returns(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  tt.return %a : i32
^right:
  tt.return %b : i32
^unreachable:
  %0 = arith.muli %a, %b : i32
  tt.return %0 : i32
}

// The counter feeds nothing but itself.
// CHECK-LABEL: @dead_cycle
// CHECK-NEXT: cf.br ^bb1{{$}}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
tt.func @dead_cycle(%c: i1, %a: i32) {
  cf.br ^loop(%a : i32)
^loop(%count: i32):
  %next = arith.addi %count, %a : i32
  cf.cond_br %c, ^loop(%next : i32), ^end
^end:
  tt.return
}

// The two plain blocks merge into one with an argument, which is then like the third. Its argument is not dropped
// first, although it always gets one value.
// CHECK-LABEL: @merged_twice
// CHECK: tt.store
// CHECK-NOT: tt.store
tt.func @merged_twice(%c: i1, %p: !tt.ptr<i32>, %a: i32, %b: i32) {
  cf.cond_br %c, ^given(%a : i32), ^choose
^given(%value: i32):
  tt.store %p, %value : !tt.ptr<i32>
  tt.return
^choose:
  cf.cond_br %c, ^first, ^second
^first:
  tt.store %p, %a : !tt.ptr<i32>
  tt.return
^second:
  tt.store %p, %b : !tt.ptr<i32>
  tt.return
}
