//! The state of a clocked run, with its counts made relative.
//!
//! The analysis only compares counts on one lane, adds one to the newest, and looks back from the newest by the
//! groups that a wait leaves pending. So two states behave alike if their counts have the same order on each lane,
//! and the same distances up to that reach.

use super::Analysis;
use super::clock::{Clock, Epoch, Lane};

/// Equal for two runs only if the same further events have the same outcome in both.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    numbers: Vec<i64>,
    epochs: Vec<Epoch>,
}

impl Fingerprint {
    fn add_epochs(&mut self, epochs: &[Epoch]) {
        self.numbers.push(epochs.len() as i64);
        self.epochs.extend(epochs);
    }

    fn add_clock(&mut self, clock: &Clock, lanes: u32) {
        self.epochs.extend((0..lanes).map(Lane).map(|lane| Epoch {
            lane,
            count: clock.get(lane),
        }));
    }

    /// Shortens every gap between a lane's counts to at most `reach`.
    fn close_gaps(&mut self, reach: u32) {
        let mut seen: Vec<Epoch> = self
            .epochs
            .iter()
            .copied()
            .filter(|epoch| epoch.count > 0)
            .collect();
        seen.sort_unstable();
        seen.dedup();
        let mut shortened = Vec::with_capacity(seen.len());
        for (index, epoch) in seen.iter().enumerate() {
            let before = index
                .checked_sub(1)
                .filter(|&before| seen[before].lane == epoch.lane);
            let (old, new) =
                before.map_or((0, 0), |before| (seen[before].count, shortened[before]));
            shortened.push(new + (epoch.count - old).min(reach));
        }
        for epoch in self.epochs.iter_mut().filter(|epoch| epoch.count > 0) {
            epoch.count = shortened[seen.partition_point(|other| other < epoch)];
        }
    }
}

impl Analysis {
    /// `most_kept` is the most groups that any later wait leaves pending.
    pub(crate) fn fingerprint(&self, most_kept: u32) -> Fingerprint {
        let mut print = Fingerprint::default();
        print
            .numbers
            .extend(self.running.iter().map(|&running| i64::from(running)));
        for clock in self.clocks.iter().chain([&self.started]) {
            print.add_clock(clock, self.lanes);
        }
        for barrier in &self.barriers {
            let copy_lane = barrier.copy_lane.map_or(-1, |lane| lane.0.into());
            print
                .numbers
                .extend([barrier.is_valid, barrier.is_odd_phase].map(i64::from));
            print.numbers.extend([
                barrier.expected.into(),
                barrier.pending.into(),
                barrier.bytes,
                copy_lane,
            ]);
            print.add_epochs(barrier.changed_at.as_slice());
            for epochs in barrier
                .members
                .iter()
                .chain([&barrier.observers, &barrier.stragglers])
            {
                print.add_epochs(epochs);
            }
            print.add_clock(&barrier.gathered, self.lanes);
            print.add_clock(&barrier.published, self.lanes);
        }
        for buffer in &self.buffers {
            print
                .numbers
                .extend([buffer.is_freed.into(), buffer.records.len() as i64]);
            for record in &buffer.records {
                let access = record.access;
                print.numbers.extend(
                    [access.partition.index(), access.view.index()].map(|index| index as i64),
                );
                print.numbers.extend([
                    access.engine.map_or(-1, |engine| engine as i64),
                    access.usage as i64,
                ]);
                print.add_epochs(&record.finished_at);
            }
        }
        print.close_gaps(most_kept.saturating_add(2));
        print
    }
}
