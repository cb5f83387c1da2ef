//! The memory that random protocols work on: in each CTA a ring of tiles, its barriers, and a later allocation.

use crate::program::{
    Allocation, AllocationId, BarrierId, Ctas, Engine, Memory, Partition, Program, Shape, Slicing,
    SlicingId, ViewId, Views,
};

pub(super) const BARRIERS: usize = 4;
const WORDS_IN_TILE: i64 = 16;

const TILES: AllocationId = AllocationId::new(0);
const RING_BARRIERS: AllocationId = AllocationId::new(1);
const LATER: AllocationId = AllocationId::new(2);
const CLUSTER_BARRIER: AllocationId = AllocationId::new(3);

const TILE: SlicingId = SlicingId::new(0);
const BARRIER: SlicingId = SlicingId::new(1);
/// In the first CTA, in the second, and in both.
const PLACES: [SlicingId; 3] = [SlicingId::new(2), SlicingId::new(3), SlicingId::new(4)];

/// A program with a partition in each of these CTAs, and no code.
pub(super) fn program(ctas: &[usize]) -> Program {
    let allocation = |name: &str, words, memory, shares_with: &[AllocationId]| Allocation {
        name: name.into(),
        shape: Shape::words(words),
        memory,
        address: None,
        shares_with: shares_with.into(),
    };
    let narrow = |size, of| Slicing::Narrow {
        dimension: 0,
        size,
        of,
        drops: false,
    };
    let engines = vec![
        Engine::TmaStore,
        Engine::CpAsync,
        Engine::Wgmma,
        Engine::TensorCore,
    ];
    let partition = |&cta| Partition {
        name: String::new(),
        entry: 0,
        cta,
        engines: engines.clone(),
    };
    Program {
        partitions: ctas.iter().map(partition).collect(),
        allocations: vec![
            allocation("tiles", 3 * WORDS_IN_TILE, Memory::Shared, &[]),
            allocation("barriers", BARRIERS as i64, Memory::Shared, &[]),
            allocation(
                "later",
                WORDS_IN_TILE,
                Memory::Shared,
                &[TILES, RING_BARRIERS],
            ),
            allocation("cluster", 1, Memory::Cluster, &[]),
        ],
        slicings: vec![
            narrow(WORDS_IN_TILE, 3 * WORDS_IN_TILE),
            narrow(1, BARRIERS as i64),
            Slicing::In(Ctas::only(0)),
            Slicing::In(Ctas::only(1)),
            Slicing::In(Ctas::from_iter([0, 1])),
        ],
        fences_reads: true,
        ..Program::default()
    }
}

/// The memory of one CTA, or of both at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub slots: [ViewId; 2],
    /// It overlaps the second slot.
    pub misaligned: ViewId,
    pub tiles: ViewId,
    pub barriers: [BarrierId; BARRIERS],
    pub barrier_memory: ViewId,
    pub later: ViewId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub ctas: [Place; 2],
    pub both: Place,
    pub cluster_barrier: BarrierId,
}

impl World {
    pub(super) fn new(views: &mut Views) -> Self {
        let [first, second, both] = PLACES.map(|place| {
            let [tiles, barrier_memory, later] = [TILES, RING_BARRIERS, LATER]
                .map(|allocation| views.slice(Views::whole(allocation), place, 0));
            Place {
                slots: [0, WORDS_IN_TILE].map(|offset| views.slice(tiles, TILE, offset)),
                misaligned: views.slice(tiles, TILE, WORDS_IN_TILE + 1),
                tiles,
                barriers: std::array::from_fn(|index| {
                    let view = views.slice(barrier_memory, BARRIER, index as i64);
                    views.barrier(view).unwrap()
                }),
                barrier_memory,
                later,
            }
        });
        let cluster_barrier = views.barrier(Views::whole(CLUSTER_BARRIER)).unwrap();
        Self {
            ctas: [first, second],
            both,
            cluster_barrier,
        }
    }
}
