//! Loads from global memory. Two give the same value only if they certainly read the same.
//!
//! The buffers behind different arguments are taken to be distinct, and no other program to write them meanwhile.

use aref_dialects::{tt, ttg, ttng};
use aref_ir::decl::{EffectKinds, Traits};
use aref_ir::flow::FlowGraph;
use aref_ir::{Handle, Module, Op, Value};

use super::effects::assembly_of;
use super::scalars::Family;
use super::{Emitter, assembly, origins, types};
use crate::program::{Expr, Reg, mix};

/// How many loads of pointers are followed to the argument behind them.
const MOST_INDIRECTIONS: usize = 4;

/// A `tt.load`, or a `cp.async`.
pub(super) struct GlobalRead {
    op: Op,
    pub pointers: Value,
    pub mask: Option<Value>,
    pub other: Option<Value>,
    is_volatile: bool,
}

impl GlobalRead {
    pub(super) fn of(m: &Module, op: Op) -> Option<Self> {
        if let Some(load) = tt::Load::of(m, op) {
            let (pointers, mask, other) = (load.ptr(m), load.mask(m), load.other(m));
            return Some(Self {
                op,
                pointers,
                mask,
                other,
                is_volatile: load.is_volatile(m),
            });
        }
        let copy = ttg::AsyncCopyGlobalToLocal::of(m, op)?;
        let (pointers, mask, other) = (copy.src(m), copy.mask(m), copy.other(m));
        Some(Self {
            op,
            pointers,
            mask,
            other,
            is_volatile: copy.is_volatile(m),
        })
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        [Some(self.pointers), self.mask, self.other]
            .into_iter()
            .flatten()
    }
}

/// An argument, and how many loads of a pointer lie between it and the buffer.
type Buffer = (Value, usize);

fn buffers(m: &Module, flow: &FlowGraph, pointer: Value) -> Vec<Buffer> {
    let (mut found, mut unvisited) = (Vec::new(), vec![(pointer, 0)]);
    while let Some((pointer, depth)) = unvisited.pop() {
        for root in origins::buffers(m, flow, pointer) {
            match tt::Load::defining(m, root) {
                Some(load) if depth < MOST_INDIRECTIONS => unvisited.push((load.ptr(m), depth + 1)),
                _ => found.push((root, depth)),
            }
        }
    }
    found
}

/// The ops that may write global memory, each with the buffers that it may write.
pub(super) struct Stores(Vec<(Op, Vec<Buffer>)>);

impl Stores {
    pub(super) fn new(m: &Module, flow: &FlowGraph, scope: Op) -> Self {
        let mut stores = Vec::new();
        for op in m
            .pre_order(scope)
            .filter(|&op| m.regions(op).is_empty() && flow.callee(op).is_none())
        {
            let mut written: Vec<Buffer> = written_addresses(m, op)
                .flat_map(|address| buffers(m, flow, address))
                .collect();
            // A descriptor that the kernel makes lies in a buffer of its own, and leads on to another.
            for index in 0..written.len() {
                let makers = m
                    .users(written[index].0)
                    .filter_map(|user| ttng::TensormapCreate::of(m, user));
                let through = makers.filter(|_| ttng::TmaStore::of(m, op).is_some());
                written.extend(
                    through
                        .flat_map(|maker| buffers(m, flow, maker.global_address(m)))
                        .collect::<Vec<_>>(),
                );
            }
            if !written.is_empty() {
                stores.push((op, written));
            }
        }
        Self(stores)
    }

    /// Names the stores that come before a load. `None` if one may come between two loads with the same answer.
    fn before(&self, m: &Module, flow: &FlowGraph, load: Op, address: Value) -> Option<u64> {
        let read_from = buffers(m, flow, address);
        let mut version = 0;
        for (store, written) in &self.0 {
            if written.iter().any(|buffer| read_from.contains(buffer))
                && is_before(m, flow, *store, load)?
            {
                version = mix(version, store.index() as u64 + 1);
            }
        }
        Some(version)
    }
}

fn written_addresses(m: &Module, op: Op) -> impl Iterator<Item = Value> {
    let assembly = assembly_of(m, op);
    let writes = match m.own_effects(op) {
        _ if assembly.is_some_and(assembly::may_store) => true,
        _ if m.has(op, Traits::TERMINATOR) || tt::Load::of(m, op).is_some() => false,
        _ if ttng::TensormapCreate::of(m, op).is_some() => false,
        Some(mut effects) => effects.any(|effect| {
            effect.kind.contains(EffectKinds::WRITE)
                && ["", tt::GLOBAL_MEMORY].contains(&effect.resource)
        }),
        None => true,
    };
    // Code that the IR does not show can take an integer for an address.
    let is_opaque = assembly.is_some() || tt::ExternElementwise::of(m, op).is_some();
    let is_address = if is_opaque {
        types::may_hold_address
    } else {
        types::is_address
    };
    let operands = m.operands(op).iter().copied();
    operands.filter(move |&operand| writes && is_address(m.ty(operand)))
}

/// Whether all executions of `a` precede all of `b`, or else follow them. `None` if they may interleave.
fn is_before(m: &Module, flow: &FlowGraph, a: Op, b: Op) -> Option<bool> {
    let shared = m.ancestors(a).find(|&outer| m.encloses(outer, b))?;
    let may_repeat = |outer: Op| {
        m.has(outer, Traits::LOOP)
            || !flow.callers(outer).is_empty()
            || m.regions(outer)
                .any(|region| m.blocks(region).nth(1).is_some())
    };
    let is_in_one_function = !m.has(shared, Traits::SYMBOL_TABLE);
    if !is_in_one_function
        || std::iter::once(shared)
            .chain(m.ancestors(shared))
            .any(may_repeat)
    {
        return None;
    }
    let a = std::iter::once(a)
        .chain(m.ancestors(a))
        .find(|&outer| m.parent(outer) == Some(shared))?;
    match m.ancestor_in(m.block(a)?, b) {
        Some(b) => Some(m.is_before(a, b)),
        // They are in different regions: two partitions, or else two branches of which only one runs.
        None => (!m.has(shared, Traits::CONCURRENT)).then_some(false),
    }
}

impl Emitter<'_> {
    /// The identity of the buffers behind `address` when `load` reads them.
    pub(super) fn global_contents(&mut self, load: Op, address: Value) -> Reg {
        let stores = self
            .slice
            .stores
            .get_or_init(|| Stores::new(self.m, self.flow, self.slice.scope));
        self.builder
            .define(match stores.before(self.m, self.flow, load, address) {
                Some(version) => Family::GlobalMemory.token(version as usize),
                None => Expr::Fresh,
            })
    }

    /// The identity of what a load reads, whatever its mask.
    pub(super) fn global_memory(&mut self, read: &GlobalRead) -> Reg {
        if read.is_volatile {
            return self.builder.define(Expr::Fresh);
        }
        let memory = self.global_contents(read.op, read.pointers);
        let (shape, pointer) = types::tile(self.ty(read.pointers));
        let tile = self.function_token((Vec::new(), vec![(shape, pointer)], 0));
        let pointers = self.register(read.pointers);
        [tile, pointers].into_iter().fold(memory, |all, part| {
            self.builder.define(Expr::Mix(all, part))
        })
    }

    /// What a load gives, if `plain` is what it would give with no mask. With no `other`, Triton fills in zeros.
    pub(super) fn masked(&mut self, read: &GlobalRead, plain: Reg) -> Reg {
        let Some(mask) = read.mask else {
            return plain;
        };
        let otherwise = match read.other {
            Some(other) => self.register(other),
            None => self.builder.constant(0),
        };
        let condition = self.register(mask);
        self.builder.define(Expr::Select {
            condition,
            then: plain,
            otherwise,
        })
    }
}
