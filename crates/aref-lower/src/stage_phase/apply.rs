//! Carries out a plan: widens each loop and branch once, builds the counters, and hands the accesses their operands.

use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_ir::{Dictionary, InsertPoint, Loc, Module, OpSpec, Value};
use aref_rewrite::Rewriter;
use smallvec::SmallVec;

use super::{Plan, Position};
use crate::barriers;
use crate::emit::Emitter;
use crate::flow::{Gate, GateKind, Port};
use crate::graph::{ArefGraph, Side};

/// A stage and a phase.
type Pair = [Value; 2];

/// The values that stand for the positions of a plan.
#[derive(Default)]
struct Built {
    starts: Vec<Pair>,
    steps: Vec<Pair>,
    /// For each lane: its gate after widening, and the number of its stage there.
    lanes: Vec<(Gate, usize)>,
}

impl Built {
    fn pair(&self, m: &Module, position: Position) -> Pair {
        match position {
            Position::Start(start) => self.starts[start],
            Position::Step(step) => self.steps[step],
            Position::Carried(lane, port) => {
                let (gate, index) = self.lanes[lane];
                [index, index + 1]
                    .map(|index| gate.output(m, port, index).expect("the gate was widened"))
            }
            Position::Written(enter) => {
                ["stage", "phase"].map(|role| m.operand_in(enter, role).expect("it was written"))
            }
        }
    }
}

pub(super) fn apply(m: &mut Module, graph: &ArefGraph, plan: &Plan, partitions: &[Partitions]) {
    let mut by_op: Vec<usize> = (0..plan.lanes.len()).collect();
    by_op.sort_by_key(|&lane| plan.lanes[lane].gate.op);
    let groups = || by_op.chunk_by(|&a, &b| plan.lanes[a].gate.op == plan.lanes[b].gate.op);

    let mut built = Built {
        lanes: plan.lanes.iter().map(|lane| (lane.gate, 0)).collect(),
        ..Built::default()
    };
    groups().for_each(|lanes| widen(m, plan, lanes, partitions, &mut built));

    let mut rewriter = Rewriter::new(m, InsertPoint::End(m.body()));
    let emit = &mut Emitter::new(&mut rewriter);
    for &(aref, side) in &plan.starts {
        // One step from here, a put is at slot 0 in phase 1, which a fresh barrier lets pass, and a get in phase 0.
        let (last, loc) = (barriers::depth(emit, aref) - 1, emit.loc(aref.create));
        emit.at(InsertPoint::After(aref.create), loc);
        built
            .starts
            .push([last, i64::from(side == Side::Get)].map(|number| emit.i32(number)));
    }
    for step in &plan.steps {
        let (from, depth) = (
            built.pair(emit, step.from),
            barriers::depth(emit, graph[step.enter].aref),
        );
        built
            .steps
            .push(advance(emit.in_place_of(step.enter), from, depth));
    }

    groups().for_each(|lanes| feed(m, plan, lanes, &built));
    for &(access, position) in &plan.given {
        let [stage, phase] = built.pair(m, position);
        m.set_operands_in(access, "stage", &[stage]);
        if graph[access].is_enter() {
            m.set_operands_in(access, "phase", &[phase]);
        }
    }
}

fn advance(emit: &mut Emitter, [stage, phase]: Pair, depth: i64) -> Pair {
    let one = emit.i32(1);
    let next = emit.arith("arith.addi", [stage, one]);
    let end = emit.i32(depth);
    let wraps = emit.equal(next, end);
    let zero = emit.i32(0);
    let stage = emit.arith("arith.select", [wraps, zero, next]);
    let one = emit.i32(1);
    let flipped = emit.arith("arith.xori", [phase, one]);
    [stage, emit.arith("arith.select", [wraps, flipped, phase])]
}

/// Rebuilds the op that `lanes` go through with arguments and results for them. Nothing feeds those yet.
fn widen(
    m: &mut Module,
    plan: &Plan,
    lanes: &[usize],
    partitions: &[Partitions],
    built: &mut Built,
) {
    let old = plan.lanes[lanes[0]].gate.op;
    let (loc, i32) = (m.loc(old), m.context().i32());
    let with_results: Vec<usize> = lanes
        .iter()
        .copied()
        .filter(|&lane| plan.lanes[lane].gate.has_results())
        .collect();
    let types = m.results(old).map(|result| m.ty(result).clone());
    let spec = OpSpec::of_kind(m.op_name(old).clone(), loc)
        .attrs(m.attrs(old).clone())
        .operands(m.operands(old).iter().copied())
        .results(types.chain(std::iter::repeat_n(i32.clone(), 2 * with_results.len())));
    let new = m.build(
        InsertPoint::Before(old),
        m.regions(old).fold(spec, OpSpec::region),
    );
    m.results(old)
        .zip(m.results(new))
        .for_each(|(old, new)| m.replace_uses(old, new));

    for region in m.regions(new) {
        if m.entry(region).is_none() {
            let block = m.add_block(region);
            m.build(InsertPoint::End(block), OpSpec::new("scf.yield", loc));
        }
    }
    let mut widths = [m.operands(old).len(), m.results(old).len()];
    for &lane in lanes {
        let gate = Gate {
            op: new,
            ..plan.lanes[lane].gate
        };
        let width = &mut widths[usize::from(gate.has_results())];
        built.lanes[lane] = (gate, *width);
        *width += 2;
        if let Some(block) = gate.block(m) {
            m.add_argument(block, i32.clone(), loc);
            m.add_argument(block, i32.clone(), loc);
        }
    }

    if let (Some(mut ids), Some(outputs)) = (Partitions::of(m, old), partition::outputs(m, old)) {
        let mut outputs = outputs.to_vec();
        for &lane in &with_results {
            ids.extend(partitions[lane].ids());
            outputs.extend(std::iter::repeat_n(
                partitions[lane].to_attr(m.context()),
                2,
            ));
        }
        if let (GateKind::For, [_, terminator]) = (
            built.lanes[lanes[0]].0.kind,
            &*built.lanes[lanes[0]].0.feeders(m),
        ) {
            m.set_attrs(*terminator, Dictionary::default());
        }
        m.set_attr(new, PARTITION_OUTPUTS, m.context().array_attr(outputs));
        ids.assign(m, new);
    }
    m.erase(old);
}

/// Appends the inputs of `lanes`, which all go through one op, to the operands of their feeders.
fn feed(m: &mut Module, plan: &Plan, lanes: &[usize], built: &Built) {
    let mut gates: SmallVec<[Gate; 2]> = SmallVec::new();
    for &lane in lanes {
        gates.extend(Some(built.lanes[lane].0).filter(|gate| !gates.contains(gate)));
    }
    for gate in gates {
        let own = lanes
            .iter()
            .copied()
            .filter(|&lane| built.lanes[lane].0 == gate);
        for (index, feeder) in gate.feeders(m).into_iter().enumerate() {
            let mut operands = m.operands(feeder).to_vec();
            operands.extend(
                own.clone()
                    .flat_map(|lane| built.pair(m, plan.lanes[lane].inputs[index])),
            );
            m.set_operands(feeder, &operands);
        }
        // As in Triton, a new argument of a `for` is located at its initial value.
        for lane in own.filter(|_| gate.kind == GateKind::For) {
            let loc = start_loc(m, plan, built, lane);
            let arguments = built.pair(m, Position::Carried(lane, Port::Argument));
            arguments
                .into_iter()
                .for_each(|argument| m.set_argument_loc(argument, loc));
        }
    }
}

/// The location of the initial value of a lane, looking past the arguments of the `for` loops around it.
fn start_loc(m: &Module, plan: &Plan, built: &Built, mut lane: usize) -> Loc {
    loop {
        match plan.lanes[lane].inputs[0] {
            Position::Carried(outer, Port::Argument)
                if plan.lanes[outer].gate.kind == GateKind::For =>
            {
                lane = outer
            }
            Position::Carried(outer, _) => return m.loc(built.lanes[outer].0.op),
            position => return m.value_loc(built.pair(m, position)[0]),
        }
    }
}
