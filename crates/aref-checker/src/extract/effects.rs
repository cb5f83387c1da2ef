//! What each op does to barriers and memory, as events. An op that may touch them and is not listed is refused.

use aref_ir::{Module, Op, Value};
use smallvec::SmallVec;

use super::types;
use crate::program::{Engine, Event, Publishes, Use};

const THREADS_PER_WARP: i64 = 32;
/// Words that give away inline assembly or a foreign op that synchronises or touches on-chip memory.
const TELLING_WORDS: [&str; 8] = [
    "barrier",
    "bar.sync",
    "bar.arrive",
    "bar.red",
    "shared",
    "cluster",
    "tcgen05",
    "cp.async",
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub event: Event<Value, Value, Value>,
    /// It happens only if all of these are true.
    pub predicates: [Option<Value>; 2],
    /// Whether data decides which elements of the view are touched.
    pub is_scattered: bool,
}

/// Why an op is not modelled, to follow its name.
pub(super) type Refusal = &'static str;

const CLUSTERS: Refusal = "works across the CTAs of a cluster, which is not modelled";
const UNKNOWN: Refusal = "may touch a barrier or shared memory, and is not modelled";

/// What a write leaves in its view.
#[derive(Clone, Copy, Debug)]
pub(super) enum Written {
    Value(Value),
    /// Global memory at these pointers.
    Loaded(Value),
    Anything,
}

pub(super) fn written(m: &Module, op: Op) -> Written {
    match (m.name(op), m.operand_in(op, "src")) {
        (
            "ttg.local_alloc" | "ttg.local_store" | "ttng.tmem_alloc" | "ttng.tmem_store",
            Some(value),
        ) => Written::Value(value),
        ("ttg.async_copy_global_to_local", Some(pointers)) => Written::Loaded(pointers),
        _ => Written::Anything,
    }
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
}

/// `is_mid_pipeline` says that Triton has yet to make its synchronous MMAs wait.
pub(super) fn effects(
    m: &Module,
    op: Op,
    is_mid_pipeline: bool,
) -> Result<SmallVec<[Effect; 4]>, Refusal> {
    let mut reader = Reader {
        m,
        op,
        effects: SmallVec::new(),
    };
    match m.name(op).split_once('.') {
        _ if m.decl(op).is_none() && m.name(op) != "llvm.intr.assume" => {
            reader.foreign_op(m.name(op))?
        }
        Some(("ttg", name)) => reader.shared_memory_op(name)?,
        Some(("ttng", name)) => reader.nvidia_op(name, is_mid_pipeline)?,
        Some(("nvws", name)) if !name.starts_with("warp_group") => {
            return Err(if name.starts_with("aref.") {
                "has to be lowered before it can be checked"
            } else {
                UNKNOWN
            });
        }
        Some(("tt", "elementwise_inline_asm")) => reader.inline_assembly()?,
        Some(("tt" | "scf" | "cf" | "ub" | "arith" | "nvws" | "gpu", _)) => {}
        _ => reader.other_op()?,
    }
    Ok(reader.effects)
}

struct Reader<'m> {
    m: &'m Module,
    op: Op,
    effects: SmallVec<[Effect; 4]>,
}

impl Reader<'_> {
    fn operand(&self, role: &'static str) -> Result<Value, Refusal> {
        self.m.operand_in(self.op, role).ok_or(UNKNOWN)
    }

    fn number(&self, name: &str) -> Result<i32, Refusal> {
        self.m.int_attr(self.op, name).map(saturate).ok_or(UNKNOWN)
    }

    /// Adds an event under the op's own predicate.
    fn add(&mut self, event: Event<Value, Value, Value>) -> &mut Effect {
        let predicates = [self.m.operand_in(self.op, "pred"), None];
        self.effects.push(Effect {
            event,
            predicates,
            is_scattered: false,
        });
        self.effects.last_mut().expect("just pushed")
    }

    fn access(
        &mut self,
        role: &'static str,
        engine: Engine,
        usage: Use,
    ) -> Result<&mut Effect, Refusal> {
        Ok(self.add(Event::Access {
            view: self.operand(role)?,
            engine,
            usage,
        }))
    }

    fn retire(&mut self, engine: Engine, attribute: &str) -> Result<(), Refusal> {
        self.add(Event::Retire {
            engine,
            keep: self.number(attribute)?.max(0) as u32,
        });
        Ok(())
    }

    fn copy(&mut self, barrier: &'static str, engine: Engine) -> Result<(), Refusal> {
        let view = self.operand("result")?;
        let bytes = saturate(types::shape(self.m.ty(view)).ok_or(UNKNOWN)?.bits() / 8);
        self.add(Event::Copy {
            barrier: self.operand(barrier)?,
            view,
            bytes,
            engine,
        });
        Ok(())
    }

    fn commit(&mut self, barrier: Value) -> &mut Effect {
        self.add(Event::Signal {
            barrier,
            engine: Engine::TensorCore,
            count: 1,
            reserves: false,
            publishes: Publishes::All,
        })
    }

    fn allocate(&mut self) {
        if self.m.operand_in(self.op, "src").is_some() {
            self.add(Event::Access {
                view: self.m.result(self.op, 0),
                engine: Engine::Thread,
                usage: Use::Write,
            });
        }
    }

    fn shared_memory_op(&mut self, name: &str) -> Result<(), Refusal> {
        use {Engine::*, Use::*};
        match name {
            "local_alloc" => self.allocate(),
            "local_dealloc" => {
                _ = self.add(Event::Free {
                    view: self.operand("src")?,
                })
            }
            "local_load" => _ = self.access("src", Thread, Read)?,
            "local_store" => _ = self.access("dst", Thread, Write)?,
            "local_gather" => self.access("src", Thread, Read)?.is_scattered = true,
            "local_scatter" => self.access("dst", Thread, Write)?.is_scattered = true,
            "local_atomic_scatter_rmw" => self.access("dst", Thread, Atomic)?.is_scattered = true,
            "async_copy_global_to_local" => _ = self.access("result", CpAsync, Write)?,
            "async_commit_group" => _ = self.add(Event::Commit { engine: CpAsync }),
            "async_wait" => self.retire(CpAsync, "num")?,
            "inline_asm" => self.other_op().and_then(|()| self.inline_assembly())?,
            _ if name.starts_with("memdesc_") || name.starts_with("warp_") => {}
            _ => self.other_op()?,
        }
        Ok(())
    }

    fn nvidia_op(&mut self, name: &str, is_mid_pipeline: bool) -> Result<(), Refusal> {
        use {Engine::*, Use::*};
        let (m, op) = (self.m, self.op);
        if name.contains("cluster") || m.flag(op, "two_ctas") {
            return Err(CLUSTERS);
        }
        match name {
            "init_barrier" => {
                _ = self.add(Event::Init {
                    barrier: self.operand("alloc")?,
                    count: self.number("count")?,
                })
            }
            "inval_barrier" => {
                _ = self.add(Event::Invalidate {
                    barrier: self.operand("alloc")?,
                })
            }
            "wait_barrier" => {
                _ = self.add(Event::Wait {
                    barrier: self.operand("alloc")?,
                    parity: self.operand("phase")?,
                })
            }
            "arrive_barrier" => {
                self.add(Event::Arrive {
                    barrier: self.operand("alloc")?,
                    count: self.number("count")?,
                    bytes: 0,
                    publishes: Publishes::All,
                });
            }
            "barrier_expect" => {
                self.add(Event::Arrive {
                    barrier: self.operand("alloc")?,
                    count: 1,
                    bytes: self.number("size")?,
                    publishes: Publishes::All,
                });
            }
            "async_copy_mbarrier_arrive" => {
                let reserves = !m.flag(op, "noIncrement");
                let count =
                    saturate(warps(m, op).saturating_mul(THREADS_PER_WARP)).clamp(1, 1 << 20);
                self.add(Event::Signal {
                    barrier: self.operand("barrier")?,
                    engine: CpAsync,
                    count,
                    reserves,
                    publishes: Publishes::Nothing,
                });
            }
            "async_tma_copy_global_to_local" | "async_tma_gather" => {
                self.copy("barrier", TmaLoad)?
            }
            "clc_try_cancel" => self.copy("mbarrier", Clc)?,
            "async_tma_copy_local_to_global" | "async_tma_reduce" | "async_tma_scatter" => {
                self.access("src", TmaStore, Read)?;
                self.add(Event::Commit { engine: TmaStore });
            }
            "async_tma_store_wait" => self.retire(TmaStore, "pendings")?,
            "warp_group_dot" => {
                self.read_operands(&["a", "b"], Wgmma);
                self.add(Event::Commit { engine: Wgmma });
                if !m.flag(op, "isAsync") {
                    self.add(Event::Retire {
                        engine: Wgmma,
                        keep: 0,
                    });
                }
            }
            "warp_group_dot_wait" => self.retire(Wgmma, "pendings")?,
            "tc_gen5_mma" | "tc_gen5_mma_scaled" => self.tensor_core_mma(is_mid_pipeline)?,
            "tc_gen5_commit" => _ = self.commit(self.operand("barrier")?),
            "tmem_copy" => {
                let allocation = m
                    .defining_op(self.operand("dst")?)
                    .filter(|&op| m.name(op) == "ttng.tmem_alloc");
                let is_new = allocation.is_some_and(|alloc| {
                    m.block(alloc) == m.block(op) && is_first_use(m, alloc, op)
                });
                self.access("src", TensorCore, Read)?;
                self.access("dst", TensorCore, if is_new { WriteInOrder } else { Fill })?;
                m.operand_in(op, "barrier")
                    .map(|barrier| self.commit(barrier));
            }
            "tmem_alloc" => self.allocate(),
            "tmem_load" | "clc_load_result" => _ = self.access("src", Thread, Read)?,
            "tmem_store" => _ = self.access("dst", Thread, Write)?,
            "tmem_subslice" => {}
            _ => self.other_op()?,
        }
        Ok(())
    }

    fn read_operands(&mut self, roles: &[&'static str], engine: Engine) {
        let (m, op) = (self.m, self.op);
        let mut views: SmallVec<[Value; 4]> = roles
            .iter()
            .filter_map(|&role| m.operand_in(op, role))
            .collect();
        views.dedup();
        for view in views
            .into_iter()
            .filter(|&value| types::is_view(m.ty(value)))
        {
            self.add(Event::Access {
                view,
                engine,
                usage: Use::Read,
            });
        }
    }

    fn tensor_core_mma(&mut self, is_mid_pipeline: bool) -> Result<(), Refusal> {
        let (m, op, engine) = (self.m, self.op, Engine::TensorCore);
        self.read_operands(&["a", "b", "a_scale", "b_scale"], engine);
        self.access("d", engine, Use::Accumulate)?;
        let barriers = m.operands_in(op, "barriers");
        for (&barrier, &predicate) in barriers.iter().zip(m.operands_in(op, "barrier_preds")) {
            self.commit(barrier).predicates[1] = Some(predicate);
        }
        // Gluon gives an MMA a token that nothing threads through, and has no pass that would make it wait.
        let is_from_gluon =
            !is_mid_pipeline && !m.results(op).is_empty() && m.operand_in(op, "acc_dep").is_none();
        if barriers.is_empty() && !m.flag(op, "is_async") && !is_from_gluon {
            self.add(Event::Commit { engine });
            self.add(Event::Retire { engine, keep: 0 });
        }
        Ok(())
    }

    fn inline_assembly(&self) -> Result<(), Refusal> {
        self.foreign_op(
            self.m
                .attr(self.op, "asm_string")
                .and_then(|text| text.as_str())
                .unwrap_or(""),
        )
    }

    fn foreign_op(&self, text: &str) -> Result<(), Refusal> {
        if TELLING_WORDS.iter().any(|word| text.contains(word)) {
            Err(UNKNOWN)
        } else {
            self.other_op()
        }
    }

    fn other_op(&self) -> Result<(), Refusal> {
        let mut values = self
            .m
            .operands(self.op)
            .iter()
            .copied()
            .chain(self.m.results(self.op));
        if values.any(|value| types::may_point_on_chip(self.m.ty(value))) {
            Err(UNKNOWN)
        } else {
            Ok(())
        }
    }
}

fn saturate(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn is_first_use(m: &Module, allocation: Op, op: Op) -> bool {
    let mut users = m
        .users(m.result(allocation, 0))
        .filter_map(|user| m.ancestor_in(m.block(op)?, user));
    users.all(|user| user == op || m.is_before(op, user))
}

/// How many warps execute an op.
fn warps(m: &Module, op: Op) -> i64 {
    let of_region = |inner: Op| {
        let owner = m.parent(inner)?;
        let counts = match m.name(owner) {
            "ttg.warp_specialize.partitions" => m.attr(m.parent(owner)?, "partitionNumWarps")?,
            "nvws.warp_group" => m.attr(owner, "numWarps")?,
            _ => return m.attr(owner, "ttg.num-warps")?.as_int(),
        };
        counts
            .as_ints()?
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
