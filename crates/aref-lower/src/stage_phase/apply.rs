//! Carries out a plan: widens each loop and branch once, builds the counters, and hands the accesses their operands.

use aref_dialects::arith::{self, IntPredicate};
use aref_dialects::ttg::PARTITION_OUTPUTS;
use aref_dialects::ttg::partition::{self, Partitions};
use aref_dialects::{nvws, scf};
use aref_ir::flow::Junction;
use aref_ir::{Attr, Dictionary, InsertPoint, Loc, Module, Op, Value};
use aref_rewrite::Rewriter;

use super::{Plan, Position};
use crate::barriers;
use crate::control::{self, Port};
use crate::graph::{ArefGraph, Side};

/// A stage and a phase.
type Pair = [Value; 2];

/// The values that stand for the positions of a plan.
struct Built {
    starts: Vec<Pair>,
    steps: Vec<Pair>,
    /// For each carried counter: its junction after widening, and the number of its stage there.
    carried: Vec<(Junction, usize)>,
}

impl Built {
    fn pair(&self, m: &Module, position: Position) -> Pair {
        let pair = match position {
            Position::Start(start) => return self.starts[start],
            Position::Step(step) => return self.steps[step],
            Position::Carried(counter, port) => {
                let (junction, index) = self.carried[counter];
                [index, index + 1].map(|index| port.value(m, junction, index))
            }
            Position::Written(op) => {
                nvws::Enter::of(m, op).map_or([None; 2], |enter| [enter.stage(m), enter.phase(m)])
            }
        };
        pair.map(|value| value.expect("the plan names only values that exist"))
    }
}

pub(super) fn apply(m: &mut Module, graph: &ArefGraph, plan: &Plan, partitions: &[Partitions]) {
    let junction_of = |counter: usize| plan.carried[counter].junction;
    let mut sorted: Vec<usize> = (0..plan.carried.len()).collect();
    sorted.sort_by_key(|&counter| junction_of(counter));
    let by_junction = || sorted.chunk_by(|&a, &b| junction_of(a) == junction_of(b));

    let mut built = Built {
        starts: Vec::new(),
        steps: Vec::new(),
        carried: plan.carried.iter().map(|it| (it.junction, 0)).collect(),
    };
    let rewriter = &mut Rewriter::new(m, InsertPoint::End(m.body()));
    for counters in sorted.chunk_by(|&a, &b| junction_of(a).op() == junction_of(b).op()) {
        widen(rewriter, counters, partitions, &mut built);
    }
    for &(aref, side) in &plan.starts {
        // One step from here, a put is at slot 0 in phase 1, which a fresh barrier lets pass, and a get in phase 0.
        let (last, loc) = (
            barriers::depth(rewriter, aref) - 1,
            rewriter.loc(aref.create),
        );
        rewriter.at(InsertPoint::After(aref.create), loc);
        let start = [last, i64::from(side == Side::Get)];
        built
            .starts
            .push(start.map(|number| arith::constant_i32(rewriter, number)));
    }
    for step in &plan.steps {
        let from = built.pair(rewriter, step.from);
        let depth = barriers::depth(rewriter, graph[step.enter].aref);
        built.steps.push(advance(
            partition::in_place_of(rewriter, step.enter),
            from,
            depth,
        ));
    }

    for counters in by_junction() {
        feed(m, plan, counters, &built);
    }
    for &(access, position) in &plan.given {
        graph[access].set_position(m, built.pair(m, position));
    }
}

fn advance(rewriter: &mut Rewriter, [stage, phase]: Pair, depth: i64) -> Pair {
    let one = arith::constant_i32(rewriter, 1);
    let next = arith::addi(rewriter, stage, one);
    let end = arith::constant_i32(rewriter, depth);
    let wraps = arith::cmpi(rewriter, next, end, IntPredicate::Eq);
    let zero = arith::constant_i32(rewriter, 0);
    let stage = arith::select(rewriter, wraps, zero, next);
    let one = arith::constant_i32(rewriter, 1);
    let flipped = arith::xori(rewriter, phase, one);
    [stage, arith::select(rewriter, wraps, flipped, phase)]
}

/// Gives the op that `counters` go through arguments and results for them. Nothing feeds those yet.
fn widen(
    rewriter: &mut Rewriter,
    counters: &[usize],
    partitions: &[Partitions],
    built: &mut Built,
) {
    let mut op = built.carried[counters[0]].0.op();
    let outputs = partition::outputs(rewriter, op).map(<[_]>::to_vec);
    let junctions: Vec<_> = counters
        .iter()
        .map(|&counter| (counter, built.carried[counter].0))
        .collect();
    let mut new_results = Vec::new();
    for group in junctions.chunk_by(|a, b| a.1 == b.1) {
        let junction = group[0].1.moved_to(op);
        let feeder = junction.feeders(rewriter)[0];
        let width = rewriter.forwarded(feeder).len();
        let types = vec![rewriter.context().i32(); 2 * group.len()];
        op = scf::add_results(rewriter, junction, &types).op();
        for (nth, &(counter, _)) in group.iter().enumerate() {
            built.carried[counter].1 = width + 2 * nth;
            if junction.has_results(rewriter) {
                new_results.extend([&partitions[counter]; 2]);
            }
        }
    }
    for (counter, junction) in junctions {
        built.carried[counter].0 = junction.moved_to(op);
    }
    if let Some(outputs) = outputs {
        annotate(rewriter.module_mut(), op, outputs, &new_results);
    }
}

/// Names the partitions of the results that `op` has gained, after its earlier `outputs`.
fn annotate(m: &mut Module, op: Op, mut outputs: Vec<Attr>, new_results: &[&Partitions]) {
    let Some(mut ids) = Partitions::of(m, op) else {
        return;
    };
    for partitions in new_results {
        ids.extend(partitions.ids());
        outputs.push(partitions.to_attr(m.context()));
    }
    if let Some(counted) = scf::For::of(m, op) {
        m.set_attrs(counted.yield_op(m), Dictionary::default());
    }
    m.set_attr(op, PARTITION_OUTPUTS, m.context().array_attr(outputs));
    ids.assign(m, op);
}

/// Appends the inputs of `counters`, which all go through one junction, to the operands of its feeders.
fn feed(m: &mut Module, plan: &Plan, counters: &[usize], built: &Built) {
    let junction = built.carried[counters[0]].0;
    for (index, feeder) in junction.feeders(m).into_iter().enumerate() {
        let input_of = |&counter: &usize| built.pair(m, plan.carried[counter].inputs[index]);
        let inputs: Vec<Value> = counters.iter().flat_map(input_of).collect();
        scf::feed(m, feeder, inputs);
    }
    if !control::is_for(m, junction.op()) {
        return;
    }
    // As in Triton, a new argument of a `for` is located at its initial value.
    for &counter in counters {
        let loc = start_loc(m, plan, built, counter);
        for argument in built.pair(m, Position::Carried(counter, Port::Argument)) {
            m.set_argument_loc(argument, loc);
        }
    }
}

/// The location of the initial value of a counter, looking past the arguments of the `for` loops around it.
fn start_loc(m: &Module, plan: &Plan, built: &Built, mut counter: usize) -> Loc {
    loop {
        let start = plan.carried[counter].inputs[0];
        let Position::Carried(outer, port) = start else {
            return m.value_loc(built.pair(m, start)[0]);
        };
        let op = built.carried[outer].0.op();
        if port == Port::Result || !control::is_for(m, op) {
            return m.loc(op);
        }
        counter = outer;
    }
}
