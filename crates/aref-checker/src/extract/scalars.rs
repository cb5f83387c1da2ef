//! Translates the ops that compute values.
//!
//! Integer arithmetic is exact. Any other op is an unknown function of its operands: it gives equal results for
//! equal operands, and an integer that comes out of it is an input. Global memory is such a function of the address.

use aref_ir::{AttrKind, Module, Op, Value};
use smallvec::SmallVec;

use super::{Emitted, Emitter, names, types};
use crate::program::{BinaryOp, Expr, Input, InputKind, Reg, mix, wrap};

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

pub(super) fn is_on_chip_load(m: &Module, op: Op) -> bool {
    matches!(
        m.name(op),
        "ttg.local_load" | "ttg.local_gather" | "ttng.tmem_load" | "ttng.clc_load_result"
    )
}

/// Whether an op may give a new result each time that it runs.
fn is_fresh(m: &Module, op: Op) -> bool {
    match m.name(op) {
        "tt.load" => m.flag(op, "isVolatile"),
        "tt.elementwise_inline_asm" | "tt.extern_elementwise" | "ttg.inline_asm" => {
            !m.flag(op, "pure")
        }
        "ttng.clc_try_cancel_sync" | "ttg.local_atomic_scatter_rmw" | "tt.call" => true,
        name => name.starts_with("tt.atomic_") || m.decl(op).is_none(),
    }
}

/// The operands on which an op's results depend.
pub(super) fn steering_operands(m: &Module, op: Op) -> SmallVec<[Value; 3]> {
    match m.name(op) {
        _ if is_fresh(m, op) => SmallVec::new(),
        "ttg.local_alloc" | "ttng.tmem_alloc" => SmallVec::new(),
        "tt.load"
            if m.operand_in(op, "other").is_none()
                || types::scalar_bits(m.ty(m.result(op, 0))).is_none() =>
        {
            m.operands(op)[..1].into()
        }
        _ => m
            .operands(op)
            .iter()
            .copied()
            .filter(|&operand| !types::is_token(m.ty(operand)))
            .collect(),
    }
}

fn binary_op(name: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    Some(match name.strip_prefix("arith.")? {
        "addi" => Add,
        "subi" => Sub,
        "muli" => Mul,
        "divsi" => Div,
        "divui" => DivUnsigned,
        "ceildivsi" => CeilDiv,
        "ceildivui" => CeilDivUnsigned,
        "floordivsi" => FloorDiv,
        "remsi" => Rem,
        "remui" => RemUnsigned,
        "andi" => And,
        "ori" => Or,
        "xori" => Xor,
        "shli" => ShiftLeft,
        "shrsi" => ShiftRight,
        "shrui" => ShiftRightUnsigned,
        "minsi" => Min,
        "minui" => MinUnsigned,
        "maxsi" => Max,
        "maxui" => MaxUnsigned,
        _ => return None,
    })
}

/// The comparison for a predicate of `arith.cmpi`, and whether its operands change places.
fn comparison(predicate: i64) -> Option<(BinaryOp, bool)> {
    use BinaryOp::*;
    let orders = [
        Less,
        LessOrEqual,
        Less,
        LessOrEqual,
        LessUnsigned,
        LessOrEqualUnsigned,
        LessUnsigned,
        LessOrEqualUnsigned,
    ];
    let op = [Equal, NotEqual]
        .into_iter()
        .chain(orders)
        .nth(usize::try_from(predicate).ok()?)?;
    Some((op, matches!(predicate, 4 | 5 | 8 | 9)))
}

/// Whether a tensor that is the same everywhere comes out of the op as that same value.
fn keeps_uniform_value(m: &Module, op: Op) -> bool {
    match m.name(op) {
        "tt.splat" | "tt.unsplat" | "tt.broadcast" | "tt.expand_dims" | "tt.reshape"
        | "tt.trans" | "ttg.convert_layout" => true,
        "tt.int_to_ptr" | "tt.ptr_to_int" => true,
        "tt.bitcast" => types::is_pointer(m.ty(m.result(op, 0))),
        "tt.reduce" if m.operands(op).len() == 1 => {
            let combiner = m
                .children(op)
                .next()
                .and_then(|first| binary_op(m.name(first)));
            let picks = combiner.is_some_and(|op| {
                op.orders_operands() || matches!(op, BinaryOp::And | BinaryOp::Or)
            });
            types::scalar_bits(m.ty(m.operands(op)[0])).is_some()
                || (picks && m.children(op).count() == 2)
        }
        _ => false,
    }
}

impl Emitter<'_> {
    /// The register of one result of an op that has no control flow.
    pub(super) fn compute(&mut self, op: Op, result: Value, index: usize) -> Emitted<Reg> {
        let m = self.m;
        if let Some(view) = self.derive_view(op, result)? {
            return Ok(view);
        }
        let operands: SmallVec<[Reg; 3]> = steering_operands(m, op)
            .into_iter()
            .map(|operand| self.register(operand))
            .collect();
        if let Some(exact) = self.arithmetic(op, result, &operands) {
            return Ok(exact);
        }
        let axis = || m.int_attr(op, "axis").unwrap_or(0) as u8;
        let letter = || ["x", "y", "z"][usize::from(axis()) % 3];
        let (identity, kind, name) = match m.name(op) {
            "ub.poison" => return Ok(self.builder.define(Expr::Poison)),
            "ttg.warp_id" | "gpu.thread_id" => {
                return Err(self.refuse(
                    op,
                    "steers the protocol, but a partition is taken as one thread",
                ));
            }
            "tt.get_program_id" => {
                let identity = self.builder.define(Family::ProgramId.token(axis().into()));
                (
                    identity,
                    InputKind::ProgramId { axis: axis() },
                    format!("program_id.{}", letter()),
                )
            }
            "tt.get_num_programs" => {
                let identity = self
                    .builder
                    .define(Family::ProgramCount.token(axis().into()));
                (
                    identity,
                    InputKind::ProgramCount { axis: axis() },
                    format!("num_programs.{}", letter()),
                )
            }
            "tt.atomic_rmw" => (
                self.builder.define(Expr::Fresh),
                InputKind::Ticket,
                self.memory_name(op),
            ),
            _ if is_fresh(m, op) => (
                self.builder.define(Expr::Fresh),
                InputKind::Data,
                names::result_name(m, op),
            ),
            "tt.load" => (
                self.loaded(operands[0]),
                InputKind::Data,
                self.memory_name(op),
            ),
            _ if is_on_chip_load(m, op) && index == 0 && operands.len() == 1 => (
                self.load_back(operands[0]),
                InputKind::Data,
                names::result_name(m, op),
            ),
            _ if keeps_uniform_value(m, op)
                && types::scalar_bits(m.ty(m.operands(op)[0])).is_some() =>
            {
                return Ok(operands[0]);
            }
            _ if keeps_uniform_value(m, op) => {
                (operands[0], InputKind::Data, names::result_name(m, op))
            }
            "ttng.clc_is_canceled" => (
                self.unknown_function(op, index, &operands),
                InputKind::Stolen,
                "clc_is_canceled".into(),
            ),
            _ => (
                self.unknown_function(op, index, &operands),
                InputKind::Data,
                names::result_name(m, op),
            ),
        };
        let Some(bits) = types::scalar_bits(m.ty(result)) else {
            return Ok(identity);
        };
        let divisibility = m
            .attr(op, "tt.divisibility")
            .and_then(uniform_integer)
            .unwrap_or(1);
        let chosen = self.builder.choose(
            identity,
            Input {
                name,
                alias: None,
                kind,
                bits,
                divisibility,
                varies: false,
            },
        );
        Ok(match (m.name(op), &operands[..]) {
            ("tt.load", &[_, condition, otherwise]) => self.builder.define(Expr::Select {
                condition,
                then: chosen,
                otherwise,
            }),
            _ => chosen,
        })
    }

    fn arithmetic(&mut self, op: Op, result: Value, operands: &[Reg]) -> Option<Reg> {
        use BinaryOp::*;
        let (m, b) = (self.m, &mut self.builder);
        match (m.name(op), operands) {
            ("arith.select", &[condition, then, otherwise]) => {
                return Some(b.define(Expr::Select {
                    condition,
                    then,
                    otherwise,
                }));
            }
            ("tt.addptr", &[pointer, offset]) => return Some(b.binary(Add, 64, pointer, offset)),
            _ => {}
        }
        let bits = types::element_bits(m.ty(result))?;
        let operand_bits = || types::element_bits(m.ty(*m.operands(op).first()?));
        Some(match (m.name(op), operands) {
            ("arith.constant", _) => {
                b.constant(wrap(m.constant(result).and_then(uniform_integer)?, bits))
            }
            ("tt.make_range", _) if types::scalar_bits(m.ty(result)).is_some() => {
                b.constant(m.int_attr(op, "start")?)
            }
            ("arith.cmpi", &[lhs, rhs]) => {
                let (comparison, is_turned) = comparison(m.int_attr(op, "predicate")?)?;
                let (lhs, rhs) = if is_turned { (rhs, lhs) } else { (lhs, rhs) };
                b.binary(comparison, operand_bits()?, lhs, rhs)
            }
            ("arith.extui" | "arith.index_castui", &[value]) if operand_bits()? < bits => {
                b.with_constant(And, bits, value, i64::MAX >> (63 - operand_bits()?))
            }
            (
                "arith.extsi" | "arith.trunci" | "arith.index_cast" | "arith.index_castui"
                | "arith.bitcast" | "tt.bitcast",
                &[value],
            ) => {
                if operand_bits()? <= bits {
                    value
                } else {
                    b.with_constant(Add, bits, value, 0)
                }
            }
            ("math.absi", &[value]) => {
                let negated = b.with_constant(Mul, bits, value, -1);
                b.binary(Max, bits, value, negated)
            }
            ("tt.mulhiui", &[lhs, rhs]) if bits <= 32 => {
                let [lhs, rhs] =
                    [lhs, rhs].map(|factor| b.with_constant(And, 64, factor, (1 << bits) - 1));
                let product = b.binary(Mul, 64, lhs, rhs);
                let high = b.with_constant(ShiftRightUnsigned, 64, product, bits.into());
                b.with_constant(Add, bits, high, 0)
            }
            (name, &[lhs, rhs]) => b.binary(binary_op(name)?, bits, lhs, rhs),
            _ => return None,
        })
    }

    /// The identity of what global memory holds at some pointers.
    pub(super) fn loaded(&mut self, pointers: Reg) -> Reg {
        let memory = self.builder.define(Family::GlobalMemory.token(0));
        self.builder.define(Expr::Mix(memory, pointers))
    }

    fn load_back(&mut self, view: Reg) -> Reg {
        let result = self.builder.variable();
        self.builder
            .push(crate::program::Inst::Load { result, view });
        result
    }

    fn unknown_function(&mut self, op: Op, result: usize, operands: &[Reg]) -> Reg {
        let m = self.m;
        // Only what an op declares changes what it computes.
        let meaning = |op: Op| {
            let attrs = m.attrs(op).entries().iter().filter(|entry| {
                m.decl(op)
                    .is_some_and(|decl| decl.attr(entry.name()).is_some())
            });
            (
                m.name(op),
                attrs.map(|entry| entry.value().clone()).collect(),
            )
        };
        let key = (
            m.pre_order(op).map(meaning).collect(),
            m.ty(m.result(op, result)).element().clone(),
            result,
        );
        let count = self.functions.len();
        let function = self
            .builder
            .define(Family::Function.token(*self.functions.entry(key).or_insert(count)));
        operands.iter().fold(function, |all, &operand| {
            self.builder.define(Expr::Mix(all, operand))
        })
    }

    /// `counts[]` for a value that is read through the argument `counts`.
    fn memory_name(&self, op: Op) -> String {
        let root = self
            .flow
            .roots(self.m.operands(op)[0])
            .into_iter()
            .find_map(|root| self.argument_names.get(&root));
        root.map_or_else(
            || names::result_name(self.m, op),
            |name| format!("{name}[]"),
        )
    }
}

/// The value of an integer, or of a tensor constant that is the same everywhere.
pub(super) fn uniform_integer(attr: &aref_ir::Attr) -> Option<i64> {
    match attr.kind() {
        AttrKind::Dense { values, .. } if values.len() == 1 => Some(values[0]),
        _ => attr.as_int(),
    }
}
