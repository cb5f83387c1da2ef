//! Cluster launch control: a partition that has seen a request refused may not make another.

use aref_dialects::ttng;
use aref_ir::Op;

use super::Emitter;
use crate::program::{BinaryOp, Event, Expr, Inst, Misuse, Reg};

impl Emitter<'_> {
    /// Gives the partition that starts here a register for whether it has seen a refusal, if it may need one.
    pub(super) fn follow_refusals(&mut self, op: Op, inherited: Option<Reg>) {
        if self
            .m
            .pre_order(op)
            .any(|inner| ttng::ClcTryCancel::of(self.m, inner).is_some())
        {
            let is_refused = self.builder.variable();
            let initial = inherited.map_or(Expr::Const(0), Expr::Copy);
            self.builder.push(Inst::Set(is_refused, initial));
            self.strand.is_refused = Some(is_refused);
        }
    }

    pub(super) fn follow_requests(&mut self, op: Op) {
        let (m, Some(is_refused)) = (self.m, self.strand.is_refused) else {
            return;
        };
        if ttng::ClcTryCancel::of(m, op).is_some() && self.cluster.rank() == 0 {
            self.act(
                op,
                Event::Misuse(Misuse::RequestAfterRefusal),
                Some(is_refused),
            );
        } else if let Some(answer) = ttng::ClcIsCanceled::of(m, op) {
            let is_granted = self.register(answer.is_canceled(m));
            let rhs = self
                .builder
                .with_constant(BinaryOp::Equal, 1, is_granted, 0);
            self.builder.push(Inst::Set(
                is_refused,
                Expr::Binary {
                    op: BinaryOp::Or,
                    bits: 1,
                    lhs: is_refused,
                    rhs,
                },
            ));
        }
    }
}
