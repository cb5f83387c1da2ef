//! Matrix products, in registers and on tensor cores.

use aref_executor::Schedule;

use crate::harness::{Kernel, computing};

/// `%a` times `%b`.
const PRODUCT: [i32; 4] = [19, 22, 43, 50];

fn factors(element: &str, point: &str) -> String {
    format!(
        "%a = arith.constant dense<[[1{point}, 2{point}], [3{point}, 4{point}]]> : tensor<2x2x{element}>
         %b = arith.constant dense<[[5{point}, 6{point}], [7{point}, 8{point}]]> : tensor<2x2x{element}>\n"
    )
}

#[test]
fn dots_of_each_type() {
    for (element, sum, point) in [
        ("f16", "f32", ".0"),
        ("f8E4M3FN", "f16", ".0"),
        ("f64", "f64", ".0"),
        ("i8", "i32", ""),
    ] {
        let body = format!(
            "{}%c = arith.constant dense<100{point}> : tensor<2x2x{sum}>
             %result = tt.dot %a, %b, %c : tensor<2x2x{element}> * tensor<2x2x{element}> -> tensor<2x2x{sum}>",
            factors(element, point)
        );
        computing(&format!("2x2x{sum}"), &body).gives_here(&PRODUCT.map(|value| value + 100));
    }
    let batched = "%a = arith.constant dense<[[[1.0, 2.0]], [[3.0, 4.0]]]> : tensor<2x1x2xf32>
                   %b = arith.constant dense<[[[1.0], [10.0]], [[100.0], [1000.0]]]> : tensor<2x2x1xf32>
                   %c = arith.constant dense<0.0> : tensor<2x1x1xf32>
                   %result = tt.dot %a, %b, %c : tensor<2x1x2xf32> * tensor<2x2x1xf32> -> tensor<2x1x1xf32>";
    computing("2x1x1xf32", batched).gives_here(&[21, 4300]);
}

/// The row (0.5, 1, 1.5, 2) with scales 2 and 8, times the column (1, 2, 4, 8) with scales 1 and 0.5.
const SCALED: &str = "%a = arith.constant dense<[[0x21, 0x43]]> : tensor<1x2xi8>
                      %b = arith.constant dense<[[1.0], [2.0], [4.0], [8.0]]> : tensor<4x1xf8E5M2>
                      %a_scale = arith.constant dense<[[128, 130]]> : tensor<1x2xi8>
                      %b_scale = arith.constant dense<[[1.0, 0.5]]> : tensor<1x2xf8E4M3FN>\n";
const SCALED_PRODUCT: [i32; 1] = [5 + 88];

#[test]
fn scaled_dots() {
    let dot = "%c = arith.constant dense<0.0> : tensor<1x1xf32>
               %result = tt.dot_scaled %a scale %a_scale, %b scale %b_scale, %c lhs = e2m1 rhs = e5m2 {fastMath = false}
                 : tensor<1x2xi8>, tensor<1x2xi8> * tensor<4x1xf8E5M2>, tensor<1x2xf8E4M3FN> -> tensor<1x1xf32>";
    computing("1x1xf32", &[SCALED, dot].concat()).gives_here(&SCALED_PRODUCT);
}

const TYPES: &str = "
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 8, 16]}>
#tmem = #ttng.tensor_memory_encoding<blockM = 128, blockN = 8, colStride = 1>
#scales = #ttng.tensor_memory_scales_encoding<>
!factor = !ttg.memdesc<2x2xf16, #rows, #smem, mutable>
!turned = !ttg.memdesc<2x2xf16, #columns, #smem, mutable>
!sums = tensor<2x2xf32, #mma>
!acc = !ttg.memdesc<2x2xf32, #tmem, #tensor, mutable>
";

/// It has the factors in shared memory as `%left` and `%right`, and `%bar`.
fn in_memory(body: &str) -> Kernel {
    let setup = "%left = ttg.local_alloc %a : (tensor<2x2xf16>) -> !factor
                 %right = ttg.local_alloc %b : (tensor<2x2xf16>) -> !factor
                 %bar = ttg.local_alloc : () -> !bar
                 ttng.init_barrier %bar, 1 : !bar\n";
    computing("2x2xf32", &[&factors("f16", ".0"), setup, body].concat()).preamble(TYPES)
}

#[test]
fn a_wgmma_is_there_once_it_is_waited_for() {
    let two_dots = |pending: u32| {
        in_memory(&format!(
            "%junk = ub.poison : !sums
             %once = ttng.warp_group_dot %left, %right, %junk, %false {{isAsync = true}} : !factor * !factor -> !sums
             %twice = ttng.warp_group_dot %left, %right, %once {{isAsync = true}} : !factor * !factor -> !sums
             %done = ttng.warp_group_dot_wait %twice {{pendings = {pending} : i32}} : !sums
             %result = ttg.convert_layout %done : !sums -> tensor<2x2xf32>"
        ))
    };
    two_dots(0).gives(&PRODUCT.map(|value| 2 * value));
    two_dots(1).faults(
        "the result of an async MMA reaches a store with no wait for it",
        "descriptor_store",
    );
}

fn tcgen05(mma: &str, wait: &str) -> Kernel {
    in_memory(&format!(
        "%acc = ttng.tmem_alloc : () -> !acc
         {mma}
         {wait}
         %result = ttng.tmem_load %acc : !acc -> tensor<2x2xf32>"
    ))
}

const WAIT: &str = "ttng.wait_barrier %bar, %c0 : !bar";
const NEVER_WRITTEN: &str = "never-written memory reaches a store";

#[test]
fn a_tcgen05_mma_lands_with_its_commit() {
    let types = ": !factor, !factor, !acc";
    let signalling = format!(
        "ttng.tc_gen5_mma %left, %right, %acc, %false, %true, %bar[%true] {{is_async}} {types}, !bar"
    );
    tcgen05(&signalling, WAIT).gives(&PRODUCT);
    tcgen05(&signalling, "").faults(NEVER_WRITTEN, "descriptor_store");

    let silent =
        format!("ttng.tc_gen5_mma %left, %right, %acc, %false, %true {{is_async}} {types}");
    tcgen05(&silent, &format!("ttng.tc_gen5_commit %bar : !bar\n{WAIT}")).gives(&PRODUCT);
    let arrives = tcgen05(
        &silent,
        &format!("ttng.arrive_barrier %bar, 1 : !bar\n{WAIT}"),
    );
    arrives.faults(NEVER_WRITTEN, "descriptor_store");
    arrives.schedule(Schedule::Eager).gives_here(&PRODUCT);
}

#[test]
fn an_mma_without_the_flag_is_synchronous_except_in_gluons_output() {
    let transposed = "%turned = ttg.memdesc_trans %right {order = array<i32: 1, 0>} : !factor -> !turned
                      ttng.tc_gen5_mma %left, %turned, %acc, %false, %true : !factor, !turned, !acc";
    tcgen05(transposed, "").gives(&[17, 23, 39, 53]);

    let gluon =
        "%token = ttng.tc_gen5_mma %left, %right, %acc[], %false, %true : !factor, !factor, !acc
                 %seen = ttng.tmem_load %acc : !acc -> tensor<2x2xf32>
                 %first = tt.splat %x : !tt.ptr<f32> -> tensor<2x2x!tt.ptr<f32>>
                 tt.store %first, %seen : tensor<2x2x!tt.ptr<f32>>";
    let body = format!(
        "{}%left = ttg.local_alloc %a : (tensor<2x2xf16>) -> !factor
         %right = ttg.local_alloc %b : (tensor<2x2xf16>) -> !factor
         %acc = ttng.tmem_alloc : () -> !acc
         {gluon}",
        factors("f16", ".0")
    );
    crate::harness::kernel(1, &body)
        .preamble(TYPES)
        .pointer("x", "f32", &[0])
        .faults(NEVER_WRITTEN, "tt.store");
}

#[test]
fn an_accumulator_that_was_never_zeroed_is_a_fault() {
    let accumulating = tcgen05(
        "ttng.tc_gen5_mma %left, %right, %acc, %true, %true : !factor, !factor, !acc",
        "",
    );
    accumulating.faults(NEVER_WRITTEN, "descriptor_store");
    let diagnostic = accumulating.try_run(&()).unwrap_err().diagnostic;
    let lines = diagnostic
        .notes()
        .iter()
        .filter_map(|note| Some(note.position()?.line_text().trim()));
    assert_eq!(
        Vec::from_iter(lines.map(|line| &line[..16])),
        ["ttng.tc_gen5_mma", "%acc = ttng.tmem"]
    );
}

#[test]
fn a_scaled_mma_follows_the_copy_of_its_scales() {
    let types = "!left = !ttg.memdesc<1x2xi8, #rows, #smem, mutable>
                 !right = !ttg.memdesc<4x1xf8E5M2, #rows, #smem, mutable>
                 !left_scale = !ttg.memdesc<1x2xi8, #scales, #tensor, mutable>
                 !right_scale = !ttg.memdesc<1x2xf8E4M3FN, #scales, #tensor, mutable>
                 !sum = !ttg.memdesc<1x1xf32, #tmem, #tensor, mutable>\n";
    let mma = "%left = ttg.local_alloc %a : (tensor<1x2xi8>) -> !left
               %right = ttg.local_alloc %b : (tensor<4x1xf8E5M2>) -> !right
               %staged = ttg.local_alloc %a_scale : (tensor<1x2xi8>) -> !left
               %left_scale = ttng.tmem_alloc : () -> !left_scale
               ttng.tmem_copy %staged, %left_scale : !left, !left_scale
               %right_scale = ttng.tmem_alloc %b_scale : (tensor<1x2xf8E4M3FN>) -> !right_scale
               %sum = ttng.tmem_alloc : () -> !sum
               ttng.tc_gen5_mma_scaled %left, %right, %sum, %left_scale, %right_scale, %false, %true lhs = e2m1 rhs = e5m2
                 : !left, !right, !sum, !left_scale, !right_scale
               %result = ttng.tmem_load %sum : !sum -> tensor<1x1xf32>";
    computing("1x1xf32", &[SCALED, mma].concat())
        .preamble(TYPES)
        .preamble(types)
        .gives(&SCALED_PRODUCT);
}
