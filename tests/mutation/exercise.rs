//! What must hold for any text at all. The mutation test and the fuzzer share it.

use aref::{ParseOptions, PrintOptions, Release, Session, Source};

const PIPELINES: [&str; 5] = [
    "cse",
    "fold",
    "nvws-lower-aref",
    "nvws-assign-stage-phase",
    "nvws-lower-warp-group",
];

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

    let mut exact = PrintOptions::default();
    (exact.generic, exact.debug_info) = (true, true);
    let printed = session.print_with(&parsed.module, &exact);
    options.release = Some(parsed.release);
    let again = session
        .parse(&Source::new("printed", &*printed), &options)
        .unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(session.print_with(&again.module, &exact), printed);

    for pipeline in PIPELINES {
        let mut module = parsed.module.clone();
        match session.run(&session.pipeline(pipeline).unwrap(), &mut module) {
            Ok(_) => drop(session.print(&module)),
            Err(error) => assert!(
                !error.to_string().contains("in the output of pass"),
                "{error}"
            ),
        }
    }
    true
}
