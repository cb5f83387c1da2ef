//! Tests the clocked analysis against a search of every interleaving, on random small protocols.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::{Analysis, Machine, Source, Stop, Traces, replay};
use crate::program::{
    Allocation, AllocationId, BarrierId, Engine, Event, Halt, Partition, PartitionId, Placed,
    Program, Shape, SiteId, Slicing, SlicingId, Use, ViewId, Views,
};

const BARRIERS: usize = 4;
const PARTITIONS: usize = 3;
const TILE_BYTES: i32 = 16;

fn some_interleaving_fails(traces: &Traces, views: &Views) -> bool {
    let mut seen = FxHashSet::default();
    let mut unexplored = vec![Machine::new(traces)];
    while let Some(machine) = unexplored.pop() {
        if machine.is_deadlocked(traces) {
            return true;
        }
        for step in machine.possible_steps(traces) {
            let mut next = machine.clone();
            if next.take(traces, views, step).is_err() {
                return true;
            } else if seen.insert(next.clone()) {
                unexplored.push(next);
            }
        }
    }
    false
}

struct Recorded<'a> {
    remaining: Vec<std::slice::Iter<'a, Placed>>,
    views: &'a Views<'a>,
}

impl Source for Recorded<'_> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        Ok(self.remaining[partition.index()].next().copied())
    }

    fn views(&self) -> &Views<'_> {
        self.views
    }
}

/// Two tiles and four barriers.
fn memory() -> Program {
    let allocation = |name: &str, slots| Allocation {
        name: name.into(),
        shape: Shape {
            sizes: smallvec![slots, 2],
            element_bits: 64,
            irregular: false,
        },
        in_tensor_memory: false,
    };
    Program {
        partitions: (0..PARTITIONS)
            .map(|index| Partition {
                name: index.to_string(),
                entry: 0,
            })
            .collect(),
        allocations: vec![
            allocation("tiles", 2),
            allocation("barriers", BARRIERS as i64),
        ],
        slicings: [2, BARRIERS as i64]
            .map(|of| Slicing::Narrow {
                dimension: 0,
                size: 1,
                of,
                drops: true,
            })
            .into(),
        ..Program::default()
    }
}

/// The views of [`memory`] that the protocols use: the two tiles, then the two allocations.
fn name_views(views: &mut Views) -> [ViewId; 4] {
    let [tiles, barriers] = [0, 1].map(|index| Views::whole(AllocationId::new(index)));
    for index in 0..BARRIERS {
        let barrier = views.slice(barriers, SlicingId::new(1), index as i64);
        views.barrier(barrier);
    }
    [
        views.slice(tiles, SlicingId::new(0), 0),
        views.slice(tiles, SlicingId::new(0), 1),
        tiles,
        barriers,
    ]
}

fn any_event(views: [ViewId; 4]) -> impl Strategy<Value = Event> {
    use Engine::*;
    let barrier = || (0..BARRIERS).prop_map(BarrierId::new);
    let tile = move || prop::sample::select(views[..3].to_vec());
    let engine = || prop::sample::select(vec![TmaStore, CpAsync, Wgmma, TensorCore]);
    let access = prop::sample::select(vec![
        (Thread, Use::Read),
        (Thread, Use::Write),
        (Thread, Use::Atomic),
        (TmaStore, Use::Read),
        (CpAsync, Use::Write),
        (Wgmma, Use::Read),
        (TensorCore, Use::Read),
        (TensorCore, Use::Accumulate),
        (TensorCore, Use::Fill),
        (TensorCore, Use::WriteInOrder),
    ]);
    let signal = prop::sample::select(vec![(TensorCore, false), (CpAsync, false), (CpAsync, true)]);
    prop_oneof![
        1 => (barrier(), 1..3).prop_map(|(barrier, count)| Event::Init { barrier, count }),
        1 => barrier().prop_map(|barrier| Event::Invalidate { barrier }),
        4 => (barrier(), any::<bool>()).prop_map(|(barrier, parity)| Event::Wait { barrier, parity }),
        4 => (barrier(), 0..2).prop_map(|(barrier, n)| Event::Arrive { barrier, count: 1, bytes: n * TILE_BYTES }),
        2 => (barrier(), tile()).prop_map(|(barrier, view)| Event::Copy { barrier, view, bytes: TILE_BYTES }),
        5 => (tile(), access).prop_map(|(view, (engine, usage))| Event::Access { view, engine, usage }),
        1 => Just(Event::Drain),
        1 => engine().prop_map(|engine| Event::Commit { engine }),
        1 => (engine(), 0..2u32).prop_map(|(engine, keep)| Event::Retire { engine, keep }),
        3 => (barrier(), signal).prop_map(|(barrier, (engine, reserves))| Event::Signal { barrier, engine, count: 1, reserves }),
        1 => prop::sample::select(views[2..].to_vec()).prop_map(|view| Event::Free { view }),
    ]
}

/// The counts of the barriers, and what each partition does between the fork and the join.
type Protocol = ([i32; BARRIERS], Vec<Vec<Event>>);

/// A correct ring, with one of four kinds of producer and one or two of four kinds of consumer.
fn ring(
    views: [ViewId; 4],
    depth: usize,
    trips: usize,
    producer: usize,
    consumers: &[usize],
) -> Protocol {
    use Engine::*;
    let mut bodies = vec![Vec::new(); PARTITIONS];
    for trip in 0..trips {
        let (slot, parity) = (trip % depth, trip / depth % 2 == 1);
        let (view, full, empty) = (views[slot], BarrierId::new(slot), BarrierId::new(2 + slot));
        let access = |engine, usage| Event::Access {
            view,
            engine,
            usage,
        };
        let arrive = |barrier, bytes| Event::Arrive {
            barrier,
            count: 1,
            bytes,
        };
        let signal = |barrier, engine, reserves| Event::Signal {
            barrier,
            engine,
            count: 1,
            reserves,
        };
        bodies[0].push(Event::Wait {
            barrier: empty,
            parity: !parity,
        });
        bodies[0].extend(match producer {
            0 => vec![access(Thread, Use::Write), arrive(full, 0)],
            1 => vec![
                arrive(full, TILE_BYTES),
                Event::Copy {
                    barrier: full,
                    view,
                    bytes: TILE_BYTES,
                },
            ],
            2 => vec![access(CpAsync, Use::Write), signal(full, CpAsync, false)],
            _ => vec![
                access(CpAsync, Use::Write),
                signal(full, CpAsync, true),
                arrive(full, 0),
            ],
        });
        for (body, consumer) in bodies[1..].iter_mut().zip(consumers) {
            body.push(Event::Wait {
                barrier: full,
                parity,
            });
            let in_groups = |engine| {
                vec![
                    access(engine, Use::Read),
                    Event::Commit { engine },
                    Event::Retire { engine, keep: 0 },
                    arrive(empty, 0),
                ]
            };
            body.extend(match consumer {
                0 => vec![access(Thread, Use::Read), arrive(empty, 0)],
                1 => in_groups(Wgmma),
                2 => in_groups(TmaStore),
                _ => vec![
                    access(TensorCore, Use::Read),
                    signal(empty, TensorCore, false),
                ],
            });
        }
    }
    let readers = consumers.len() as i32;
    ([1, 1, readers, readers], bodies)
}

fn any_protocol(views: [ViewId; 4]) -> impl Strategy<Value = Protocol> {
    let edit = (
        0..PARTITIONS,
        any::<prop::sample::Index>(),
        0..4,
        any_event(views),
    );
    let edited_ring = (
        1..3usize,
        0..5usize,
        0..4usize,
        prop::collection::vec(0..4usize, 1..3),
        prop::collection::vec(edit, 0..3),
    )
        .prop_map(move |(depth, trips, producer, consumers, edits)| {
            let (counts, mut bodies) = ring(views, depth, trips, producer, &consumers);
            for (partition, position, kind, event) in edits {
                let body = &mut bodies[partition];
                let at = position.index(body.len() + 1);
                match kind {
                    0 if at < body.len() => _ = body.remove(at),
                    1 if at + 1 < body.len() => body.swap(at, at + 1),
                    2 if at < body.len() => body[at] = event,
                    _ => body.insert(at, event),
                }
            }
            (counts, bodies)
        });
    let noise = (
        prop::array::uniform(1..3),
        prop::collection::vec(prop::collection::vec(any_event(views), 0..4), PARTITIONS),
    );
    prop_oneof![2 => edited_ring, 1 => noise]
}

fn traces_of((counts, mut bodies): Protocol, invalidates: bool) -> Traces {
    let barriers = || (0..BARRIERS).map(BarrierId::new);
    let children = || (1..PARTITIONS).map(PartitionId::new);
    let mut main: Vec<Event> = barriers()
        .zip(counts)
        .map(|(barrier, count)| Event::Init { barrier, count })
        .collect();
    main.extend(
        children()
            .map(Event::Spawn)
            .chain(bodies[0].drain(..))
            .chain(children().map(Event::Join)),
    );
    main.extend(
        barriers()
            .filter(|_| invalidates)
            .map(|barrier| Event::Invalidate { barrier }),
    );
    bodies[0] = main;
    let place = |event| Placed {
        event,
        site: SiteId::new(0),
    };
    Traces(
        bodies
            .into_iter()
            .map(|body| body.into_iter().chain([Event::Exit]).map(place).collect())
            .collect(),
    )
}

#[test]
fn the_clocked_run_agrees_with_exhaustive_search() {
    let program = memory();
    let mut views = Views::new(&program);
    let named = name_views(&mut views);
    // `PROPTEST_CASES` asks for a longer run.
    let config = Config {
        cases: Config::default().cases.max(3000),
        failure_persistence: None,
        ..Config::default()
    };
    let cases = config.cases;
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let sound = std::cell::Cell::new(0);
    let outcome = runner.run(
        &(any_protocol(named), any::<bool>()),
        |(protocol, invalidates)| {
            let traces = traces_of(protocol, invalidates);
            let mut source = Recorded {
                remaining: traces.0.iter().map(|trace| trace.iter()).collect(),
                views: &views,
            };
            let mut analysis = Analysis::new(&program);
            let outcome = analysis.finish(&mut source);
            prop_assert_eq!(
                outcome.is_err(),
                some_interleaving_fails(&traces, &views),
                "{:?}",
                outcome
            );
            match outcome {
                Err(Stop::Suspect(suspicion)) => {
                    prop_assert!(replay(analysis, &suspicion, &views).is_some(), "no replay")
                }
                _ => sound.set(sound.get() + 1),
            }
            Ok(())
        },
    );
    outcome.unwrap();
    println!("{} of {cases} protocols are sound", sound.get());
    assert!(
        (cases / 5..cases * 4 / 5).contains(&sound.get()),
        "the protocols test only one verdict"
    );
}
