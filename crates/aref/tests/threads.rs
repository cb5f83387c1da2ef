//! A large module gives the same text, warnings and errors on several threads as on one.

use aref::{Job, Session, Source};

/// `count` copies of the tutorial's two-consumer kernel, and then `more`.
fn functions(count: usize, more: &str) -> String {
    let kernel = include_str!("../../../docs/examples/two_consumers.mlir")
        .trim_end()
        .strip_suffix('}')
        .unwrap();
    let (head, function) = kernel.split_once("  tt.func public @").unwrap();
    let copies = (0..count).map(|index| format!("  tt.func public @copy{index}_{function}"));
    format!("{head}{}{more}}}", String::from_iter(copies))
}

/// What both kinds of session make of `text`.
#[track_caller]
fn agreed(text: &str, pipeline: &str, configure: fn(&mut Job)) -> String {
    let [one, several] = [false, true].map(|is_multithreaded| {
        let session = Session::new().with_threading(is_multithreaded);
        let mut job = Job::new(session.pipeline(pipeline).unwrap());
        configure(&mut job);
        match session.compile(&Source::new("many.mlir", text), &job) {
            Ok(output) => output
                .warnings
                .iter()
                .map(ToString::to_string)
                .chain([output.text.clone()])
                .collect(),
            Err(error) => error.to_string(),
        }
    });
    assert!(one == several, "the results differ");
    one
}

const LOWER: &str = "nvws-lower-aref, nvws-lower-warp-group, cse";
const COPIES: usize = 160;

#[test]
fn every_form_of_output_is_the_same() {
    let text = functions(COPIES, "");
    let module = Session::new().parse_text("many.mlir", &text).unwrap();
    let is_shared_out = module.read_in_parallel(module.root(), <[_]>::len).is_some();
    assert!(is_shared_out || std::thread::available_parallelism().unwrap().get() == 1);

    for configure in [
        |_: &mut Job| {},
        |job: &mut Job| (job.print.generic, job.print.debug_info) = (true, true),
    ] {
        assert_eq!(
            agreed(&text, LOWER, configure)
                .matches("ttg.warp_return")
                .count(),
            2 * COPIES
        );
    }
}

#[test]
fn a_call_may_cross_from_one_run_of_functions_to_another() {
    let callee = "tt.func @callee() { tt.return }\n";
    let text = functions(
        COPIES,
        "tt.func @caller() { tt.call @callee() : () -> () tt.return }",
    );
    assert!(agreed(&text, LOWER, |_| {}).contains("'@callee' does not reference a valid symbol"));
    let text = text.replacen("  tt.func public", &format!("{callee}tt.func public"), 1);
    assert!(agreed(&text, LOWER, |_| {}).contains("tt.call @callee"));
}

#[test]
fn the_first_error_is_reported() {
    let text = functions(COPIES, "").replace("async_op<tma_load>", "async_op<cp_async>");
    let first_copy_ends = text[..text.find("@copy1_").unwrap()].lines().count();
    let error = agreed(&text, LOWER, |_| {});
    assert!(
        error.split(':').nth(1).unwrap().parse::<usize>().unwrap() < first_copy_ends,
        "{error}"
    );
}

#[test]
fn what_only_the_whole_module_shows_is_seen() {
    for (more, expected) in [
        (
            "  tt.func private @copy0_sum_and_max()\n",
            "redefinition of symbol",
        ),
        (
            "  tt.func @old(%d: !tt.tensordesc<tensor<8xf16>>) {\n    tt.return\n  }\n",
            "error",
        ),
        (
            "  %loose = arith.constant 7 : i32\n",
            "  %c7_i32 = arith.constant 7",
        ),
        ("}\nmodule {\n", "  }\n  module {\n  }\n}"),
    ] {
        assert!(
            agreed(&functions(COPIES, more), "", |_| {}).contains(expected),
            "{more}"
        );
    }
}
