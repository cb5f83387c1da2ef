//! A pipeline runs between MLIR's own passes, and its failures are MLIR's diagnostics.

use std::sync::{Arc, Mutex};

use aref::ir::{Module, Op, Result, Severity};
use aref::rewrite::{Pass, PassManager};
use aref::{Pipeline, Release, Session};
use aref_melior::{ArefPass, from_mlir, to_mlir};
use melior::pass::transform;

use crate::{mlir_context, parse};

const KERNEL: &str = r#"module attributes {test.old} {
  tt.func @f(%x: i32) -> i32 {
    %first = tt.get_program_id x : i32 loc("kernel.py":7:3)
    %second = tt.get_program_id x : i32
    %zero = arith.subi %first, %second : i32
    %sum = arith.addi %x, %zero : i32
    tt.return %sum : i32
  }
}"#;

struct Scripted(fn(&mut Module, Op, &mut PassManager<'_>) -> Result);

impl Pass for Scripted {
    fn name(&self) -> &'static str {
        "scripted"
    }

    fn summary(&self) -> &'static str {
        "Does what a test says"
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        self.0(module, root, manager)
    }
}

fn scripted(script: fn(&mut Module, Op, &mut PassManager<'_>) -> Result) -> Pipeline {
    Pipeline::default().with(Scripted(script))
}

fn first_program_id(module: &Module) -> Op {
    module
        .pre_order(module.root())
        .find(|&op| module.name(op) == "tt.get_program_id")
        .unwrap()
}

struct Outcome {
    succeeded: bool,
    text: String,
    /// Errors as MLIR reported them, and warnings as the handler got them.
    messages: Vec<String>,
}

/// Runs `pipeline` on the kernel, and then MLIR's canonicalizer.
fn run(pipeline: Pipeline) -> Outcome {
    let (context, session) = (mlir_context(), Arc::new(Session::new()));
    let messages = Arc::new(Mutex::new(Vec::new()));
    let (errors, warnings) = (Arc::clone(&messages), Arc::clone(&messages));
    context.attach_diagnostic_handler(move |error| {
        errors
            .lock()
            .unwrap()
            .push(format!("{}: {error}", error.location()));
        true
    });
    let pass = ArefPass::new(Arc::clone(&session), pipeline, Release::V3_9)
        .on_warning(move |warning| warnings.lock().unwrap().push(warning.message().to_owned()));

    let manager = melior::pass::PassManager::new(&context);
    manager.add_pass(transform::create_cse());
    manager.add_pass(pass.into());
    manager.add_pass(transform::create_canonicalizer());
    let mut module = to_mlir(&context, &parse(&session, Release::V3_9, KERNEL)).unwrap();
    let succeeded = manager.run(&mut module).is_ok();
    let text = session.print(&from_mlir(&session, &module, Release::V3_9).unwrap());
    Outcome {
        succeeded,
        text,
        messages: messages.lock().unwrap().clone(),
    }
}

fn untouched_kernel() -> String {
    let session = Session::new();
    session.print(&parse(&session, Release::V3_9, KERNEL))
}

#[test]
fn mlir_goes_on_from_what_the_pipeline_did() {
    // MLIR cannot merge the program ids, which it knows nothing about, and CSE alone folds nothing.
    assert_eq!(run(Pipeline::default()).text, untouched_kernel());
    let Outcome {
        succeeded,
        text,
        messages,
    } = run(Session::new().pipeline("cse").unwrap());
    assert!(succeeded && messages.is_empty(), "{messages:?}");
    assert!(
        text.contains("tt.return %arg0") && !text.contains("arith."),
        "{text}"
    );
}

#[test]
fn the_attributes_of_the_module_follow() {
    let outcome = run(scripted(|module, root, _| {
        module.remove_attr(root, "test.old");
        module.set_attr(root, "test.new", module.context().i32_attr(1));
        Ok(())
    }));
    assert!(
        outcome
            .text
            .starts_with("module attributes {test.new = 1 : i32} {"),
        "{}",
        outcome.text
    );
}

#[test]
fn a_failure_is_an_mlir_error_at_the_op_and_changes_nothing() {
    let outcome = run(scripted(|module, root, _| {
        module.remove_attr(root, "test.old");
        Err(module
            .op_error(first_program_id(module), "is unwelcome")
            .with_hint("remove it"))
    }));
    assert!(!outcome.succeeded);
    assert_eq!(
        outcome.messages,
        ["loc(\"kernel.py\":7:3): 'tt.get_program_id' op is unwelcome\nnote: remove it"]
    );
    assert_eq!(outcome.text, untouched_kernel());
}

#[test]
fn a_panic_is_an_mlir_error_too() {
    let outcome = run(scripted(|_, _, _| panic!("out of \0 ideas")));
    assert!(!outcome.succeeded);
    assert_eq!(
        outcome.messages,
        ["loc(\"input.mlir\":1:1): aref panicked: out of \\00 ideas"]
    );
    assert_eq!(outcome.text, untouched_kernel());
}

#[test]
fn warnings_reach_the_handler() {
    let outcome = run(scripted(|module, root, manager| {
        manager.warn(
            module
                .error(root, "mind this")
                .with_severity(Severity::Warning),
        );
        Ok(())
    }));
    assert!(outcome.succeeded);
    assert_eq!(outcome.messages, ["mind this"]);
}
