//! A counterexample as a grid on a page: a column for each partition and engine, and time going down.

use std::fmt::{self, Write};

use super::html::Text;
use crate::check::{Activity, Fault, FaultKind, Schedule, Span, Track};

/// Only the end of a longer schedule is drawn.
const MOST_STEPS: u32 = 60;

pub(super) fn write(html: &mut String, schedule: &Schedule, fault: &Fault) -> fmt::Result {
    let starts = schedule
        .tracks
        .iter()
        .flat_map(|track| &track.spans)
        .map(|span| span.start);
    let last = starts.max().unwrap_or(0);
    let first = last.saturating_sub(MOST_STEPS);
    let is_shown = |span: &&Span| span.end > first;
    let has_shown_span = |track: &&Track| track.spans.iter().any(|span| is_shown(&span));
    let tracks: Vec<&Track> = schedule.tracks.iter().filter(has_shown_span).collect();
    let culprits: Vec<_> = fault
        .culprits
        .iter()
        .map(|it| span_of(&tracks, it))
        .collect();

    writeln!(html, "<h3>The schedule that fails</h3>")?;
    if first > 0 {
        writeln!(
            html,
            "<p class=\"aside\">{first} earlier steps are left out. <code>--trace</code> has them.</p>"
        )?;
    }
    writeln!(html, "<div class=\"timeline\">")?;
    for (column, track) in (1..).zip(&tracks) {
        writeln!(
            html,
            "<b style=\"grid-area:1/{column}\">{}</b>",
            Text(&track.name)
        )?;
        for span in track.spans.iter().filter(is_shown) {
            // The headings take the first row.
            let [top, bottom] =
                [span.start, span.end].map(|step| step.clamp(first, last + 1) - first + 2);
            let culprit = culprits
                .iter()
                .position(|it| it.is_some_and(|it| std::ptr::eq(it, span)));
            let class = if culprit.is_some() {
                " class=\"culprit\""
            } else {
                ""
            };
            write!(
                html,
                "<div{class} style=\"grid-area:{top}/{column}/{bottom}\" title=\"{}\">",
                Text(&span.origin)
            )?;
            write!(html, "{}", Text(&span.action))?;
            if let Some(index) = culprit {
                write_mark(html, fault, index)?;
            }
            writeln!(html, "</div>")?;
        }
    }
    writeln!(html, "</div>")
}

/// The last span in which `culprit`'s partition, or one of its engines, runs the culprit's op.
fn span_of<'a>(tracks: &[&'a Track], culprit: &Activity) -> Option<&'a Span> {
    let (origin, sentence) = (culprit.origin.as_ref()?.to_string(), culprit.to_string());
    let partition = sentence.strip_suffix(&culprit.action)?.trim_end();
    let own = tracks
        .iter()
        .filter(|track| track.name.split(": ").next() == Some(partition));
    let spans = own
        .flat_map(|track| &track.spans)
        .filter(|span| span.origin == origin);
    spans.max_by_key(|span| (span.start, span.end))
}

/// A culprit's number in the list above. Those of a deadlock are in the order of its wait-for cycle.
fn write_mark(html: &mut String, fault: &Fault, index: usize) -> fmt::Result {
    write!(html, "<p><i>{}</i>", index + 1)?;
    if fault.kind == FaultKind::Deadlock && fault.culprits.len() > 1 {
        write!(
            html,
            " waits for <i>{}</i>",
            (index + 1) % fault.culprits.len() + 1
        )?;
    }
    write!(html, "</p>")
}
