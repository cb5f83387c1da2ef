//! What the driver says of a pattern that is wrong.

use aref_ir::{Module, Op, Result};
use aref_rewrite::{Greedy, Pattern, Rewriter};

use crate::function;

const BODY: &str = "%0 = toy.sub %arg0, %arg1\ntoy.yield(%0)";

struct On<F>(&'static str, F);

impl<F: FnMut(&mut Rewriter<'_>, Op) -> bool> Pattern for On<F> {
    fn op_name(&self) -> Option<&str> {
        Some(self.0)
    }

    fn name(&self) -> &str {
        "mine"
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        Ok(self.1(rewriter, op))
    }
}

fn apply(
    module: &mut Module,
    on: &'static str,
    rewrite: impl FnMut(&mut Rewriter<'_>, Op) -> bool,
) -> String {
    let outcome =
        Greedy::default()
            .checking(true)
            .apply(module, module.root(), &mut [&mut On(on, rewrite)]);
    outcome.map_or_else(|error| error.to_string(), |_| "ok".to_owned())
}

#[test]
fn a_misspelt_op_name_is_an_error_that_suggests_the_right_one() {
    let error = apply(&mut function(22, BODY), "toy.subb", |_, _| false);
    assert!(
        error.contains("pattern 'mine' is for the unknown op 'toy.subb'"),
        "{error}"
    );
    assert!(error.contains("did you mean 'toy.sub'?"), "{error}");
}

#[test]
fn an_op_of_an_unregistered_dialect_is_no_misspelling() {
    assert_eq!(
        apply(&mut function(22, BODY), "joy.sub", |_, _| false),
        "ok"
    );
}

#[test]
fn a_reported_change_that_was_not_made_is_caught() {
    assert_eq!(
        apply(&mut function(22, BODY), "toy.sub", |_, _| true),
        "toy.mlir:3:6: error: on 'toy.sub', pattern 'mine' reported a change, but made none"
    );
}

#[test]
fn a_change_that_was_not_reported_is_caught() {
    let error = apply(&mut function(22, BODY), "toy.sub", |rewriter, op| {
        let unit = rewriter.context().unit_attr();
        rewriter.module_mut().set_attr(op, "seen", unit);
        false
    });
    assert_eq!(
        error,
        "toy.mlir:3:6: error: on 'toy.sub', pattern 'mine' changed the IR, but reported no change"
    );
}

#[test]
fn a_change_that_is_undone_is_none() {
    let outcome = apply(&mut function(22, BODY), "toy.sub", |rewriter, op| {
        let copy = rewriter.clone_op(op, &mut Default::default());
        rewriter.erase(copy);
        false
    });
    assert_eq!(outcome, "ok");
}

#[test]
fn a_pattern_that_leaves_invalid_ir_is_caught() {
    let error = apply(&mut function(22, BODY), "toy.sub", |rewriter, op| {
        rewriter.erase(op);
        true
    });
    assert!(
        error.contains("on 'toy.sub', pattern 'mine' left IR that does not verify"),
        "{error}"
    );
    assert!(error.contains("operand #0 is no longer defined"), "{error}");
}

#[test]
fn a_folder_that_reports_a_change_which_it_did_not_make_is_caught() {
    let error = apply(
        &mut function(22, "%0 = toy.restless %arg0\ntoy.yield(%0)"),
        "toy.sub",
        |_, _| false,
    );
    assert_eq!(
        error,
        "toy.mlir:3:6: error: on 'toy.restless', the folder reported a change, but made none"
    );
}
