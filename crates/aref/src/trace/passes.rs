//! A span for each pass that runs.

use aref_ir::{Diagnostic, Module, Op};
use aref_rewrite::{Instrumentation, Pass};

use super::{Recorder, Span};

pub(crate) struct PassTracer<'a> {
    recorder: &'a Recorder,
    track: &'a str,
    open: Vec<Span<'a>>,
}

impl<'a> PassTracer<'a> {
    pub fn new(recorder: &'a Recorder, track: &'a str) -> Self {
        Self {
            recorder,
            track,
            open: Vec::new(),
        }
    }
}

impl Instrumentation for PassTracer<'_> {
    fn before_pass(&mut self, pass: &dyn Pass, _: &Module, _: Op) {
        self.open.push(self.recorder.span(self.track, pass.name()));
    }

    fn after_pass(&mut self, _: &dyn Pass, _: &Module, _: Op, error: Option<&Diagnostic>) {
        if error.is_some() {
            self.recorder.instant(self.track, "error");
        }
        self.open.pop();
    }
}
