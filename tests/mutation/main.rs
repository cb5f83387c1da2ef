//! Seeded, token-level damage to the lit tests, the examples and the corpus: none of it may cause a panic.
//!
//! `AREF_MUTATIONS` sets how many mutants of each module to try, and `AREF_MUTATE` another folder to take them from.

mod exercise;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use aref::{ParseOptions, Session, Source};
use fastrand::Rng;

const AWKWARD_TOKENS: [&str; 12] = [
    "0",
    "-1",
    "2147483648",
    "9223372036854775807",
    "i1",
    "f32",
    "index",
    "?",
    "{}",
    "[]",
    "\"é\"",
    "array<i32>",
];

fn files_under(folder: &Path, files: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files_under(&path, files);
        } else if path.extension().is_some_and(|extension| {
            ["mlir", "ttir", "ttgir"]
                .iter()
                .any(|ours| extension == *ours)
        }) {
            files.push(path);
        }
    }
}

/// Names with their sigils, numbers, and single other characters.
fn tokens(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_.%#!^@".contains(c);
    let mut tokens = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let goes_on = |c: char| {
            if first.is_ascii_digit() {
                c.is_ascii_digit()
            } else {
                is_word(first) && is_word(c)
            }
        };
        let token;
        (token, rest) = rest.split_at(
            rest.find(|c| !goes_on(c))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        );
        tokens.push(token);
    }
    tokens
}

fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<Vec<&str>> = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(tokens)
        .collect();
    let (line, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let at = rng.usize(..lines[line].len());
    // A token that starts alike is often of the same kind, and so gets past the parser.
    let like = |token: &str| {
        token
            .chars()
            .next()
            .map(|first| if first.is_ascii_digit() { '0' } else { first })
    };
    let kin: Vec<&str> = lines
        .iter()
        .flatten()
        .copied()
        .filter(|token| like(token) == like(lines[line][at]))
        .collect();
    match rng.u8(..10) {
        0 => drop(lines.remove(line)),
        1 => lines.insert(other, lines[line].clone()),
        2 => lines.swap(line, other),
        3 => lines[line].truncate(at),
        4 => {
            let end = lines[line].len().min(at + rng.usize(1..6));
            lines[line].drain(at..end);
        }
        5 => lines[line][at] = AWKWARD_TOKENS[rng.usize(..AWKWARD_TOKENS.len())],
        _ => lines[line][at] = kin[rng.usize(..kin.len())],
    }
    lines.iter().map(|line| line.concat() + "\n").collect()
}

#[test]
fn damaged_input_is_refused_or_handled() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = std::env::var_os("AREF_MUTATE").map_or(
        vec![
            root.join("lit"),
            root.join("docs"),
            root.join("tests/corpus"),
        ],
        |own| vec![own.into()],
    );
    let rounds = std::env::var("AREF_MUTATIONS").map_or(6, |rounds| rounds.parse().unwrap());
    let mut files = Vec::new();
    folders
        .iter()
        .for_each(|folder| files_under(folder, &mut files));
    files.sort();

    let (session, mut rng) = (Session::new(), Rng::with_seed(rounds));
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    let (mut accepted, mut refused, mut failures) = (0, 0, Vec::new());
    for file in &files {
        for part in fs::read_to_string(file).unwrap().split("// -----") {
            let Ok(parsed) = session.parse(&Source::new("seed", part), &options) else {
                continue;
            };
            let mut print = aref::PrintOptions::default();
            for _ in 0..rounds {
                (print.generic, print.implicit_terminators) = (rng.bool(), true);
                let mutant = mutate(&session.print_with(&parsed.module, &print), &mut rng);
                match catch_unwind(AssertUnwindSafe(|| {
                    exercise::exercise(&session, &mutant, Some(parsed.release))
                })) {
                    Ok(true) => accepted += 1,
                    Ok(false) => refused += 1,
                    Err(_) => {
                        let name = format!("mutant{}.{}.mlir", failures.len(), parsed.release);
                        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                        fs::write(&kept, mutant).unwrap();
                        failures.push(kept);
                    }
                }
            }
        }
    }
    assert!(
        failures.is_empty(),
        "these mutants cause a panic: {failures:#?}"
    );
    assert!(
        accepted * 20 > refused && refused * 20 > accepted,
        "{accepted} accepted and {refused} refused"
    );
}
