//! Appends to a program. What depends only on invariants becomes an invariant, and is defined once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::late::{Branch, Mark, Note};
use crate::program::{
    Allocation, AllocationId, BinaryOp, Expr, Input, InputId, Inst, Memory, Program, Reg, Shape,
    SiteId, Slicing, SlicingId,
};

#[derive(Default)]
pub(super) struct Builder {
    pub program: Program,
    pub notes: Vec<Note>,
    /// The place after each fork of the CTA that is being emitted.
    pub fork_ends: Vec<usize>,
    /// The forks that are being emitted, the outermost first.
    pub branches: SmallVec<[Branch; 1]>,
    pub cta: usize,
    /// How many allocations this CTA has made.
    allocations: usize,
    is_invariant: Vec<bool>,
    invariants: FxHashMap<Expr, Reg>,
    slicings: FxHashMap<Slicing, SlicingId>,
    /// By name, and by the identity that an input which does not vary stands for.
    inputs: FxHashMap<(String, Option<Reg>), InputId>,
    names: FxHashMap<(Namespace, String), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Inputs,
    Allocations,
    Partitions,
}

impl Builder {
    /// Each CTA makes the same allocations in the same order, and gives its partitions the same names.
    pub(super) fn start_cta(&mut self, rank: usize) {
        (self.cta, self.allocations) = (rank, 0);
        self.fork_ends.clear();
        self.names
            .retain(|(namespace, _), _| *namespace != Namespace::Partitions);
    }

    pub(super) fn is_forked(&self) -> bool {
        !self.branches.is_empty()
    }

    pub(super) fn allocation(
        &mut self,
        name: String,
        shape: Shape,
        memory: Memory,
        address: Option<i64>,
    ) -> AllocationId {
        if self.allocations == self.program.allocations.len() {
            let is_named = matches!(memory, Memory::Shared | Memory::Tensor);
            let name = if is_named {
                self.unique_name(Namespace::Allocations, name)
            } else {
                name
            };
            self.program.allocations.push(Allocation {
                name,
                shape,
                memory,
                address,
                shares_with: Vec::new(),
            });
        }
        self.allocations += 1;
        AllocationId::new(self.allocations - 1)
    }

    /// Leaves a mark, on an instruction that does nothing.
    pub(super) fn mark(&mut self, site: SiteId, mark: Mark) {
        let place = self.push(Inst::Jump(self.here() + 1));
        self.notes.push(Note {
            mark,
            place,
            site,
            cta: self.cta,
            branches: self.branches.clone(),
        });
    }

    /// A register that instructions may set any number of times.
    pub(super) fn variable(&mut self) -> Reg {
        self.is_invariant.push(false);
        self.program.registers += 1;
        Reg::new(self.program.registers - 1)
    }

    pub(super) fn define(&mut self, expr: Expr) -> Reg {
        if expr == Expr::Fresh
            || expr
                .operands()
                .any(|operand| !self.is_invariant[operand.index()])
        {
            let reg = self.variable();
            self.push(Inst::Set(reg, expr));
            return reg;
        }
        if let Some(&known) = self.invariants.get(&expr) {
            return known;
        }
        let reg = self.variable();
        self.is_invariant[reg.index()] = true;
        self.invariants.insert(expr, reg);
        self.program.invariants.push((reg, expr));
        reg
    }

    pub(super) fn constant(&mut self, value: i64) -> Reg {
        self.define(Expr::Const(value))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, bits: u8, lhs: Reg, rhs: Reg) -> Reg {
        self.define(Expr::Binary { op, bits, lhs, rhs })
    }

    pub(super) fn with_constant(&mut self, op: BinaryOp, bits: u8, lhs: Reg, rhs: i64) -> Reg {
        let rhs = self.constant(rhs);
        self.binary(op, bits, lhs, rhs)
    }

    pub(super) fn slice(&mut self, view: Reg, slicing: Slicing, offset: Option<Reg>) -> Reg {
        let slicing = *self.slicings.entry(slicing).or_insert_with_key(|slicing| {
            self.program.slicings.push(slicing.clone());
            SlicingId::new(self.program.slicings.len() - 1)
        });
        let offset = offset.unwrap_or_else(|| self.constant(0));
        self.define(Expr::Slice {
            slicing,
            view,
            offset,
        })
    }

    /// The integer behind an identity. Reads in loops share one input if they have one name.
    pub(super) fn choose(&mut self, identity: Reg, input: Input) -> Reg {
        let varies = !self.is_invariant[identity.index()];
        let key = (input.name.clone(), (!varies).then_some(identity));
        let known = self
            .inputs
            .get(&key)
            .copied()
            .filter(|known| self.program.inputs[known.index()].bits == input.bits);
        let input = known.unwrap_or_else(|| {
            let name = self.unique_name(Namespace::Inputs, input.name);
            self.program.inputs.push(Input {
                name,
                varies,
                ..input
            });
            InputId::new(self.program.inputs.len() - 1)
        });
        self.inputs.insert(key, input);
        self.define(Expr::Choose { input, identity })
    }

    /// `name` the first time, then `name#2` and so on.
    pub(super) fn unique_name(&mut self, namespace: Namespace, name: String) -> String {
        let uses = self.names.entry((namespace, name.clone())).or_default();
        *uses += 1;
        if *uses == 1 {
            name
        } else {
            format!("{name}#{uses}")
        }
    }

    /// Sets all targets at once, so that one may be the source of another.
    pub(super) fn assign(&mut self, pairs: &[(Reg, Reg)]) {
        let is_target: rustc_hash::FxHashSet<Reg> =
            pairs.iter().map(|&(target, _)| target).collect();
        let moves = pairs.iter().filter(|(target, source)| target != source);
        let saved = moves.map(|&(target, source)| {
            (
                target,
                if is_target.contains(&source) {
                    self.define(Expr::Copy(source))
                } else {
                    source
                },
            )
        });
        for (target, source) in saved.collect::<Vec<_>>() {
            self.push(Inst::Set(target, Expr::Copy(source)));
        }
    }

    pub(super) fn here(&self) -> usize {
        self.program.code.len()
    }

    pub(super) fn push(&mut self, inst: Inst) -> usize {
        self.program.code.push(inst);
        self.here() - 1
    }

    /// A jump whose target [`Self::aim`] gives later.
    pub(super) fn jump(&mut self) -> usize {
        self.push(Inst::Jump(usize::MAX))
    }

    pub(super) fn aim(&mut self, jump: usize, to: usize) {
        if let Inst::Jump(target)
        | Inst::Branch {
            otherwise: target, ..
        } = &mut self.program.code[jump]
        {
            *target = to;
        }
    }
}
