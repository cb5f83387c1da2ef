//! Events on named tracks. The JSON is in time order, and any name stays a string in it.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Map, Value, json};

/// One row of a [`Timeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Track(usize);

/// What an [`Event`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The start of a span. Spans on one track nest.
    Start,
    /// The end of the innermost open span.
    Finish,
    /// A moment.
    Instant,
}

/// Something that happened on a track.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// The row that shows it.
    pub track: Track,
    /// What it marks.
    pub phase: Phase,
    /// Its label.
    pub name: String,
    /// How many events of this name its track has had, this one included. From 2 on, the JSON's label says so.
    pub repeat: usize,
    /// When it happened, from the start of the timeline.
    pub time: Duration,
    /// Names and values that a viewer shows when the event is selected.
    pub details: Vec<(String, String)>,
}

impl Event {
    /// Adds one of the [`details`](Self::details).
    pub fn detail(&mut self, name: impl Into<String>, value: impl Into<String>) -> &mut Self {
        self.details.push((name.into(), value.into()));
        self
    }

    fn to_json(&self) -> Value {
        let microseconds = self.time.as_nanos() as f64 / 1000.0;
        let label = if self.repeat < 2 {
            self.name.clone()
        } else {
            format!("{} #{}", self.name, self.repeat)
        };
        let mut object =
            json!({ "name": label, "ts": microseconds, "pid": 1, "tid": self.track.0 + 1 });
        object["ph"] = match self.phase {
            Phase::Start => "B".into(),
            Phase::Finish => "E".into(),
            Phase::Instant => {
                object["s"] = "t".into();
                "i".into()
            }
        };
        if !self.details.is_empty() {
            let details = self
                .details
                .iter()
                .map(|(name, value)| (name.clone(), Value::from(value.as_str())));
            object["args"] = details.collect::<Map<_, _>>().into();
        }
        object
    }
}

/// Events on named tracks.
///
/// ```
/// use aref::trace::{Phase, Timeline};
/// use std::time::Duration;
///
/// let mut timeline = Timeline::default();
/// let producer = timeline.add_track("producer");
/// timeline.push(producer, Phase::Instant, "arrive", Duration::from_micros(3)).detail("barrier", "full[0]");
/// assert!(timeline.to_json().contains(r#""barrier":"full[0]""#));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    tracks: Vec<String>,
    events: Vec<Event>,
}

impl Timeline {
    /// Adds a row below the others.
    pub fn add_track(&mut self, name: impl Into<String>) -> Track {
        self.tracks.push(name.into());
        Track(self.tracks.len() - 1)
    }

    /// Adds an event. Events may come in any order; those at the same time keep theirs.
    pub fn push(
        &mut self,
        track: Track,
        phase: Phase,
        name: impl Into<String>,
        time: Duration,
    ) -> &mut Event {
        self.events.push(Event {
            track,
            phase,
            name: name.into(),
            repeat: 1,
            time,
            details: Vec::new(),
        });
        self.events.last_mut().expect("just pushed")
    }

    /// The events, in the order in which they were added.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Writes Chrome trace JSON, an event a line.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let tracks = self.tracks.iter().zip(1..).map(|(name, tid)| {
            json!({ "name": "thread_name", "ph": "M", "ts": 0, "pid": 1, "tid": tid, "args": { "name": name } })
        });
        let mut events: Vec<&Event> = self.events.iter().collect();
        events.sort_by_key(|event| event.time);
        out.write_all(br#"{"traceEvents":["#)?;
        for (index, object) in tracks
            .chain(events.into_iter().map(Event::to_json))
            .enumerate()
        {
            write!(out, "{}\n{object}", if index == 0 { "" } else { "," })?;
        }
        out.write_all(b"\n]}\n")
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        self.write_json(&mut bytes)
            .expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }
}
