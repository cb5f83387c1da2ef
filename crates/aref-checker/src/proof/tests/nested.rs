//! Random persistent kernels: a loader fills a ring for each step of a tile, a worker drains it, and an epilogue takes
//! each tile from the worker through a second ring. Some of their constants are wrong.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;

use super::{is_proved, program_of, search_fails};
use crate::Assumption;

/// How the tiles and their steps are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Nested,
    /// From the program's id, in strides of the grid.
    Strided,
    /// Tile `t` has `t` steps.
    Triangular,
    /// Each tile's steps are loaded from memory.
    Ragged,
    /// A flag in memory says whether there is another tile.
    Stolen,
    /// A tile's steps are two loops in a row.
    InARow,
    /// One loop, with a counter of steps that starts again for each tile.
    Flattened,
}

/// One end of a ring.
#[derive(Clone, Copy, Debug)]
struct End {
    wraps_at: i64,
    first_phase: i64,
    /// Whether slot and phase are carried round the loop, in place of being divided out of a count.
    carries: bool,
    /// It does not arrive in this tile at this step. A negative number counts from the end.
    skips: Option<(i64, i64)>,
    /// It starts from its first slot again in this tile.
    restarts: Option<i64>,
}

impl End {
    /// Uses one slot, with the position in `{from}` and `{from}_laps`, and leaves the next in `{to}` and `{to}_laps`.
    fn turn(&self, ring: &str, is_producer: bool, from: &str, to: &str) -> String {
        let Self {
            wraps_at,
            first_phase,
            ..
        } = self;
        let (waits_on, access, arrives_on) = if is_producer {
            (
                "empty",
                format!("ttg.local_store %value, {to}_cell : !value -> !slot"),
                "full",
            )
        } else {
            (
                "full",
                format!("{to}_seen = ttg.local_load {to}_cell : !slot -> !value"),
                "empty",
            )
        };
        let (tile, step) = self.skips.unwrap_or((-1000, 0));
        let (tile_from, step_from) = (
            if tile < 0 { "%tiles" } else { "%c0" },
            if step < 0 { "%steps" } else { "%c0" },
        );
        let (slot, laps, next) = if self.carries {
            let next = format!(
                "{to}_wraps = arith.cmpi eq, {to}_more, {to}_wrap : i32
                {to} = arith.select {to}_wraps, %c0, {to}_more : i32
                {to}_other = arith.xori {from}_laps, %c1 : i32
                {to}_laps = arith.select {to}_wraps, {to}_other, {from}_laps : i32"
            );
            (from.to_owned(), format!("{from}_laps"), next)
        } else {
            let next =
                format!("{to} = arith.addi {from}, %c1 : i32\n{to}_laps = arith.constant 0 : i32");
            (format!("{to}_remainder"), format!("{to}_quotient"), next)
        };
        let skip = match self.skips {
            None => format!("{to}_arrives = arith.constant true"),
            Some(_) => format!(
                "{to}_a = arith.constant {tile} : i32
                {to}_b = arith.constant {step} : i32
                {to}_tile = arith.addi {tile_from}, {to}_a : i32
                {to}_step = arith.addi {step_from}, {to}_b : i32
                {to}_other_tile = arith.cmpi ne, %t, {to}_tile : i32
                {to}_other_step = arith.cmpi ne, {}, {to}_step : i32
                {to}_arrives = arith.ori {to}_other_tile, {to}_other_step : i1",
                if ring == "step" { "%k" } else { "%steps" }
            ),
        };
        format!(
            "{to}_wrap = arith.constant {wraps_at} : i32
            {to}_first = arith.constant {first_phase} : i32
            {to}_remainder = arith.remsi {from}, {to}_wrap : i32
            {to}_quotient = arith.divsi {from}, {to}_wrap : i32
            {to}_flipped = arith.xori {laps}, {to}_first : i32
            {to}_phase = arith.andi {to}_flipped, %c1 : i32
            {to}_awaited = ttg.memdesc_index %{ring}_{waits_on}[{slot}] : !{ring}_ring -> !slot
            ttng.wait_barrier {to}_awaited, {to}_phase : !slot
            {to}_cell = ttg.memdesc_index %{ring}_data[{slot}] : !{ring}_ring -> !slot
            {access}
            {to}_signalled = ttg.memdesc_index %{ring}_{arrives_on}[{slot}] : !{ring}_ring -> !slot
            {skip}
            ttng.arrive_barrier {to}_signalled, 1, {to}_arrives : !slot
            {to}_more = arith.addi {from}, %c1 : i32
            {next}"
        )
    }
}

/// Defines a position that is the same as another, but for a tile in which it starts again.
fn pass_on(from: &str, to: &str, restarts: Option<i64>) -> String {
    let condition = match restarts {
        Some(tile) => format!(
            "{to}_at = arith.constant {tile} : i32\n{to}_is = arith.cmpi eq, %t, {to}_at : i32"
        ),
        None => format!("{to}_is = arith.constant false"),
    };
    format!(
        "{condition}\n{to} = arith.select {to}_is, %c0, {from} : i32\n{to}_laps = arith.select {to}_is, %c0, {from}_laps : i32"
    )
}

/// A partition with an end of the ring of steps, or of the ring of tiles, or of both. Its loops carry `%s` and `%e`.
fn partition(shape: Shape, of_steps: Option<(End, bool)>, of_tiles: Option<(End, bool)>) -> String {
    let step = |from: &str, to: &str| match of_steps {
        Some((end, is_producer)) => end.turn("step", is_producer, from, to),
        None => pass_on(from, to, None),
    };
    let tile = match of_tiles {
        Some((end, is_producer)) => end.turn("tile", is_producer, "%e", "%e2"),
        None => pass_on("%e", "%e2", None),
    };
    let start = pass_on("%s", "%s0", of_steps.and_then(|(end, _)| end.restarts));
    let inner = |from: &str, to: &str, lower: &str, upper: &str| {
        format!(
            "{to}, {to}_laps = scf.for %k = {lower} to {upper} step %c1 iter_args(%x = {from}, %x_laps = {from}_laps) -> (i32, i32) : i32 {{
              {}
              scf.yield %y, %y_laps : i32, i32
            }}",
            step("%x", "%y")
        )
    };
    let steps = match shape {
        Shape::Triangular => "%steps = arith.addi %t, %c0 : i32",
        Shape::Ragged => {
            "%at = tt.addptr %counts, %t : !tt.ptr<i32>, i32\n%steps = tt.load %at : !tt.ptr<i32>"
        }
        Shape::Flattened => "%steps = arith.maxsi %n, %c1 : i32",
        _ => "%steps = arith.addi %n, %c0 : i32",
    };
    let loops = match shape {
        Shape::InARow => {
            inner("%s0", "%s1", "%c0", "%steps") + "\n" + &inner("%s1", "%s2", "%steps", "%tiles")
        }
        _ => inner("%s0", "%s2", "%c0", "%steps"),
    };
    let body = format!("{steps}\n{start}\n{loops}\n{tile}");
    let (initial, next) = (
        "%s = %c0, %s_laps = %c0, %e = %c0, %e_laps = %c0",
        "%s2, %s2_laps, %e2, %e2_laps",
    );
    let types = "i32, i32, i32, i32";
    let code = match shape {
        Shape::Stolen => format!(
            "%last:5 = scf.while (%t = %c0, {initial}) : (i32, {types}) -> (i32, {types}) {{
              %flag_at = tt.addptr %counts, %t : !tt.ptr<i32>, i32
              %flag = tt.load %flag_at : !tt.ptr<i32>
              %more = arith.cmpi slt, %t, %flag : i32
              scf.condition(%more) %t, %s, %s_laps, %e, %e_laps : i32, {types}
            }} do {{
            ^bb0(%t: i32, %s: i32, %s_laps: i32, %e: i32, %e_laps: i32):
              {body}
              %t2 = arith.addi %t, %c1 : i32
              scf.yield %t2, {next} : i32, {types}
            }}"
        ),
        Shape::Flattened => format!(
            "{steps}
            %total = arith.muli %tiles, %steps : i32
            %final = arith.subi %steps, %c1 : i32
            %last:6 = scf.for %i = %c0 to %total step %c1 iter_args(%t = %c0, %k = %c0, {initial}) -> (i32, i32, {types}) : i32 {{
              {start}
              {}
              %ends = arith.cmpi eq, %k, %final : i32
              %after:4 = scf.if %ends -> ({types}) {{
                {tile}
                %t2 = arith.addi %t, %c1 : i32
                scf.yield %t2, %c0, %e2, %e2_laps : {types}
              }} else {{
                %k2 = arith.addi %k, %c1 : i32
                scf.yield %t, %k2, %e, %e_laps : {types}
              }}
              scf.yield %after#0, %after#1, %s2, %s2_laps, %after#2, %after#3 : i32, i32, {types}
            }}",
            step("%s0", "%s2")
        ),
        _ => format!(
            "%last:4 = scf.for %t = {} iter_args({initial}) -> ({types}) : i32 {{
              {body}
              scf.yield {next} : {types}
            }}",
            if shape == Shape::Strided { "%id to %tiles step %programs" } else { "%c0 to %tiles step %c1" }
        ),
    };
    code + "\nnvws.warp_group.return"
}

fn kernel(
    shape: Shape,
    depths: [i64; 2],
    [loads, drains, hands_over, finishes]: [End; 4],
) -> String {
    let (mut types, mut rings) = (String::new(), String::new());
    for (ring, depth) in ["step", "tile"].into_iter().zip(depths) {
        types += &format!(
            "!{ring}_ring = !ttg.memdesc<{depth}x1xi64, #flat, #ttg.shared_memory, mutable>\n"
        );
        rings += &format!(
            "%{ring}_data = ttg.local_alloc : () -> !{ring}_ring
            %{ring}_full = ttg.local_alloc : () -> !{ring}_ring
            %{ring}_empty = ttg.local_alloc : () -> !{ring}_ring
            %{ring}_depth = arith.constant {depth} : i32
            scf.for %i = %c0 to %{ring}_depth step %c1 : i32 {{
              %a = ttg.memdesc_index %{ring}_full[%i] : !{ring}_ring -> !slot
              ttng.init_barrier %a, 1 : !slot
              %b = ttg.memdesc_index %{ring}_empty[%i] : !{ring}_ring -> !slot
              ttng.init_barrier %b, 1 : !slot
            }}\n"
        );
    }
    let epilogue = partition(shape, None, Some((finishes, false)));
    let worker = partition(shape, Some((drains, false)), Some((hands_over, true)));
    let loader = partition(shape, Some((loads, true)), None);
    format!(
        "#flat = #ttg.swizzled_shared<{{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}}>
        {types}
        !slot = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
        !value = tensor<1xi64, #ttg.blocked<{{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}}>>
        module attributes {{\"ttg.num-warps\" = 4 : i32}} {{
        tt.func @persistent(%tiles: i32, %n: i32, %counts: !tt.ptr<i32>, %value: !value) {{
          %c0 = arith.constant 0 : i32
          %c1 = arith.constant 1 : i32
          %id = tt.get_program_id x : i32
          %programs = tt.get_num_programs x : i32
          {rings}
          nvws.warp_group
          partition0 num_warps(4) {{ {epilogue} }}
          partition1 num_warps(4) {{ {worker} }}
          partition2 num_warps(4) {{ {loader} }}
          tt.return
        }} }}"
    )
}

fn any_end(depth: i64, right_phase: i64) -> impl Strategy<Value = End> {
    let rarely = |right: i64, wrong: Vec<i64>| prop_oneof![40 => Just(right), 1 => select(wrong)];
    let place = || select(vec![-3, -2, -1, 0, 1, 2, 5, 7]);
    let skips = prop::option::weighted(0.12, (place(), place()));
    let restarts = prop::option::weighted(0.1, select(vec![0, 1, 3, 6]));
    (
        rarely(depth, vec![1, 2, 3]),
        rarely(right_phase, vec![0, 1]),
        any::<bool>(),
        skips,
        restarts,
    )
        .prop_map(|(wraps_at, first_phase, carries, skips, restarts)| End {
            wraps_at,
            first_phase,
            carries,
            skips,
            restarts,
        })
}

const SHAPES: [Shape; 7] = {
    use Shape::*;
    [
        Nested, Strided, Triangular, Ragged, Stolen, InARow, Flattened,
    ]
};

#[test]
fn each_shape_of_loops_is_proved() {
    for (shape, carries) in SHAPES
        .into_iter()
        .flat_map(|shape| [(shape, false), (shape, true)])
    {
        let end = |wraps_at, first_phase| End {
            wraps_at,
            first_phase,
            carries,
            skips: None,
            restarts: None,
        };
        let program = program_of(kernel(
            shape,
            [3, 2],
            [end(3, 1), end(3, 0), end(2, 1), end(2, 0)],
        ))
        .unwrap();
        assert!(is_proved(&program), "{shape:?}, carries: {carries}");
    }
}

#[test]
fn what_is_proved_holds_in_every_run_and_the_search_misses_no_fault() {
    let kernels = (select(&SHAPES), 1..4i64, 1..3i64).prop_flat_map(|(shape, steps, tiles)| {
        let ends = [
            any_end(steps, 1),
            any_end(steps, 0),
            any_end(tiles, 1),
            any_end(tiles, 0),
        ];
        (Just(shape), Just([steps, tiles]), ends)
    });
    let (proved, faulty) = (Cell::new(0), Cell::new(0));
    let mut runner = super::runner(100);
    let outcome = runner.run(&kernels, |(shape, depths, ends)| {
        let program = program_of(kernel(shape, depths, ends)).unwrap();
        let fails = |(tiles, n): (i64, i64)| {
            let pins = [
                ("tiles", tiles),
                ("n", n),
                ("counts[]", n),
                ("program_id.x", 0),
                ("num_programs.x", 1),
            ];
            search_fails(
                &program,
                &pins.map(|(name, value)| Assumption::pin(name, value)),
            )
        };
        let failure = (-1..11)
            .flat_map(|tiles| (-1..11).map(move |n| (tiles, n)))
            .find(|&sizes| fails(sizes));
        let (is_found, is_proved) = (search_fails(&program, &[]), is_proved(&program));
        prop_assert!(
            !(is_proved && (is_found || failure.is_some())),
            "proved, yet it fails with {:?}",
            failure
        );
        prop_assert!(
            is_found || failure.is_none(),
            "the search misses {:?}",
            failure
        );
        proved.set(proved.get() + u32::from(is_proved));
        faulty.set(faulty.get() + u32::from(is_found));
        Ok(())
    });
    outcome.unwrap();
    let (cases, proved, faulty) = (runner.config().cases, proved.get(), faulty.get());
    println!("of {cases} kernels, {proved} are proved and {faulty} faulty");
    assert!(
        proved > cases / 5 && faulty > cases / 5,
        "the kernels test only one verdict"
    );
}
