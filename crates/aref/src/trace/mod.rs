//! Timelines in the Chrome trace format, which [Perfetto](https://ui.perfetto.dev) opens.
//!
//! A [`Timeline`] is a plain list of events with a JSON writer. A [`Recorder`] fills one from any number of threads,
//! with the wall clock for time.

mod passes;
mod recorder;
mod timeline;

pub(crate) use passes::PassTracer;
pub use recorder::{Recorder, Span};
pub use timeline::{Event, Phase, Timeline, Track};
