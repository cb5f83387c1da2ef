//! Translates loops, branches and calls. Calls are inlined.

use aref_dialects::{cf, scf};
use aref_ir::{Block, Module, Op, Region, Value};
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::FxHashMap;

use super::{Emitted, Emitter, Held, types};
use crate::program::{BinaryOp, Bounds, Expr, Inst, Loop, LoopId, Reg};

/// The registers of a list of values.
pub(super) type Registers = Vec<Held>;

impl Emitter<'_> {
    pub(super) fn held(&mut self, value: Value) -> Held {
        let is_sliced = self.slice.values[value];
        Held {
            value: is_sliced.then(|| self.register(value)),
            age: self.values[value].age,
        }
    }

    pub(super) fn registers(&mut self, values: &[Value]) -> Registers {
        values.iter().map(|&value| self.held(value)).collect()
    }

    pub(super) fn bind(&mut self, values: impl IntoIterator<Item = Value>, registers: &[Held]) {
        for (value, &held) in values.into_iter().zip(registers) {
            self.values[value] = held;
        }
    }

    /// Gives each of the values the registers that it needs, to be assigned to.
    fn variables(&mut self, values: impl IntoIterator<Item = Value>) -> Registers {
        let mut variables = Registers::new();
        for value in values {
            let variable = self.slice.values[value].then(|| self.builder.variable());
            self.values[value] = Held {
                value: variable,
                age: self.age_variable(value),
            };
            variables.push(self.values[value]);
        }
        variables
    }

    fn assign(&mut self, targets: &[Held], sources: &[Held]) {
        let mut pairs = Vec::new();
        for (target, source) in targets.iter().zip(sources) {
            pairs.extend(target.value.zip(source.value));
            if let Some(age) = target.age {
                pairs.push((age, source.age.unwrap_or_else(|| self.builder.constant(0))));
            }
        }
        self.builder.assign(&pairs);
    }

    /// Goes on if the condition holds. Where it goes otherwise is for `Builder::aim` to say.
    fn branch(&mut self, op: Op, condition: Reg) -> usize {
        let site = self.site(op);
        self.builder.push(Inst::Branch {
            condition,
            otherwise: usize::MAX,
            site,
        })
    }

    /// Emits a region that runs once, and gives `op` its results.
    pub(super) fn region_of(&mut self, op: Op, region: Region) -> Emitted {
        let yielded = self.region(Some(region))?;
        self.bind(self.m.results(op), &yielded);
        Ok(())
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
            let mut branch = match cf::AnyOp::of(m, terminator) {
                Some(cf::AnyOp::CondBr(branch)) => {
                    let condition = self.register(branch.condition(m));
                    Some(self.branch(terminator, condition))
                }
                Some(cf::AnyOp::Br(_)) => None,
                _ if m.successors(terminator).is_empty() => {
                    let leaving = self.registers(m.operands(terminator));
                    self.widen(&mut results, &leaving);
                    self.assign(&results, &leaving);
                    jumps.push((self.builder.jump(), None));
                    continue;
                }
                _ => return Err(self.refuse(terminator, "is control flow that is not modelled")),
            };
            for (index, successor) in m.successors(terminator).iter().enumerate() {
                let passed =
                    self.registers(m.successor_operands(terminator, index).unwrap_or_default());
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

    /// Gives the results of a region with several exits a variable for each register that leaves by one of them.
    fn widen(&mut self, results: &mut Registers, leaving: &[Held]) {
        while results.len() < leaving.len() {
            let age = (!self.slice.running.values.is_empty()).then(|| self.builder.variable());
            self.strand.ages.extend(age);
            results.push(Held {
                value: Some(self.builder.variable()),
                age,
            });
        }
    }

    pub(super) fn conditional(&mut self, branch: scf::If) -> Emitted {
        let m = self.m;
        let condition = self.register(branch.condition(m));
        self.first_of(
            branch.op(),
            &[(condition, branch.then_region(m))],
            branch.else_region(m),
        )
    }

    pub(super) fn switch(&mut self, switch: scf::IndexSwitch) -> Emitted {
        let m = self.m;
        let chosen = self.register(switch.arg(m));
        let cases = switch.cases(m).iter().zip(switch.case_regions(m));
        let cases = cases.map(|(&case, region)| {
            (
                self.builder
                    .with_constant(BinaryOp::Equal, 64, chosen, case),
                region,
            )
        });
        let cases: Vec<(Reg, Region)> = cases.collect();
        self.first_of(switch.op(), &cases, switch.default_region(m))
    }

    /// Runs the first region whose condition holds, or else the last.
    fn first_of(&mut self, op: Op, cases: &[(Reg, Region)], otherwise: Region) -> Emitted {
        let results = self.variables(self.m.results(op));
        let mut jumps = Vec::new();
        for &(condition, region) in cases {
            let branch = self.branch(op, condition);
            let yielded = self.region(Some(region))?;
            self.assign(&results, &yielded);
            jumps.push(self.builder.jump());
            self.builder.aim(branch, self.builder.here());
        }
        let yielded = self.region(Some(otherwise))?;
        self.assign(&results, &yielded);
        jumps
            .into_iter()
            .for_each(|jump| self.builder.aim(jump, self.builder.here()));
        Ok(())
    }

    fn open_loop(&mut self, op: Op, carried: &[Held], bounds: Option<Bounds>) -> LoopId {
        let (site, head, carried) = (
            self.site(op),
            self.builder.here(),
            carried
                .iter()
                .filter_map(|held| held.value)
                .chain(self.strand.ages.iter().copied())
                .chain(self.strand.is_refused)
                .collect(),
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

    /// The bounds of a loop, as numbers of 64 bits. A step that is not positive is ruled out if the loop runs.
    fn bounds(&mut self, looping: scf::For, bits: u8) -> Bounds {
        let m = self.m;
        let [mut lower, mut upper, step] =
            [looping.lower(m), looping.upper(m), looping.step(m)].map(|it| self.register(it));
        if looping.is_unsigned(m) && bits < 64 {
            [lower, upper] = [lower, upper].map(|bound| {
                self.builder
                    .with_constant(BinaryOp::And, 64, bound, i64::MAX >> (63 - bits))
            });
        }
        if m.constant(looping.step(m))
            .and_then(|step| step.as_int())
            .is_none_or(|step| step <= 0)
        {
            let zero = self.builder.constant(0);
            let steps_forward = self.builder.binary(BinaryOp::Less, 64, zero, step);
            let is_empty = self.builder.binary(BinaryOp::LessOrEqual, 64, upper, lower);
            let is_defined = self
                .builder
                .binary(BinaryOp::Or, 1, steps_forward, is_empty);
            self.builder.push(Inst::Assume(is_defined));
        }
        Bounds { lower, upper, step }
    }

    pub(super) fn counted_loop(&mut self, looping: scf::For) -> Emitted {
        let (m, op) = (self.m, looping.op());
        let Some(bits) = types::scalar_bits(m.ty(looping.lower(m))) else {
            return Err(self.refuse(op, "counts in a type that is not modelled"));
        };
        let bounds = self.bounds(looping, bits);
        // The counter has 64 bits, since `scf.for` leaves no room for one that wraps past its bound.
        let counter = self.builder.variable();
        let mut carried = self.variables(looping.iter_args(m).iter().copied());
        let mut initial = self.registers(looping.inits(m));
        self.bind(m.results(op), &carried);
        carried.insert(
            0,
            Held {
                value: Some(counter),
                age: None,
            },
        );
        initial.insert(
            0,
            Held {
                value: Some(bounds.lower),
                age: None,
            },
        );
        self.assign(&carried, &initial);

        let id = self.open_loop(op, &carried, Some(bounds));
        let condition = self
            .builder
            .binary(BinaryOp::Less, 64, counter, bounds.upper);
        self.builder.push(Inst::Trip { of: id, condition });
        let induction = if looping.is_unsigned(m) {
            self.builder.with_constant(BinaryOp::Add, bits, counter, 0)
        } else {
            counter
        };
        self.values[looping.induction(m)].value = Some(induction);
        let yielded = self.region(Some(looping.region(m)))?;
        self.assign(&carried[1..], &yielded);
        self.builder.push(Inst::Set(
            counter,
            Expr::Binary {
                op: BinaryOp::Add,
                bits: 64,
                lhs: counter,
                rhs: bounds.step,
            },
        ));
        self.close_loop(id);
        Ok(())
    }

    pub(super) fn while_loop(&mut self, looping: scf::While) -> Emitted {
        let (m, op) = (self.m, looping.op());
        let carried = self.variables(m.arguments(looping.before(m)).iter().copied());
        let initial = self.registers(looping.inits(m));
        self.assign(&carried, &initial);
        let id = self.open_loop(op, &carried, None);
        self.block(looping.before(m))?;
        let (condition, passed) = (
            self.register(looping.condition(m)),
            self.registers(looping.forwarded(m)),
        );
        self.builder.push(Inst::Trip { of: id, condition });
        self.bind(m.arguments(looping.after(m)).iter().copied(), &passed);
        self.bind(m.results(op), &passed);
        let yielded = self.region(Some(looping.after_region(m)))?;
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
    let blocks: Vec<Block> =
        std::iter::successors(Some(entry), |&block| m.next_block(block)).collect();
    let mut graph = DiGraph::<Block, ()>::new();
    let nodes: FxHashMap<_, _> = blocks
        .iter()
        .map(|&block| (block, graph.add_node(block)))
        .collect();
    for block in blocks {
        for successor in m.block_successors(block) {
            graph.add_edge(nodes[&block], nodes[successor], ());
        }
    }
    let mut order: Vec<Block> = DfsPostOrder::new(&graph, nodes[&entry])
        .iter(&graph)
        .map(|node| graph[node])
        .collect();
    order.reverse();
    order
}
