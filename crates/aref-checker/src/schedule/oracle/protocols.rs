//! Random protocols: correct rings with a few edits, and plain noise.

use Engine::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::world::{BARRIERS, Place, World};
use crate::program::{
    BarrierId, Engine, Event, PartitionId, Placed, Publishes, SiteId, Use, ViewId,
};
use crate::schedule::Traces;

const TILE_BYTES: i32 = 16;

fn access(view: ViewId, engine: Engine, usage: Use) -> Event {
    Event::Access {
        view,
        engine,
        usage,
    }
}

fn wait(barrier: BarrierId, parity: bool) -> Event {
    Event::Wait { barrier, parity }
}

fn expect(barrier: BarrierId, bytes: i32) -> Event {
    Event::Arrive {
        barrier,
        count: 1,
        bytes,
        publishes: Publishes::All,
    }
}

fn arrive(barrier: BarrierId) -> Event {
    expect(barrier, 0)
}

fn copy(view: ViewId, barrier: BarrierId) -> Event {
    Event::Copy {
        barrier,
        view,
        bytes: TILE_BYTES,
        engine: TmaLoad,
    }
}

fn signal(barrier: BarrierId, engine: Engine, reserves: bool) -> Event {
    let publishes = if engine == TensorCore {
        Publishes::All
    } else {
        Publishes::Nothing
    };
    Event::Signal {
        barrier,
        engine,
        count: 1,
        reserves,
        publishes,
    }
}

/// Any event of a partition whose own memory is `own`, and that can reach the memory of `places` too.
fn any_event(
    own: Place,
    places: Vec<Place>,
    both: Option<Place>,
) -> impl Strategy<Value = Event> + use<> {
    let tiles_of = |place: &Place| {
        [
            place.slots[0],
            place.slots[1],
            place.slots[0],
            place.slots[1],
            place.tiles,
        ]
    };
    let tiles: Vec<ViewId> = places
        .iter()
        .flat_map(tiles_of)
        .chain([own.misaligned])
        .collect();
    let barriers: Vec<BarrierId> = places.iter().flat_map(|place| place.barriers).collect();
    let accessed = select([&tiles[..], both.as_ref().map_or(&[], |both| &both.slots)].concat());
    let committed = select(
        [
            &barriers[..],
            both.as_ref().map_or(&[], |both| &both.barriers),
        ]
        .concat(),
    );
    let (tile, barrier, own_barrier) = (
        select(tiles),
        select(barriers),
        select(own.barriers.to_vec()),
    );
    let engine = select(vec![Thread, TmaStore, CpAsync, Wgmma, TensorCore]);
    let grouped = select(vec![TmaStore, CpAsync, Wgmma, TensorCore]);
    let usage = select(vec![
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
    let publishes = select(vec![
        Publishes::All,
        Publishes::Synchronised,
        Publishes::Nothing,
    ]);
    prop_oneof![
        1 => (own_barrier.clone(), 1..3).prop_map(|(barrier, count)| Event::Init { barrier, count }),
        1 => own_barrier.clone().prop_map(|barrier| Event::Invalidate { barrier }),
        4 => (own_barrier.clone(), any::<bool>()).prop_map(|(barrier, parity)| wait(barrier, parity)),
        5 => (barrier.clone(), select(vec![0, 0, TILE_BYTES]), publishes)
            .prop_map(|(barrier, bytes, publishes)| Event::Arrive { barrier, count: 1, bytes, publishes }),
        2 => (tile, barrier).prop_map(|(view, barrier)| copy(view, barrier)),
        6 => (accessed, usage).prop_map(|(view, (engine, usage))| access(view, engine, usage)),
        1 => Just(Event::Drain),
        2 => Just(Event::Fence),
        1 => engine.prop_map(|engine| Event::Commit { engine }),
        1 => (grouped, 0..2u32).prop_map(|(engine, keep)| Event::Retire { engine, keep }),
        2 => committed.prop_map(|barrier| signal(barrier, TensorCore, false)),
        1 => (own_barrier, any::<bool>()).prop_map(|(barrier, reserves)| signal(barrier, CpAsync, reserves)),
        1 => select(vec![own.tiles, own.barrier_memory]).prop_map(|view| Event::Free { view }),
    ]
}

/// The counts of the barriers, and what each partition does between the fork and the join.
#[derive(Clone, Debug)]
struct Protocol {
    counts: [i32; BARRIERS],
    bodies: Vec<Vec<Event>>,
}

/// The slot of a trip, with the parity of its lap.
fn slots(depth: usize, trips: usize) -> impl Iterator<Item = (usize, bool)> {
    (0..trips).map(move |trip| (trip % depth, trip / depth % 2 == 1))
}

fn produce(kind: usize, view: ViewId, full: BarrierId) -> Vec<Event> {
    let (store, async_store) = (
        access(view, Thread, Use::Write),
        access(view, CpAsync, Use::Write),
    );
    match kind {
        0 => vec![store, Event::Fence, arrive(full)],
        1 => vec![expect(full, TILE_BYTES), Event::Fence, copy(view, full)],
        2 => vec![async_store, Event::Fence, signal(full, CpAsync, false)],
        3 => vec![
            async_store,
            Event::Fence,
            signal(full, CpAsync, true),
            arrive(full),
        ],
        _ => {
            let by_one_warp = Event::Arrive {
                barrier: full,
                count: 1,
                bytes: 0,
                publishes: Publishes::Synchronised,
            };
            vec![
                store,
                Event::Fence,
                Event::Commit { engine: Thread },
                by_one_warp,
            ]
        }
    }
}

fn consume(kind: usize, view: ViewId, empty: BarrierId) -> Vec<Event> {
    let read = |engine| access(view, engine, Use::Read);
    let in_groups = |engine| {
        vec![
            read(engine),
            Event::Commit { engine },
            Event::Retire { engine, keep: 0 },
            arrive(empty),
        ]
    };
    match kind {
        0 => vec![read(Thread), arrive(empty)],
        1 => in_groups(Wgmma),
        2 => in_groups(TmaStore),
        _ => vec![read(TensorCore), signal(empty, TensorCore, false)],
    }
}

/// A ring in one CTA, with one or two consumers. If `drains`, the producer waits for the last releases.
fn ring(
    place: Place,
    (depth, trips, drains): Ring,
    producer: usize,
    consumers: &[usize],
) -> Protocol {
    let mut bodies = vec![Vec::new(); 3];
    for (trip, (slot, parity)) in slots(depth, trips + if drains { depth } else { 0 }).enumerate() {
        let (view, full, empty) = (
            place.slots[slot],
            place.barriers[slot],
            place.barriers[2 + slot],
        );
        bodies[0].push(wait(empty, !parity));
        if trip < trips {
            bodies[0].extend(produce(producer, view, full));
            for (body, &consumer) in bodies[1..].iter_mut().zip(consumers) {
                body.push(wait(full, parity));
                body.extend(consume(consumer, view, empty));
            }
        }
    }
    let readers = consumers.len() as i32;
    Protocol {
        counts: [1, 1, readers, readers],
        bodies,
    }
}

#[derive(Clone, Copy, Debug)]
enum Sharing {
    /// The first CTA multicasts each tile, and both commit their MMAs to both.
    MulticastCommits,
    /// The first CTA multicasts each tile, and both release it to a barrier in the first.
    RemoteArrivals,
    /// Both load, and signal the first, whose MMA reads both tiles.
    PairedMma,
}

/// A ring over two CTAs, each with a loader and a consumer.
fn shared_ring(world: &World, (depth, trips, drains): Ring, sharing: Sharing) -> Protocol {
    let mut bodies = vec![Vec::new(); 4];
    let lead = world.ctas[0];
    for (trip, (slot, parity)) in slots(depth, trips + if drains { depth } else { 0 }).enumerate() {
        for (cta, own) in world.ctas.iter().enumerate() {
            let (view, full, empty) = (own.slots[slot], own.barriers[slot], 2 + slot);
            let [loader, consumer] = bodies.get_disjoint_mut([2 * cta, 2 * cta + 1]).unwrap();
            if cta == 0 || !matches!(sharing, Sharing::RemoteArrivals) {
                loader.push(wait(own.barriers[empty], !parity));
            }
            if trip >= trips {
                continue;
            }
            let commit = signal(world.both.barriers[empty], TensorCore, false);
            let multicast = world
                .ctas
                .iter()
                .filter(|_| cta == 0)
                .map(|to| copy(to.slots[slot], to.barriers[slot]));
            match sharing {
                Sharing::MulticastCommits => {
                    loader.extend([expect(full, TILE_BYTES)].into_iter().chain(multicast));
                    consumer.extend([
                        wait(full, parity),
                        access(view, TensorCore, Use::Read),
                        commit,
                    ]);
                }
                Sharing::RemoteArrivals => {
                    loader.extend(multicast);
                    consumer.extend([
                        expect(full, TILE_BYTES),
                        wait(full, parity),
                        access(view, Thread, Use::Read),
                    ]);
                    consumer.extend([Event::Fence, arrive(lead.barriers[empty])]);
                }
                Sharing::PairedMma => {
                    loader.extend([
                        expect(lead.barriers[slot], TILE_BYTES),
                        copy(view, lead.barriers[slot]),
                    ]);
                    if cta == 0 {
                        let read = access(world.both.slots[slot], TensorCore, Use::Read);
                        consumer.extend([wait(full, parity), read, commit]);
                    }
                }
            }
        }
    }
    let counts = if matches!(sharing, Sharing::PairedMma) {
        [2, 2, 1, 1]
    } else {
        [1, 1, 2, 2]
    };
    Protocol { counts, bodies }
}

/// The depth, the trips, and whether the last releases are waited for.
type Ring = (usize, usize, bool);

fn any_ring(most_trips: usize) -> impl Strategy<Value = Ring> {
    (1..3usize, 0..=most_trips, prop::bool::weighted(0.7))
}

/// A partition, a position in it, what to do there, and an event to do it with.
type Edit = (usize, Index, u8, Event);

fn edited(mut protocol: Protocol, edits: Vec<Edit>) -> Protocol {
    for (partition, position, kind, event) in edits {
        let body = &mut protocol.bodies[partition];
        let at = position.index(body.len() + 1);
        match kind {
            0 if at < body.len() => _ = body.remove(at),
            1 if at + 1 < body.len() => body.swap(at, at + 1),
            2 if at < body.len() => body[at] = event,
            _ => body.insert(at, event),
        }
    }
    protocol
}

/// What each CTA does around its partitions.
#[derive(Clone, Copy, Debug)]
struct Frame {
    meets_after_init: bool,
    meets_after_join: bool,
    invalidates: bool,
    /// Whether it then writes an allocation that may have the bytes of the ring.
    reuses: bool,
}

fn any_frame() -> impl Strategy<Value = Frame> {
    let chances = [0.9, 0.7, 0.6, 0.3].map(prop::bool::weighted);
    chances.prop_map(
        |[meets_after_init, meets_after_join, invalidates, reuses]| Frame {
            meets_after_init,
            meets_after_join,
            invalidates,
            reuses,
        },
    )
}

fn traces_of(
    world: &World,
    ctas: usize,
    Protocol { counts, mut bodies }: Protocol,
    frame: Frame,
) -> Traces {
    let per_cta = bodies.len() / ctas;
    let meet = |parity| {
        [
            arrive(world.cluster_barrier),
            wait(world.cluster_barrier, parity),
        ]
    };
    for (cta, own) in world.ctas[..ctas].iter().enumerate() {
        let children = || (1..per_cta).map(|index| PartitionId::new(cta * per_cta + index));
        let mut main: Vec<Event> = own
            .barriers
            .into_iter()
            .zip(counts)
            .map(|(barrier, count)| Event::Init { barrier, count })
            .collect();
        if ctas > 1 && frame.meets_after_init {
            main.extend(meet(false));
        }
        main.extend(children().map(Event::Spawn));
        main.append(&mut bodies[cta * per_cta]);
        main.extend(children().map(Event::Join));
        if ctas > 1 && frame.meets_after_join {
            main.extend(meet(frame.meets_after_init));
        }
        if frame.invalidates {
            main.extend(own.barriers.map(|barrier| Event::Invalidate { barrier }));
        }
        if frame.reuses {
            main.push(access(own.later, Thread, Use::Write));
        }
        main.push(Event::End);
        bodies[cta * per_cta] = main;
    }
    if ctas > 1 {
        let peer = PartitionId::new(per_cta);
        bodies[0].splice(
            ..0,
            [
                Event::Init {
                    barrier: world.cluster_barrier,
                    count: 2,
                },
                Event::Spawn(peer),
            ],
        );
        bodies[0].push(Event::Join(peer));
    }
    let mut sites = (0..).map(SiteId::new);
    let mut place = |event| Placed {
        event,
        site: sites.next().unwrap(),
    };
    Traces(
        bodies
            .into_iter()
            .map(|body| {
                body.into_iter()
                    .chain([Event::Exit])
                    .map(&mut place)
                    .collect()
            })
            .collect(),
    )
}

pub(super) fn in_one_cta(world: &World) -> impl Strategy<Value = Traces> {
    let own = world.ctas[0];
    let event = || any_event(own, vec![own], None);
    let edits = vec((0..3usize, any::<Index>(), 0..4u8, event()), 0..3);
    let rings = (any_ring(4), 0..5usize, vec(0..4usize, 1..3), edits).prop_map(
        move |(shape, producer, consumers, edits)| {
            edited(ring(own, shape, producer, &consumers), edits)
        },
    );
    let noise = (prop::array::uniform(1..3), vec(vec(event(), 0..4), 3))
        .prop_map(|(counts, bodies)| Protocol { counts, bodies });
    // Few barriers and no memory, so that phases often go unseen.
    let barrier = || select(own.barriers[..2].to_vec());
    let sync = prop_oneof![
        4 => barrier().prop_map(arrive),
        1 => barrier().prop_map(|barrier| signal(barrier, TensorCore, false)),
        2 => (barrier(), any::<bool>()).prop_map(|(barrier, parity)| wait(barrier, parity)),
    ];
    let phases = (prop::array::uniform(1..4), vec(vec(sync, 0..5), 3))
        .prop_map(|(counts, bodies)| Protocol { counts, bodies });
    (
        prop_oneof![3 => rings, 1 => noise, 1 => phases],
        any_frame(),
    )
        .prop_map(|(protocol, frame)| traces_of(world, 1, protocol, frame))
}

pub(super) fn in_two_ctas(world: &World) -> impl Strategy<Value = Traces> {
    let event = |partition: usize| {
        any_event(
            world.ctas[partition / 2],
            world.ctas.to_vec(),
            Some(world.both),
        )
    };
    let edit = (0..4usize).prop_flat_map(move |partition| {
        (Just(partition), any::<Index>(), 0..4u8, event(partition))
    });
    let sharing = select(vec![
        Sharing::MulticastCommits,
        Sharing::RemoteArrivals,
        Sharing::PairedMma,
    ]);
    let rings = (any_ring(3), sharing, vec(edit, 0..3))
        .prop_map(|(shape, sharing, edits)| edited(shared_ring(world, shape, sharing), edits));
    let bodies = [0, 1, 2, 3].map(|partition| vec(event(partition), 0..3));
    let noise = (prop::array::uniform(1..3), bodies).prop_map(|(counts, bodies)| Protocol {
        counts,
        bodies: bodies.into(),
    });
    (prop_oneof![2 => rings, 1 => noise], any_frame())
        .prop_map(|(protocol, frame)| traces_of(world, 2, protocol, frame))
}
