//! Turns each kernel of a module into a protocol program. This is the only part of the checker that reads the IR.
//!
//! Whatever could affect a barrier or shared or tensor memory is either translated or refused by name.

mod builder;
mod control;
mod effects;
mod flow;
mod names;
mod partitions;
mod scalars;
mod slice;
mod types;
mod views;

use aref_dialects::ttg;
use aref_ir::{Attr, Block, Module, Op, SideTable, Type, Value};
use builder::Builder;
use effects::{Effect, Written};
use flow::Flow;
use rustc_hash::{FxHashMap, FxHashSet};
use scalars::Family;
use slice::Slice;

use crate::Options;
use crate::program::{
    Action, BinaryOp, Engine, Event, Expr, Input, InputKind, Inst, Partition, Program, Reg, SiteId,
    Slicing,
};
use crate::report::Undecided;

/// How deep regions and inlined calls may nest together.
const MOST_NESTING: usize = 300;
/// How many ops a kernel may come to once its calls are inlined.
const MOST_OPS: usize = 2_000_000;

const ALL: [Engine; 4] = [
    Engine::TmaStore,
    Engine::CpAsync,
    Engine::Wgmma,
    Engine::TensorCore,
];

type Emitted<T = ()> = Result<T, Undecided>;

pub(crate) struct Kernel {
    pub name: String,
    /// The names of its arguments and of its grid.
    pub input_names: Vec<String>,
    pub program: Result<Program, Undecided>,
}

/// The functions that nothing else calls, in order.
pub(crate) fn kernels(m: &Module, options: &Options) -> impl Iterator<Item = Kernel> {
    let flow = Flow::new(m);
    let slice = slice::slice(&flow);
    let is_module = |op: Op| m.name(op) == "builtin.module";
    let mut values = SideTable::default();
    let tops: Vec<Op> = m
        .pre_order(m.root())
        .filter(|&op| !is_module(op) && m.parent(op).is_some_and(is_module))
        .collect();
    tops.into_iter().filter_map(move |op| {
        let is_called = flow.callers(op).iter().any(|&call| !m.encloses(op, call));
        let is_kernel = m.name(op) == "tt.func"
            && m.entry_of(op, 0).is_some()
            && (!is_called || is_public(m, op));
        (is_kernel || (slice.ops[op] && m.name(op) != "tt.func"))
            .then(|| Emitter::new(&flow, &slice, &mut values, op, options).kernel(op))
    })
}

fn is_public(m: &Module, function: Op) -> bool {
    m.attr(function, "sym_visibility").and_then(Attr::as_str) == Some("public")
}

/// Whether a function shows that it is on its way through Triton's own pipeline, and not Gluon's.
fn is_mid_pipeline(m: &Module, function: Op) -> bool {
    let marks = [
        "tt.warp_specialize",
        ttg::PARTITION,
        "loop.stage",
        "tt.self_latency",
    ];
    let is_marked = |op: Op| {
        m.attrs(op)
            .entries()
            .iter()
            .any(|entry| marks.contains(&entry.name()))
    };
    m.pre_order(function).any(|op| {
        m.name(op).starts_with("nvws.") || m.name(op).starts_with("tt.descriptor_") || is_marked(op)
    })
}

/// What tells one unknown function from another: its ops with their attributes, and which result of what type.
type FunctionKey<'m> = (Vec<(&'m str, Vec<Attr>)>, Type, usize);

struct Emitter<'m> {
    m: &'m Module,
    flow: &'m Flow<'m>,
    slice: &'m Slice,
    builder: Builder,
    values: &'m mut SideTable<Value, Option<Reg>>,
    sites: FxHashMap<Op, SiteId>,
    functions: FxHashMap<FunctionKey<'m>, usize>,
    argument_names: FxHashMap<Value, String>,
    is_mid_pipeline: bool,
    /// Whether annotated loops run side by side. Before any barrier is inserted, they still mean one thread.
    splits_loops: bool,
    options: &'m Options,
    is_forked: bool,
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
        flow: &'m Flow<'m>,
        slice: &'m Slice,
        values: &'m mut SideTable<Value, Option<Reg>>,
        function: Op,
        options: &'m Options,
    ) -> Self {
        let m = flow.m;
        Self {
            m,
            flow,
            slice,
            builder: Builder::default(),
            values,
            sites: FxHashMap::default(),
            functions: FxHashMap::default(),
            argument_names: FxHashMap::default(),
            is_mid_pipeline: is_mid_pipeline(m, function),
            splits_loops: m
                .pre_order(function)
                .any(|op| m.name(op) == "ttng.init_barrier"),
            options,
            is_forked: false,
            annotated_partition: None,
            calls: vec![function],
            loop_depth: 0,
            nesting: 0,
            ops: 0,
        }
    }

    fn kernel(mut self, function: Op) -> Kernel {
        let m = self.m;
        let arguments = m
            .entry_of(function, 0)
            .map_or(&[][..], |entry| m.arguments(entry));
        let mut input_names = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let name = names::argument_name(m, argument, index);
            input_names.extend([name.clone(), format!("arg{index}")]);
            self.argument_names.insert(argument, name);
        }
        input_names.extend(
            ["program_id", "num_programs"]
                .iter()
                .flat_map(|of| ["x", "y", "z"].map(|axis| format!("{of}.{axis}"))),
        );
        let program = self
            .body(function, arguments)
            .map(|()| self.builder.program);
        Kernel {
            name: m.symbol_name(function).unwrap_or("module").into(),
            input_names,
            program,
        }
    }

    fn body(&mut self, function: Op, arguments: &[Value]) -> Emitted {
        let m = self.m;
        if let ctas @ 2.. = ttg::num_ctas(m, function) {
            return Err(self.refuse(
                function,
                format_args!("runs as a cluster of {ctas} CTAs, which is not modelled"),
            ));
        } else if m.name(function) != "tt.func" {
            return Err(self.refuse(
                function,
                "touches barriers or shared memory outside a 'tt.func'",
            ));
        }
        self.builder.program.partitions.push(Partition {
            name: "default".into(),
            entry: 0,
            cta: 0,
            engines: ALL.into(),
        });
        for (index, &argument) in arguments.iter().enumerate() {
            if self.slice.values[argument] {
                self.values[argument] = Some(self.argument(function, argument, index)?);
            }
        }
        if self.slice.ops[function] {
            self.region(m.regions(function).get(0))?;
        }
        self.act(function, Event::End, None);
        self.act(function, Event::Exit, None);
        Ok(())
    }

    fn argument(&mut self, function: Op, argument: Value, index: usize) -> Emitted<Reg> {
        let ty = self.m.ty(argument);
        if types::is_view(ty) {
            return Err(self.refuse(
                function,
                "takes shared or tensor memory from a caller that is not in the module",
            ));
        } else if types::is_pointer(ty) && !ty.is_tensor() {
            // Far enough apart that the buffers are distinct.
            return Ok(self.builder.constant((index as i64 + 1) << 40));
        }
        let identity = self.builder.define(Family::Argument.token(index));
        let Some(bits) = types::scalar_bits(ty) else {
            return Ok(identity);
        };
        let attrs = self
            .m
            .attr(function, "arg_attrs")
            .and_then(|all| all.as_array()?.get(index)?.as_dictionary());
        let divisibility = attrs
            .and_then(|attrs| scalars::uniform_integer(attrs.get("tt.divisibility")?))
            .unwrap_or(1);
        let (name, alias) = (
            self.argument_names[&argument].clone(),
            Some(format!("arg{index}")),
        );
        Ok(self.builder.choose(
            identity,
            Input {
                name,
                alias,
                kind: InputKind::Argument,
                bits,
                divisibility,
                varies: false,
            },
        ))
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

    /// A value that another partition computes is poison here. A constant is anyone's, wherever it stands.
    fn register(&mut self, value: Value) -> Reg {
        let constant = self
            .m
            .defining_op(value)
            .filter(|&op| self.m.name(op) == "arith.constant");
        let known = constant.map_or(self.values[value], |op| self.compute(op, value, 0).ok());
        known.unwrap_or_else(|| self.builder.define(Expr::Poison))
    }

    fn act(&mut self, op: Op, action: Action, predicate: Option<Reg>) {
        let site = self.site(op);
        self.builder.push(Inst::Act {
            action,
            predicate,
            site,
        });
    }

    fn block(&mut self, block: Block) -> Emitted {
        let m = self.m;
        let loops = if self.splits_loops && !self.is_forked {
            partitions::annotated_loops(m, block)
        } else {
            Vec::new()
        };
        let in_loops: FxHashSet<Op> = loops
            .iter()
            .flat_map(|looping| &looping.members)
            .copied()
            .collect();
        let mut loops = loops.iter().peekable();
        for op in m.ops(block) {
            if let Some(looping) = loops.next_if(|looping| looping.op == op) {
                self.annotated_loop(looping)?;
            } else if !in_loops.contains(&op) {
                self.op(op)?;
            }
        }
        Ok(())
    }

    fn op(&mut self, op: Op) -> Emitted {
        let m = self.m;
        self.ops += 1;
        if !self.slice.ops[op] {
            return Ok(());
        } else if self
            .annotated_partition
            .and_then(|partition| partitions::is_assigned_to(m, op, partition))
            == Some(false)
        {
            m.results(op).for_each(|result| self.values[result] = None);
            return Ok(());
        } else if self.nesting == MOST_NESTING || self.ops > MOST_OPS {
            return Err(self.refuse(
                op,
                "makes the kernel too large or too deep once its calls are inlined",
            ));
        }
        self.nesting += 1;
        match (m.name(op), self.flow.callee(op)) {
            (_, Some(callee)) => self.call(op, callee)?,
            ("scf.for", _) => self.counted_loop(op)?,
            ("scf.while", _) => self.while_loop(op)?,
            ("scf.if", _) => self.conditional(op)?,
            ("scf.execute_region", _) => self
                .region(m.regions(op).get(0))
                .map(|yielded| self.bind(m.results(op), &yielded))?,
            ("ttg.warp_specialize", _) => self.warp_specialize(op)?,
            ("nvws.warp_group", _) => self.warp_group(op)?,
            ("llvm.intr.assume" | "tt.assert" | "cf.assert", _) => {
                let condition = self.register(m.operands(op)[0]);
                self.builder.push(Inst::Assume(condition));
            }
            _ => self.plain_op(op)?,
        }
        self.nesting -= 1;
        Ok(())
    }

    fn plain_op(&mut self, op: Op) -> Emitted {
        let m = self.m;
        let effects =
            effects::effects(m, op, self.is_mid_pipeline).map_err(|why| self.refuse(op, why))?;
        if m.children(op).any(|child| self.slice.ops[child]) {
            return Err(self.refuse(op, "is control flow that is not modelled"));
        } else if m.name(op) == "tt.call"
            && m.operands(op)
                .iter()
                .any(|&operand| types::is_view(m.ty(operand)))
        {
            return Err(self.refuse(
                op,
                "passes shared or tensor memory to a function that has no body",
            ));
        }
        for (index, result) in m
            .results(op)
            .enumerate()
            .filter(|&(_, result)| self.slice.values[result])
        {
            self.values[result] = Some(match self.flow.sources(result).as_deref() {
                Some(&[source]) => self.register(source),
                _ => self.compute(op, result, index)?,
            });
        }
        effects.iter().for_each(|effect| self.effect(op, effect));
        Ok(())
    }

    fn effect(&mut self, op: Op, effect: &Effect) {
        let m = self.m;
        let conditions = effect
            .predicates
            .into_iter()
            .flatten()
            .filter(|&p| m.constant(p).and_then(Attr::as_bool) != Some(true));
        let conditions: Vec<Reg> = conditions
            .map(|predicate| self.register(predicate))
            .collect();
        let predicate = conditions
            .into_iter()
            .reduce(|a, b| self.builder.binary(BinaryOp::And, 1, a, b));
        let operands = [
            effect.event.barrier(),
            effect.event.view(),
            effect.event.parity(),
        ];
        let [barrier, mut view, parity] =
            operands.map(|operand| operand.map_or(Reg::new(0), |value| self.register(value)));
        if effect.is_scattered {
            view = self.builder.slice(view, Slicing::Scattered, None);
        }
        let event = if self.options.tcgen05_in_order {
            effect.event.in_tensor_core_order()
        } else {
            effect.event
        };
        if event.view().is_some() && event.engine().is_some_and(Engine::is_async_proxy) {
            self.act(op, Event::Fence, None);
        }
        self.act(op, event.with_operands(barrier, view, parity), predicate);
        if effect.written_view().is_some() && self.slice.read_back.contains(&op) {
            let value = match effects::written(m, op) {
                Written::Value(value) => self.register(value),
                Written::Loaded(pointers) => {
                    let pointers = self.register(pointers);
                    self.loaded(pointers)
                }
                Written::Anything => self.builder.define(Expr::Fresh),
            };
            self.builder.push(Inst::Store {
                view,
                value,
                predicate,
            });
        }
    }
}
