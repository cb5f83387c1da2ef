//! What a kernel's ops mean for one CTA of a cluster, and the barriers at which the CTAs meet.

mod added;
mod meeting;
mod reach;

use aref_dialects::{Release, ttg, ttng};
use aref_ir::flow::FlowGraph;
use aref_ir::{Module, Op};
pub(super) use reach::Instance;

use super::Emitter;
use super::conventions::Conventions;
use crate::program::{AllocationId, Ctas, Expr, Reg, Slicing};

pub(super) struct Cluster {
    pub size: usize,
    /// The CTA that is being emitted.
    rank: usize,
    release: Release,
    /// Whether the tensor cores work in pairs.
    is_paired: bool,
    /// The op before which Triton makes the CTAs meet, so that each sees the others' inits.
    meets_before: Option<Op>,
    /// Whether Triton makes the CTAs meet before they end.
    meets_at_end: bool,
    /// The barrier of `cluster_arrive` and `cluster_wait`, and the parity of the next wait.
    split_barrier: Option<(Reg, Reg)>,
    /// Every barrier on which the CTAs meet.
    barriers: Vec<Reg>,
}

impl Default for Cluster {
    fn default() -> Self {
        Self {
            size: 1,
            rank: 0,
            release: Release::LATEST,
            is_paired: false,
            meets_before: None,
            meets_at_end: false,
            split_barrier: None,
            barriers: Vec::new(),
        }
    }
}

impl Cluster {
    /// Fails with an op that is not modelled, and why.
    pub(super) fn of(
        m: &Module,
        flow: &FlowGraph,
        function: Op,
        conventions: Conventions,
    ) -> Result<Self, (Op, String)> {
        let (ctas, release) = (ttg::num_ctas(m, function), conventions.release);
        let ops = || m.pre_order(function);
        let split_wait = ops().find(|&op| ttng::ClusterWait::of(m, op).is_some());
        if ctas <= 1 {
            return Ok(Self::default());
        }
        if ctas > Ctas::MOST as i64 || ctas.count_ones() != 1 {
            return Err((
                function,
                format!("runs as a cluster of {ctas} CTAs, which no GPU can launch"),
            ));
        }
        if release < Release::V3_7 {
            return Err((
                function,
                format!("runs as a cluster of {ctas} CTAs, which is modelled from Triton 3.7 on"),
            ));
        }
        let is_specialised = ops().any(|op| ttg::WarpSpecialize::of(m, op).is_some());
        if let Some(wait) = split_wait.filter(|_| release == Release::V3_7 && is_specialised) {
            return Err((
                wait,
                "waits for worker warps that in Triton 3.7 never arrive, which is not modelled"
                    .into(),
            ));
        }
        let is_paired = m
            .ancestors(function)
            .any(|outer| m.flag(outer, "ttng.two-ctas"))
            || ops()
                .filter_map(|op| ttng::MmaV5::of(m, op))
                .any(|mma| mma.two_ctas(m));
        let mut cluster = Self {
            size: ctas as usize,
            release,
            is_paired,
            ..Self::default()
        };
        cluster.meets_before =
            added::meeting_after_inits(m, flow, function, conventions, &cluster)?;
        cluster.meets_at_end = added::meets_at_end(m, function, &cluster);
        Ok(cluster)
    }

    pub(super) fn rank(&self) -> usize {
        self.rank
    }
}

impl Emitter<'_> {
    /// The whole of an allocation, in the CTA that is being emitted.
    pub(super) fn own(&mut self, allocation: AllocationId) -> Reg {
        let whole = self.builder.define(Expr::Whole(allocation));
        match self.cluster.rank {
            0 => whole,
            rank => self
                .builder
                .slice(whole, Slicing::In(Ctas::only(rank)), None),
        }
    }

    /// The elements of a view of this CTA's, in the memory of `ctas`.
    pub(super) fn in_ctas(&mut self, view: Reg, ctas: Ctas) -> Reg {
        if ctas == Ctas::only(self.cluster.rank) {
            return view;
        }
        self.builder.slice(view, Slicing::In(ctas), None)
    }
}
