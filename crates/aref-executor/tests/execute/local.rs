//! Shared and tensor memory, and their views.

use aref_dialects::Release;

use crate::harness::{Kernel, computing};

fn shared(tile: &str, layout: &str) -> String {
    format!("!ttg.memdesc<{tile}, {layout}, #smem, mutable>")
}

/// `%buffer`, of type `!whole`, counts from 0 in row-major order.
fn counting(result: &str, tile: &str, layout: &str, body: &str) -> Kernel {
    let len: usize = tile
        .split('x')
        .filter_map(|size| size.parse::<usize>().ok())
        .product();
    let (alloc, space) = if layout.contains("tensor_memory") {
        ("ttng.tmem_alloc", "#tensor")
    } else {
        ("ttg.local_alloc", "#smem")
    };
    let setup = format!(
        "%range = tt.make_range {{start = 0 : i32, end = {len} : i32}} : tensor<{len}xi32>
         %tile = tt.reshape %range : tensor<{len}xi32> -> tensor<{tile}>
         %buffer = {alloc} %tile : (tensor<{tile}>) -> !whole\n"
    );
    computing(result, &(setup + body)).preamble(&format!(
        "!whole = !ttg.memdesc<{tile}, {layout}, {space}, mutable>\n"
    ))
}

#[test]
fn views_compose() {
    let body = "%stage = ttg.memdesc_index %buffer[%c1] : !whole -> !stage
                %turned = ttg.memdesc_trans %stage {order = array<i32: 1, 0>} : !stage -> !turned
                %half = ttg.memdesc_subslice %turned[2, 0] : !turned -> !half
                %flat = ttg.memdesc_reshape %half : !half -> !buffer
                %result = ttg.local_load %flat : !buffer -> !v";
    let types = "!stage = !ttg.memdesc<2x4xi32, #rows, #smem, mutable>
                 !turned = !ttg.memdesc<4x2xi32, #columns, #smem, mutable>
                 !half = !ttg.memdesc<2x2xi32, #columns, #smem, mutable, 4x2>\n";
    counting("4xi32", "2x2x4xi32", "#rows", body)
        .preamble(types)
        .gives_here(&[10, 14, 11, 15]);

    let body = "%row = ttg.memdesc_subview %buffer[%c1, %c0] : !whole -> !buffer
                %result = ttg.local_load %row : !buffer -> !v";
    counting("4xi32", "2x4xi32", "#rows", body)
        .release(Release::V3_4)
        .gives_here(&[4, 5, 6, 7]);
}

#[test]
fn a_view_past_the_end_is_a_fault_once_it_is_used() {
    let views = "%inside = ttg.memdesc_index %buffer[%c1] : !whole -> !buffer
                 %outside = ttg.memdesc_index %buffer[%c2] : !whole -> !buffer\n";
    let load = |view: &str| {
        counting(
            "4xi32",
            "2x4xi32",
            "#flat",
            &format!("{views}%result = ttg.local_load {view} : !buffer -> !v"),
        )
    };
    load("%inside").gives_here(&[4, 5, 6, 7]);
    load("%outside").faults("index 2 along axis 0, which has size 2", "%outside =");
}

#[test]
fn never_written_memory_is_followed_element_by_element() {
    let load = |rest: &str| {
        let body = format!(
            "%buffer = ttg.local_alloc : () -> !buffer
             %front = ttg.memdesc_subslice %buffer[0] : !buffer -> !front
             %pair = arith.constant dense<7> : tensor<2xi32>
             ttg.local_store %pair, %front : tensor<2xi32> -> !front
             %seen = ttg.local_load %buffer : !buffer -> !v
             %sum = arith.addi %seen, %iota : !v
             %again = ttg.local_alloc %sum : (!v) -> !buffer
             %all = ttg.local_load %again : !buffer -> !v
             {rest}"
        );
        computing("4xi32", &body)
            .preamble("!front = !ttg.memdesc<2xi32, #flat, #smem, mutable, 4>\n")
    };
    load("%result = arith.addi %all, %all : !v")
        .faults("never-written memory reaches a store", "descriptor_store");
    load(
        "%mask = arith.constant dense<[true, true, false, false]> : tensor<4xi1>
         %result = arith.select %mask, %all, %iota : tensor<4xi1>, !v",
    )
    .gives_here(&[7, 8, 2, 3]);
}

#[test]
fn gathers_scatters_and_atomics() {
    let with = |indices: &str, op: &str| {
        counting(
            "4xi32",
            "4xi32",
            "#flat",
            &format!("%at = arith.constant dense<{indices}> : !v\n{op}"),
        )
    };
    let gather = "%result = ttg.local_gather %buffer[%at] {axis = 0 : i32} : !whole, !v -> !v";
    with("[3, 3, 0, 1]", gather).gives_here(&[3, 3, 0, 1]);
    with("[3, 4, 0, 1]", gather).faults("outside its buffer", "local_gather");
    let load = "\n%result = ttg.local_load %buffer : !whole -> !v";
    let scatter = "ttg.local_scatter %buffer[%at], %iota {axis = 0 : i32} : !whole, !v, !v";
    with("[1, 2, 3, 0]", &[scatter, load].concat()).gives_here(&[3, 0, 1, 2]);
    let add = "%old = ttg.local_atomic_scatter_rmw add, %buffer[%at], %iota {axis = 0 : i32} : (!whole, !v, !v) -> !v";
    with("[1, 1, 1, 0]", &[add, load].concat()).gives_here(&[3, 4, 2, 3]);
}

/// What lies at each place of a buffer that counts from 0.
fn stored(tile: &str, len: usize, layout: &str) -> Kernel {
    let flat = shared(&format!("{len}xi32"), "#flat");
    let body = format!(
        "%flat = ttg.memdesc_reinterpret %buffer : !whole -> {flat}
         %result = ttg.local_load %flat : {flat} -> tensor<{len}xi32>"
    );
    counting(&format!("{len}xi32"), tile, layout, &body)
}

/// The orders are those that Triton 3.9's `to_linear_layout` gives.
#[test]
fn reinterpreting_shows_the_layout() {
    stored("2x4xi32", 8, "#columns").gives_here(&[0, 4, 1, 5, 2, 6, 3, 7]);
    let swizzled = "#ttg.swizzled_shared<{vec = 2, perPhase = 1, maxPhase = 2, order = [1, 0]}>";
    stored("2x4xi32", 8, swizzled).gives_here(&[0, 1, 2, 3, 6, 7, 4, 5]);
    let linear = "#ttg.shared_linear<{offset = [[1, 0], [0, 2], [1, 1]]}, alignment = 16>";
    stored("2x4xi32", 8, linear).gives_here(&[0, 4, 2, 6, 5, 1, 7, 3]);

    let nvmma =
        "#ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 32}>";
    let places = &stored("8x16xi32", 128, nvmma).run()[0];
    assert_eq!(
        [1, 8, 32, 36, 64].map(|place| places[place]),
        [1.0, 16.0, 68.0, 64.0, 8.0]
    );

    let padded = "#ttg.padded_shared<[4:+1] {order = [1, 0], shape = [2, 4]}>";
    stored("2x4xi32", 8, padded)
        .is_unsupported("reinterpreting this layout", "memdesc_reinterpret");
    stored("2x4xi32", 16, "#rows").faults("the view ends at byte 64 of 32", "memdesc_reinterpret");
}

fn tensor_memory(block_m: u32, block_n: u32) -> String {
    format!("#ttng.tensor_memory_encoding<blockM = {block_m}, blockN = {block_n}, colStride = 1>")
}

#[test]
fn tensor_memory_is_sliced_and_reinterpreted_by_columns() {
    let layout = tensor_memory(128, 2);
    let types = format!(
        "!slice = !ttg.memdesc<128x2xi32, {layout}, #tensor, mutable, 128x4>
         !halves = !ttg.memdesc<128x2xi16, {layout}, #tensor, mutable>\n"
    );
    let body = "%slice = ttng.tmem_subslice %buffer {offset = 2 : i32} : !whole -> !slice
                %halves = ttg.memdesc_reinterpret %slice : !slice -> !halves
                %result = ttng.tmem_load %halves : !halves -> tensor<128x2xi16>";
    let expected: Vec<_> = (0..128).flat_map(|row| [4 * row + 2, 0]).collect();
    counting("128x2xi16", "128x4xi32", &layout, body)
        .preamble(&types)
        .gives_here(&expected);

    // Two blocks of 64 rows alternate in bands of 16.
    let body = "%full = ttg.memdesc_reinterpret %buffer : !whole -> !full
                %result = ttng.tmem_load %full : !full -> tensor<128x2xi32>";
    let full = format!("!full = !ttg.memdesc<128x2xi32, {layout}, #tensor, mutable>\n");
    let rows = &counting("128x2xi32", "64x4xi32", &tensor_memory(64, 2), body)
        .preamble(&full)
        .run()[0];
    assert_eq!([1, 16, 32].map(|row| rows[2 * row]), [4.0, 2.0, 64.0]);
}

#[test]
fn a_load_from_tensor_memory_may_reduce_its_rows() {
    let body = format!(
        "%floats = arith.sitofp %tile : tensor<128x4xi32> to tensor<128x4xf32>
         %negative = arith.negf %floats : tensor<128x4xf32>
         %held = ttng.tmem_alloc %negative : (tensor<128x4xf32>) -> {held}
         %all, %result = ttng.tmem_load %held {{abs = true, redOp = #ttng.redOp<max>}} : {held} -> tensor<128x4xf32>, tensor<128xf32>",
        held = format_args!("!ttg.memdesc<128x4xf32, {}, #tensor, mutable>", tensor_memory(128, 4))
    );
    counting("128xf32", "128x4xi32", "#rows", &body)
        .gives_here(&Vec::from_iter((0..128).map(|row| 4 * row + 3)));
}
