//! Records events from any thread. While it is off, an event costs one atomic load.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Phase, Timeline, Track};
use crate::lock;

/// Records what a [`Session`](crate::Session) does, on a track for each input.
///
/// An event that repeats on its track is numbered: `cse`, `cse #2`, `cse #3`.
///
/// ```
/// let recorder = aref::trace::Recorder::default();
/// recorder.start();
/// for _ in 0..2 {
///     let _span = recorder.span("kernel.mlir", "cse");
/// }
/// assert!(recorder.stop().to_json().contains("cse #2"));
/// ```
#[derive(Debug, Default)]
pub struct Recorder {
    is_on: AtomicBool,
    recording: Mutex<Option<Recording>>,
}

#[derive(Debug)]
struct Recording {
    began: Instant,
    timeline: Timeline,
    tracks: HashMap<String, Track>,
    repeats: HashMap<(Track, String), usize>,
}

/// Records a finish event when it is dropped.
#[derive(Debug)]
#[must_use = "a span finishes when it is dropped"]
pub struct Span<'a> {
    recorder: &'a Recorder,
    start: Option<Mark>,
}

/// Identifies an event, and the recording that holds it.
#[derive(Debug)]
struct Mark {
    began: Instant,
    index: usize,
}

impl Recorder {
    /// Turns recording on. A recording that is under way goes on.
    pub fn start(&self) {
        let mut recording = lock(&self.recording);
        recording.get_or_insert_with(|| Recording {
            began: Instant::now(),
            timeline: Timeline::default(),
            tracks: HashMap::new(),
            repeats: HashMap::new(),
        });
        self.is_on.store(true, Ordering::Relaxed);
    }

    /// Turns recording off, and hands over what was recorded.
    pub fn stop(&self) -> Timeline {
        let mut recording = lock(&self.recording);
        self.is_on.store(false, Ordering::Relaxed);
        recording
            .take()
            .map(|recording| recording.timeline)
            .unwrap_or_default()
    }

    /// Whether it is recording.
    pub fn is_on(&self) -> bool {
        self.is_on.load(Ordering::Relaxed)
    }

    /// What has been recorded so far.
    pub fn snapshot(&self) -> Timeline {
        lock(&self.recording)
            .as_ref()
            .map(|recording| recording.timeline.clone())
            .unwrap_or_default()
    }

    /// Records a start event now, and a finish event when the result is dropped.
    pub fn span(&self, track: &str, name: &str) -> Span<'_> {
        Span {
            recorder: self,
            start: self.record(track, Phase::Start, name),
        }
    }

    /// Records an instant event.
    pub fn instant(&self, track: &str, name: &str) {
        self.record(track, Phase::Instant, name);
    }

    fn record(&self, track: &str, phase: Phase, name: &str) -> Option<Mark> {
        if !self.is_on() {
            return None;
        }
        let mut recording = lock(&self.recording);
        let Recording {
            began,
            timeline,
            tracks,
            repeats,
        } = recording.as_mut()?;
        let track = *tracks
            .entry(track.into())
            .or_insert_with(|| timeline.add_track(track));
        let count = *repeats
            .entry((track, name.into()))
            .and_modify(|count| *count += 1)
            .or_insert(1);
        timeline.push(track, phase, name, began.elapsed()).repeat = count;
        Some(Mark {
            began: *began,
            index: timeline.events().len() - 1,
        })
    }
}

impl Drop for Span<'_> {
    fn drop(&mut self) {
        if let Some(start) = &self.start
            && let Some(Recording {
                began, timeline, ..
            }) = lock(&self.recorder.recording).as_mut()
            && *began == start.began
            && let Some(event) = timeline.events().get(start.index).cloned()
        {
            timeline
                .push(event.track, Phase::Finish, event.name, began.elapsed())
                .repeat = event.repeat;
        }
    }
}
