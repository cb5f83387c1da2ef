//! A program's integers as formulas in its inputs and in the trip that each loop is in.
//!
//! It is only for aiming, so it may be rough: a register that is set in several places has its first value, unless it
//! is a loop's induction variable.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Assumption;
use crate::inputs::Inputs;
use crate::program::{BinaryOp, Expr, InputId, InputKind, Inst, LoopId, Reg};
use crate::structure::Structure;

/// The position of a node. Its operands come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(u32);

impl NodeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Const(i64),
    Input(InputId),
    /// How many trips a loop has made.
    Trip(LoopId),
    Binary {
        op: BinaryOp,
        bits: u8,
        operands: [NodeId; 2],
    },
    Select {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
}

#[derive(Default)]
pub(crate) struct Model {
    pub(super) nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
    of_registers: Vec<Option<NodeId>>,
    /// The conditions of the caller's assumptions.
    pub(super) relations: Vec<NodeId>,
}

impl Model {
    pub(crate) fn new(structure: &Structure, inputs: &Inputs) -> Self {
        let program = structure.program;
        let mut model = Self {
            of_registers: vec![None; program.registers],
            ..Self::default()
        };
        for &(reg, expr) in &program.invariants {
            model.of_registers[reg.index()] = model.translate(expr, inputs);
        }
        let mut loops = structure.loops().peekable();
        for (place, inst) in program.code.iter().enumerate() {
            while let Some((id, looping)) = loops.next_if(|(_, looping)| looping.head <= place) {
                for &reg in &looping.carried {
                    model.of_registers[reg.index()] =
                        model.induction(structure, reg, id).or(model.of(reg));
                }
            }
            if let Inst::Set(reg, expr) = *inst
                && model.of(reg).is_none()
            {
                model.of_registers[reg.index()] = model.translate(expr, inputs);
            }
        }
        model.relations = inputs
            .relations
            .iter()
            .filter_map(|relation| model.relation(relation, inputs))
            .collect();
        model
    }

    pub(super) fn of(&self, reg: Reg) -> Option<NodeId> {
        self.of_registers[reg.index()]
    }

    pub(super) fn node(&self, id: NodeId) -> Node {
        self.nodes[id.index()]
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    fn add(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(self.nodes.len() as u32 - 1)
        })
    }

    fn binary(&mut self, op: BinaryOp, bits: u8, lhs: NodeId, rhs: NodeId) -> NodeId {
        if let (Node::Const(a), Node::Const(b)) = (self.node(lhs), self.node(rhs))
            && let Some(folded) = op.apply(bits.into(), a, b)
        {
            return self.add(Node::Const(folded));
        }
        self.add(Node::Binary {
            op,
            bits,
            operands: [lhs, rhs],
        })
    }

    fn translate(&mut self, expr: Expr, inputs: &Inputs) -> Option<NodeId> {
        Some(match expr {
            Expr::Const(value) => self.add(Node::Const(value)),
            Expr::Copy(source) | Expr::Rearrange(source, _) => self.of(source)?,
            Expr::Binary { op, bits, lhs, rhs } => {
                self.binary(op, bits, self.of(lhs)?, self.of(rhs)?)
            }
            Expr::Select {
                condition,
                then,
                otherwise,
            } => self.add(Node::Select {
                condition: self.of(condition)?,
                then: self.of(then)?,
                otherwise: self.of(otherwise)?,
            }),
            Expr::Choose { identity, .. } if self.of(identity).is_some() => self.of(identity)?,
            Expr::Choose { input, .. } => match &inputs.program.inputs[input.index()] {
                stolen if stolen.kind == InputKind::Stolen => return None,
                bit if bit.bits == 1 => {
                    let (value, zero) = (self.add(Node::Input(input)), self.add(Node::Const(0)));
                    self.binary(BinaryOp::NotEqual, 64, value, zero)
                }
                _ => self.add(Node::Input(input)),
            },
            _ => return None,
        })
    }

    fn induction(&mut self, structure: &Structure, reg: Reg, of: LoopId) -> Option<NodeId> {
        let induction = structure.induction(reg, &structure.program.loops[of.index()])?;
        let (initial, stride) = (self.of(induction.initial)?, self.of(induction.stride)?);
        let trip = self.add(Node::Trip(of));
        let distance = self.binary(BinaryOp::Mul, 64, trip, stride);
        Some(self.binary(induction.op, induction.bits, initial, distance))
    }

    fn relation(&mut self, relation: &Assumption, inputs: &Inputs) -> Option<NodeId> {
        let model = std::cell::RefCell::new(self);
        relation.evaluate(
            |name| Some(model.borrow_mut().add(Node::Input(inputs.named(name)?))),
            |number| Some(model.borrow_mut().add(Node::Const(number))),
            |op, lhs, rhs| Some(model.borrow_mut().binary(op, 64, lhs?, rhs?)),
        )
    }

    /// A node and all that it is computed from, operands first.
    pub(super) fn cone(&self, root: NodeId) -> Vec<NodeId> {
        let (mut seen, mut unvisited) = (FxHashSet::default(), vec![root]);
        while let Some(id) = unvisited.pop() {
            match self.node(id) {
                _ if !seen.insert(id) => {}
                Node::Binary { operands, .. } => unvisited.extend(operands),
                Node::Select {
                    condition,
                    then,
                    otherwise,
                } => unvisited.extend([condition, then, otherwise]),
                _ => {}
            }
        }
        let mut cone: Vec<NodeId> = seen.into_iter().collect();
        cone.sort_unstable();
        cone
    }
}
