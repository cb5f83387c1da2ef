//! Which release a text is read as.

use aref_dialects::{Release, detect, untried_releases};
use aref_ir::{Interner, Source};

const TTGIR: &str = r#"module attributes {"ttg.num-warps" = 4 : i32} {}"#;
const MARKED: &str = r#"module attributes {"ttg.num-warps" = 4 : i32, "ttng.two-ctas" = false} {}"#;

/// The release that `text` is read as, followed by the others that fit; or else the error.
fn fits(text: &str) -> String {
    let (source, interner) = (Source::new("k.mlir", text), Interner::default());
    let context = |release: Release| release.context(&interner);
    match detect(&source, 0..text.len(), context) {
        Ok((taken, _)) => {
            let parses =
                |&release: &Release| aref_text::parse(&context(release), &source, ..).is_ok();
            let others = untried_releases(&source, &(0..text.len()), taken)
                .into_iter()
                .filter(parses)
                .map(Release::name);
            std::iter::once(taken.name())
                .chain(others)
                .collect::<Vec<_>>()
                .join(" ")
        }
        Err(error) => error.to_string(),
    }
}

fn function(body: &str) -> String {
    format!("tt.func @f() {{\n{body}\ntt.return\n}}\n")
}

#[test]
fn the_newest_release_that_fits_is_taken() {
    assert_eq!(fits(""), "3.9 3.8 3.7 3.6 3.5 3.4");
    assert_eq!(fits(&function("ttg.barrier local")), "3.9 3.8 3.7");
    assert_eq!(fits(&function("ttg.local_barrier")), "3.6");
    assert_eq!(
        fits("tt.func private @f(!tt.ptr<i8, 0>)"),
        "3.8 3.7 3.6 3.5 3.4"
    );
    assert_eq!(
        fits("#a = #ttng.tensor_memory_encoding<blockM = 128, blockN = 8, unpacked = true>"),
        "3.5 3.4"
    );
}

#[test]
fn a_release_must_also_verify_the_module() {
    let text = function("ttng.cluster_wait");
    assert_eq!(fits(&text), "3.6 3.5 3.4", "later releases want a cluster");
}

#[test]
fn ttgir_is_told_by_its_mark() {
    assert_eq!(fits(MARKED), "3.9");
    assert_eq!(fits(TTGIR), "3.8 3.7 3.6 3.5 3.4");
}

#[test]
fn syntax_counts_for_more_than_the_mark() {
    assert_eq!(
        fits(&format!("{TTGIR}\n{}", function("tt.grid_dependency_wait"))),
        "3.9"
    );
    assert_eq!(
        fits(&format!("{MARKED}\n{}", function("ttg.local_barrier"))),
        "3.6"
    );
}

#[test]
fn the_error_is_that_of_the_release_that_got_furthest() {
    let error = fits(&function("ttg.local_barrier\nttg.barrier local"));
    assert!(
        error.starts_with("k.mlir:3:1: error: custom op 'ttg.barrier' is unknown"),
        "{error}"
    );
    assert!(
        error.contains("'ttg.barrier' is known to Triton 3.7, 3.8 and 3.9"),
        "{error}"
    );
    assert!(error.contains("read as Triton 3.6"), "{error}");
}
