//! Times parsing, passes and printing inside one process, as `triton-opt --time` does for Triton.
//!
//!     in-process FILE PIPELINE RUNS RELEASE
//!
//! Prints the median seconds of each step as JSON. Every run has one thread and a new session, so nothing interned is
//! reused.

use std::time::{Duration, Instant};

use aref::{ParseOptions, Release, Session};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, pipeline, runs, release] = arguments.as_slice() else {
        return Err("usage: in-process FILE PIPELINE RUNS RELEASE".into());
    };
    let mut options = ParseOptions::from(release.parse::<Release>()?);
    options.allow_unregistered = true;

    let runs = (0..runs.parse()?)
        .map(|_| run(path, pipeline, &options))
        .collect::<Result<Vec<_>>>()?;
    let median = |step: fn(&[Duration; 3]) -> Duration| {
        let mut times: Vec<_> = runs.iter().map(step).collect();
        times.sort();
        times[times.len() / 2].as_secs_f64()
    };
    let medians = serde_json::json!({
        "parse": median(|run| run[0]),
        "passes": median(|run| run[1]),
        "print": median(|run| run[2]),
        "total": median(|run| run.iter().sum()),
    });
    println!("{medians}");
    Ok(())
}

/// Reading the file and verifying count towards the steps, as they do for Triton.
fn run(path: &str, pipeline: &str, options: &ParseOptions) -> Result<[Duration; 3]> {
    let session = Session::new().with_threading(false);
    let start = Instant::now();
    let mut module = session.parse(&session.files().load(path)?, options)?.module;
    let parsed = Instant::now();
    session.run(&session.pipeline(pipeline)?, &mut module)?;
    let transformed = Instant::now();
    std::hint::black_box(session.print(&module));
    Ok([parsed - start, transformed - parsed, transformed.elapsed()])
}
