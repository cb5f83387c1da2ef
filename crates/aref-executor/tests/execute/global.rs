//! Pointers, atomics and tensor descriptors.

use aref_dialects::Release;

use crate::harness::{Kernel, computing, kernel};

/// `%at` points to the elements of `%x` at `offsets`, and `%mask` leaves out the last of them.
fn through(offsets: &str, body: &str) -> String {
    format!(
        "%offsets = arith.constant dense<{offsets}> : !v
         %mask = arith.constant dense<[true, true, true, false]> : tensor<4xi1>
         %base = tt.splat %x : !tt.ptr<i32> -> !pointers
         %at = tt.addptr %base, %offsets : !pointers, !v
         {body}"
    )
    .replace("!pointers", "tensor<4x!tt.ptr<i32>>")
}

#[test]
fn masks_keep_accesses_inside() {
    let load = |op: &str| {
        computing("4xi32", &through("[2, 0, 1, 3]", op)).pointer("x", "i32", &[10, 11, 12])
    };
    load("%result = tt.load %at, %mask : !pointers").gives_here(&[12, 10, 11, 0]);
    load("%result = tt.load %at, %mask, %iota : !pointers").gives_here(&[12, 10, 11, 3]);
    load("%result = tt.load %at : !pointers")
        .faults("reads element 3 of argument 1 (x), which has 3", "tt.load");

    let store = |offsets| {
        kernel(
            1,
            &through(offsets, "tt.store %at, %iota, %mask : !pointers"),
        )
        .pointer("x", "i32", &[9; 3])
    };
    store("[1, 2, 0, 7]").gives_here(&[2, 0, 1]);
    store("[1, 2, -1, 0]").faults("writes element -1 of argument 0 (x)", "tt.store");
}

#[test]
fn pointers_are_integers() {
    let body = "%address = tt.load %table : !tt.ptr<i64>
                %words = tt.int_to_ptr %address : i64 -> !tt.ptr<i32>
                %bytes = tt.bitcast %words : !tt.ptr<i32> -> !tt.ptr<i8>
                %second = tt.addptr %bytes, %c1 : !tt.ptr<i8>, i32
                %one = arith.constant 1 : i8
                tt.store %second, %one : !tt.ptr<i8>";
    let with_address = |address: f64| {
        kernel(1, body)
            .pointer("x", "i32", &[5])
            .pointer("table", "i64", &[address])
    };
    with_address(2f64.powi(40)).gives_here(&[261]);
    with_address(0.0).faults("outside every array: writes address 0x1", "tt.store");
}

#[test]
fn atomics_take_effect_one_by_one() {
    let cases = [
        ("add", [6, -1], [4, -2, 4, 0]),
        ("max", [4, 1], [4, -2, 4, 0]),
        ("umin", [0, 1], [4, -2, 0, 0]),
        ("xor", [6, -1], [4, -2, 4, 0]),
        ("exch", [2, 1], [4, -2, 0, 0]),
    ];
    for (kind, memory, olds) in cases {
        let op = format!(
            "%result = tt.atomic_rmw {kind}, relaxed, gpu, %at, %iota, %mask : (!pointers, !v, tensor<4xi1>) -> !v"
        );
        let arrays = computing("4xi32", &through("[0, 1, 0, 9]", &op))
            .pointer("x", "i32", &[4, -2])
            .run();
        assert_eq!(
            arrays,
            [olds.map(f64::from).to_vec(), memory.map(f64::from).to_vec()],
            "{kind}"
        );
    }
    let swap = "%threes = arith.constant dense<3> : !v
                %old = tt.atomic_cas relaxed, gpu, %at, %threes, %iota : (!pointers, !v, !v) -> !v";
    kernel(1, &through("[0, 1, 2, 2]", swap))
        .pointer("x", "i32", &[3, 4, 3])
        .gives_here(&[0, 4, 2]);
    let add = "%half = arith.constant 0.5 : f16
               %old = tt.atomic_rmw fadd, relaxed, gpu, %x, %half : (!tt.ptr<f16>, f16) -> f16";
    kernel(5, add).pointer("x", "f16", &[1]).gives_here(&[3.5]);
}

/// `%d` describes blocks of 2 x 4 in a matrix of 3 x 5 that counts from 1.
fn on_matrix(kernel: Kernel) -> Kernel {
    kernel.descriptor("d", "2x4xsi32", &[3, 5], 1..)
}

#[test]
fn blocks_are_clipped() {
    let load = |origin: &str| {
        let body = format!(
            "%minus = arith.constant -1 : i32\n%result = tt.descriptor_load %d[{origin}] : !d -> tensor<2x4xi32>"
        );
        on_matrix(computing("2x4xi32", &body))
    };
    load("%c2, %c2").gives_here(&[13, 14, 15, 0, 0, 0, 0, 0]);
    load("%minus, %minus").gives_here(&[0, 0, 0, 0, 0, 1, 2, 3]);
    load("%c4, %c0").gives_here(&[0; 8]);

    let store = |op: &str| {
        on_matrix(kernel(
            1,
            &format!(
                "%tile = arith.constant dense<-9> : tensor<2x4xi32>\n{op} %d[%c1, %c4], %tile : !d, tensor<2x4xi32>"
            ),
        ))
    };
    let with_last_column = |middle, last| [1, 2, 3, 4, 5, 6, 7, 8, 9, middle, 11, 12, 13, 14, last];
    store("tt.descriptor_store").gives_here(&with_last_column(-9, -9));
    store("tt.descriptor_reduce add,").gives_here(&with_last_column(1, 6));
    store("tt.descriptor_reduce max,").gives_here(&with_last_column(10, 15));
}

#[test]
fn rows_are_gathered_and_scattered() {
    let body = "%rows = arith.constant dense<[2, 9, 0, -1, 9, 9, 9, 9]> : tensor<8xi32>
                %targets = arith.constant dense<[0, 1, 2, 9, 9, 9, 9, 9]> : tensor<8xi32>
                %tile = tt.descriptor_gather %d[%rows, %c1] : (!d, tensor<8xi32>, i32) -> tensor<8x8xi32>
                tt.descriptor_scatter %d[%targets, %c0], %tile : !d, tensor<8xi32>, i32, tensor<8x8xi32>";
    kernel(1, body)
        .descriptor("d", "1x8xi32", &[3, 2], 1..)
        .gives_here(&[6, 0, 0, 0, 2, 0]);
}

#[test]
fn a_kernel_builds_descriptors() {
    let load = |rows: &str, padding: u32| {
        let body = format!(
            "%one = arith.constant 1 : i64
             %three = arith.constant 3 : i64
             %d = tt.make_tensor_descriptor %x, [{rows}, %c1], [%three, %one] {{padding = {padding} : i32}} : !tt.ptr<f32>, !out
             %result = tt.descriptor_load %d[%c0, %c0] : !out -> tensor<4x2xf32>"
        );
        computing("4x2xf32", &body).pointer("x", "f32", &[1, 2, 3, 4, 5, 6])
    };
    load("%c2", 1).gives_here(&[1, 0, 4, 0, 0, 0, 0, 0]);
    load("%c1", 2).gives_here(&[&[1.0][..], &[f64::NAN; 7]].concat());
    load("%c4", 1).faults(
        "reads element 6 of argument 1 (x), which has 6",
        "descriptor_load",
    );

    let body = "%twelve = arith.constant 12 : i64
                %map = ttg.global_scratch_alloc {alignment = 128 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
                %d = ttng.reinterpret_tensor_descriptor %map : !tt.ptr<i8> to !out
                ttng.tensormap_create %map, %x, [%c2, %c2], [%c1, %c2], [%twelve], [%c1, %c1]
                  {elem_type = 7 : i32, fill_mode = 0 : i32, interleave_layout = 0 : i32, swizzle_mode = 0 : i32}
                  : (!tt.ptr<i8>, !tt.ptr<f32>, i32, i32, i32, i32, i64, i32, i32) -> ()
                %result = tt.descriptor_load %d[%c0, %c0] : !out -> tensor<2x2xf32>";
    computing("2x2xf32", body)
        .pointer("x", "f32", &[1, 2, 3, 4, 5, 6])
        .gives_here(&[1, 0, 4, 0]);
}

#[test]
fn block_pointers_check_only_the_axes_that_they_list() {
    let load = |checked: &str| {
        let body = format!(
            "%one = arith.constant 1 : i64
             %two = arith.constant 2 : i64
             %first = tt.make_tensor_ptr %x, [%two, %two], [%one, %two], [%c0, %c0] {{order = array<i32: 0, 1>}} : !block
             %next = tt.advance %first, [%c0, %c1] : !block
             %result = tt.load %next {{boundaryCheck = array<i32: {checked}>}} : !block"
        );
        let kernel =
            computing("2x2xi32", &body)
                .release(Release::V3_6)
                .pointer("x", "i32", &[1, 2, 3, 4]);
        kernel.preamble("!block = !tt.ptr<tensor<2x2xi32>>\n")
    };
    load("1").gives_here(&[3, 0, 4, 0]);
    load("0").faults("reads element 4", "tt.load");
}
