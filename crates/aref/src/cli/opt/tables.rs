//! What an opt tool prints besides IR: passes, dialects, dumps, times and statistics.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use aref_ir::decl::Registry;
use aref_rewrite::{PassRegistry, Pipeline, Statistic};

use crate::Dump;
use crate::input::Log;
use crate::render::printable;
use crate::trace::{Event, Phase, Track};

pub(super) fn passes(registry: &PassRegistry) -> String {
    let mut rows = Vec::new();
    for pass in registry.passes() {
        rows.push((format!("--{}", pass.name()), pass.summary()));
        rows.extend(pass.options().iter().map(|option| {
            (
                format!("    {}={}", option.name, option.value),
                option.summary,
            )
        }));
    }
    let width = rows.iter().map(|(flag, _)| flag.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(flag, summary)| format!("{flag:width$}  {summary}\n"))
        .collect()
}

pub(super) fn dialects(registry: &Registry) -> String {
    let mut names: Vec<_> = registry
        .dialects()
        .iter()
        .map(|dialect| dialect.name)
        .collect();
    names.sort_unstable();
    format!("Available Dialects: {}\n", names.join(","))
}

pub(super) fn pipeline(pipeline: &Pipeline) -> String {
    let lines: String = format!("{pipeline:#}")
        .lines()
        .map(|line| printable(line) + "\n")
        .collect();
    format!("Pass Manager with {} passes:\n{lines}", pipeline.len())
}

pub(super) fn dumps(log: &Log) -> String {
    let mut table = String::new();
    for entry in &log.entries {
        let Dump {
            number,
            line,
            moment,
            pass,
            class,
            ..
        } = &entry.dump;
        table += &printable(&format!(
            "{number:>4}  line {line:<7} {moment:<6} {pass} ({class})"
        ));
        table.push('\n');
    }
    table
}

fn banner(title: &str) -> String {
    format!(
        "==={0}===\n{1}\n==={0}===\n",
        "-".repeat(73),
        format!("{title:^79}").trim_end()
    )
}

/// Sums the counts of all inputs.
pub(super) fn statistics(statistics: &[Statistic]) -> String {
    let mut totals: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for statistic in statistics {
        *totals
            .entry(statistic.pass)
            .or_default()
            .entry(statistic.name)
            .or_default() += statistic.count;
    }
    let mut table = banner("... Pass statistics report ...");
    for (pass, counts) in totals {
        table += &format!("{pass}\n");
        table.extend(
            counts
                .iter()
                .map(|(name, count)| format!("  (S) {count:>6} {name}\n")),
        );
    }
    table
}

/// Sums the spans of all inputs that have the same name within the same spans.
pub(super) fn timing(events: &[Event]) -> String {
    let mut names: Vec<&str> = Vec::new();
    // A span's key is the path to it as indices into `names`, which sorts as a tree in the order of first appearance.
    let mut times: BTreeMap<Vec<usize>, Duration> = BTreeMap::new();
    let mut rows: HashMap<(Option<usize>, &str), usize> = HashMap::new();
    let mut open: HashMap<Track, Vec<(usize, Duration)>> = HashMap::new();
    for event in events {
        let stack = open.entry(event.track).or_default();
        match event.phase {
            Phase::Start => {
                let row = *rows
                    .entry((stack.last().map(|&(row, _)| row), &event.name))
                    .or_insert_with(|| {
                        names.push(&event.name);
                        names.len() - 1
                    });
                stack.push((row, event.time));
            }
            Phase::Finish => {
                let path = stack.iter().map(|&(row, _)| row).collect();
                *times.entry(path).or_default() += stack
                    .pop()
                    .map_or(Duration::ZERO, |(_, start)| event.time - start);
            }
            Phase::Instant => {}
        }
    }
    let total: Duration = times
        .iter()
        .filter(|(path, _)| path.len() == 1)
        .map(|(_, time)| *time)
        .sum();
    let row = |time: Duration, depth: usize, name: &str| {
        let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
        format!(
            "  {:>9.6} ({share:>5.1}%)  {}{name}\n",
            time.as_secs_f64(),
            "  ".repeat(depth)
        )
    };
    let mut table = banner("... Execution time report ...");
    table += &format!(
        "  Total Execution Time: {:.6} seconds\n\n  ----Wall Time-----  ----Name----\n",
        total.as_secs_f64()
    );
    table.extend(
        times
            .iter()
            .map(|(path, time)| row(*time, path.len() - 1, names[path[path.len() - 1]])),
    );
    table + &row(total, 0, "Total")
}
