//! One page with every verdict, finding and counterexample. It has no script, and loads nothing.

use std::fmt::{self, Display, Write};

use super::{text, timeline};
use crate::check::{Activity, Finding, Origin, Verdict};
use crate::cli::check::baseline::Identity;
use crate::cli::check::gate::{Judged, Standing};
use crate::cli::check::input::Checked;
use crate::cli::check::status::Status;
use crate::render::printable;

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>aref-check</title>\n<style>\n",
    include_str!("report.css"),
    "</style>\n<h1>aref-check</h1>\n",
);

/// Displays as one line of text, in an element or in a quoted attribute. Everything that comes from an input goes through it.
pub(super) struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&html_escape::encode_quoted_attribute(&printable(
            &self.0.to_string(),
        )))
    }
}

pub(crate) fn page(all: &[Checked], stale: &[Identity]) -> String {
    let mut html = String::from(HEAD);
    write_body(&mut html, all, stale).expect("a string takes any text");
    html + "</html>\n"
}

fn write_body(html: &mut String, all: &[Checked], stale: &[Identity]) -> fmt::Result {
    writeln!(html, "<p>{}</p>", text::summary(all).trim_end())?;
    for entry in stale {
        writeln!(
            html,
            "<p class=\"aside\">Stale in the baseline: {}</p>",
            Text(entry)
        )?;
    }
    let mut gravest_first: Vec<&Checked> = all.iter().collect();
    gravest_first.sort_by_key(|checked| std::cmp::Reverse(Status::of(checked)));
    for checked in gravest_first {
        if let Err(error) = &checked.outcome {
            write_heading(html, Status::Unreadable, checked)?;
            write!(html, "<pre>")?;
            for line in error.to_string().lines() {
                writeln!(html, "{}", Text(line))?;
            }
            writeln!(html, "</pre></section>")?;
        }
        for kernel in checked.kernels() {
            write_kernel(html, checked, kernel)?;
        }
    }
    Ok(())
}

fn write_heading(html: &mut String, status: Status, title: impl Display) -> fmt::Result {
    let status = status.name();
    writeln!(
        html,
        "<section><h2><span class=\"badge {status}\">{status}</span> {}</h2>",
        Text(title)
    )
}

fn write_kernel(html: &mut String, checked: &Checked, kernel: &Judged) -> fmt::Result {
    let report = &kernel.report;
    write_heading(html, Status::of_kernel(kernel), checked.name_of(kernel))?;
    writeln!(html, "<p class=\"aside\">{}</p>", Text(&checked.file))?;
    if !matches!(report.verdict, Verdict::Fault(_)) {
        writeln!(html, "<p>{}</p>", Text(report.headline()))?;
    }
    if let Verdict::Undecided(undecided) = &report.verdict {
        write_origin(html, undecided.origin.as_ref())?;
    }
    for (index, (finding, standing)) in kernel.findings().enumerate() {
        write_finding(html, finding, standing)?;
        // The schedule is that of the verdict, which is the first finding.
        if let (0, Verdict::Fault(fault), Some(schedule)) =
            (index, &report.verdict, &report.schedule)
        {
            timeline::write(html, schedule, fault)?;
        }
        writeln!(html, "</details>")?;
    }
    writeln!(html, "</section>")
}

/// Leaves its element open.
fn write_finding(
    html: &mut String,
    Finding { fault, .. }: &Finding,
    standing: &Standing,
) -> fmt::Result {
    let (class, open) = match standing {
        Standing::Fails => ("error", " open"),
        Standing::Warns => ("warning", ""),
        Standing::InBaseline | Standing::Accepted(_) => ("known", ""),
    };
    writeln!(
        html,
        "<details{open}><summary><span class=\"badge {class}\">{class}</span>"
    )?;
    writeln!(
        html,
        "<b>{}:</b> {}</summary>",
        fault.kind,
        Text(&fault.message)
    )?;
    writeln!(
        html,
        "<p>Arguments: <code>{}</code></p>",
        Text(fault.trigger())
    )?;
    if let Standing::Accepted(Some(reason)) = standing {
        writeln!(html, "<p>Accepted: {}</p>", Text(reason))?;
    }
    writeln!(html, "<ol>")?;
    for culprit in &fault.culprits {
        write_activity(html, culprit)?;
    }
    writeln!(html, "</ol>")?;
    for barrier in &fault.barriers {
        writeln!(html, "<p class=\"aside\">Barrier {}</p>", Text(barrier))?;
    }
    for allocation in &fault.allocations {
        writeln!(html, "<p class=\"aside\">{}</p>", Text(allocation))?;
    }
    if let Some(hint) = &fault.hint {
        writeln!(html, "<p class=\"hint\">{}</p>", Text(hint))?;
    }
    if let Some(fix) = &fault.fix {
        writeln!(
            html,
            "<p class=\"hint\"><b>Fix:</b> {}, and the kernel passes</p>",
            Text(&fix.edit)
        )?;
        write_origin(html, Some(&fix.origin))?;
    }
    Ok(())
}

fn write_activity(html: &mut String, activity: &Activity) -> fmt::Result {
    write!(html, "<li>{}", Text(activity))?;
    for trip in activity.trips.iter().rev() {
        write!(html, "<span class=\"aside\">, in {}</span>", Text(trip))?;
    }
    write_origin(html, activity.origin.as_ref())?;
    writeln!(html, "</li>")
}

fn write_origin(html: &mut String, origin: Option<&Origin>) -> fmt::Result {
    let Some(origin) = origin else {
        return Ok(());
    };
    write!(html, "<pre>")?;
    for source in &origin.source {
        let code = source.text.as_deref().unwrap_or_default();
        writeln!(
            html,
            "<span class=\"aside\">{}:{}</span>  {}",
            Text(&source.file),
            source.line,
            Text(code)
        )?;
    }
    if let Some(line) = origin.ir_line {
        write!(html, "<span class=\"aside\">IR line {line}</span>  ")?;
    }
    write!(html, "{}</pre>", Text(&origin.op))
}
