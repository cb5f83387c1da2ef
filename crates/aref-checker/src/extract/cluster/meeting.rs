//! Cluster barriers, as mbarriers that lie in no CTA and await one arrival from each.

use aref_ir::Op;

use crate::extract::Emitter;
use crate::extract::effects::Meeting;
use crate::extract::late::Mark;
use crate::program::{BinaryOp, Event, Expr, Inst, Memory, Publishes, Reg, Shape};

impl Emitter<'_> {
    /// Memory that all CTAs share. Each CTA's n-th call gives the same.
    fn cluster_memory(&mut self, name: &str) -> Reg {
        let allocation =
            self.builder
                .allocation(name.into(), Shape::words(1), Memory::Cluster, None);
        self.builder.define(Expr::Whole(allocation))
    }

    fn new_cluster_barrier(&mut self) -> Reg {
        let barrier = self.cluster_memory("the cluster barrier");
        if !self.cluster.barriers.contains(&barrier) {
            self.cluster.barriers.push(barrier);
        }
        barrier
    }

    /// Initialises the barriers that the other CTAs have used, and that the first therefore will.
    pub(in crate::extract) fn start_cluster_barriers(&mut self) {
        for barrier in self.cluster.barriers.clone() {
            self.act(
                self.function,
                Event::Init {
                    barrier,
                    count: self.cluster.size as i32,
                },
                None,
            );
        }
    }

    pub(in crate::extract) fn enter_cta(&mut self) {
        self.cluster.rank = self.strand.partition.index();
        self.cluster.split_barrier = None;
        if self.cluster.size > 1 && self.slice.has_split_meeting {
            let parity = self.builder.variable();
            self.builder.push(Inst::Set(parity, Expr::Const(0)));
            self.cluster.split_barrier = Some((self.new_cluster_barrier(), parity));
        }
    }

    pub(in crate::extract) fn leave_cta(&mut self) {
        if self.cluster.meets_at_end {
            self.meet(self.function, Meeting::Whole(Publishes::All));
        }
    }

    pub(in crate::extract) fn publish_inits_before(&mut self, op: Op) {
        if self.cluster.meets_before == Some(op) {
            self.meet(op, Meeting::Whole(Publishes::Nothing));
        }
    }

    pub(in crate::extract) fn meet(&mut self, op: Op, meeting: Meeting) {
        match (meeting, self.cluster.split_barrier) {
            _ if self.cluster.size == 1 => {}
            (Meeting::Whole(publishes), _) => {
                // A second meeting at once orders nothing more, and leaves the parity as it was.
                self.meet_once(op, publishes, 0);
                self.meet_once(op, Publishes::Nothing, 1);
            }
            (Meeting::Arrive(publishes), Some((barrier, _))) => {
                self.act(
                    op,
                    Event::Arrive {
                        barrier,
                        count: 1,
                        bytes: 0,
                        publishes,
                    },
                    None,
                );
            }
            (Meeting::Wait, Some((barrier, parity))) => {
                self.act(op, Event::Wait { barrier, parity }, None);
                let rhs = self.builder.constant(1);
                self.builder.push(Inst::Set(
                    parity,
                    Expr::Binary {
                        op: BinaryOp::Xor,
                        bits: 32,
                        lhs: parity,
                        rhs,
                    },
                ));
            }
            (_, None) => {}
        }
        if !matches!(meeting, Meeting::Arrive(_)) {
            self.mark(op, Mark::Sync);
        }
    }

    fn meet_once(&mut self, op: Op, publishes: Publishes, parity: i64) {
        let barrier = self
            .strand
            .cluster_barrier
            .unwrap_or_else(|| self.new_cluster_barrier());
        self.strand.cluster_barrier = Some(barrier);
        let parity = self.builder.constant(parity);
        self.act(
            op,
            Event::Arrive {
                barrier,
                count: 1,
                bytes: 0,
                publishes,
            },
            None,
        );
        self.act(op, Event::Wait { barrier, parity }, None);
    }

    /// A value that is related to no other, and that the first CTA hands to all. The op itself holds the meeting that
    /// keeps the next such value from overwriting it.
    pub(in crate::extract) fn broadcast_fresh(&mut self, op: Op) -> Reg {
        let view = self.cluster_memory("the result of an atomic");
        if self.cluster.rank == 0 {
            let value = self.builder.define(Expr::Fresh);
            self.builder.push(Inst::Store {
                view,
                value,
                predicate: None,
            });
        }
        self.meet(op, Meeting::Whole(Publishes::Nothing));
        self.load_back(view)
    }
}
