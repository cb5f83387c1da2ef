//! What each op does to barriers and memory, as events. An op that may touch them and is not listed is refused.

mod nvidia;

use aref_dialects::{arith, gpu, nvws, tt, ttg, ttng, ub};
use aref_ir::decl::Traits;
use aref_ir::{Attr, Module, Op, Value};
use smallvec::SmallVec;

use super::conventions::Conventions;
use super::global::GlobalRead;
use super::late::Touch;
use super::{assembly, hidden, types};
use crate::program::{Engine, Event, Publishes, Use};

/// Words in the name of an unregistered op that say that it synchronises or touches on-chip memory.
const TELLING_WORDS: [&str; 10] = [
    "barrier", "bar.", "sync", "fence", "wait", "shared", "cluster", "tcgen05", "wgmma", "tmem",
];

/// Why an op is not modelled, to follow its name.
pub(super) type Refusal = &'static str;

const UNKNOWN: Refusal = "may touch a barrier or shared memory, and is not modelled";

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

/// A function that is said to be pure is believed, unless it is an intrinsic that is no function of its operands.
fn is_harmless_function(m: &Module, call: tt::ExternElementwise) -> bool {
    let symbol = call.symbol(m);
    let is_telling = symbol.starts_with("llvm.")
        && TELLING_WORDS
            .iter()
            .chain(&["sreg"])
            .any(|word| symbol.contains(word));
    symbol.starts_with("__nv_") || (call.pure(m) && !is_telling)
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
    if tt::ExternElementwise::of(m, op).is_some_and(|call| !is_harmless_function(m, call)) {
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
