//! Elementwise ops and conversions.

use aref_dialects::Release;

use crate::harness::{Kernel, computing};

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;

/// `op` has `%a` and `%b`, which are `dense` constants of four elements.
fn on(element: &str, a: &str, b: &str, result: &str, op: &str) -> Kernel {
    let constants = format!(
        "%a = arith.constant dense<{a}> : !t
         %b = arith.constant dense<{b}> : !t\n"
    );
    let aliases = format!("!t = tensor<4x{element}>\n!r = tensor<4x{result}>\n");
    computing(&format!("4x{result}"), &(constants + op)).preamble(&aliases)
}

#[test]
fn integers_wrap_to_their_width() {
    let cases = [
        ("arith.addi", [-5, -127, 1, -125]),
        ("arith.muli", [-14, -2, -2, -128]),
        ("arith.divsi", [-3, 63, 0, -42]),
        ("arith.floordivsi", [-4, 63, -1, -43]),
        ("arith.divui", [124, 63, 127, 42]),
        ("arith.remsi", [-1, 1, -1, -2]),
        ("arith.shrui", [62, 31, 63, 16]),
        ("arith.maxui", [-7, 127, -1, -128]),
        ("tt.mulhiui", [1, 0, 1, 1]),
    ];
    for (name, expected) in cases {
        on(
            "i8",
            "[-7, 127, -1, -128]",
            "[2, 2, 2, 3]",
            "i8",
            &format!("%result = {name} %a, %b : !t"),
        )
        .gives_here(&expected);
    }
}

#[test]
fn an_op_with_two_results_gives_both() {
    let op = "%low, %high = arith.mului_extended %a, %b : !t
              %result = arith.subi %low, %high : !t";
    on("i8", "[16, 17, 1, -1]", "16", "i8", op).gives_here(&[-1, 15, 16, -31]);
}

#[test]
fn shifts_and_conversions_out_of_range_do_as_ptx_does() {
    on(
        "i32",
        "[-8, 8, -8, 8]",
        "[32, 40, 1, 1]",
        "i32",
        "%result = arith.shrsi %a, %b : !t",
    )
    .gives_here(&[-1, 0, -4, 4]);
    let convert = "%result = arith.fptosi %a : !t to !r";
    on(
        "f32",
        "[-2.9, 1.0e10, -1.0e10, 0x7FC00000]",
        "0.0",
        "i32",
        convert,
    )
    .gives_here(&[-2, i32::MAX, i32::MIN, 0]);
}

#[test]
fn a_division_by_zero_is_a_fault_only_where_it_is_stored() {
    let divide = |rest: &str| {
        let op = format!(
            "%quotient = arith.divsi %a, %b : !t
             %zeros = arith.constant dense<0> : !t
             %can = arith.cmpi ne, %b, %zeros : !t
             {rest}"
        );
        on("i32", "12", "[1, 0, 3, 0]", "i32", &op)
    };
    divide("%result = arith.addi %quotient, %a : !t")
        .faults("an undefined value reaches a store", "descriptor_store");
    divide("%result = arith.select %can, %quotient, %a : tensor<4xi1>, !t")
        .gives_here(&[12, 12, 4, 12]);
    divide(
        "%whole = arith.cmpi eq, %quotient, %a : !t
         %both = arith.andi %can, %whole : tensor<4xi1>
         %result = arith.extui %both : tensor<4xi1> to !t",
    )
    .gives_here(&[1, 0, 0, 0]);
}

#[test]
fn narrow_floats_are_rounded_after_each_op() {
    let add = "%result = arith.addf %a, %b : !t";
    on(
        "f16",
        "[2048.0, 2050.0, 1.0, 65504.0]",
        "[1.0, 1.0, 1.0, 16.0]",
        "f16",
        add,
    )
    .gives_here(&[2048.0, 2052.0, 2.0, INFINITY]);
    on("bf16", "[256.0, 258.0, 1.0, 0.5]", "1.0", "bf16", add)
        .gives_here(&[256.0, 260.0, 2.0, 1.5]);
    on("f64", "1.0e15", "[1.0, 2.0, 3.0, 4.0]", "f64", add)
        .gives_here(&[1.0, 2.0, 3.0, 4.0].map(|x| 1e15 + x));
}

#[test]
fn float_functions_treat_nan_as_declared() {
    let cases = [
        ("arith.maxnumf %a, %b", [2.0, 4.0, 2.0, 2.0]),
        ("arith.maximumf %a, %b", [2.0, 4.0, 2.0, NAN]),
        ("math.exp2 %a", [2.0, 16.0, 0.125, NAN]),
        ("math.powf %a, %b", [1.0, 16.0, 9.0, NAN]),
        ("math.fma %a, %b, %b", [4.0, 10.0, -4.0, NAN]),
        ("tt.precise_divf %a, %b", [0.5, 2.0, -1.5, NAN]),
        (
            "tt.clampf %a, %low, %b, propagateNan = none",
            [1.0, 2.0, -2.0, -2.0],
        ),
        (
            "tt.clampf %a, %low, %b, propagateNan = all",
            [1.0, 2.0, -2.0, NAN],
        ),
    ];
    for (op, expected) in cases {
        let op = format!("%low = arith.negf %b : !t\n%result = {op} : !t");
        on("f32", "[1.0, 4.0, -3.0, 0x7FC00000]", "2.0", "f32", &op).gives_here(&expected);
    }
    let tests = [
        ("arith.cmpf ult, %a, %b", [1, 0, 1, 1]),
        ("math.isnan %a", [0, 0, 0, 1]),
    ];
    for (op, expected) in tests {
        let op = format!("%flags = {op} : !t\n%result = arith.extui %flags : tensor<4xi1> to !r");
        on("f32", "[1.0, 4.0, -3.0, 0x7FC00000]", "2.0", "i32", &op).gives_here(&expected);
    }
}

#[test]
fn casts_keep_values_or_bits() {
    let cast = |name: &str, to| {
        on(
            "i16",
            "[-1, 15360, 0, 2049]",
            "0",
            to,
            &format!("%result = {name} %a : !t to !r"),
        )
    };
    cast("arith.extsi", "i32").gives_here(&[-1, 15360, 0, 2049]);
    cast("arith.extui", "i32").gives_here(&[65535, 15360, 0, 2049]);
    cast("arith.trunci", "i8").gives_here(&[-1, 0, 0, 1]);
    cast("arith.sitofp", "f16").gives_here(&[-1, 15360, 0, 2048]);
    cast("arith.uitofp", "f32").gives_here(&[65535, 15360, 0, 2049]);
    on(
        "f16",
        "[1.0, -2.0, 0.0, 0x7C00]",
        "0.0",
        "i16",
        "%result = tt.bitcast %a : !t -> !r",
    )
    .gives_here(&[0x3C00, -0x4000, 0, 0x7C00]);
}

#[test]
fn narrowing_follows_its_rounding_mode() {
    let narrow = |to, op: &str| {
        on(
            "f32",
            "[257.0, -257.5, 259.0, 1.0]",
            "0.0",
            to,
            &format!("%result = {op}"),
        )
    };
    let modes = [
        ("", [256, -258, 260, 1]),
        ("toward_zero", [256, -256, 258, 1]),
        ("upward", [258, -256, 260, 1]),
        ("downward", [256, -258, 258, 1]),
        ("to_nearest_away", [258, -258, 260, 1]),
    ];
    for (mode, expected) in modes {
        narrow("bf16", &format!("arith.truncf %a {mode} : !t to !r")).gives_here(&expected);
    }
    narrow("bf16", "tt.fp_to_fp %a, rounding = rtz : !t -> !r").gives_here(&[256, -256, 258, 1]);
    let saturate = "%result = tt.fp_to_fp %a, rounding = rtne : !t -> !r";
    on(
        "f32",
        "[1000.0, 0xFF800000, 1.06, 1.07]",
        "0.0",
        "f8E4M3FN",
        saturate,
    )
    .gives_here(&[448.0, -448.0, 1.0, 1.125]);
    narrow("f32", "arith.addf %a, %b upward : !t")
        .is_unsupported("this form of 'arith.addf'", "addf");
}

#[test]
fn scaling_and_flushing() {
    let scale = "%result = arith.scaling_extf %a, %b : !t, !t to !r";
    on(
        "f16",
        "[1.0, 2.0, 3.0, -1.0]",
        "[4.0, 5.0, 0.5, 1.0]",
        "f32",
        scale,
    )
    .gives_here(&[4.0, 8.0, 1.5, -1.0]);
    let flush = "%result = arith.flush_denormals %a : !t";
    on(
        "f16",
        "[0x0001, 0x8001, 0x0400, 0x7C00]",
        "0.0",
        "f16",
        flush,
    )
    .gives_here(&[0.0, -0.0, 2f64.powi(-14), INFINITY]);
}

#[test]
fn fp4_is_unpacked_low_bits_first() {
    let body = "%bytes = arith.constant dense<[[0x21, 0x7F], [0x43, 0x05]]> : tensor<2x2xi8>
                %result = ttg.fp4_to_fp %bytes {axis = 0 : i32} : tensor<2x2xi8> -> tensor<4x2xbf16>";
    computing("4x2xbf16", body).gives_here(&[0.5, -6.0, 1.0, 6.0, 1.5, 3.0, 2.0, 0.0]);
}

#[test]
fn packed_arithmetic_is_plain_arithmetic() {
    let op = "%result = ttng.packed_arith fma %a, %b, %a : (!t, !t, !t) -> !t";
    on("f32", "[1.0, 2.0, 3.0, 4.0]", "2.0", "f32", op).gives_here(&[3, 6, 9, 12]);
}

#[test]
fn libdevice_has_the_common_functions() {
    let call = |element, a, result, symbol: &str, operands: &str| {
        let types = vec!["!t"; operands.split(',').count()].join(", ");
        let attrs = format!(r#"{{libname = "", libpath = "", pure = true, symbol = "{symbol}"}}"#);
        let b = if element == "i32" { "4" } else { "4.0" };
        on(
            element,
            a,
            b,
            result,
            &format!("%result = tt.extern_elementwise {operands} {attrs} : ({types}) -> !r"),
        )
        .release(Release::V3_8)
    };
    let floats = "[3.0, -2.5, 0.0, 0x7F800000]";
    call("f32", floats, "f32", "__nv_rintf", "%a").gives_here(&[3.0, -2.0, 0.0, INFINITY]);
    call("f32", floats, "f32", "__nv_fast_fdividef", "%a, %b")
        .gives_here(&[0.75, -0.625, 0.0, INFINITY]);
    call(
        "f32",
        "[3.0, -3.0, 0.0, 7.5]",
        "f32",
        "__nv_hypotf",
        "%a, %b",
    )
    .gives_here(&[5.0, 5.0, 4.0, 8.5]);
    call("f32", floats, "i32", "__nv_isinff", "%a").gives_here(&[0, 0, 0, 1]);
    call("f32", floats, "i32", "__nv_float2int_rd", "%a").gives_here(&[3, -3, 0, i32::MAX]);
    let inverses = call("f64", "[0.25, -0.9, 1.0, 0.0]", "f64", "__nv_erfinv", "%a").run();
    assert_eq!(
        format!("{:.9?}", inverses[0]),
        "[0.225312055, -1.163087154, inf, 0.000000000]"
    );
    call("f64", "0.0", "f64", "__nv_erf", "%a").gives_here(&[0; 4]);
    call("i32", "[1, 6, 0, -1]", "i32", "__nv_popc", "%a").gives_here(&[1, 2, 0, 32]);
    call("i32", "[1, 6, 0, -1]", "i32", "__nv_ffs", "%a").gives_here(&[1, 2, 0, 1]);
    call("f32", floats, "f32", "__nv_fadd_rz", "%a, %b")
        .is_unsupported("'__nv_fadd_rz'", "extern_elementwise");
}
