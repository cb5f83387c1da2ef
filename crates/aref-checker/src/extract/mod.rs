//! Turns each kernel of a module into a protocol program. This is the only part of the checker that reads the IR.
//!
//! Whatever could affect a barrier or shared or tensor memory is either translated or refused by name. A kernel is
//! translated once for each CTA of its cluster. Then `late` adds what Triton's passes add after the final TTGIR.

mod assembly;
mod builder;
mod cluster;
mod control;
mod conventions;
mod effects;
mod emit;
mod global;
mod hidden;
mod kernel;
mod late;
mod launch;
mod layout;
mod names;
mod origins;
mod partitions;
mod scalars;
mod slice;
mod types;
mod views;
mod wgmma;

use aref_dialects::{Release, ttng};
use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Attr, Module, Op, SideTable, Type, Value};
use builder::Builder;
use cluster::Cluster;
use conventions::Conventions;
pub use conventions::synchronous_mmas;
pub(crate) use names::origin;
use rustc_hash::FxHashMap;
use scalars::FunctionKey;
use slice::Slice;

use crate::Options;
use crate::program::{PartitionId, Program, Reg, SiteId};
use crate::report::Undecided;

type Emitted<T = ()> = Result<T, Undecided>;

pub(crate) struct Kernel {
    pub name: String,
    pub function: Op,
    /// The names of its arguments, of its grid and of its other inputs.
    pub input_names: Vec<String>,
    pub program: Result<Program, Undecided>,
}

/// The functions in `root` that nothing else calls, in order. `root` is a module or a function.
pub(crate) fn kernels(m: &Module, root: Op, options: &Options) -> impl Iterator<Item = Kernel> {
    let scope = if stands_alone(m, root) {
        root
    } else {
        m.root()
    };
    let flow = FlowGraph::new(m, scope);
    let slice = slice::slice(m, &flow, scope);
    let is_module = |op: Op| m.has(op, Traits::SYMBOL_TABLE);
    let tops = m
        .pre_order(root)
        .filter(|&op| !is_module(op) && m.parent(op).is_some_and(is_module));
    let tops: Vec<Op> = tops.collect();
    let mut values = SideTable::default();
    tops.into_iter().filter_map(move |op| {
        let is_kernel = if m.has(op, Traits::CALLABLE) {
            let is_called = flow.callers(op).iter().any(|&call| !m.encloses(op, call));
            m.entry_of(op, 0).is_some() && (!is_called || is_public(m, op))
        } else {
            slice.ops[op]
        };
        is_kernel.then(|| Emitter::new(m, &flow, &slice, &mut values, op, options).kernel())
    })
}

/// Whether nothing outside `op` bears on its verdict.
fn stands_alone(m: &Module, op: Op) -> bool {
    is_public(m, op) && !m.pre_order(op).any(|inner| m.has(inner, Traits::CALL))
}

fn is_public(m: &Module, function: Op) -> bool {
    m.attr(function, "sym_visibility").and_then(Attr::as_str) == Some("public")
}

/// The registers that stand for one value of the IR.
#[derive(Clone, Copy, Debug, Default)]
struct Held {
    /// The value itself, if the slice has it.
    value: Option<Reg>,
    /// For what may be the result of a running wgmma, how many groups back that is; see [`wgmma`].
    age: Option<Reg>,
}

/// What is kept for the partition that is being emitted.
struct Strand {
    partition: PartitionId,
    /// The barrier on which it meets the same partition of the other CTAs.
    cluster_barrier: Option<Reg>,
    /// Every register that holds the age of a wgmma.
    ages: Vec<Reg>,
    /// Whether it has seen cluster launch control refuse a request.
    is_refused: Option<Reg>,
}

impl Strand {
    fn new(partition: PartitionId) -> Self {
        Self {
            partition,
            cluster_barrier: None,
            ages: Vec::new(),
            is_refused: None,
        }
    }
}

struct Emitter<'m> {
    m: &'m Module,
    flow: &'m FlowGraph,
    slice: &'m Slice,
    options: &'m Options,
    function: Op,
    conventions: Conventions,
    cluster: Cluster,
    /// Whether annotated loops run side by side. Before any barrier is inserted, they still mean one thread.
    splits_loops: bool,
    /// Whether Triton's allocator has stated its offsets in shared memory.
    has_offsets: bool,

    builder: Builder,
    values: &'m mut SideTable<Value, Held>,
    sites: FxHashMap<Op, SiteId>,
    functions: FxHashMap<FunctionKey<'m>, usize>,
    layouts: FxHashMap<Attr, usize>,
    argument_names: FxHashMap<Value, String>,
    /// Those of each function that has been met.
    allocation_names: FxHashMap<Value, String>,

    strand: Strand,
    /// The partition of an annotated loop that is being emitted.
    annotated_partition: Option<usize>,
    /// The functions that are being inlined.
    calls: Vec<Op>,
    loop_depth: usize,
    nesting: usize,
    ops: usize,
}

impl<'m> Emitter<'m> {
    fn new(
        m: &'m Module,
        flow: &'m FlowGraph,
        slice: &'m Slice,
        values: &'m mut SideTable<Value, Held>,
        function: Op,
        options: &'m Options,
    ) -> Self {
        Self {
            m,
            flow,
            slice,
            options,
            function,
            conventions: Conventions::of(m, function),
            cluster: Cluster::default(),
            splits_loops: m
                .pre_order(function)
                .any(|op| ttng::InitBarrier::of(m, op).is_some()),
            has_offsets: m
                .pre_order(function)
                .any(|op| m.attr(op, hidden::SHARED_OFFSET).is_some()),
            builder: Builder::default(),
            values,
            sites: FxHashMap::default(),
            functions: FxHashMap::default(),
            layouts: FxHashMap::default(),
            argument_names: FxHashMap::default(),
            allocation_names: FxHashMap::default(),
            strand: Strand::new(PartitionId::MAIN),
            annotated_partition: None,
            calls: vec![function],
            loop_depth: 0,
            nesting: 0,
            ops: 0,
        }
    }

    fn release(&self) -> Release {
        self.conventions.release
    }

    fn ty(&self, value: Value) -> &'m Type {
        self.m.ty(value)
    }

    fn refuse(&self, op: Op, why: impl std::fmt::Display) -> Undecided {
        Undecided::at(&names::origin(self.m, op), why)
    }

    fn site(&mut self, op: Op) -> SiteId {
        *self.sites.entry(op).or_insert_with(|| {
            self.builder.program.sites.push(names::origin(self.m, op));
            SiteId::new(self.builder.program.sites.len() - 1)
        })
    }
}
