//! What a long-lived process relies on: the interner, the pool, the cache and the recorder.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::{fs, thread};

use aref::ir::Op;
use aref::rewrite::{Pass, PassManager};
use aref::{Job, Module, Pipeline, Release, Session, Source};

/// A module whose types and attributes depend on `size`.
fn module_text(size: usize) -> String {
    format!(
        "tt.func @f(%x: tensor<2x!tt.ptr<i{size}>>) attributes {{size = {size}}} {{ tt.return }}"
    )
}

/// A pass that warns, after calling a function of the test's.
struct Probe<F>(F);

impl<F: Fn() + Send + Sync> Pass for Probe<F> {
    fn name(&self) -> &'static str {
        "probe"
    }

    fn summary(&self) -> &'static str {
        "Warn"
    }

    fn run(
        &self,
        module: &mut Module,
        root: Op,
        manager: &mut PassManager<'_>,
    ) -> aref::ir::Result {
        (self.0)();
        manager.warn(module.error(root, "careful"));
        Ok(())
    }
}

#[test]
fn threads_share_equal_types_and_racing_drops_leak_none() {
    let session = Session::new();
    let context = session.context(Release::LATEST);
    let (baseline, together) = (session.interner().len(), Barrier::new(4));
    let intern_and_drop = || {
        for round in 0..12_500 {
            let make = || context.tensor_type(&[round % 3], context.int_type(7), None);
            let held = make();
            assert_eq!(held, make());
            if round % 50 == 0 {
                let module = session.parse_text("k.mlir", module_text(round as usize + 2));
                together.wait();
                module.unwrap();
            }
        }
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(intern_and_drop))));
    assert_eq!(session.interner().len(), baseline);
    let [here, there] = thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| context.int_type(7)))
            .map(|t| t.join())
    });
    assert_eq!(here.unwrap(), there.unwrap());
}

#[test]
fn one_file_is_one_handle_until_it_changes() {
    let (session, folder) = (Session::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("k.mlir");
    fs::write(&path, "module @a {}").unwrap();
    let first = session.files().load(&path).unwrap();
    assert!(Arc::ptr_eq(
        &first,
        &session
            .files()
            .load(folder.path().join(".").join("k.mlir"))
            .unwrap()
    ));

    let modified = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, "module @b {}").unwrap();
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_eq!(
        (first.text(), session.files().load(&path).unwrap().text()),
        ("module @a {}", "module @b {}")
    );
}

#[test]
fn a_rendered_error_shows_the_line_of_python() {
    let (session, folder) = (Session::new(), tempfile::tempdir().unwrap());
    let python = folder.path().join("kernel.py");
    fs::write(&python, "import triton\ny = tl.load(x)\n").unwrap();
    let error = session
        .parse_text(
            "k.mlir",
            format!("module @a {{}} module @a {{}} loc({python:?}:2:5)"),
        )
        .unwrap_err();
    let rendered = session.render(&error.into()).to_string();
    assert!(
        rendered.contains("kernel.py:2:5: note: compiled from here\ny = tl.load(x)\n    ^\n"),
        "{rendered}"
    );
}

#[test]
fn a_cached_result_is_keyed_by_all_that_decides_it() {
    let session = Session::new();
    let job = |pipeline: &str, release: Release, debug_info: bool| {
        let mut job = Job::new(session.pipeline(pipeline).unwrap());
        (job.parse.release, job.print.debug_info) = (Some(release), debug_info);
        job
    };
    let is_hit = |name: &str, size: usize, job: Job| {
        let before = session.cache().usage().hits;
        session
            .compile(&Source::new(name, module_text(size)), &job)
            .unwrap();
        session.cache().usage().hits > before
    };
    assert!(!is_hit("a", 8, job("fold", Release::V3_9, false)));
    assert!(is_hit(
        "b",
        8,
        job(
            "builtin.module(fold{max-iterations=10})",
            Release::V3_9,
            false
        )
    ));
    assert!(!is_hit("a", 16, job("fold", Release::V3_9, false)));
    assert!(!is_hit(
        "a",
        8,
        job("fold{max-iterations=2}", Release::V3_9, false)
    ));
    assert!(!is_hit("a", 8, job("fold", Release::V3_8, false)));
    assert!(!is_hit("a", 8, job("fold", Release::V3_9, true)));
    assert!(
        !is_hit("b", 8, job("fold", Release::V3_9, true)),
        "locations name the file"
    );
    session.cache().clear();
    assert!(!is_hit("a", 8, job("fold", Release::V3_9, false)));
}

#[test]
fn a_hit_replays_warnings_without_running_the_pass() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    let session = Session::new().with_pass(|| Probe(|| _ = RUNS.fetch_add(1, Ordering::Relaxed)));
    let job = Job::new(session.pipeline("probe").unwrap());
    let warning = |name| {
        session
            .compile(&Source::new(name, "module {}"), &job)
            .unwrap()
            .warnings[0]
            .to_string()
    };
    assert_eq!([warning("a"), warning("a")], ["a:1:1: warning: careful"; 2]);
    assert_eq!(RUNS.load(Ordering::Relaxed), 1);
    assert_eq!(warning("b"), "b:1:1: warning: careful");
}

#[test]
fn a_run_warns_only_where_a_guessed_release_mattered() {
    let session = Session::new();
    let source = Source::new(
        "k.mlir",
        include_str!("../../../lit/opt/Inputs/matmul-3.6-or-3.7.mlir"),
    );
    let warnings = |options, pipeline| {
        let mut module = session.parse(&source, &options).unwrap().module;
        session
            .run(&session.pipeline(pipeline).unwrap(), &mut module)
            .unwrap()
    };
    let [warning] = &warnings(Default::default(), "nvws-lower-aref{num-stages=1}")[..] else {
        panic!("not one")
    };
    assert!(
        warning
            .message()
            .ends_with("read as Triton 3.7 but also fits 3.6: say which with --triton-version")
    );
    assert!(warnings(Release::V3_7.into(), "nvws-lower-aref{num-stages=1}").is_empty());
    assert!(warnings(Default::default(), "cse").is_empty());
}

#[test]
fn the_cache_is_not_locked_while_a_pass_runs() {
    let session = Arc::new(Session::new());
    let inner = Arc::clone(&session);
    let compile_another = move || {
        drop(
            inner
                .compile(&Source::new("inner", ""), &Job::default())
                .unwrap(),
        )
    };
    session
        .compile(
            &Source::new("outer", ""),
            &Job::new(Pipeline::default().with(Probe(compile_another))),
        )
        .unwrap();
    assert_eq!(session.cache().usage().entries, 2);
}

#[test]
fn the_cache_stays_within_its_limit() {
    for (limit, expected_entries) in [(0, 0..1), (10_000, 5..20)] {
        let session = Session::new().with_cache_limit(limit);
        for size in 2..100 {
            session
                .compile(&Source::new("k.mlir", module_text(size)), &Job::default())
                .unwrap();
            assert!(session.cache().usage().bytes <= limit);
        }
        assert!(expected_entries.contains(&session.cache().usage().entries));
    }
}

#[test]
fn a_trace_keeps_any_name_as_text_and_records_nothing_while_off() {
    let (session, name) = (Session::new(), "a\"},{\\\n</script>\u{7}é.mlir");
    let compile = || {
        session
            .compile(&Source::new(name, ""), &Job::default())
            .unwrap()
    };
    compile();
    assert!(session.trace().snapshot().events().is_empty());
    session.trace().start();
    thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(compile))));
    let trace: serde_json::Value = serde_json::from_str(&session.trace().stop().to_json()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events[0]["args"]["name"], name);
    let labels: Vec<_> = events[1..].iter().map(|event| &event["name"]).collect();
    assert_eq!(labels, ["cache hit", "cache hit #2", "cache hit #3"]);
}
