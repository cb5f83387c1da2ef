use aref_ir::{InsertPoint, Mapping, Module, Op, OpSpec, Result};
use aref_rewrite::{Greedy, Pattern, Rewriter};

use crate::{check, function, print};

fn fold(settings: Greedy) -> impl FnOnce(&mut Module) {
    move |module| {
        settings.apply(module, module.root(), &mut []).unwrap();
    }
}

#[track_caller]
fn check_fold(before: &str, after: &str) {
    check(22, before, after, fold(Greedy::default()));
}

/// Replaces one kind of binary op with another.
struct Rename(&'static str, &'static str);

impl Pattern for Rename {
    fn op_name(&self) -> Option<&str> {
        Some(self.0)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        let spec =
            OpSpec::new(self.1, rewriter.loc(op)).operands(rewriter.operands(op).iter().copied());
        rewriter.replace_with_new(op, spec.result(rewriter.context().i32()));
        Ok(true)
    }
}

#[test]
fn folds_chain_and_their_inputs_go() {
    check_fold(
        "%0 = toy.const 2  %1 = toy.const -2  %2 = toy.add %0, %1  %3 = toy.add %2, %arg0  toy.yield(%3)",
        "toy.yield(%arg0)",
    );
}

#[test]
fn traits_fold() {
    check_fold(
        "%0 = toy.neg %arg0  %1 = toy.neg %0  %2 = toy.abs %1  %3 = toy.abs %2
         %4 = toy.const 1  %5 = toy.add %4, %3  toy.yield(%5)",
        "%4 = toy.const 1  %2 = toy.abs %arg0  %5 = toy.add %2, %4  toy.yield(%5)",
    );
}

#[test]
fn leading_constants_stay_and_later_ones_pile_up_before_them() {
    check_fold(
        "%0 = toy.const 0  %1 = toy.const 1  toy.print(%0, %1)  %2 = toy.const 2
         %s = toy.scope { %3 = toy.const 3  %4 = toy.const 1  toy.yield(%3, %4) }  toy.yield(%2, %s)",
        "%3 = toy.const 3  %2 = toy.const 2  %0 = toy.const 0  %1 = toy.const 1  toy.print(%0, %1)
         %s = toy.scope { toy.yield(%3, %1) }  toy.yield(%2, %s)",
    );
}

#[test]
fn each_setting_can_be_turned_off() {
    let body =
        "toy.print()  %0 = toy.const 1  %1 = toy.const 1  %2 = toy.add %0, %1  toy.yield(%2)";
    let merged = "%0 = toy.const 1  toy.print()  %2 = toy.add %0, %0  toy.yield(%2)";
    check(22, body, merged, fold(Greedy::default().folding(false)));
    check(
        22,
        body,
        "toy.print()  %0 = toy.const 2  toy.yield(%0)",
        fold(Greedy::default().merging_constants(false)),
    );
    let twins = "toy.branch %arg0()() ^a, ^b  ^a: toy.yield()  ^b: toy.yield()";
    check(
        22,
        twins,
        twins,
        fold(Greedy::default().simplifying_regions(false)),
    );
}

#[test]
fn unreachable_blocks_and_dead_cycles_go() {
    check_fold(
        "toy.branch %arg0(%arg1)() ^loop, ^end
         ^loop(%0: i32): %1 = toy.neg %0  toy.print()  toy.branch %arg0(%1)() ^loop, ^end
         ^nowhere: %zero = toy.const 0  %2 = toy.add %2, %zero  toy.yield(%2)
         ^end: toy.yield()",
        "toy.branch %arg0()() ^loop, ^end  ^loop: toy.print()  toy.branch %arg0()() ^loop, ^end  ^end: toy.yield()",
    );
}

#[test]
fn alike_blocks_merge_and_take_their_differences_as_arguments() {
    check_fold(
        "toy.branch %arg0()() ^a, ^b
         ^a: %0 = toy.sub %arg0, %arg0  toy.yield(%0, %arg1)
         ^b: %1 = toy.sub %arg1, %arg1  toy.yield(%1, %arg1)",
        "toy.branch %arg0(%arg0)(%arg1) ^a, ^a  ^a(%x: i32): %0 = toy.sub %x, %x  toy.yield(%0, %arg1)",
    );
}

#[test]
fn merging_goes_on_up_a_chain_within_one_iteration() {
    let chain = |name: &str| {
        let link = |at: usize| {
            format!(
                "^{name}{at}: toy.branch %arg0()() ^{name}{0}, ^{name}{0}\n",
                at + 1
            )
        };
        (0..20).map(link).collect::<String>() + &format!("^{name}20: toy.yield()\n")
    };
    let before = format!(
        "toy.branch %arg0()() ^a0, ^b0\n{}{}",
        chain("a"),
        chain("b")
    );
    let after = format!("toy.branch %arg0()() ^a0, ^a0\n{}", chain("a"));
    check(
        22,
        &before,
        &after,
        fold(Greedy::default().max_iterations(2)),
    );
}

#[test]
fn an_argument_that_always_gets_one_value_goes() {
    check_fold(
        "toy.branch %arg0(%arg1, %arg0)(%arg1, %arg1) ^a, ^a  ^a(%0: i32, %1: i32): toy.yield(%0, %1)",
        "toy.branch %arg0(%arg0)(%arg1) ^a, ^a  ^a(%1: i32): toy.yield(%arg1, %1)",
    );
}

#[test]
fn what_a_pattern_builds_is_folded_in_the_same_iteration() {
    let before = "%0 = toy.const 0  %1 = toy.sub %arg0, %0  toy.yield(%1)";
    check(22, before, "toy.yield(%arg0)", |module| {
        let counts = Greedy::default()
            .apply(
                module,
                module.root(),
                &mut [&mut Rename("toy.sub", "toy.add")],
            )
            .unwrap();
        assert_eq!(
            (
                counts.iterations,
                counts.rewritten,
                counts.folded,
                counts.erased
            ),
            (2, 1, 1, 1)
        );
    });
}

#[test]
fn the_iteration_limit_is_reported() {
    let mut module = function(22, "%0 = toy.neg %arg0  toy.yield()");
    let root = module.root();
    let error = Greedy::default()
        .max_iterations(1)
        .apply(&mut module, root, &mut [])
        .unwrap_err();
    assert_eq!(
        error.message(),
        "the greedy rewrite did not converge within 1 iterations"
    );
}

#[test]
fn patterns_that_undo_each_other_are_stopped() {
    let mut module = function(22, "%0 = toy.sub %arg0, %arg1  toy.yield(%0)");
    let (root, mut there, mut back) = (
        module.root(),
        Rename("toy.sub", "toy.add"),
        Rename("toy.add", "toy.sub"),
    );
    let error = Greedy::default()
        .apply(&mut module, root, &mut [&mut there, &mut back])
        .unwrap_err();
    assert_eq!(
        error.message(),
        "the greedy rewrite did not converge within 3000 rewrites"
    );
}

#[test]
fn the_error_of_a_pattern_stops_the_driver() {
    let mut module = function(22, "toy.yield()");
    let root = module.root();
    let mut refuse = |rewriter: &mut Rewriter, op: Op| Err(rewriter.op_error(op, "is refused"));
    let error = Greedy::default()
        .apply(&mut module, root, &mut [&mut refuse])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "toy.mlir:1:1: error: 'toy.func' op is refused"
    );
}

#[test]
fn the_insertion_point_keeps_the_order_and_outlives_its_anchor() {
    let mut module = function(
        22,
        "toy.store()  toy.print(%arg0)  toy.print(%arg1)  toy.yield()",
    );
    let ops: Vec<Op> = module.post_order(module.root()).collect();
    let mut rewriter = Rewriter::new(&mut module, InsertPoint::After(ops[0]));
    rewriter.clone_op(ops[2], &mut Mapping::default());
    rewriter.erase(ops[1]);
    rewriter.move_op(ops[2], InsertPoint::Before(ops[0]));
    rewriter.build(OpSpec::new("toy.store", rewriter.loc(ops[0])));
    let expected = function(
        22,
        "toy.print(%arg1)  toy.store()  toy.print(%arg1)  toy.store()  toy.yield()",
    );
    assert_eq!(print(&module), print(&expected));
}
