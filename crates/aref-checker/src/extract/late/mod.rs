//! Adds to a program what Triton decides after the final TTGIR: which allocations may share bytes, and where it puts
//! proxy fences and makes a partition's warps synchronise.
//!
//! The translation leaves a [`Mark`] wherever these passes see something. Each is replaced by what they add there.

mod graph;
mod insertion;
mod sharing;

use aref_dialects::Release;
use graph::Graph;
use insertion::Rule;
use sharing::{Sharing, born_at};
use smallvec::SmallVec;

use super::builder::Builder;
use crate::program::{
    Action, AllocationId, Engine, Event, Inst, Misuse, Program, Publishes, Reg, SiteId, Use,
};

/// How an op uses a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Touch {
    Read,
    Write,
    AsyncRead,
    AsyncWrite,
    /// An init, an invalidation or an expect, which one thread runs.
    Setup,
    Wait,
    Signal,
    /// It only keeps the view's allocation alive.
    Keep,
}

#[derive(Clone, Debug)]
pub(super) enum Mark {
    Birth(AllocationId),
    Touches {
        touches: SmallVec<[(Reg, Touch); 4]>,
        reaches_peers: bool,
    },
    Scratch {
        allocation: AllocationId,
        view: Reg,
    },
    Fence {
        is_for_cluster: bool,
    },
    /// The partition's warps synchronise.
    Sync,
}

/// A partition of one fork, both by their numbers in their CTA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Branch {
    pub fork: usize,
    pub partition: usize,
}

/// A mark, and where it stands.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub mark: Mark,
    /// An instruction that does nothing.
    pub place: usize,
    pub site: SiteId,
    pub cta: usize,
    /// The forks around it, the outermost first.
    pub branches: SmallVec<[Branch; 1]>,
}

pub(super) fn finish(builder: Builder, release: Release) -> Program {
    let Builder {
        mut program,
        notes,
        fork_ends,
        ..
    } = builder;
    let graph = Graph::new(&program, &notes);
    let sharing = Sharing::new(&program, &graph, &fork_ends);
    let inserted = |rule| insertion::insert(&program, &graph, &sharing, rule);
    let follows_workers = release >= Release::V3_9;
    let mut fences = inserted(Rule::ProxyFence { follows_workers });
    if follows_workers && program.ctas() > 1 {
        fences.extend(inserted(Rule::ClusterProxyFence));
    }
    let has_one_warp_release = program.code.iter().any(|inst| {
        matches!(inst, Inst::Act { action, .. } if action.publishes() == Publishes::Synchronised)
    });
    let syncs = has_one_warp_release.then(|| inserted(Rule::Sync(release)));
    let shares_with = sharing.hazards(&graph);

    let mut replacements = Vec::with_capacity(notes.len());
    for note in &notes {
        let mut actions: SmallVec<[Action; 2]> = SmallVec::new();
        if syncs
            .as_ref()
            .is_some_and(|syncs| matches!(note.mark, Mark::Sync) || syncs.contains(&note.place))
        {
            actions.push(Event::Commit {
                engine: Engine::Thread,
            });
        }
        if fences.contains(&note.place) {
            actions.push(Event::Fence);
        }
        if let Some(new) = born_at(note).filter(|_| note.cta == 0) {
            let overlap = sharing.stated_overlap(new);
            actions.extend(overlap.map(|live| Event::Misuse(Misuse::Overlap { new, live })));
        }
        if let Mark::Scratch { allocation, view } = note.mark
            && !shares_with[allocation.index()].is_empty()
        {
            actions.push(Event::Access {
                view,
                engine: Engine::Thread,
                usage: Use::Write,
            });
        }
        let act = |action| Inst::Act {
            action,
            predicate: None,
            site: note.site,
        };
        replacements.push((note.place, actions.into_iter().map(act).collect()));
    }
    for (allocation, shares_with) in program.allocations.iter_mut().zip(shares_with) {
        allocation.shares_with = shares_with;
    }
    replace(&mut program, replacements);
    program
}

/// Puts any number of instructions in place of each of some, which are in order and do not jump.
fn replace(program: &mut Program, replacements: Vec<(usize, Vec<Inst>)>) {
    let old = std::mem::take(&mut program.code);
    let (mut moved_to, mut replacements) = (
        Vec::with_capacity(old.len() + 1),
        replacements.into_iter().peekable(),
    );
    for (place, inst) in old.into_iter().enumerate() {
        moved_to.push(program.code.len());
        match replacements.next_if(|(replaced, _)| *replaced == place) {
            Some((_, instead)) => program.code.extend(instead),
            None => program.code.push(inst),
        }
    }
    moved_to.push(program.code.len());
    for inst in &mut program.code {
        if let Inst::Jump(target)
        | Inst::Branch {
            otherwise: target, ..
        } = inst
        {
            *target = moved_to[*target];
        }
    }
    for looping in &mut program.loops {
        (looping.head, looping.exit) = (moved_to[looping.head], moved_to[looping.exit]);
    }
    for partition in &mut program.partitions {
        partition.entry = moved_to[partition.entry];
    }
}
