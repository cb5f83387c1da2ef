// There are 2^40 paths to the splat, and Triton follows each. Every op is recomputed once.
// RUN: aref-opt %s --triton-version=3.9 --allow-unregistered-dialect --nvws-lower-warp-group | FileCheck %s

// CHECK-NOT: arith.muli
// CHECK: partition0
// CHECK-NEXT: tt.splat
// CHECK-COUNT-40: arith.muli
// CHECK-NEXT: "test.use"

!row = tensor<4xi32>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func @squares(%n: i32) {
    %0 = tt.splat %n : i32 -> !row
    %1 = arith.muli %0, %0 : !row %2 = arith.muli %1, %1 : !row
    %3 = arith.muli %2, %2 : !row %4 = arith.muli %3, %3 : !row
    %5 = arith.muli %4, %4 : !row %6 = arith.muli %5, %5 : !row
    %7 = arith.muli %6, %6 : !row %8 = arith.muli %7, %7 : !row
    %9 = arith.muli %8, %8 : !row %10 = arith.muli %9, %9 : !row
    %11 = arith.muli %10, %10 : !row %12 = arith.muli %11, %11 : !row
    %13 = arith.muli %12, %12 : !row %14 = arith.muli %13, %13 : !row
    %15 = arith.muli %14, %14 : !row %16 = arith.muli %15, %15 : !row
    %17 = arith.muli %16, %16 : !row %18 = arith.muli %17, %17 : !row
    %19 = arith.muli %18, %18 : !row %20 = arith.muli %19, %19 : !row
    %21 = arith.muli %20, %20 : !row %22 = arith.muli %21, %21 : !row
    %23 = arith.muli %22, %22 : !row %24 = arith.muli %23, %23 : !row
    %25 = arith.muli %24, %24 : !row %26 = arith.muli %25, %25 : !row
    %27 = arith.muli %26, %26 : !row %28 = arith.muli %27, %27 : !row
    %29 = arith.muli %28, %28 : !row %30 = arith.muli %29, %29 : !row
    %31 = arith.muli %30, %30 : !row %32 = arith.muli %31, %31 : !row
    %33 = arith.muli %32, %32 : !row %34 = arith.muli %33, %33 : !row
    %35 = arith.muli %34, %34 : !row %36 = arith.muli %35, %35 : !row
    %37 = arith.muli %36, %36 : !row %38 = arith.muli %37, %37 : !row
    %39 = arith.muli %38, %38 : !row %40 = arith.muli %39, %39 : !row
    nvws.warp_group
    partition0 num_warps(1) {
      "test.use"(%40) : (!row) -> ()
      nvws.warp_group.return
    }
    tt.return
  }
}
