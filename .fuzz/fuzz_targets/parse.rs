//! Any bytes, read as whichever release fits, then printed and transformed.

#![no_main]

#[path = "../../tests/mutation/exercise.rs"]
mod exercise;

use std::sync::LazyLock;

use aref::Session;

static SESSION: LazyLock<Session> = LazyLock::new(Session::new);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(&SESSION, &String::from_utf8_lossy(bytes), None);
});
