//! A schedule laid out for drawing: a track for each partition and for each of its async engines.

use super::words::{Words, engine_name};
use crate::program::{Engine, Event, PartitionId, Program, Views};
use crate::schedule::{EventId, Machine, Step, Traces};

/// Of a longer schedule, only this many steps at its end are laid out.
const MOST_STEPS: usize = 20_000;

/// One order in which things can happen. Time is counted in steps and says nothing of speed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Schedule {
    /// Each partition, followed by its engines.
    pub tracks: Vec<Track>,
}

/// A partition or an engine. An engine with several things in flight has several tracks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// Such as `partition0` or `partition0: TMA load`.
    pub name: String,
    /// In order, and never overlapping.
    pub spans: Vec<Span>,
}

/// One op being executed, waited at or in flight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// What it does.
    pub action: String,
    /// The step at which it starts.
    pub start: u32,
    /// The step before which it ends. What never ends lasts to the end of the schedule.
    pub end: u32,
    /// Its op, with its source line and IR line.
    pub origin: String,
}

struct Layout<'a> {
    words: Words<'a>,
    first_step: usize,
    /// With the partition and the engine that each belongs to.
    tracks: Vec<((PartitionId, &'static str), Track)>,
}

impl Layout<'_> {
    fn add(&mut self, id: EventId, engine: &'static str, start: usize, end: usize) {
        if end <= self.first_step {
            return;
        }
        let [start, end] = [start, end].map(|step| step.saturating_sub(self.first_step) as u32);
        let placed = self.words.traces[id];
        let origin = self.words.program.sites[placed.site.index()].to_string();
        let span = Span {
            action: self.words.action(placed.event),
            start,
            end,
            origin,
        };
        let key = (id.partition, engine);
        let has_room = |track: &Track| track.spans.last().is_none_or(|last| last.end <= start);
        if let Some((_, track)) = self
            .tracks
            .iter_mut()
            .find(|(other, track)| *other == key && has_room(track))
        {
            return track.spans.push(span);
        }
        let partition = self.words.partition(id.partition);
        let name = match self
            .tracks
            .iter()
            .filter(|(other, _)| *other == key)
            .count()
        {
            _ if engine.is_empty() => partition,
            0 => format!("{partition}: {engine}"),
            others => format!("{partition}: {engine} {}", others + 1),
        };
        self.tracks.push((
            key,
            Track {
                name,
                spans: vec![span],
            },
        ));
    }
}

/// The engine that carries an event on after its partition has issued it.
fn engine_of(event: Event) -> Option<&'static str> {
    match event {
        Event::Access {
            engine: Engine::Thread,
            ..
        } => None,
        Event::Access { engine, .. }
        | Event::Copy { engine, .. }
        | Event::Signal { engine, .. } => Some(engine_name(engine)),
        _ => None,
    }
}

pub(crate) fn draw(program: &Program, views: &Views, traces: &Traces, steps: &[Step]) -> Schedule {
    let words = Words {
        program,
        views,
        traces,
    };
    let mut layout = Layout {
        words,
        first_step: steps.len().saturating_sub(MOST_STEPS),
        tracks: Vec::new(),
    };
    let mut machine = Machine::new(traces);
    let mut free_since = vec![0; traces.0.len()];
    let mut in_flight: Vec<(EventId, &'static str, usize)> = Vec::new();
    let mut has_failed = false;
    for (now, &step) in steps.iter().enumerate() {
        // Only the last step can be the one that the schedule was made for.
        has_failed = machine
            .take(traces, views, step, &mut |_| now + 1 == steps.len())
            .is_err();
        if let Step::Run(id) = step {
            let event = traces[id].event;
            let blocks = matches!(event, Event::Wait { .. } | Event::Join(_));
            layout.add(
                id,
                "",
                if blocks {
                    free_since[id.partition.index()]
                } else {
                    now
                },
                now + 1,
            );
            free_since[id.partition.index()] = now + 1;
            if let Event::Spawn(child) = event {
                free_since[child.index()] = now + 1;
            }
            in_flight.extend(engine_of(event).map(|engine| (id, engine, now)));
        }
        let has_ended = |(id, ..): &mut (EventId, _, _)| !has_failed && !machine.is_in_flight(*id);
        // An access that is repeated hands over to its twin.
        let is_access =
            matches!(step, Step::Run(id) if matches!(traces[id].event, Event::Access { .. }));
        for (id, engine, start) in in_flight.extract_if(.., has_ended) {
            layout.add(id, engine, start, now + usize::from(!is_access));
        }
    }
    let end = steps.len() + 1 + steps.len().min(MOST_STEPS) / 16;
    for (id, engine, start) in in_flight {
        layout.add(id, engine, start, end);
    }
    let failed = steps.last().filter(|_| has_failed).copied();
    for id in traces
        .partitions()
        .filter_map(|partition| machine.next_of(partition))
    {
        let waits = traces
            .get(id)
            .is_some_and(|placed| matches!(placed.event, Event::Wait { .. } | Event::Join(_)));
        if waits && failed != Some(Step::Run(id)) {
            layout.add(id, "", free_since[id.partition.index()], end);
        }
    }
    layout.tracks.sort_by_key(|(key, _)| *key);
    Schedule {
        tracks: layout.tracks.into_iter().map(|(_, track)| track).collect(),
    }
}
