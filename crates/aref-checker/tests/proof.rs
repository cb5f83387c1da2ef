//! Tests proofs against plain runs, on rings whose constants are chosen at random, rightly or wrongly.

use aref_checker::{Assumption, Options, Verdict, check};
use aref_dialects::Release;
use aref_ir::Source;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// How one side of a ring counts.
#[derive(Clone, Copy, Debug)]
struct Side {
    wraps_at: i64,
    first_phase: i64,
    /// Whether slot and phase are carried round the loop, in place of being divided out of its counter.
    carries: bool,
    /// The loop stops this far short of `n`.
    shortfall: i64,
    /// It does not arrive on the trip that is this far from the start, or if negative, from the end.
    skips: Option<i64>,
}

fn partition(side: Side, step: i64, waits_on: &str, access: &str, arrives_on: &str) -> String {
    let Side {
        wraps_at,
        first_phase,
        shortfall,
        ..
    } = side;
    let (slot, lap) = if side.carries {
        ("%at", "%laps")
    } else {
        ("%remainder", "%quotient")
    };
    let (skipped, from) = side.skips.map_or((-1, "%c0"), |trip| {
        (trip, if trip < 0 { "%end" } else { "%c0" })
    });
    format!(
        "%wrap = arith.constant {wraps_at} : i32
        %first = arith.constant {first_phase} : i32
        %short = arith.constant {shortfall} : i32
        %step = arith.constant {step} : i32
        %distance = arith.constant {} : i32
        %end = arith.subi %n, %short : i32
        %skipped = arith.addi {from}, %distance : i32
        %last:2 = scf.for %i = %c0 to %end step %step iter_args(%at = %c0, %laps = %c0) -> (i32, i32) : i32 {{
          %trip = arith.divsi %i, %step : i32
          %remainder = arith.remsi %trip, %wrap : i32
          %quotient = arith.divsi %trip, %wrap : i32
          %flipped = arith.xori {lap}, %first : i32
          %phase = arith.andi %flipped, %c1 : i32
          %awaited = ttg.memdesc_index {waits_on}[{slot}] : !ring -> !slot
          ttng.wait_barrier %awaited, %phase : !slot
          %cell = ttg.memdesc_index %data[{slot}] : !ring -> !slot
          {access}
          %signalled = ttg.memdesc_index {arrives_on}[{slot}] : !ring -> !slot
          %arrives = arith.cmpi ne, %i, %skipped : i32
          ttng.arrive_barrier %signalled, 1, %arrives : !slot
          %next = arith.addi %at, %c1 : i32
          %wraps = arith.cmpi eq, %next, %wrap : i32
          %next_at = arith.select %wraps, %c0, %next : i32
          %more = arith.addi %laps, %c1 : i32
          %next_laps = arith.select %wraps, %more, %laps : i32
          scf.yield %next_at, %next_laps : i32, i32
        }}
        nvws.warp_group.return",
        skipped * step
    )
}

fn ring(depth: i64, step: i64, producer: Side, consumer: Side) -> String {
    let producer = partition(
        producer,
        step,
        "%empty",
        "ttg.local_store %value, %cell : !value -> !slot",
        "%full",
    );
    let consumer = partition(
        consumer,
        step,
        "%full",
        "%seen = ttg.local_load %cell : !slot -> !value",
        "%empty",
    );
    format!(
        "#flat = #ttg.swizzled_shared<{{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}}>
        !ring = !ttg.memdesc<{depth}x1xi64, #flat, #ttg.shared_memory, mutable>
        !slot = !ttg.memdesc<1xi64, #flat, #ttg.shared_memory, mutable>
        !value = tensor<1xi64, #ttg.blocked<{{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}}>>
        module attributes {{\"ttg.num-warps\" = 4 : i32}} {{
        tt.func @ring(%n: i32, %value: !value) {{
          %c0 = arith.constant 0 : i32
          %c1 = arith.constant 1 : i32
          %depth = arith.constant {depth} : i32
          %data = ttg.local_alloc : () -> !ring
          %full = ttg.local_alloc : () -> !ring
          %empty = ttg.local_alloc : () -> !ring
          scf.for %i = %c0 to %depth step %c1 : i32 {{
            %a = ttg.memdesc_index %full[%i] : !ring -> !slot
            ttng.init_barrier %a, 1 : !slot
            %b = ttg.memdesc_index %empty[%i] : !ring -> !slot
            ttng.init_barrier %b, 1 : !slot
          }}
          nvws.warp_group
          partition0 num_warps(4) {{ {consumer} }}
          partition1 num_warps(4) {{ {producer} }}
          tt.return
        }} }}"
    )
}

fn any_side(depth: i64, right_phase: i64) -> impl Strategy<Value = Side> {
    let rarely = |right: i64, wrong: Vec<i64>| prop_oneof![8 => Just(right), 1 => select(wrong)];
    let skips = prop::option::weighted(0.25, select(vec![-9, -4, -2, -1, 0, 3, 7, 13, 21, 40]));
    (
        rarely(depth, vec![1, 2, 3, 4]),
        rarely(right_phase, vec![0, 1]),
        any::<bool>(),
        rarely(0, vec![1, 2, 5]),
        skips,
    )
        .prop_map(|(wraps_at, first_phase, carries, shortfall, skips)| Side {
            wraps_at,
            first_phase,
            carries,
            shortfall,
            skips,
        })
}

#[test]
fn what_is_proved_holds_in_every_run_and_the_search_misses_no_fault() {
    let context = Release::LATEST.context(&Default::default());
    let config = Config {
        cases: Config::default().cases.max(256),
        failure_persistence: None,
        ..Config::default()
    };
    let cases = config.cases;
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let rings = (1..5i64, select(vec![1, 1, 4]))
        .prop_flat_map(|(d, step)| (Just(d), Just(step), any_side(d, 1), any_side(d, 0)));
    let proved = std::cell::Cell::new(0);
    let outcome = runner.run(&rings, |(depth, step, producer, consumer)| {
        let source = Source::new("ring.mlir", ring(depth, step, producer, consumer));
        let module = aref_text::parse(&context, &source, 0..source.text().len()).unwrap();
        let given = |assumptions: Vec<Assumption>| {
            let mut options = Options::default();
            options.assumptions = assumptions;
            check(&module, &options)
        };
        // With its one input pinned, a kernel is simply run.
        let first_failure = (0..60 * step).find(|&n| !given(vec![Assumption::pin("n", n)]).is_ok());
        match given(vec!["n>=0".parse().unwrap()]).verdict() {
            Verdict::Fault(fault) => {
                prop_assert_eq!(Some(fault.arguments[0].values[0]), first_failure)
            }
            Verdict::Undecided(undecided) => prop_assert!(false, "{}", undecided.message),
            verdict => {
                prop_assert_eq!(first_failure, None);
                proved.set(proved.get() + u32::from(matches!(verdict, Verdict::Proved)));
            }
        }
        Ok(())
    });
    outcome.unwrap();
    println!("{} of {cases} rings are proved", proved.get());
    assert!(
        (cases / 5..cases * 4 / 5).contains(&proved.get()),
        "the rings test only one verdict"
    );
}
