//! Follows the results of async wgmmas, which may not be read before a wait has finished them.
//!
//! Each such result has a register for its age. That is zero once the wgmma is finished, and until then a single bit
//! whose position says how many groups have been committed since. Most kernels read results only through a wait for
//! all groups, and get no such registers.

use aref_dialects::ttng::{WarpGroupDot, WarpGroupDotWait};
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;

use super::{Emitted, Emitter};
use crate::program::{BinaryOp, Event, Expr, Inst, Misuse, Reg};

/// How many groups a wait may leave pending, so that an age fits its register.
const MOST_PENDING: i64 = 32;
/// How many ages a partition may have. Each wgmma updates them all.
const MOST_AGES: usize = 512;

/// The values that may be the result of a running wgmma, and the ops that read them.
#[derive(Default)]
pub(super) struct Running {
    /// Each with one of the wgmmas that it may come from.
    pub values: FxHashMap<Value, Op>,
    pub readers: FxHashMap<Op, Vec<Value>>,
    /// The most groups that any wait leaves pending.
    most_pending: i64,
}

impl Running {
    pub(super) fn new(m: &Module, flow: &FlowGraph, scope: Op) -> Self {
        let mut running = Self::default();
        for op in m.pre_order(scope) {
            if let Some(wait) = WarpGroupDotWait::of(m, op) {
                running.most_pending = running.most_pending.max(wait.pendings(m).min(MOST_PENDING));
            } else if let Some(dot) = WarpGroupDot::of(m, op).filter(|dot| dot.is_async(m)) {
                running.follow(m, flow, dot);
            }
        }
        if running.readers.is_empty() {
            Self::default()
        } else {
            running
        }
    }

    fn follow(&mut self, m: &Module, flow: &FlowGraph, dot: WarpGroupDot) {
        let mut unvisited = vec![dot.d(m)];
        while let Some(value) = unvisited.pop() {
            if self.values.contains_key(&value) {
                continue;
            }
            self.values.insert(value, dot.op());
            for operand in m.uses(value) {
                let user = operand.op;
                let is_finished =
                    WarpGroupDotWait::of(m, user).is_some_and(|wait| wait.pendings(m) <= 0);
                // The tensor core takes wgmmas on one accumulator in order.
                let is_accumulator = WarpGroupDot::of(m, user)
                    .is_some_and(|next| next.a(m) != value && next.b(m) != value);
                match flow.targets(m, operand) {
                    _ if is_finished || is_accumulator => {}
                    Some(targets) => unvisited.extend(targets),
                    None => self.readers.entry(user).or_default().push(value),
                }
            }
        }
    }
}

impl Emitter<'_> {
    /// A register for the age of `value`, if that may be a running wgmma's result.
    pub(super) fn age_variable(&mut self, value: Value) -> Option<Reg> {
        self.slice.running.values.get(&value)?;
        let age = self.builder.variable();
        self.strand.ages.push(age);
        Some(age)
    }

    pub(super) fn require_results_ready(&mut self, op: Op) {
        let running = &self.slice.running;
        for value in running.readers.get(&op).into_iter().flatten() {
            if let Some(age) = self.values[*value].age {
                let wgmma = self.site(running.values[value]);
                self.act(op, Event::Misuse(Misuse::Unawaited { wgmma }), Some(age));
            }
        }
    }

    /// Brings the ages up to date after a wgmma or a wait for some.
    pub(super) fn age_results(&mut self, op: Op) -> Emitted {
        let m = self.m;
        if let Some(wait) = WarpGroupDotWait::of(m, op) {
            if wait.pendings(m) > MOST_PENDING && !self.slice.running.values.is_empty() {
                return Err(self.refuse(
                    op,
                    format_args!(
                        "leaves more than {MOST_PENDING} groups pending, which is not modelled"
                    ),
                ));
            }
            self.update_ages(
                BinaryOp::And,
                (1 << wait.pendings(m).clamp(0, MOST_PENDING)) - 1,
            );
        }
        let Some(dot) = WarpGroupDot::of(m, op) else {
            return Ok(());
        };
        if self.strand.ages.len() > MOST_AGES {
            return Err(self.refuse(
                op,
                "follows too many wgmmas whose results may be read early",
            ));
        }
        if dot.is_async(m) {
            self.update_ages(BinaryOp::Mul, 2);
            self.update_ages(BinaryOp::Min, 1 << self.slice.running.most_pending);
        } else {
            self.update_ages(BinaryOp::And, 0);
        }
        self.values[dot.d(m)].age = self.age_variable(dot.d(m));
        if let Some(age) = self.values[dot.d(m)].age {
            self.builder.push(Inst::Set(age, Expr::Const(1)));
        }
        Ok(())
    }

    fn update_ages(&mut self, op: BinaryOp, constant: i64) {
        for &age in &self.strand.ages {
            let rhs = self.builder.constant(constant);
            self.builder.push(Inst::Set(
                age,
                Expr::Binary {
                    op,
                    bits: 64,
                    lhs: age,
                    rhs,
                },
            ));
        }
    }
}
