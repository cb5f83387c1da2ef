//! What a function's release and origin say about its ops.

use aref_dialects::ttg::partition::{LOOP_STAGE, WARP_SPECIALIZE};
use aref_dialects::{Release, nvws, tt, ttg, ttng};
use aref_ir::{Module, Op};

/// What the meaning of a function's ops depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conventions {
    pub release: Release,
    pub is_cluster: bool,
    /// Whether it is on its way through Triton's own pipeline, which has yet to make its synchronous MMAs wait.
    is_mid_pipeline: bool,
}

impl Conventions {
    pub(super) fn of(m: &Module, function: Op) -> Self {
        let marks = [
            WARP_SPECIALIZE,
            ttg::PARTITION,
            LOOP_STAGE,
            "tt.self_latency",
        ];
        let shows_pipeline = |op: Op| {
            nvws::AnyOp::of(m, op).is_some()
                || tt::DescriptorLoadLike::of(m, op).is_some()
                || tt::DescriptorStoreLike::of(m, op).is_some()
                || m.attrs(op)
                    .entries()
                    .iter()
                    .any(|entry| marks.contains(&entry.name()))
        };
        Self {
            is_mid_pipeline: m.pre_order(function).any(shows_pipeline),
            ..Self::of_module(m, function)
        }
    }

    /// Those of an op that is in no function.
    pub(super) fn of_module(m: &Module, op: Op) -> Self {
        let release = Release::of(m.context()).unwrap_or(Release::LATEST);
        Self {
            release,
            is_cluster: ttg::num_ctas(m, op) > 1,
            is_mid_pipeline: false,
        }
    }

    /// Whether an MMA is over when its op is.
    pub(super) fn is_synchronous(self, m: &Module, mma: ttng::MmaV5) -> bool {
        // Gluon gives an MMA a token that nothing threads through, and has no pass that would make it wait.
        let is_from_gluon =
            !self.is_mid_pipeline && mma.token(m).is_some() && mma.acc_dep(m).is_none();
        mma.barriers(m).is_empty() && !mma.is_async(m) && !is_from_gluon
    }
}

/// The tcgen05 MMAs of a function that are over when their op is.
///
/// An MMA with no `is_async` and no barrier is synchronous inside Triton's pipeline, where a later pass makes it wait.
/// In Gluon's output it is not.
pub fn synchronous_mmas(m: &Module, function: Op) -> impl Iterator<Item = Op> {
    let conventions = Conventions::of(m, function);
    let is_synchronous = move |&op: &Op| {
        ttng::MmaV5::of(m, op).is_some_and(|mma| conventions.is_synchronous(m, mma))
    };
    m.pre_order(function).filter(is_synchronous)
}
