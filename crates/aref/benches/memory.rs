//! Shows that a session's memory stays flat over 100,000 modules with distinct types, and fails if it does not.
//!
//!     cargo bench -p aref --bench memory

use aref::{Job, Session, Source};

const MODULES: usize = 100_000;
const SAMPLES: usize = 10;
/// Small enough to be full by the first sample.
const CACHE_BYTES: usize = 4 << 20;
const ALLOWED_GROWTH_KIB: u64 = 1024;

/// A module with three types and an attribute that no other has.
fn module_text(index: usize) -> String {
    let tensor = format!("tensor<{index}xi32>");
    format!(
        "tt.func @f(%x: {tensor}, %v: vector<{index}xf32>) attributes {{id = {index}}} {{
           %0 = arith.addi %x, %x : {tensor}
           tt.return
         }}"
    )
}

/// `None` on a system with no `/proc`.
fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| {
        line.strip_prefix("VmRSS:")?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    })
}

fn main() -> aref::Result {
    let session = Session::new().with_cache_limit(CACHE_BYTES);
    let job = Job::new(session.pipeline("cse")?);
    let mut samples = Vec::new();
    println!(
        "{:>8} {:>9} {:>10} {:>13}",
        "modules", "interned", "cache KiB", "resident KiB"
    );
    for count in 1..=MODULES {
        session.compile(&Source::new("kernel.mlir", module_text(count)), &job)?;
        if count % (MODULES / SAMPLES) == 0 {
            let (interned, cache, resident) = (
                session.interner().len(),
                session.cache().usage().bytes,
                resident_kib(),
            );
            println!(
                "{count:>8} {interned:>9} {:>10} {:>13}",
                cache >> 10,
                resident.map_or("?".into(), |kib| kib.to_string())
            );
            samples.push((interned, resident));
        }
    }
    let (first, last) = (samples[0], samples[SAMPLES - 1]);
    assert_eq!(first.0, last.0, "the interner grew");
    assert!(
        last.1 <= first.1.map(|kib| kib + ALLOWED_GROWTH_KIB),
        "resident memory grew"
    );
    Ok(())
}
