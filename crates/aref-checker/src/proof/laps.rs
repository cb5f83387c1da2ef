//! Checks folded traces for every number of laps.
//!
//! The partitions are let through one lap at a time. After each, a copy of the run goes on to the end. Once a lap
//! leaves the state as it found it, all further laps do, and the end has been checked from that state.

use super::unroll::Folded;
use crate::program::{Event, Halt, PartitionId, Placed, Program, Views};
use crate::schedule::{Analysis, Source};

/// How many laps the state gets to start repeating.
const PATIENCE: usize = 12;

#[derive(Clone)]
struct Unfolding<'a> {
    folded: &'a [Folded],
    views: &'a Views<'a>,
    handed_out: Vec<usize>,
    laps: usize,
    /// Whether the tails follow the laps, in place of a pause.
    is_ending: bool,
}

impl Source for Unfolding<'_> {
    fn next(&mut self, partition: PartitionId) -> Result<Option<Placed>, Halt> {
        let Folded { head, lap, tail } = &self.folded[partition.index()];
        let index = self.handed_out[partition.index()];
        let placed = match index.checked_sub(head.len()) {
            None => Some(&head[index]),
            Some(index) if index < lap.len() * self.laps => Some(&lap[index % lap.len()]),
            Some(index) => tail
                .get(index - lap.len() * self.laps)
                .filter(|_| self.is_ending),
        };
        self.handed_out[partition.index()] += usize::from(placed.is_some());
        Ok(placed.copied())
    }

    fn views(&self) -> &Views<'_> {
        self.views
    }
}

pub(super) fn hold_for_all_laps(program: &Program, views: &Views, folded: &[Folded]) -> bool {
    let events = folded
        .iter()
        .flat_map(|trace| [&trace.head, &trace.lap, &trace.tail])
        .flatten();
    let kept = events.filter_map(|placed| {
        if let Event::Retire { keep, .. } = placed.event {
            Some(keep)
        } else {
            None
        }
    });
    let most_kept = kept.max().unwrap_or(0);
    let mut source = Unfolding {
        folded,
        views,
        handed_out: vec![0; folded.len()],
        laps: 0,
        is_ending: false,
    };
    let mut analysis = Analysis::new(program);
    if folded.iter().all(|trace| trace.lap.is_empty()) {
        return is_sound(analysis, source);
    }
    let mut previous = None;
    for laps in 0..=PATIENCE {
        source.laps = laps;
        if analysis.advance(&mut source).is_err() || !analysis.suspicions().is_empty() {
            return false;
        }
        // A partition with laps has to be past its head, and as far from its pause as last time.
        let places = folded.iter().enumerate().map(|(index, trace)| {
            let executed = analysis.executed(PartitionId::new(index));
            let is_ready = trace.lap.is_empty() || executed >= trace.head.len();
            is_ready.then(|| trace.head.len() + trace.lap.len() * laps - executed)
        });
        let state = places
            .collect::<Option<Vec<usize>>>()
            .map(|places| (places, analysis.fingerprint(most_kept)));
        if state.is_some() && state == previous {
            return true;
        }
        previous = state;
        if !is_sound(
            analysis.clone(),
            Unfolding {
                is_ending: true,
                ..source.clone()
            },
        ) {
            return false;
        }
    }
    false
}

fn is_sound(mut analysis: Analysis, mut source: Unfolding) -> bool {
    analysis.finish(&mut source).is_ok() && analysis.suspicions().is_empty()
}
