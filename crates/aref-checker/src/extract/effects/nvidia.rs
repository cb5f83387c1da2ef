//! The effects of the ops of `ttng`: barriers, the TMA, the tensor cores and clusters.

use aref_dialects::{Release, nvws, ttg, ttng};
use aref_ir::{Module, Op, Value};
use smallvec::SmallVec;

use super::{Effect, Meeting, Reach, Reader, Refusal, UNKNOWN, saturate};
use crate::extract::types;
use crate::program::{Engine, Event, Publishes, Use};

const THREADS_PER_WARP: i64 = 32;

impl Reader<'_> {
    pub(super) fn nvidia_op(&mut self, op: ttng::AnyOp) -> Result<(), Refusal> {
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
        let is_synchronous = self.conventions.is_synchronous(m, mma);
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
