//! Everything in which the releases lower arefs differently, and a record of where that mattered.

use aref_dialects::Release;
use aref_ir::{Diagnostic, Loc, Module, Op, Result};
use aref_rewrite::PassManager;

/// How a release writes its arefs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Enters and exits name their slot and phase.
    Indexed,
    /// An exit takes the token of its enter, and the lowering counts slots and phases.
    Tokens,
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
    /// The form of the release that `m` was read for.
    pub(crate) fn of(m: &Module) -> Result<Self> {
        Ok(match release_of(m)? {
            Release::V3_4 => Self::Indexed,
            Release::V3_5 => Self::Transitional,
            _ => Self::Tokens,
        })
    }
}

/// A table of what each release does in one pass.
pub(crate) trait ByRelease: Copy {
    /// `None` for a release that the table has no say on.
    fn of_release(release: Release) -> Option<Self>;
}

impl ByRelease for Rules {
    fn of_release(release: Release) -> Option<Self> {
        match release {
            Release::V3_4 | Release::V3_5 => None,
            Release::V3_6 => Some(V3_6),
            Release::V3_7 | Release::V3_8 => Some(V3_7),
            _ => Some(V3_9),
        }
    }
}

/// The release that `m` was read for.
fn release_of(m: &Module) -> Result<Release> {
    Release::of(m.context()).ok_or_else(|| unsupported(m))
}

fn unsupported(m: &Module) -> Diagnostic {
    m.error(
        m.root(),
        "this module was not read for any supported Triton release",
    )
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

impl ByRelease for Grouping {
    fn of_release(release: Release) -> Option<Self> {
        let is_first = release == Release::V3_4;
        Some(Self {
            numbers_warps: is_first,
            recomputes_tensors: !is_first,
            remainder_traps: release >= Release::V3_8,
        })
    }
}

/// A release that would have lowered the input differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ReleaseDifference {
    release: Release,
    /// The first place where it would.
    loc: Loc,
    /// What it would do otherwise there.
    about: &'static str,
}

/// The only way to consult [`Rules`] or [`Grouping`], so that no difference between releases goes unrecorded.
pub(crate) struct Policy<Table = Rules> {
    table: Table,
    differences: Vec<ReleaseDifference>,
}

impl<Table: ByRelease> Policy<Table> {
    /// That of the release that `m` was read for.
    pub(crate) fn of(m: &Module) -> Result<Self> {
        Ok(Self {
            table: Table::of_release(release_of(m)?).ok_or_else(|| unsupported(m))?,
            differences: Vec::new(),
        })
    }

    /// The `outcome` of one `rule` at `op`. Each release whose rule has another outcome is noted.
    pub(crate) fn decide<R: Copy + PartialEq, T: PartialEq>(
        &mut self,
        (m, op): (&Module, Op),
        about: &'static str,
        rule: fn(&Table) -> R,
        outcome: impl Fn(R) -> T,
    ) -> T {
        let ours = rule(&self.table);
        let chosen = outcome(ours);
        // Neighbouring releases mostly share a rule, and an outcome can be costly.
        let (mut tried, mut differs) = (ours, false);
        for &release in Release::ALL {
            let Some(theirs) = Table::of_release(release).as_ref().map(rule) else {
                continue;
            };
            if theirs == ours || self.differences.iter().any(|it| it.release == release) {
                continue;
            }
            if theirs != tried {
                (tried, differs) = (theirs, outcome(theirs) != chosen);
            }
            if differs {
                let loc = m.loc(op);
                self.differences.push(ReleaseDifference {
                    release,
                    loc,
                    about,
                });
            }
        }
        chosen
    }

    /// Tells `manager` of the releases that would have decided otherwise. It warns if the release was guessed.
    pub(crate) fn report(self, m: &Module, manager: &mut PassManager<'_>) {
        for ReleaseDifference {
            release,
            loc,
            about,
        } in self.differences
        {
            let note = || m.error_at(loc, format_args!("Triton {release} would {about}"));
            manager.note_version_difference(release.version(), note);
        }
    }
}
