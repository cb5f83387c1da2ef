//! Translates the ops that compute values.
//!
//! Integer arithmetic is exact. Any other op is an unknown function of its operands: it gives equal results for
//! equal operands of equal shapes, and an integer that comes out of it is an input.

use aref_dialects::{arith, gpu, tt, ttg, ttng, ub};
use aref_ir::decl::Traits;
use aref_ir::scalar::{Cast, IntFunction, ScalarOp};
use aref_ir::{Attr, AttrKind, Module, NamedAttr, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::assembly_of;
use super::global::GlobalRead;
use super::types::Tile;
use super::views::is_allocation;
use super::{Emitted, Emitter, assembly, hidden, names, origins, types};
use crate::program::{BinaryOp, Expr, Input, InputKind, Inst, Reg, mix, wrap};

/// Tells apart the identities that do not come from an op.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Argument = 1,
    ProgramId,
    ProgramCount,
    GlobalMemory,
    Function,
}

impl Family {
    pub(super) fn token(self, index: usize) -> Expr {
        Expr::Token(mix(self as u64, index as u64))
    }
}

/// An op within an unknown function: its name, its attributes, and the numbers of the values that it uses.
type Step<'m> = (&'m str, Vec<&'m NamedAttr>, Vec<usize>);

/// What tells one unknown function from another: its ops, what it takes and gives, and which result is meant.
pub(super) type FunctionKey<'m> = (Vec<Step<'m>>, Vec<Tile>, usize);

/// The view that an op reads into its results.
pub(super) fn on_chip_source(m: &Module, op: Op) -> Option<Value> {
    match (ttg::AnyOp::of(m, op), ttng::AnyOp::of(m, op)) {
        (Some(ttg::AnyOp::LocalLoad(load)), _) => Some(load.src(m)),
        (Some(ttg::AnyOp::LocalGather(gather)), _) => Some(gather.src(m)),
        (_, Some(ttng::AnyOp::TmemLoad(load))) => Some(load.src(m)),
        (_, Some(ttng::AnyOp::ClcLoadResult(load))) => Some(load.src(m)),
        _ => None,
    }
}

/// Whether an op may give a new result each time that it runs.
fn is_fresh(m: &Module, op: Op) -> bool {
    let is_tracked =
        on_chip_source(m, op).is_some() || tt::Load::of(m, op).is_some() || m.has(op, Traits::VIEW);
    let only_reads = tt::DescriptorLoadLike::of(m, op).is_some();
    let has_effects = m.has(op, Traits::CALL) || !m.effect_kinds(op).is_empty();
    (!is_tracked && !only_reads && has_effects)
        || assembly_of(m, op).is_some_and(assembly::reads_clock)
}

/// The operands on which an op's results depend, and the values that its regions take from outside.
pub(super) fn steering_operands(m: &Module, op: Op) -> SmallVec<[Value; 3]> {
    if is_allocation(m, op) || is_fresh(m, op) {
        return SmallVec::new();
    }
    let used = m.pre_order(op).flat_map(|inner| m.operands(inner)).copied();
    used.filter(|&value| !types::is_token(m.ty(value)) && !is_inside(m, value, op))
        .collect()
}

fn is_inside(m: &Module, value: Value, op: Op) -> bool {
    !m.regions(op).is_empty() && m.is_defined_in(value, op)
}

/// Whether the threads of a partition, or the CTAs of a cluster, may get different results from an op.
fn differs_between_threads(m: &Module, op: Op) -> bool {
    use gpu::AnyOp::*;
    matches!(
        gpu::AnyOp::of(m, op),
        Some(
            ThreadId(_) | LaneId(_) | SubgroupId(_) | GlobalId(_) | BlockId(_) | ClusterBlockId(_)
        )
    ) || ttg::WarpId::of(m, op).is_some()
        || assembly_of(m, op).is_some_and(assembly::depends_on_thread)
}

/// What an op that moves its one operand's elements about does to them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Movement {
    /// Each stays as and where it is.
    None,
    /// A tensor that is the same everywhere comes out as that same value.
    KeepsUniform,
}

fn movement(m: &Module, op: Op) -> Option<Movement> {
    use tt::AnyOp::*;
    if ttg::ConvertLayout::of(m, op).is_some() {
        return Some(Movement::None);
    }
    let is_single = |value: Value| types::tile(m.ty(value)).0.is_empty();
    let moves = match tt::AnyOp::of(m, op)? {
        IntToPtr(_) | PtrToInt(_) => return Some(Movement::None),
        Bitcast(cast) => return types::is_pointer(m.ty(cast.result(m))).then_some(Movement::None),
        Splat(_) | Unsplat(_) | Broadcast(_) | ExpandDims(_) | Reshape(_) | Trans(_) => true,
        Reduce(reduce) => {
            matches!(*reduce.srcs(m), [src] if is_single(src) || picks_an_operand(m, reduce))
        }
        _ => false,
    };
    let is_one_element = || {
        m.operands(op)
            .iter()
            .copied()
            .chain(m.results(op))
            .all(is_single)
    };
    moves.then(|| {
        if is_one_element() {
            Movement::None
        } else {
            Movement::KeepsUniform
        }
    })
}

/// Whether a reduction gives back a value that it combines with itself.
fn picks_an_operand(m: &Module, reduce: tt::Reduce) -> bool {
    use BinaryOp::*;
    let (Some(body), [combine, last]) = (
        m.entry(reduce.combine_op_region(m)),
        &m.children(reduce.op()).collect::<Vec<_>>()[..],
    ) else {
        return false;
    };
    matches!(
        m.scalar_op(*combine, 0),
        Some(ScalarOp::Int(
            Min | MinUnsigned | Max | MaxUnsigned | And | Or
        ))
    ) && m
        .operands(*combine)
        .iter()
        .all(|operand| m.arguments(body).contains(operand))
        && m.operands(*last).iter().copied().eq(m.results(*combine))
}

impl<'m> Emitter<'m> {
    /// The register of one result of an op that has no control flow.
    pub(super) fn compute(&mut self, op: Op, result: Value, index: usize) -> Emitted<Reg> {
        let m = self.m;
        if let Some(view) = self.derive_view(op, result)? {
            return Ok(view);
        }
        if assembly_of(m, op).is_some_and(assembly::reads_cta_rank) {
            return Ok(self.builder.constant(self.cluster.rank() as i64));
        }
        if differs_between_threads(m, op) {
            return Err(self.refuse(
                op,
                "steers the protocol, but a partition is taken as one thread",
            ));
        }
        if ub::Poison::of(m, op).is_some() {
            return Ok(self.builder.define(Expr::Poison));
        }
        if let Some(read) = GlobalRead::of(m, op) {
            let identity = self.global_memory(&read);
            let plain = self.input(
                op,
                result,
                identity,
                InputKind::Data,
                self.memory_name(op, read.pointers),
            );
            return Ok(self.masked(&read, plain));
        }
        let operands: SmallVec<[Reg; 3]> = steering_operands(m, op)
            .into_iter()
            .map(|it| self.register(it))
            .collect();
        if let Some(exact) = self.arithmetic(op, result, index, &operands) {
            return Ok(exact);
        }
        if let (Some(_), &[value], &[operand]) = (movement(m, op), m.operands(op), &operands[..])
            && types::scalar_bits(m.ty(value)).is_some()
        {
            return Ok(operand);
        }
        let (identity, kind, name) = self.unknown(op, index, operands);
        Ok(self.input(op, result, identity, kind, name))
    }

    /// The identity of a result that is not computed, with the kind and the name that it has as an input.
    fn unknown(
        &mut self,
        op: Op,
        index: usize,
        mut operands: SmallVec<[Reg; 3]>,
    ) -> (Reg, InputKind, String) {
        let m = self.m;
        let letter = |axis: tt::ProgramDim| ["x", "y", "z"][axis as usize];
        match tt::AnyOp::of(m, op) {
            Some(tt::AnyOp::GetProgramId(id)) => {
                let (axis, name) = (
                    id.axis(m) as u8,
                    format!("program_id.{}", letter(id.axis(m))),
                );
                return (
                    self.builder.define(Family::ProgramId.token(axis.into())),
                    InputKind::ProgramId { axis },
                    name,
                );
            }
            Some(tt::AnyOp::GetNumPrograms(count)) => {
                let (axis, name) = (
                    count.axis(m) as u8,
                    format!("num_programs.{}", letter(count.axis(m))),
                );
                return (
                    self.builder.define(Family::ProgramCount.token(axis.into())),
                    InputKind::ProgramCount { axis },
                    name,
                );
            }
            Some(tt::AnyOp::AtomicRmw(atomic)) => {
                return (
                    self.fresh(op),
                    InputKind::Ticket,
                    self.memory_name(op, atomic.ptr(m)),
                );
            }
            _ => {}
        }
        if ttng::ClcIsCanceled::of(m, op).is_some() {
            return (
                self.unknown_function(op, index, &operands),
                InputKind::Stolen,
                "clc_is_canceled".into(),
            );
        }
        if let Some(load) = tt::DescriptorLoadLike::of(m, op) {
            operands.push(self.global_contents(op, load.desc(m)));
        }
        let identity = match movement(m, op) {
            Some(Movement::None) => operands[0],
            Some(Movement::KeepsUniform) => {
                let function = self.unknown_function(op, index, &[]);
                self.builder.define(Expr::Rearrange(operands[0], function))
            }
            None if is_fresh(m, op) => self.fresh(op),
            None if on_chip_source(m, op).is_some() => {
                operands[0] = self.load_back(operands[0]);
                if index == 0 && operands.len() == 1 {
                    operands[0]
                } else {
                    self.unknown_function(op, index, &operands)
                }
            }
            None => self.unknown_function(op, index, &operands),
        };
        (identity, InputKind::Data, names::result_name(m, op))
    }

    fn fresh(&mut self, op: Op) -> Reg {
        if self.cluster.size > 1 && hidden::broadcasts_result(self.m, op) {
            return self.broadcast_fresh(op);
        }
        self.builder.define(Expr::Fresh)
    }

    /// The integer behind an identity, if `result` is one, and else the identity.
    fn input(
        &mut self,
        op: Op,
        result: Value,
        identity: Reg,
        kind: InputKind,
        name: String,
    ) -> Reg {
        let Some(bits) = types::scalar_bits(self.ty(result)) else {
            return identity;
        };
        let divisibility = self
            .m
            .attr(op, "tt.divisibility")
            .and_then(uniform_integer)
            .unwrap_or(1);
        self.builder.choose(
            identity,
            Input {
                name,
                alias: None,
                kind,
                bits,
                divisibility,
                varies: false,
            },
        )
    }

    fn arithmetic(&mut self, op: Op, result: Value, index: usize, operands: &[Reg]) -> Option<Reg> {
        use BinaryOp::*;
        let (m, b) = (self.m, &mut self.builder);
        if let (Some(ScalarOp::Select), &[condition, then, otherwise]) =
            (m.scalar_op(op, index), operands)
        {
            return Some(b.define(Expr::Select {
                condition,
                then,
                otherwise,
            }));
        }
        if let (Some(add), &[pointer, offset]) = (tt::Addptr::of(m, op), operands) {
            let bytes = b.with_constant(Mul, 64, offset, types::pointee_bytes(m.ty(add.ptr(m)))?);
            return Some(b.binary(Add, 64, pointer, bytes));
        }
        let bits = types::element_bits(m.ty(result))?;
        if arith::Constant::of(m, op).is_some() {
            return Some(b.constant(wrap(m.constant(result).and_then(uniform_integer)?, bits)));
        }
        if let Some(range) = tt::MakeRange::of(m, op) {
            return types::scalar_bits(m.ty(result)).map(|_| b.constant(range.start(m)));
        }
        let from = types::element_bits(m.ty(*m.operands(op).first()?))?;
        Some(match (m.scalar_op(op, index)?, operands) {
            // Later stages need know only one of each two comparisons that mirror each other.
            (
                ScalarOp::Int(
                    op @ (Greater | GreaterUnsigned | GreaterOrEqual | GreaterOrEqualUnsigned),
                ),
                &[lhs, rhs],
            ) => b.binary(op.mirrored()?, from, rhs, lhs),
            (ScalarOp::Int(op), &[lhs, rhs]) => b.binary(op, from, lhs, rhs),
            (ScalarOp::Cast(Cast::Unsigned), &[value]) if from < bits => {
                b.with_constant(And, bits, value, i64::MAX >> (63 - from))
            }
            (ScalarOp::Cast(_), &[value]) if from <= bits => value,
            (ScalarOp::Cast(_), &[value]) => b.with_constant(Add, bits, value, 0),
            (ScalarOp::IntFunction(IntFunction::Abs), &[value]) => {
                let negated = b.with_constant(Mul, bits, value, -1);
                b.binary(Max, bits, value, negated)
            }
            _ => return None,
        })
    }

    /// What a view holds.
    pub(super) fn load_back(&mut self, view: Reg) -> Reg {
        let result = self.builder.variable();
        self.builder.push(Inst::Load { result, view });
        result
    }

    pub(super) fn function_token(&mut self, key: FunctionKey<'m>) -> Reg {
        let count = self.functions.len();
        self.builder
            .define(Family::Function.token(*self.functions.entry(key).or_insert(count)))
    }

    fn unknown_function(&mut self, op: Op, result: usize, operands: &[Reg]) -> Reg {
        let m = self.m;
        let values = m
            .operands(op)
            .iter()
            .copied()
            .chain(m.results(op).get(result));
        let tiles = values
            .filter(|&value| !types::is_token(m.ty(value)))
            .map(|value| types::tile(m.ty(value)));
        let function = self.function_token((steps(m, op), tiles.collect(), result));
        operands.iter().fold(function, |all, &operand| {
            self.builder.define(Expr::Mix(all, operand))
        })
    }

    /// `counts[]` for a value that is read through the argument `counts`.
    fn memory_name(&self, op: Op, mut pointer: Value) -> String {
        let m = self.m;
        for _ in 0..MOST_NAMING_LOADS {
            let roots = origins::buffers(m, self.flow, pointer);
            if let Some(name) = roots.iter().find_map(|root| self.argument_names.get(root)) {
                return format!("{name}[]");
            }
            let Some(load) = roots.iter().find_map(|&root| tt::Load::defining(m, root)) else {
                break;
            };
            pointer = load.ptr(m);
        }
        names::result_name(m, op)
    }
}

/// Through how many loads of a pointer an input still takes the name of an argument.
const MOST_NAMING_LOADS: usize = 4;

/// An op and those in its regions. Values that are defined in there are numbered from one, and others are zero.
fn steps(m: &Module, op: Op) -> Vec<Step<'_>> {
    let (mut steps, mut numbers) = (Vec::new(), FxHashMap::default());
    for inner in m.pre_order(op) {
        // Only what an op declares changes what it computes.
        let is_declared = |entry: &&NamedAttr| {
            m.decl(inner)
                .is_some_and(|decl| decl.attr(entry.name()).is_some())
        };
        let attrs = m
            .attrs(inner)
            .entries()
            .iter()
            .filter(is_declared)
            .collect();
        let uses = m.operands(inner).iter().filter(|_| inner != op);
        steps.push((
            m.name(inner),
            attrs,
            uses.map(|value| numbers.get(value).copied().unwrap_or(0))
                .collect(),
        ));
        let blocks = m.regions(inner).flat_map(|region| m.blocks(region));
        for value in m
            .results(inner)
            .chain(blocks.flat_map(|block| m.arguments(block)).copied())
        {
            numbers.insert(value, numbers.len() + 1);
        }
    }
    steps
}

/// The value of an integer, or of a tensor constant that is the same everywhere.
pub(super) fn uniform_integer(attr: &Attr) -> Option<i64> {
    match attr.kind() {
        AttrKind::Dense { values, .. } if values.len() == 1 => Some(values[0]),
        _ => attr.as_int(),
    }
}
