//! Everything in which the releases specialise differently.

use aref_dialects::Release;
use aref_ir::{Module, Op, Result};

/// The oldest release whose warp specialisation is reproduced.
const OLDEST: Release = Release::V3_8;

/// A behaviour that a release introduced. A step asks for it through [`Job::follows`](crate::step::Job::follows).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    since: Release,
    /// What those releases do, to follow "Triton 3.9 would".
    with: &'static str,
    /// What earlier ones do.
    without: &'static str,
}

pub(crate) const WHILE_LOOPS: Rule = Rule {
    since: Release::V3_9,
    with: "specialise this scf.while",
    without: "leave this scf.while unspecialised",
};

pub(crate) const COPY_TAKES_ALL_USES: Rule = Rule {
    since: Release::V3_9,
    with: "give a partition's copy of this op all its users there",
    without: "give a partition's copy of this op only one of its users there",
};

pub(crate) const SHARED_GETS: Rule = Rule {
    since: Release::V3_9,
    with: "give the partitions that run one op a get together",
    without: "give each partition a get of its own, in another order",
};

pub(crate) const STAGES_OF_OWN_USERS: Rule = Rule {
    since: Release::V3_9,
    with: "schedule this value's get by the ops of its partitions alone",
    without: "schedule this value's get by every op that its partition takes part in",
};

impl Rule {
    pub(crate) fn holds_in(self, release: Release) -> bool {
        release >= self.since
    }

    /// The releases that decide otherwise than `release`, each with what it would do.
    pub(crate) fn differences(
        self,
        release: Release,
    ) -> impl Iterator<Item = (Release, &'static str)> {
        let holds = self.holds_in(release);
        let behaviour = if holds { self.without } else { self.with };
        Release::ALL
            .iter()
            .filter(move |&&other| other >= OLDEST && self.holds_in(other) != holds)
            .map(move |&other| (other, behaviour))
    }
}

/// The release that `m` was read for, or an error at `root` if it cannot be specialised.
pub(crate) fn supported_release(m: &Module, root: Op) -> Result<Release> {
    match Release::of(m.context()) {
        Some(release) if release >= OLDEST => Ok(release),
        Some(release) => {
            let message = format_args!(
                "warp specialisation needs IR of Triton {OLDEST} or later, and this module was read for Triton {release}"
            );
            Err(m
                .error(root, message)
                .with_hint("if it is from a later release, say which with --triton-version"))
        }
        None => Err(m.error(
            root,
            "this module was not read for any supported Triton release",
        )),
    }
}
