//! What is worked out once about a kernel, for all of its programs.

mod kind;
mod section;

use aref_dialects::{tt, ttg};
use aref_ir::decl::Traits;
use aref_ir::flow::FlowGraph;
use aref_ir::{Block, Module, Op, SideTable, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use kind::Kind;
pub use section::{EVERYWHERE, Section};

use crate::error::{Result, Trap};
use crate::value::{Element, len_of};

/// How many elements of a tile count as one step.
const ELEMENTS_PER_STEP: usize = 256;

#[derive(Clone)]
pub struct OpPlan {
    pub kind: Kind,
    /// What it costs of the step budget.
    pub steps: u64,
    /// The bytes of the tiles and buffers that it makes.
    pub bytes: usize,
    /// The tensors that nothing uses after it.
    pub last_uses: SmallVec<[Value; 2]>,
    /// One bit for each partition of a [`Section`] that runs it.
    pub partitions: u64,
    /// For a section's loop and the ops beside it, the index of that section.
    pub section: Option<usize>,
}

impl Default for OpPlan {
    fn default() -> Self {
        Self {
            kind: Kind::Unplanned,
            steps: 1,
            bytes: 0,
            last_uses: SmallVec::new(),
            partitions: EVERYWHERE,
            section: None,
        }
    }
}

pub struct Plan<'m> {
    pub m: &'m Module,
    pub kernel: Op,
    pub first_op: Op,
    /// The warps of the default partition.
    pub warps: i64,
    pub ops: SideTable<Op, OpPlan>,
    pub sections: Vec<Section>,
    /// The first block of the function that each call names.
    pub callees: FxHashMap<Op, Block>,
    /// The tcgen05 MMAs that are done when they return.
    pub synchronous_mmas: FxHashSet<Op>,
    /// Whether programs can see each other or be seen, by atomics, volatile loads, launch control or prints.
    pub depends_on_order: bool,
    /// Whether buffers need their true layout.
    pub reinterprets: bool,
}

impl<'m> Plan<'m> {
    /// The plan of the function called `name`, or of the only public one, and of all that it calls.
    pub fn new(m: &'m Module, name: Option<&str>) -> Result<Self> {
        let functions = m
            .pre_order(m.root())
            .filter(|&op| m.has(op, Traits::CALLABLE));
        let functions: Vec<_> = functions
            .filter_map(|op| Some((op, m.entry_of(op, 0)?)))
            .collect();
        let (kernel, entry) = find_kernel(m, &functions, name)?;
        let ctas = ttg::num_ctas(m, kernel);
        if ctas != 1 {
            return Err(Trap::unsupported(format_args!("a cluster of {ctas} CTAs")).at(kernel));
        }
        let mut plan = Self {
            m,
            kernel,
            first_op: m
                .first_op(entry)
                .ok_or_else(|| Trap::unsupported("an empty block").at(kernel))?,
            warps: m
                .ancestors(kernel)
                .find_map(|outer| m.int_attr(outer, "ttg.num-warps"))
                .unwrap_or(4),
            ops: SideTable::default(),
            sections: Vec::new(),
            callees: FxHashMap::default(),
            synchronous_mmas: FxHashSet::default(),
            depends_on_order: false,
            reinterprets: false,
        };
        let graph = FlowGraph::new(m, m.root());
        let (mut unplanned, mut seen) = (vec![kernel], FxHashSet::from_iter([kernel]));
        while let Some(function) = unplanned.pop() {
            for call in plan.add_function(function)? {
                let callee = graph
                    .callee(call)
                    .and_then(|callee| Some((callee, m.entry_of(callee, 0)?)));
                let Some((callee, entry)) = callee else {
                    return Err(Trap::unsupported("a call to a function with no body").at(call));
                };
                plan.callees.insert(call, entry);
                if seen.insert(callee) {
                    unplanned.push(callee);
                }
            }
        }
        Ok(plan)
    }

    pub fn parameters(&self) -> &'m [Value] {
        self.m
            .entry_of(self.kernel, 0)
            .map_or(&[], |entry| self.m.arguments(entry))
    }

    /// Plans the ops of `function`, and returns the calls among them.
    fn add_function(&mut self, function: Op) -> Result<Vec<Op>> {
        let m = self.m;
        let body = || m.pre_order(function).skip(1);
        self.synchronous_mmas
            .extend(aref_checker::synchronous_mmas(m, function));
        for op in body() {
            self.add_op(op).map_err(|trap| trap.at(op))?;
        }
        for op in body() {
            self.add_section(op)?;
        }
        for value in body().flat_map(|op| m.results(op)) {
            if let Some(user) = self.last_user(value) {
                self.ops[user].last_uses.push(value);
            }
        }
        Ok(body().filter(|&op| m.has(op, Traits::CALL)).collect())
    }

    fn add_op(&mut self, op: Op) -> Result {
        let m = self.m;
        let kind = Kind::of(m, op)?;
        self.depends_on_order |= match kind {
            Kind::Tt(tt::AnyOp::Load(load)) => load.is_volatile(m),
            _ => kind.shows_order(),
        };
        self.reinterprets |= matches!(kind, Kind::Ttg(ttg::AnyOp::MemdescReinterpret(_)));
        let (steps, bytes) = cost(m, op)?;
        self.ops[op] = OpPlan {
            kind,
            steps,
            bytes,
            ..OpPlan::default()
        };
        Ok(())
    }

    /// The op after which the tensor `value` can be dropped, if its own block plainly shows one.
    fn last_user(&self, value: Value) -> Option<Op> {
        let m = self.m;
        let is_plain = |user: Op| {
            m.block(user) == m.defining_block(value)
                && m.regions(user).is_empty()
                && self.ops[user].section.is_none()
        };
        if !m.ty(value).is_tensor() || !m.users(value).all(is_plain) {
            return None;
        }
        m.users(value)
            .reduce(|last, user| if m.is_before(last, user) { user } else { last })
    }
}

fn find_kernel(m: &Module, functions: &[(Op, Block)], name: Option<&str>) -> Result<(Op, Block)> {
    let is_public = |op| {
        m.attr(op, "sym_visibility")
            .is_none_or(|it| it.as_str() == Some("public"))
    };
    let is_wanted = |&&(op, _): &&(Op, Block)| {
        name.map_or_else(|| is_public(op), |name| m.symbol_name(op) == Some(name))
    };
    let mut wanted = functions.iter().filter(is_wanted);
    let problem = match (wanted.next(), wanted.next(), name) {
        (Some(&kernel), None, _) => return Ok(kernel),
        (None, _, None) => "there is no kernel to run".into(),
        (None, _, Some(name)) => format!("there is no kernel called '{name}'"),
        _ => "there are several kernels, so one has to be named".into(),
    };
    let names: Vec<_> = functions
        .iter()
        .filter_map(|&(op, _)| m.symbol_name(op))
        .collect();
    match names[..] {
        [] => Err(Trap::launch(problem)),
        _ => Err(Trap::launch(problem)
            .with_note(None, format_args!("the functions are {}", names.join(", ")))),
    }
}

/// The steps that `op` takes, and the bytes that it makes.
fn cost(m: &Module, op: Op) -> Result<(u64, usize)> {
    let (mut largest, mut bytes) = (0, 0usize);
    let results = m.results(op).map(|value| (value, true));
    for (value, is_result) in results.chain(m.operands(op).iter().map(|&value| (value, false))) {
        let (ty, buffer) = (m.ty(value), ttg::MemDesc::of(m.ty(value)));
        let Some(shape) = ty.shape().or(buffer.map(|buffer| buffer.shape)) else {
            continue;
        };
        if shape.iter().any(|&size| size < 1) {
            return Err(Trap::unsupported(format_args!(
                "the empty or dynamic type '{ty}'"
            )));
        }
        if buffer.is_none() || !m.has(op, Traits::VIEW) {
            largest = largest.max(len_of(ty));
        }
        if is_result {
            let element = Element::of(buffer.map_or(ty, |buffer| buffer.element))?;
            bytes = bytes.saturating_add(len_of(ty).saturating_mul(element.size()));
        }
    }
    Ok((1 + (largest / ELEMENTS_PER_STEP) as u64, bytes))
}
