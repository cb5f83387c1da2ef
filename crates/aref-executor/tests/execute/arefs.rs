//! Arefs as channels, in warp groups and in annotated loops.

use aref_dialects::Release;

use crate::harness::{Kernel, kernel};

/// It has `%ring`, an aref of two slots, `%in`, which counts from 1, and `%out`, for as many rows of 4 as `%in` has.
fn with_ring(body: &str) -> Kernel {
    let types = "!slots = !ttg.memdesc<2x4xi32, #flat, #smem, mutable>
                 !aref = !nvws.aref<[!slots]>\n";
    let setup = "%end = arith.constant 20 : i32
                 %slots = ttg.local_alloc : () -> !slots
                 %ring = nvws.aref.create %slots : !aref\n";
    let kernel = kernel(1, &[setup, body].concat()).preamble(types);
    kernel
        .descriptor("out", "4xi32", &[20], std::iter::repeat(0))
        .descriptor("in", "4xi32", &[20], 1..)
}

fn multiples(factor: i32) -> Vec<i32> {
    (1..=20).map(|value| factor * value).collect()
}

/// `at` stands for the attributes of each op.
fn put(kind: &str, at: &str) -> String {
    format!(
        "%put, %filling = nvws.aref.put.enter %ring {at} : !aref -> !buffer, !token
         nvws.descriptor_load %in[%i] 16 %put {at} : !in, i32, !buffer
         nvws.aref.put.exit %ring, %filling [#nvws.async_op<{kind}>] {at} : !aref, !token\n"
    )
}

/// Adds the next slot to its row of the output.
fn get(at: &str) -> String {
    format!(
        "%got, %reading = nvws.aref.get.enter %ring {at} : !aref -> !buffer, !token
         %row = ttg.local_load %got {at} : !buffer -> !v
         nvws.aref.get.exit %ring, %reading [#nvws.async_op<none>] {at} : !aref, !token
         tt.descriptor_reduce add, %out[%i], %row {at} : !out, !v\n"
    )
}

/// A warp group for each body, which runs it once for each row.
fn groups(bodies: &[&str]) -> Kernel {
    let region = |(index, body): (usize, &&str)| {
        format!(
            "partition{index} num_warps(4) {{
               scf.for %i = %c0 to %end step %c4 : i32 {{
                 {body}
               }}
               nvws.warp_group.return
             }}\n"
        )
    };
    with_ring(&format!(
        "nvws.warp_group\n{}",
        bodies.iter().enumerate().map(region).collect::<String>()
    ))
}

#[test]
fn every_consumer_sees_every_slot() {
    let (put, get) = (put("tma_load", ""), get(""));
    groups(&[&get, &put]).gives(&multiples(1));
    groups(&[&get, &put, &get, &get]).gives(&multiples(3));
}

#[test]
fn an_exit_waits_only_for_the_work_that_it_names() {
    groups(&[&get(""), &put("none", "")])
        .faults("never-written memory reaches a store", "descriptor_reduce");
}

#[test]
fn a_slot_that_is_never_released_stops_the_producer() {
    let keeps = "%got, %reading = nvws.aref.get.enter %ring : !aref -> !buffer, !token";
    let message = "waits for ever for a put to fill slot 0 of an aref";
    groups(&[keeps, &put("tma_load", "")]).faults(message, "get.enter");
    groups(&[keeps, &put("tma_load", "")])
        .faults("partition 1 waits for a get to release slot 0", "get.enter");
}

#[test]
fn triton_3_4_names_its_slots_and_phases() {
    let side = |name: &str, first_phase: &str, work: &str| {
        format!(
            "%entry = arith.divsi %i, %c4 : i32
             %stage = arith.remsi %entry, %c2 : i32
             %lap = arith.divsi %entry, %c2 : i32
             %phase = arith.addi %lap, {first_phase} : i32
             %slot = nvws.aref.{name}.enter %ring[%stage, %phase] : !aref -> !buffer
             {work}
             nvws.aref.{name}.exit %ring[%stage] : !aref"
        )
    };
    let fill = "%row = tt.descriptor_load %in[%i] : !in -> !v\nttg.local_store %row, %slot : !v -> !buffer";
    let drain = "%row = ttg.local_load %slot : !buffer -> !v\ntt.descriptor_store %out[%i], %row : !out, !v";
    let run = |put_phase| {
        groups(&[&side("get", "%c0", drain), &side("put", put_phase, fill)]).release(Release::V3_4)
    };
    run("%c1").gives(&multiples(1));
    run("%c0").faults("deadlock", "get.enter");
}

const IN_0: &str = "{ttg.partition = array<i32: 0>}";
const IN_1: &str = "{ttg.partition = array<i32: 1>}";
const SPECIALIZED: &str =
    "{tt.warp_specialize, ttg.partition = array<i32: 0, 1>, ttg.warp_specialize.tag = 0 : i32}";

#[test]
fn the_partitions_of_an_annotated_loop_run_side_by_side() {
    // In program order, the get would wait for ever.
    let body = format!(
        "scf.for %i = %c0 to %end step %c4 : i32 {{\n{}{}}} {SPECIALIZED}",
        get(IN_0),
        put("tma_load", IN_1)
    );
    with_ring(&body).gives(&multiples(1));
}

#[test]
fn tagged_ops_go_with_the_loop_and_other_ops_go_on_from_it() {
    let tagged = "{ttg.partition = array<i32: 1>, ttg.warp_specialize.tag = 0 : i32}";
    let body = format!(
        "%last = arith.constant 16 : i32
         %rows = scf.for %i = %c0 to %last step %c4 iter_args(%done = %c0) -> i32 : i32 {{
           {}{}
           %more = arith.addi %done, %c4 {IN_1} : i32
           scf.yield %more : i32
         }} {SPECIALIZED}
         {}{}",
        get(IN_0),
        put("tma_load", IN_1),
        get("").replace("%i]", "%rows]").replace("%row ", "%tail "),
        put("tma_load", tagged).replace("%i]", "%rows]"),
    );
    with_ring(&body).gives(&multiples(1));
}

#[test]
fn an_op_in_two_partitions_runs_in_both() {
    let count = "%old = tt.atomic_rmw add, relaxed, gpu, %count, %c1 {ttg.partition = array<i32: 0, 1>} : (!tt.ptr<i32>, i32) -> i32\n";
    let trips = |body: &str| {
        let body = format!("scf.for %i = %c0 to %end step %c4 : i32 {{\n{body}}} {SPECIALIZED}");
        with_ring(&body).pointer("count", "i32", &[0]).run()[2][0]
    };
    assert_eq!(
        trips(&[count, &get(IN_0), &put("tma_load", IN_1)].concat()),
        10.0
    );
    // Before there are arefs, the loop still means what it did without partitions.
    assert_eq!(trips(count), 5.0);
}

#[test]
fn a_phi_takes_the_local_value_where_there_is_one() {
    let body = format!(
        "scf.for %i = %c0 to %end step %c4 : i32 {{
           %local = tt.descriptor_load %in[%i] {IN_1} : !in -> !v
           %put, %filling = nvws.aref.put.enter %ring {IN_1} : !aref -> !buffer, !token
           ttg.local_store %local, %put {IN_1} : !v -> !buffer
           nvws.aref.put.exit %ring, %filling [#nvws.async_op<none>] {IN_1} : !aref, !token
           {}
           %either = nvws.aref.phi %local, %row {{ttg.partition = array<i32: 0, 1>}} : !v
           tt.descriptor_reduce add, %out[%i], %either {{ttg.partition = array<i32: 0, 1>}} : !out, !v
         }} {SPECIALIZED}",
        get(IN_0)
    );
    with_ring(&body).gives(&multiples(3));
}
