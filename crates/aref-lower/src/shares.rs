//! How many arrivals end a phase of a barrier, and how many each exit must make.
//!
//! Each partition or warp group that exits a side has a share: one arrival for each kind of work that its exits name.
//! One count serves a barrier for its whole life. So the shares of those that run together add up to it, every exit
//! makes up its full share, and an exit outside all of them makes up the whole count.

use aref_dialects::ttg::partition::Partitions;
use aref_ir::Op;
use smallvec::SmallVec;

use crate::graph::Agent;

/// The shares of the exits of one side of an aref.
pub(crate) struct Shares {
    /// Sorted by member, so that those which run together are side by side.
    shares: SmallVec<[(Member, usize); 2]>,
    /// The arrivals that end a phase.
    pub(crate) count: usize,
}

/// One partition, or one region of a warp group op.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    /// Warp group ops run one after another. All annotated partitions count as running together.
    group: Option<Op>,
    number: i32,
}

fn members(agent: &Agent) -> impl Iterator<Item = Member> {
    let partitions = agent.partitions().into_iter().flat_map(Partitions::ids);
    let region = match agent {
        Agent::WarpGroup { region, .. } => Some(*region as i32),
        _ => None,
    };
    let group = agent.warp_group();
    partitions
        .chain(region)
        .map(move |number| Member { group, number })
}

impl Shares {
    /// From who runs each exit, and how many kinds of work it names.
    pub(crate) fn new<'a>(exits: impl Iterator<Item = (&'a Agent, usize)>) -> Self {
        let (mut shares, mut count) = (SmallVec::<[(Member, usize); 2]>::new(), 1);
        for (agent, kinds) in exits {
            count = count.max(kinds);
            for member in members(agent) {
                match shares.binary_search_by_key(&member, |share| share.0) {
                    Ok(known) => shares[known].1 = shares[known].1.max(kinds),
                    Err(place) => shares.insert(place, (member, kinds)),
                }
            }
        }
        let run_together = |a: &(Member, usize), b: &(Member, usize)| a.0.group == b.0.group;
        let sum = |team: &[(Member, usize)]| team.iter().map(|share| share.1).sum::<usize>();
        count = shares
            .chunk_by(run_together)
            .map(sum)
            .fold(count, usize::max);
        for team in shares.chunk_by_mut(run_together) {
            team[0].1 += count - sum(team);
        }
        Self { shares, count }
    }

    /// How many arrivals an exit of `agent` must make.
    pub(crate) fn of(&self, agent: &Agent) -> usize {
        let own = members(agent).next().and_then(|member| {
            let place = self.shares.binary_search_by_key(&member, |share| share.0);
            Some(self.shares[place.ok()?].1)
        });
        own.unwrap_or(self.count)
    }
}
