//! What must hold for any text at all. The mutation test and the fuzzer share it.

use std::time::Duration;

use aref::{ParseOptions, Parsed, PrintOptions, Release, Session, Source, check};

/// Reads `text`, and says whether that worked.
///
/// # Panics
/// If an error has no place, if generic form does not read back as itself, or if a pass makes invalid IR.
pub fn exercise(session: &Session, text: &str, release: Option<Release>) -> bool {
    let mut options = ParseOptions::default();
    (options.release, options.allow_unregistered) = (release, true);
    let parsed = match session.parse(&Source::new("input", text), &options) {
        Ok(parsed) => parsed,
        Err(error) => {
            assert!(
                error.to_string().starts_with("input:"),
                "the error has no place: {error}"
            );
            return false;
        }
    };
    session.print(&parsed.module);
    read_back(session, &parsed, options);
    run_each_pass(session, &parsed);
    check_briefly(session, &parsed);
    true
}

fn read_back(session: &Session, parsed: &Parsed, mut options: ParseOptions) {
    let mut exact = PrintOptions::default();
    (exact.generic, exact.debug_info) = (true, true);
    let printed = session.print_with(&parsed.module, &exact);
    options.release = Some(parsed.release);
    let again = session
        .parse(&Source::new("printed", &*printed), &options)
        .unwrap_or_else(|error| panic!("{error}"));
    // As in MLIR, a sum prints without its grouping, and may simplify further when it is read again.
    if !printed.contains("affine_") {
        assert_eq!(session.print_with(&again.module, &exact), printed);
    }
}

fn run_each_pass(session: &Session, parsed: &Parsed) {
    for pass in session
        .passes()
        .names()
        .filter(|&pass| pass != "check-barriers")
    {
        let mut module = parsed.module.clone();
        match session.run(&session.pipeline(pass).unwrap(), &mut module) {
            Ok(_) => drop(session.print(&module)),
            Err(error) => assert!(
                !error.to_string().contains("in the output of pass"),
                "{error}"
            ),
        }
    }
}

fn check_briefly(session: &Session, parsed: &Parsed) {
    let mut options = check::Options::default();
    (options.time_limit, options.memory_limit) = (Duration::from_millis(20), 8 << 20);
    if let Ok(report) = session.check(&parsed.module, &options) {
        assert!(!report.to_string().is_empty());
    }
}
