//! Everything in which the releases lower arefs differently, and a record of where that mattered.

use aref_dialects::Release;
use aref_ir::{Loc, Module, Op, Result};

/// How a release writes its arefs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Enters and exits name their slot and phase.
    Indexed,
    /// An exit takes the token of its enter, and the lowering counts slots and phases.
    Tokens(Rules),
    /// Tokens as well as indices. It is not lowered.
    Transitional,
}

/// How a release lowers [`Form::Tokens`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) combining: Combining,
    pub(crate) counting: Counting,
    pub(crate) teardown: Teardown,
    /// A loop carries a counter in the counter's own partitions, besides those that move or read it there.
    pub(crate) loops_carry_for_owner: bool,
    /// An MMA turns asynchronous only in a loop of more than one stage.
    pub(crate) async_needs_stages: bool,
    /// Each CTA of a cluster has barriers of its own, where before they shared one.
    pub(crate) barrier_per_cta: bool,
    /// The lowering doubles the last coordinate of a TMA load of padded fp4.
    pub(crate) scales_fp4_coordinates: bool,
    /// A slice must name the same allocation as its source, so it changes type when its source does.
    pub(crate) slices_follow_source: bool,
}

/// Which gets may be combined into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combining {
    /// Those at any depth of a specialised `scf.for` that feed the same op of its body.
    AcrossNest,
    /// Those directly in one `scf.for`, which is a specialised `scf.for` or is inside one.
    WithinFor,
    /// The same, inside a specialised `scf.while` too.
    WithinForOrWhile,
}

/// Who keeps a stage and a phase, when an enter is in several partitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counting {
    PerPartition,
    PerPartitionSet,
}

/// Where barriers are invalidated and freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Teardown {
    AfterLastUse,
    EndOfBlock,
}

const V3_6: Rules = Rules {
    combining: Combining::AcrossNest,
    counting: Counting::PerPartition,
    teardown: Teardown::AfterLastUse,
    loops_carry_for_owner: false,
    async_needs_stages: false,
    barrier_per_cta: false,
    scales_fp4_coordinates: true,
    slices_follow_source: false,
};
const V3_7: Rules = Rules {
    combining: Combining::WithinFor,
    async_needs_stages: true,
    barrier_per_cta: true,
    scales_fp4_coordinates: false,
    ..V3_6
};
const V3_9: Rules = Rules {
    combining: Combining::WithinForOrWhile,
    counting: Counting::PerPartitionSet,
    teardown: Teardown::EndOfBlock,
    loops_carry_for_owner: true,
    slices_follow_source: true,
    ..V3_7
};

impl Form {
    const fn of_release(release: Release) -> Self {
        match release {
            Release::V3_4 => Self::Indexed,
            Release::V3_5 => Self::Transitional,
            Release::V3_6 => Self::Tokens(V3_6),
            Release::V3_7 | Release::V3_8 => Self::Tokens(V3_7),
            _ => Self::Tokens(V3_9),
        }
    }

    /// The form of the release that `m` was read for.
    pub(crate) fn of(m: &Module) -> Result<Self> {
        release_of(m).map(Self::of_release)
    }
}

/// The release that `m` was read for.
pub(crate) fn release_of(m: &Module) -> Result<Release> {
    let unknown = || {
        m.error(
            m.root(),
            "this module was not read for any supported Triton release",
        )
    };
    Release::of(m.context()).ok_or_else(unknown)
}

/// How a release lowers `nvws.warp_group`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grouping {
    /// Each partition is told its first warp.
    pub(crate) numbers_warps: bool,
    /// A partition recomputes a tensor from outside, or gets it through shared memory, and not as an argument.
    pub(crate) recomputes_tensors: bool,
    /// A remainder, like a division, is recomputed only if its divisor is a safe constant.
    pub(crate) remainder_traps: bool,
}

impl Grouping {
    pub(crate) fn of_release(release: Release) -> Self {
        let is_first = release == Release::V3_4;
        Self {
            numbers_warps: is_first,
            recomputes_tensors: !is_first,
            remainder_traps: release >= Release::V3_8,
        }
    }
}

/// A release that would have lowered the input differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dissent {
    pub(crate) release: Release,
    /// The first place where it would.
    pub(crate) loc: Loc,
    /// What it would do otherwise there.
    pub(crate) about: &'static str,
}

/// The only way to consult [`Rules`], so that no difference between releases goes unrecorded.
pub(crate) struct Policy {
    rules: Rules,
    dissents: Vec<Dissent>,
}

impl Policy {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            rules,
            dissents: Vec::new(),
        }
    }

    /// The `outcome` of one `rule` at `op`. Each release whose rule has another outcome is noted.
    pub(crate) fn decide<R: Copy + PartialEq, T: PartialEq>(
        &mut self,
        (m, op): (&Module, Op),
        about: &'static str,
        rule: fn(&Rules) -> R,
        outcome: impl Fn(R) -> T,
    ) -> T {
        let ours = rule(&self.rules);
        let chosen = outcome(ours);
        let mut previous = (ours, false);
        for &release in Release::ALL {
            let Form::Tokens(rules) = Form::of_release(release) else {
                continue;
            };
            let theirs = rule(&rules);
            if theirs == ours || self.dissents.iter().any(|known| known.release == release) {
                continue;
            }
            if theirs != previous.0 {
                previous = (theirs, outcome(theirs) != chosen);
            }
            if previous.1 {
                self.dissents.push(Dissent {
                    release,
                    loc: m.loc(op),
                    about,
                });
            }
        }
        chosen
    }

    pub(crate) fn dissents(&self) -> &[Dissent] {
        &self.dissents
    }
}
