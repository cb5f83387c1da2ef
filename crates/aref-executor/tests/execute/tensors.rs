//! Ops that rearrange, reduce and scan.

use aref_dialects::Release;

use crate::harness::{Kernel, computing};

/// `%m` is `[[3, 1, 4, 1], [5, 9, 2, 6]]`.
fn on_matrix(result: &str, body: &str) -> Kernel {
    let matrix = "%m = arith.constant dense<[[3, 1, 4, 1], [5, 9, 2, 6]]> : !m\n";
    computing(result, &format!("{matrix}{body}")).preamble("!m = tensor<2x4xi32>\n")
}

#[test]
fn shapes() {
    let transpose = "%result = tt.trans %m {order = array<i32: 1, 0>} : !m -> tensor<4x2xi32>";
    on_matrix("4x2xi32", transpose).gives_here(&[3, 5, 1, 9, 4, 2, 1, 6]);
    let broadcast = "%column = tt.expand_dims %iota {axis = 1 : i32} : !v -> tensor<4x1xi32>
                     %result = tt.broadcast %column : tensor<4x1xi32> -> tensor<4x2xi32>";
    computing("4x2xi32", broadcast).gives_here(&[0, 0, 1, 1, 2, 2, 3, 3]);
    let swap = "%pairs = tt.reshape %m : !m -> tensor<4x2xi32>
                %even, %odd = tt.split %pairs : tensor<4x2xi32> -> !v
                %result = tt.join %odd, %even : !v -> tensor<4x2xi32>";
    on_matrix("4x2xi32", swap).gives_here(&[1, 3, 1, 4, 9, 5, 6, 2]);
    let cat = "%twos = tt.splat %c2 : i32 -> !v
               %result = tt.cat %iota, %twos : !v -> tensor<8xi32>";
    computing("8xi32", cat).gives_here(&[0, 1, 2, 3, 2, 2, 2, 2]);
}

#[test]
fn gathers_and_histograms() {
    let gather = |indices: &str| {
        let body = format!(
            "%at = arith.constant dense<{indices}> : tensor<2x2xi32>
             %result = tt.gather %m[%at] {{axis = 1 : i32}} : (!m, tensor<2x2xi32>) -> tensor<2x2xi32>"
        );
        on_matrix("2x2xi32", &body)
    };
    gather("[[2, 0], [3, 1]]").gives_here(&[4, 3, 6, 9]);
    gather("[[2, 4], [3, 1]]").faults("an undefined value reaches a store", "descriptor_store");
    let histogram = "%values = arith.constant dense<[1, 3, 1, 9, -1, 0, 1, 3]> : tensor<8xi32>
                     %mask = arith.constant dense<[1, 1, 1, 1, 1, 1, 0, 1]> : tensor<8xi1>
                     %result = tt.histogram %values, %mask : tensor<8xi32> -> !v";
    computing("4xi32", histogram).gives_here(&[1, 2, 0, 2]);
}

fn reduce(axis: u32, result: &str, combiner: &str) -> Kernel {
    let body = format!(
        r#"%result = "tt.reduce"(%m) <{{axis = {axis} : i32}}> ({{
           ^bb0(%a: i32, %b: i32):
             {combiner}
             tt.reduce.return %r : i32
           }}) : (!m) -> tensor<{result}>"#
    );
    on_matrix(result, &body)
}

#[test]
fn reductions_along_each_axis_keep_the_order() {
    reduce(0, "4xi32", "%r = arith.addi %a, %b : i32").gives_here(&[8, 10, 6, 7]);
    reduce(1, "2xi32", "%r = arith.addi %a, %b : i32").gives_here(&[9, 22]);
    reduce(1, "2xi32", "%r = arith.select %true, %b, %a : i32").gives_here(&[1, 6]);
}

#[test]
fn a_combiner_may_branch() {
    let larger = "%is = arith.cmpi sgt, %a, %b : i32
                  %r = scf.if %is -> i32 { scf.yield %a : i32 } else { scf.yield %b : i32 }";
    reduce(1, "2xi32", larger).gives_here(&[4, 9]);
}

#[test]
fn a_reduction_of_two_tensors_finds_an_index() {
    let body = r#"
        %row = tt.expand_dims %iota {axis = 0 : i32} : !v -> tensor<1x4xi32>
        %at = tt.broadcast %row : tensor<1x4xi32> -> !m
        %least, %result = "tt.reduce"(%m, %at) <{axis = 1 : i32}> ({
        ^bb0(%a: i32, %i: i32, %b: i32, %j: i32):
          %is = arith.cmpi sle, %a, %b : i32
          %value = arith.select %is, %a, %b : i32
          %index = arith.select %is, %i, %j : i32
          tt.reduce.return %value, %index : i32, i32
        }) : (!m, !m) -> (tensor<2xi32>, tensor<2xi32>)"#;
    on_matrix("2xi32", body).gives_here(&[1, 2]);
}

#[test]
fn scans_go_either_way() {
    let scan = |axis: u32, reverse: bool| {
        let body = format!(
            r#"%result = "tt.scan"(%m) <{{axis = {axis} : i32, reverse = {reverse}}}> ({{
               ^bb0(%a: i32, %b: i32):
                 %r = arith.addi %a, %b : i32
                 tt.scan.return %r : i32
               }}) : (!m) -> !m"#
        );
        on_matrix("2x4xi32", &body)
    };
    scan(1, false).gives_here(&[3, 4, 8, 9, 5, 14, 16, 22]);
    scan(1, true).gives_here(&[9, 6, 5, 1, 22, 17, 8, 6]);
    scan(0, false)
        .release(Release::V3_4)
        .gives_here(&[3, 1, 4, 1, 8, 10, 6, 7]);
}

#[test]
fn a_map_takes_packs_of_neighbours() {
    let body = r#"
        %result = "tt.map_elementwise"(%m) <{pack = 2 : i32}> ({
        ^bb0(%a: i32, %b: i32):
          %is = arith.cmpi slt, %a, %b : i32
          cf.cond_br %is, ^done(%a, %b : i32, i32), ^done(%b, %a : i32, i32)
        ^done(%low: i32, %high: i32):
          tt.map_elementwise.return %low, %high : i32, i32
        }) : (!m) -> !m"#;
    on_matrix("2x4xi32", body).gives_here(&[1, 3, 1, 4, 5, 9, 2, 6]);
}
