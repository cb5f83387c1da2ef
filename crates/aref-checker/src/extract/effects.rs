//! What each op does to barriers and memory, as events. An op that may touch them and is not listed is refused.

use aref_dialects::ttg::partition::{LOOP_STAGE, WARP_SPECIALIZE};
use aref_dialects::{Release, arith, gpu, nvws, tt, ttg, ttng, ub};
use aref_ir::decl::Traits;
use aref_ir::{Attr, Module, Op, Value};
use smallvec::SmallVec;

use super::global::GlobalRead;
use super::late::Touch;
use super::{assembly, hidden, types};
use crate::program::{Engine, Event, Publishes, Use};

const THREADS_PER_WARP: i64 = 32;
/// Words in the name of an unregistered op that say that it synchronises or touches on-chip memory.
const TELLING_WORDS: [&str; 10] = [
    "barrier", "bar.", "sync", "fence", "wait", "shared", "cluster", "tcgen05", "wgmma", "tmem",
];

/// Why an op is not modelled, to follow its name.
pub(super) type Refusal = &'static str;

const UNKNOWN: Refusal = "may touch a barrier or shared memory, and is not modelled";

/// What the meaning of a function's ops depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conventions {
    pub release: Release,
    pub is_cluster: bool,
    /// Whether it is on its way through Triton's own pipeline, which has yet to make its synchronous MMAs wait.
    is_mid_pipeline: bool,
}

impl Conventions {
    pub(super) fn of(m: &Module, function: Op) -> Self {
        let marks = [
            WARP_SPECIALIZE,
            ttg::PARTITION,
            LOOP_STAGE,
            "tt.self_latency",
        ];
        let shows_pipeline = |op: Op| {
            nvws::AnyOp::of(m, op).is_some()
                || tt::DescriptorLoadLike::of(m, op).is_some()
                || tt::DescriptorStoreLike::of(m, op).is_some()
                || m.attrs(op)
                    .entries()
                    .iter()
                    .any(|entry| marks.contains(&entry.name()))
        };
        Self {
            is_mid_pipeline: m.pre_order(function).any(shows_pipeline),
            ..Self::of_module(m, function)
        }
    }

    /// Those of an op that is in no function.
    pub(super) fn of_module(m: &Module, op: Op) -> Self {
        let release = Release::of(m.context()).unwrap_or(Release::LATEST);
        Self {
            release,
            is_cluster: ttg::num_ctas(m, op) > 1,
            is_mid_pipeline: false,
        }
    }
}

/// What an op says about the CTAs that one of its events reaches.
#[derive(Clone, Debug, Default)]
pub(super) enum Reach {
    /// Nothing, so the layouts decide.
    #[default]
    Usual,
    /// It moves the elements that each CTA has in this tensor. Along the axis, if any, data says where to.
    Registers { tensor: Value, axis: Option<usize> },
    /// A copy to each CTA that has a copy of the data.
    Multicast,
    /// An arrival, of which `fromCTA` and `multicastCTA` give these masks.
    Arrival {
        is_expect: bool,
        from: Option<usize>,
        multicast: usize,
    },
    /// A commit to each CTA that shares one of these views.
    Commit(SmallVec<[Value; 4]>),
}

#[derive(Clone, Debug)]
pub(super) struct Effect {
    pub event: Event<Value, Value, Value>,
    /// It happens only if all of these are true.
    pub predicates: [Option<Value>; 2],
    /// Whether data decides which elements of the view are touched.
    pub is_scattered: bool,
    pub reach: Reach,
}

impl Effect {
    pub(super) fn written_view(&self) -> Option<Value> {
        match self.event {
            Event::Access {
                usage: Use::Read, ..
            } => None,
            Event::Access { view, .. } | Event::Copy { view, .. } => Some(view),
            _ => None,
        }
    }

    fn moving(&mut self, tensor: Value) {
        self.reach = Reach::Registers { tensor, axis: None };
    }

    fn scattering(&mut self, tensor: Value, axis: i64) {
        (self.reach, self.is_scattered) = (
            Reach::Registers {
                tensor,
                axis: Some(axis as usize),
            },
            true,
        );
    }
}

/// A partition's part in a cluster barrier.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meeting {
    Whole(Publishes),
    Arrive(Publishes),
    Wait,
}

/// All that one op does.
#[derive(Clone, Debug, Default)]
pub(super) struct Effects {
    pub list: SmallVec<[Effect; 4]>,
    /// The views that it keeps alive without touching them.
    pub kept: SmallVec<[Value; 2]>,
    pub meeting: Option<Meeting>,
    /// If it is a proxy fence, whether that is for the cluster.
    pub fence: Option<bool>,
    /// Whether the partition's warps synchronise before its events, or after them.
    pub synchronises_before: bool,
    pub synchronises_after: bool,
}

impl Effects {
    /// How it uses each of its views.
    pub(super) fn touches(&self) -> impl Iterator<Item = (Value, Touch)> {
        let touches = self.list.iter().flat_map(|effect| {
            let is_expect = matches!(
                effect.reach,
                Reach::Arrival {
                    is_expect: true,
                    ..
                }
            );
            let touch = match effect.event {
                Event::Init { .. } | Event::Invalidate { .. } => Touch::Setup,
                Event::Arrive { .. } if is_expect => Touch::Setup,
                Event::Wait { .. } => Touch::Wait,
                Event::Arrive { .. } | Event::Signal { .. } => Touch::Signal,
                Event::Copy { engine, .. } | Event::Access { engine, .. } => {
                    match (engine.is_async_proxy(), effect.written_view().is_some()) {
                        (true, true) => Touch::AsyncWrite,
                        (true, false) => Touch::AsyncRead,
                        (false, true) => Touch::Write,
                        (false, false) => Touch::Read,
                    }
                }
                _ => Touch::Keep,
            };
            let values = [effect.event.barrier(), effect.event.view()]
                .into_iter()
                .flatten();
            values.map(move |value| (value, touch))
        });
        touches.chain(self.kept.iter().map(|&view| (view, Touch::Keep)))
    }
}

/// What a write leaves in its view.
pub(super) enum Written {
    Value(Value),
    Loaded(GlobalRead),
    Anything,
}

pub(super) fn written(m: &Module, op: Op) -> Written {
    let value = match (ttg::AnyOp::of(m, op), ttng::AnyOp::of(m, op)) {
        (Some(ttg::AnyOp::LocalAlloc(alloc)), _) => alloc.src(m),
        (Some(ttg::AnyOp::LocalStore(store)), _) => Some(store.src(m)),
        (_, Some(ttng::AnyOp::TmemAlloc(alloc))) => alloc.src(m),
        (_, Some(ttng::AnyOp::TmemStore(store))) => Some(store.src(m)),
        (_, Some(ttng::AnyOp::AsyncSharedStore(store))) => Some(store.src(m)),
        _ => return GlobalRead::of(m, op).map_or(Written::Anything, Written::Loaded),
    };
    value.map_or(Written::Anything, Written::Value)
}

/// The text of an op that is inline assembly.
pub(super) fn assembly_of(m: &Module, op: Op) -> Option<&str> {
    m.attr(op, "asm_string").and_then(Attr::as_str)
}

pub(super) fn effects(m: &Module, op: Op, conventions: Conventions) -> Result<Effects, Refusal> {
    let mut reader = Reader {
        m,
        op,
        conventions,
        predicate: None,
        effects: Effects::default(),
    };
    if assembly_of(m, op).is_some_and(|text| !assembly::is_harmless(text)) {
        return Err(UNKNOWN);
    }
    if let Some(op) = ttng::AnyOp::of(m, op) {
        reader.nvidia_op(op)?;
    } else if let Some(op) = ttg::AnyOp::of(m, op) {
        reader.shared_memory_op(op)?;
    } else if let Some(op) = nvws::AnyOp::of(m, op) {
        reader.specialisation_op(op)?;
    } else if gpu::Barrier::of(m, op).is_some() {
        reader.effects.synchronises_before = true;
    } else {
        reader.other_op()?;
    }
    if conventions.is_cluster && hidden::meets_cluster(m, op)? {
        reader.effects.meeting = Some(Meeting::Whole(Publishes::All));
    }
    Ok(reader.effects)
}

struct Reader<'m> {
    m: &'m Module,
    op: Op,
    conventions: Conventions,
    /// The op's own predicate, under which all of its events are.
    predicate: Option<Value>,
    effects: Effects,
}

impl Reader<'_> {
    fn add(&mut self, event: Event<Value, Value, Value>) -> &mut Effect {
        let predicates = [self.predicate, None];
        self.effects.list.push(Effect {
            event,
            predicates,
            is_scattered: false,
            reach: Reach::Usual,
        });
        self.effects.list.last_mut().expect("just pushed")
    }

    fn access(&mut self, view: Value, engine: Engine, usage: Use) -> &mut Effect {
        self.add(Event::Access {
            view,
            engine,
            usage,
        })
    }

    fn retire(&mut self, engine: Engine, keep: i64) {
        self.add(Event::Retire {
            engine,
            keep: saturate(keep).max(0) as u32,
        });
    }

    fn copy(
        &mut self,
        view: Value,
        barrier: Value,
        engine: Engine,
    ) -> Result<&mut Effect, Refusal> {
        let shape = types::shape(self.m.ty(view)).ok_or(UNKNOWN)?;
        let bytes = saturate(shape.bits() / shape.parts / 8);
        Ok(self.add(Event::Copy {
            barrier,
            view,
            bytes,
            engine,
        }))
    }

    /// What an arrival publishes that one thread makes. Up to 3.7 the other warps may be anywhere.
    fn by_one_thread(&self) -> Publishes {
        if self.conventions.release >= Release::V3_8 || warps(self.m, self.op) == 1 {
            Publishes::All
        } else {
            Publishes::Synchronised
        }
    }

    fn commit(&mut self, barrier: Value, shared: &[Value]) -> &mut Effect {
        let (engine, publishes) = (Engine::TensorCore, self.by_one_thread());
        let effect = self.add(Event::Signal {
            barrier,
            engine,
            count: 1,
            reserves: false,
            publishes,
        });
        effect.reach = Reach::Commit(shared.into());
        effect
    }

    fn shared_memory_op(&mut self, op: ttg::AnyOp) -> Result<(), Refusal> {
        use {Engine::*, Use::*, ttg::AnyOp::*};
        let m = self.m;
        match op {
            LocalAlloc(alloc) => {
                if let Some(src) = alloc.src(m) {
                    self.access(alloc.result(m), Thread, Write).moving(src);
                }
            }
            LocalDealloc(dealloc) => {
                _ = self.add(Event::Free {
                    view: dealloc.src(m),
                })
            }
            LocalLoad(load) => self
                .access(load.src(m), Thread, Read)
                .moving(load.result(m)),
            LocalStore(store) => self
                .access(store.dst(m), Thread, Write)
                .moving(store.src(m)),
            LocalGather(gather) => self
                .access(gather.src(m), Thread, Read)
                .scattering(gather.result(m), gather.axis(m)),
            LocalScatter(scatter) => self
                .access(scatter.dst(m), Thread, Write)
                .scattering(scatter.values(m), scatter.axis(m)),
            LocalAtomicScatterRmw(rmw) => self
                .access(rmw.dst(m), Thread, Atomic)
                .scattering(rmw.values(m), rmw.axis(m)),
            AsyncCopyGlobalToLocal(copy) => _ = self.access(copy.result(m), CpAsync, Write),
            AsyncCommitGroup(_) => _ = self.add(Event::Commit { engine: CpAsync }),
            AsyncWait(wait) => {
                self.retire(CpAsync, wait.num(m));
                self.effects.synchronises_after = true;
            }
            Barrier(_) | LocalBarrier(_) => self.effects.synchronises_before = true,
            _ => self.other_op()?,
        }
        Ok(())
    }

    fn nvidia_op(&mut self, op: ttng::AnyOp) -> Result<(), Refusal> {
        use {Engine::*, Use::*, ttng::AnyOp::*};
        let m = self.m;
        if let Some(mma) = ttng::MmaV5::of(m, self.op) {
            return self.tensor_core_mma(mma);
        }
        if let Some(load) = ttng::TmaLoad::of(m, self.op) {
            self.predicate = Some(load.pred(m));
            let copy = self.copy(load.result(m), load.barrier(m), TmaLoad)?;
            if load.multicast(m) {
                copy.reach = Reach::Multicast;
            }
            return Ok(());
        }
        if let Some(store) = ttng::TmaStore::of(m, self.op) {
            self.access(store.src(m), TmaStore, Read);
            self.add(Event::Commit { engine: TmaStore });
            return Ok(());
        }
        match op {
            AsyncTmaStoreWait(wait) => {
                self.retire(TmaStore, wait.pendings(m));
                self.effects.synchronises_after = true;
            }
            ClcTryCancel(request) => {
                self.copy(request.result(m), request.mbarrier(m), Clc)?
                    .reach = Reach::Multicast
            }
            ClcLoadResult(load) => _ = self.access(load.src(m), Thread, Read),
            AsyncSharedStore(store) => self
                .copy(store.dst(m), store.mbarrier(m), AsyncStore)?
                .moving(store.src(m)),
            WarpGroupDot(dot) => {
                self.read_operands([dot.a(m), dot.b(m)], Wgmma);
                self.add(Event::Commit { engine: Wgmma });
                if !dot.is_async(m) {
                    self.retire(Wgmma, 0);
                }
            }
            WarpGroupDotWait(wait) => {
                self.retire(Wgmma, wait.pendings(m));
                self.effects.kept.extend(
                    wait.inputs(m)
                        .iter()
                        .copied()
                        .filter(|&input| types::is_view(m.ty(input))),
                );
            }
            TcGen5Commit(commit) => {
                self.predicate = commit.pred(m);
                self.commit(commit.barrier(m), commit.descs(m));
                self.effects.kept.extend_from_slice(commit.descs(m));
            }
            TmemCopy(copy) => self.tensor_core_copy(copy),
            TmemAlloc(alloc) if alloc.src(m).is_some() => self.tensor_memory_store(alloc.result(m)),
            TmemAlloc(_) => {}
            TmemLoad(load) => _ = self.access(load.src(m), Thread, Read),
            TmemStore(store) => {
                self.predicate = Some(store.pred(m));
                self.tensor_memory_store(store.dst(m));
            }
            _ => self.synchronisation_op(op)?,
        }
        Ok(())
    }

    fn synchronisation_op(&mut self, op: ttng::AnyOp) -> Result<(), Refusal> {
        use ttng::AnyOp::*;
        let m = self.m;
        let mask = |mask: i64| mask as usize;
        let unless_relaxed = |is_relaxed| {
            if is_relaxed {
                Publishes::Nothing
            } else {
                Publishes::All
            }
        };
        match op {
            InitBarrier(init) => {
                _ = self.add(Event::Init {
                    barrier: init.alloc(m),
                    count: saturate(init.count(m)),
                })
            }
            InvalBarrier(inval) => {
                _ = self.add(Event::Invalidate {
                    barrier: inval.alloc(m),
                })
            }
            WaitBarrier(wait) => {
                self.predicate = wait.pred(m);
                self.add(Event::Wait {
                    barrier: wait.alloc(m),
                    parity: wait.phase(m),
                });
                self.effects.kept.extend_from_slice(wait.deps(m));
            }
            ArriveBarrier(arrive) => {
                self.predicate = arrive.pred(m);
                self.effects.synchronises_before = true;
                let (barrier, count) = (arrive.alloc(m), saturate(arrive.count(m)));
                let multicast = arrive
                    .multicast_cta(m)
                    .or(arrive.cta_mask(m))
                    .map_or(0, mask);
                self.add(Event::Arrive {
                    barrier,
                    count,
                    bytes: 0,
                    publishes: Publishes::All,
                })
                .reach = Reach::Arrival {
                    is_expect: false,
                    from: arrive.from_cta(m).map(mask),
                    multicast,
                };
            }
            BarrierExpect(expect) => {
                self.predicate = Some(expect.pred(m));
                let (barrier, bytes, publishes) = (
                    expect.alloc(m),
                    saturate(expect.size(m)),
                    self.by_one_thread(),
                );
                self.add(Event::Arrive {
                    barrier,
                    count: 1,
                    bytes,
                    publishes,
                })
                .reach = Reach::Arrival {
                    is_expect: true,
                    from: expect.from_cta(m).map(mask),
                    multicast: 0,
                };
            }
            AsyncCopyMbarrierArrive(arrive) => {
                let count =
                    saturate(warps(m, self.op).saturating_mul(THREADS_PER_WARP)).clamp(1, 1 << 20);
                let (barrier, reserves) = (arrive.barrier(m), !arrive.no_increment(m));
                self.add(Event::Signal {
                    barrier,
                    engine: Engine::CpAsync,
                    count,
                    reserves,
                    publishes: Publishes::Nothing,
                });
            }
            FenceAsyncShared(fence) => {
                self.effects.fence = Some(fence.b_cluster(m));
                self.add(Event::Fence);
            }
            ClusterBarrier(barrier) => {
                self.meet(Meeting::Whole(unless_relaxed(barrier.relaxed(m))))
            }
            ClusterArrive(arrive) => self.meet(Meeting::Arrive(unless_relaxed(arrive.relaxed(m)))),
            ClusterWait(_) => self.meet(Meeting::Wait),
            ClcTryCancelSync(_) if self.conventions.is_cluster => {
                return Err("has to be lowered before a cluster can be checked");
            }
            _ => self.other_op()?,
        }
        Ok(())
    }

    fn meet(&mut self, meeting: Meeting) {
        self.effects.meeting = Some(meeting);
    }

    fn read_operands(&mut self, operands: impl IntoIterator<Item = Value>, engine: Engine) {
        let mut views: SmallVec<[Value; 4]> = operands
            .into_iter()
            .filter(|&it| types::is_view(self.m.ty(it)))
            .collect();
        views.dedup();
        for view in views {
            self.access(view, engine, Use::Read);
        }
    }

    fn tensor_memory_store(&mut self, view: Value) {
        self.access(view, Engine::Thread, Use::Write);
        self.effects.synchronises_after = true;
    }

    fn tensor_core_copy(&mut self, copy: ttng::TmemCopy) {
        let m = self.m;
        let is_new = ttng::TmemAlloc::defining(m, copy.dst(m))
            .is_some_and(|alloc| is_first_use(m, alloc, self.op));
        self.access(copy.src(m), Engine::TensorCore, Use::Read);
        self.access(
            copy.dst(m),
            Engine::TensorCore,
            if is_new { Use::WriteInOrder } else { Use::Fill },
        );
        if let Some(barrier) = copy.barrier(m) {
            self.commit(barrier, &[]);
        }
    }

    fn tensor_core_mma(&mut self, mma: ttng::MmaV5) -> Result<(), Refusal> {
        let (m, engine) = (self.m, Engine::TensorCore);
        let operands = [
            Some(mma.a(m)),
            Some(mma.b(m)),
            mma.a_scale(m),
            mma.b_scale(m),
        ];
        let operands: SmallVec<[Value; 4]> = operands.into_iter().flatten().collect();
        self.predicate = Some(mma.pred(m));
        self.read_operands(operands.iter().copied(), engine);
        self.access(mma.d(m), engine, Use::Accumulate);
        for (&barrier, &predicate) in mma.barriers(m).iter().zip(mma.barrier_preds(m)) {
            self.commit(barrier, if mma.multicast(m) { &operands } else { &[] })
                .predicates[1] = Some(predicate);
        }
        // Gluon gives an MMA a token that nothing threads through, and has no pass that would make it wait.
        let is_from_gluon =
            !self.conventions.is_mid_pipeline && mma.token(m).is_some() && mma.acc_dep(m).is_none();
        let is_synchronous = mma.barriers(m).is_empty() && !mma.is_async(m) && !is_from_gluon;
        if mma.two_ctas(m) && !self.conventions.is_cluster {
            return Err("works on a pair of CTAs in a kernel that has only one");
        }
        if mma.two_ctas(m) && is_synchronous {
            return Err("is synchronous on a pair of CTAs, which is not modelled");
        }
        if is_synchronous {
            self.add(Event::Commit { engine });
            self.retire(engine, 0);
        }
        Ok(())
    }

    fn specialisation_op(&self, op: nvws::AnyOp) -> Result<(), Refusal> {
        use nvws::AnyOp::*;
        match op {
            WarpGroup(_) | WarpGroupReturn(_) | WarpGroupYield(_) => Ok(()),
            ArefBuffer(_) | ArefCreate(_) | ArefGetEnter(_) | ArefGetExit(_) | ArefPhi(_)
            | ArefPutEnter(_) | ArefPutExit(_) => Err("has to be lowered before it can be checked"),
            _ => Err(UNKNOWN),
        }
    }

    /// Any other op may hand on-chip memory on, but no more.
    fn other_op(&self) -> Result<(), Refusal> {
        let (m, op) = (self.m, self.op);
        let hands_on = match m.decl(op) {
            Some(decl) => {
                decl.traits
                    .intersects(Traits::VIEW | Traits::TERMINATOR | Traits::CALL)
                    || !m.regions(op).is_empty()
                    || arith::Select::of(m, op).is_some()
                    || ub::Poison::of(m, op).is_some()
            }
            None if TELLING_WORDS.iter().any(|word| m.name(op).contains(word)) => {
                return Err(UNKNOWN);
            }
            None => false,
        };
        let mut values = m.operands(op).iter().copied().chain(m.results(op));
        if !hands_on && values.any(|value| types::may_point_on_chip(m.ty(value))) {
            return Err(UNKNOWN);
        }
        Ok(())
    }
}

fn saturate(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// Whether `op` is in the block of an allocation, and nothing there uses that before it.
fn is_first_use(m: &Module, allocation: ttng::TmemAlloc, op: Op) -> bool {
    let mut users = m
        .users(allocation.result(m))
        .filter_map(|user| m.ancestor_in(m.block(op)?, user));
    m.block(allocation.op()) == m.block(op) && users.all(|user| user == op || m.is_before(op, user))
}

/// How many warps execute an op.
fn warps(m: &Module, op: Op) -> i64 {
    let of_region = |inner: Op| {
        let owner = m.parent(inner)?;
        let counts = if ttg::WarpSpecializePartitions::of(m, owner).is_some() {
            ttg::WarpSpecialize::of(m, m.parent(owner)?)?.partition_num_warps(m)
        } else if let Some(group) = nvws::WarpGroup::of(m, owner) {
            group.num_warps(m)
        } else {
            return m.int_attr(owner, "ttg.num-warps");
        };
        counts
            .get(
                m.regions(owner)
                    .position(|region| Some(region) == m.parent_region(inner))?,
            )
            .copied()
    };
    std::iter::once(op)
        .chain(m.ancestors(op))
        .find_map(of_region)
        .unwrap_or(4)
}
