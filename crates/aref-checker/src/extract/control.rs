//! Translates loops, branches and calls. Calls are inlined.

use aref_ir::{Block, Module, Op, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::passed_to;
use super::{Emitted, Emitter, types};
use crate::program::{BinaryOp, Bounds, Expr, Inst, Loop, LoopId, Reg};

/// For each of a list of values, its register if the slice has it.
pub(super) type Registers = Vec<Option<Reg>>;

impl Emitter<'_> {
    pub(super) fn registers(&mut self, values: &[Value]) -> Registers {
        values
            .iter()
            .map(|&value| self.slice.values[value].then(|| self.register(value)))
            .collect()
    }

    pub(super) fn bind(
        &mut self,
        values: impl IntoIterator<Item = Value>,
        registers: &[Option<Reg>],
    ) {
        for (value, &reg) in values.into_iter().zip(registers) {
            self.values[value] = reg;
        }
    }

    /// Gives each of the values that the slice has a register to be assigned to.
    fn variables(&mut self, values: impl IntoIterator<Item = Value>) -> Registers {
        let variables = values.into_iter().map(|value| {
            self.values[value] = self.slice.values[value].then(|| self.builder.variable());
            self.values[value]
        });
        variables.collect()
    }

    fn assign(&mut self, targets: &[Option<Reg>], sources: &[Option<Reg>]) {
        let pairs: Vec<(Reg, Reg)> = targets
            .iter()
            .zip(sources)
            .filter_map(|(&target, &source)| target.zip(source))
            .collect();
        self.builder.assign(&pairs);
    }

    fn branch(&mut self, op: Op) -> usize {
        let (condition, site) = (self.register(self.m.operands(op)[0]), self.site(op));
        self.builder.push(Inst::Branch {
            condition,
            otherwise: usize::MAX,
            site,
        })
    }

    /// Emits a region whose arguments are bound, and returns what leaves it.
    pub(super) fn region(&mut self, region: Option<Region>) -> Emitted<Registers> {
        let m = self.m;
        let Some(entry) = region.and_then(|region| m.entry(region)) else {
            return Ok(Registers::new());
        };
        if m.next_block(entry).is_some() {
            return self.blocks(entry);
        }
        self.block(entry)?;
        Ok(m.last_op(entry).map_or_else(Registers::new, |terminator| {
            self.registers(m.operands(terminator))
        }))
    }

    fn blocks(&mut self, entry: Block) -> Emitted<Registers> {
        let m = self.m;
        let order = reverse_post_order(m, entry);
        let arguments: FxHashMap<Block, Registers> = order[1..]
            .iter()
            .map(|&block| (block, self.variables(m.arguments(block).iter().copied())))
            .collect();
        let (mut starts, mut jumps, mut results) =
            (FxHashMap::default(), Vec::new(), Registers::new());
        self.loop_depth += 1;
        for block in order {
            starts.insert(block, self.builder.here());
            self.block(block)?;
            let Some(terminator) = m.last_op(block) else {
                continue;
            };
            let mut branch = match m.name(terminator) {
                "cf.cond_br" => Some(self.branch(terminator)),
                "cf.br" => None,
                _ if m.successors(terminator).is_empty() => {
                    let leaving = self.registers(m.operands(terminator));
                    results.resize_with(leaving.len(), || Some(self.builder.variable()));
                    self.assign(&results, &leaving);
                    jumps.push((self.builder.jump(), None));
                    continue;
                }
                _ => return Err(self.refuse(terminator, "is control flow that is not modelled")),
            };
            for (index, successor) in m.successors(terminator).iter().enumerate() {
                let passed = self.registers(passed_to(m, terminator, index));
                self.assign(arguments.get(successor).map_or(&[], Vec::as_slice), &passed);
                jumps.push((self.builder.jump(), Some(*successor)));
                if let Some(branch) = branch.take() {
                    self.builder.aim(branch, self.builder.here());
                }
            }
        }
        self.loop_depth -= 1;
        for (jump, target) in jumps {
            self.builder.aim(
                jump,
                target.map_or(self.builder.here(), |block| starts[&block]),
            );
        }
        Ok(results)
    }

    pub(super) fn conditional(&mut self, op: Op) -> Emitted {
        let regions = self.m.regions(op);
        let results = self.variables(self.m.results(op));
        let branch = self.branch(op);
        let yielded = self.region(regions.get(0))?;
        self.assign(&results, &yielded);
        let over = self.builder.jump();
        self.builder.aim(branch, self.builder.here());
        let yielded = self.region(regions.get(1))?;
        self.assign(&results, &yielded);
        self.builder.aim(over, self.builder.here());
        Ok(())
    }

    fn open_loop(&mut self, op: Op, carried: &[Option<Reg>], bounds: Option<Bounds>) -> LoopId {
        let (site, head, carried) = (
            self.site(op),
            self.builder.here(),
            carried.iter().flatten().copied().collect(),
        );
        self.builder.program.loops.push(Loop {
            site,
            head,
            exit: usize::MAX,
            carried,
            bounds,
        });
        self.loop_depth += 1;
        LoopId::new(self.builder.program.loops.len() - 1)
    }

    fn close_loop(&mut self, id: LoopId) {
        self.builder
            .push(Inst::Jump(self.builder.program.loops[id.index()].head));
        self.builder.program.loops[id.index()].exit = self.builder.here();
        self.loop_depth -= 1;
    }

    pub(super) fn counted_loop(&mut self, op: Op) -> Emitted {
        let m = self.m;
        let (Some(body), Some(bits)) = (
            m.entry_of(op, 0),
            types::scalar_bits(m.ty(m.operands(op)[0])),
        ) else {
            return Err(self.refuse(op, "counts in a type that is not modelled"));
        };
        let [mut lower, mut upper, step] =
            [0, 1, 2].map(|index| self.register(m.operands(op)[index]));
        if m.flag(op, "unsignedCmp") && bits < 64 {
            [lower, upper] = [lower, upper].map(|bound| {
                self.builder
                    .with_constant(BinaryOp::And, 64, bound, i64::MAX >> (63 - bits))
            });
        }
        let zero = self.builder.constant(0);
        let steps_forward = self.builder.binary(BinaryOp::Less, 64, zero, step);
        let is_empty = self.builder.binary(BinaryOp::LessOrEqual, 64, upper, lower);
        if m.constant(m.operands(op)[2])
            .and_then(|step| step.as_int())
            .is_none_or(|step| step <= 0)
        {
            let is_defined = self
                .builder
                .binary(BinaryOp::Or, 1, steps_forward, is_empty);
            self.builder.push(Inst::Assume(is_defined));
        }

        // The counter has 64 bits, since `scf.for` leaves no room for one that wraps past its bound.
        let counter = self.builder.variable();
        let mut carried = self.variables(m.arguments(body)[1..].iter().copied());
        let mut initial = self.registers(&m.operands(op)[3..]);
        self.bind(m.results(op), &carried);
        carried.insert(0, Some(counter));
        initial.insert(0, Some(lower));
        self.assign(&carried, &initial);
        let id = self.open_loop(op, &carried, Some(Bounds { lower, upper, step }));
        let condition = self.builder.binary(BinaryOp::Less, 64, counter, upper);
        self.builder.push(Inst::Trip { of: id, condition });
        let narrowed = m
            .flag(op, "unsignedCmp")
            .then(|| self.builder.with_constant(BinaryOp::Add, bits, counter, 0));
        self.values[m.arguments(body)[0]] = narrowed.or(Some(counter));
        let yielded = self.region(m.regions(op).get(0))?;
        self.assign(&carried[1..], &yielded);
        self.builder.push(Inst::Set(
            counter,
            Expr::Binary {
                op: BinaryOp::Add,
                bits: 64,
                lhs: counter,
                rhs: step,
            },
        ));
        self.close_loop(id);
        Ok(())
    }

    pub(super) fn while_loop(&mut self, op: Op) -> Emitted {
        let m = self.m;
        let arguments = |region| {
            m.entry_of(op, region)
                .map_or(&[][..], |block| m.arguments(block))
                .iter()
                .copied()
        };
        let (carried, initial) = (self.variables(arguments(0)), self.registers(m.operands(op)));
        self.assign(&carried, &initial);
        let id = self.open_loop(op, &carried, None);
        let leaving = self.region(m.regions(op).get(0))?;
        let Some((&Some(condition), passed)) = leaving.split_first() else {
            return Err(self.refuse(op, "has no condition"));
        };
        self.builder.push(Inst::Trip { of: id, condition });
        self.bind(arguments(1), passed);
        self.bind(m.results(op), passed);
        let yielded = self.region(m.regions(op).get(1))?;
        self.assign(&carried, &yielded);
        self.close_loop(id);
        Ok(())
    }

    pub(super) fn call(&mut self, op: Op, callee: Op) -> Emitted {
        let m = self.m;
        if self.calls.contains(&callee) {
            return Err(self.refuse(op, "is recursive, which is not modelled"));
        }
        let passed = self.registers(m.operands(op));
        self.bind(
            m.entry_of(callee, 0)
                .map_or(&[][..], |entry| m.arguments(entry))
                .iter()
                .copied(),
            &passed,
        );
        self.calls.push(callee);
        let returned = self.region(m.regions(callee).get(0))?;
        self.calls.pop();
        self.bind(m.results(op), &returned);
        Ok(())
    }
}

/// The reachable blocks, each after those that dominate it.
fn reverse_post_order(m: &Module, entry: Block) -> Vec<Block> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([entry]));
    let mut path = vec![(entry, m.block_successors(entry).iter())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&&successor| seen.insert(successor)) {
            Some(&next) => path.push((next, m.block_successors(next).iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
