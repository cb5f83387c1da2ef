use aref_ir::Module;
use aref_rewrite::cse;

use crate::{check, function};

fn run(module: &mut Module) {
    cse(module, module.root());
}

#[track_caller]
fn check_unchanged(mlir: u16, body: &str) {
    check(mlir, body, body, run);
}

#[test]
fn only_commutative_ops_match_with_swapped_operands() {
    let before = "%0 = toy.add %arg0, %arg1  %1 = toy.add %arg1, %arg0
                  %2 = toy.sub %arg0, %arg1  %3 = toy.sub %arg1, %arg0  toy.yield(%0, %1, %2, %3)";
    let after = "%0 = toy.add %arg0, %arg1
                 %2 = toy.sub %arg0, %arg1  %3 = toy.sub %arg1, %arg0  toy.yield(%0, %0, %2, %3)";
    check(22, before, after, run);
}

#[test]
fn attributes_tell_ops_apart() {
    check_unchanged(
        22,
        "%0 = toy.neg %arg0  %1 = toy.neg %arg0 {marked}  toy.yield(%0, %1)",
    );
}

#[test]
fn an_op_serves_the_regions_below_it_but_not_the_ops_after_its_own() {
    let before = "%0 = toy.neg %arg0
                  %1 = toy.scope { %2 = toy.neg %arg0  %3 = toy.abs %arg0  toy.yield(%2, %3) }
                  %4 = toy.abs %arg0  toy.yield(%0, %1, %4)";
    let after = "%0 = toy.neg %arg0
                 %1 = toy.scope { %3 = toy.abs %arg0  toy.yield(%0, %3) }
                 %4 = toy.abs %arg0  toy.yield(%0, %1, %4)";
    check(22, before, after, run);
}

#[test]
fn nothing_enters_a_region_that_may_be_isolated() {
    let body = r#"%0 = toy.const 1  "other.op"() ({ %1 = toy.const 1  toy.yield(%1) }) : () -> ()  toy.yield(%0)"#;
    check_unchanged(22, body);
}

#[test]
fn a_block_sees_its_dominators_but_not_its_siblings() {
    let before = "%0 = toy.neg %arg0  toy.branch %0()() ^a, ^b
                  ^a: %1 = toy.neg %arg0  %2 = toy.abs %arg0  toy.yield(%1, %2)
                  ^b: %3 = toy.abs %arg0  toy.yield(%3)";
    let after = "%0 = toy.neg %arg0  toy.branch %0()() ^a, ^b
                 ^a: %2 = toy.abs %arg0  toy.yield(%0, %2)
                 ^b: %3 = toy.abs %arg0  toy.yield(%3)";
    check(22, before, after, run);
}

#[test]
fn reads_merge_until_something_may_write() {
    let writers = [
        "toy.store(%arg0)",
        r#""other.op"() : () -> ()"#,
        "%s = toy.scope { toy.store()  toy.yield() }",
    ];
    for writer in writers {
        let before = format!(
            "%0 = toy.load %arg0  %1 = toy.load %arg0  {writer}
             %2 = toy.load %arg0  %3 = toy.load %arg0  toy.yield(%0, %1, %2, %3)"
        );
        let after = format!(
            "%0 = toy.load %arg0  {writer}  %2 = toy.load %arg0  toy.yield(%0, %0, %2, %2)"
        );
        check(24, &before, &after, run);
    }
}

#[test]
fn reads_merge_within_one_block_only() {
    let scope = "%1 = toy.scope { %2 = toy.load %arg0  toy.yield(%2) }";
    let before =
        format!("%0 = toy.load %arg0  {scope}  %3 = toy.load %arg0  toy.yield(%0, %1, %3)");
    check(
        22,
        &before,
        &format!("%0 = toy.load %arg0  {scope}  toy.yield(%0, %1, %0)"),
        run,
    );
}

#[test]
fn from_mlir_23_reads_merge_across_a_write_elsewhere() {
    let before = "%0 = toy.load %arg0  toy.print(%0)  %1 = toy.load %arg0  toy.yield(%1)";
    check_unchanged(22, before);
    check(
        23,
        before,
        "%0 = toy.load %arg0  toy.print(%0)  toy.yield(%0)",
        run,
    );
}

#[test]
fn ops_with_equal_regions_merge() {
    let first = "%0 = toy.scope { %a = toy.add %arg0, %arg1  toy.yield(%a) }";
    let seconds = [
        (21, "%b = toy.add %arg0, %arg1"),
        (23, "%b = toy.add %arg1, %arg0"),
        (24, "%b = toy.add %arg0, %arg1  %c = toy.add %arg0, %arg1"),
    ];
    for (since, second) in seconds {
        let before =
            format!("{first}  %1 = toy.scope {{ {second}  toy.yield(%b) }}  toy.yield(%0, %1)");
        check(since, &before, &format!("{first}  toy.yield(%0, %0)"), run);
        let mut earlier = function(since - 1, &before);
        run(&mut earlier);
        let scopes = earlier
            .pre_order(earlier.root())
            .filter(|&op| earlier.name(op) == "toy.scope")
            .count();
        assert_eq!(scopes, if since == 21 { 1 } else { 2 }, "{second}");
    }
}

#[test]
fn one_layer_of_dead_ops_goes_and_allocations_never_merge() {
    let before = "%0 = toy.neg %arg0  %1 = toy.abs %0  %2 = toy.box %arg0
                  %3 = toy.box %arg0  %4 = toy.box %arg0  toy.yield(%3, %4)";
    let after = "%0 = toy.neg %arg0  %3 = toy.box %arg0  %4 = toy.box %arg0  toy.yield(%3, %4)";
    check(22, before, after, |module| {
        let counts = cse(module, module.root());
        assert_eq!((counts.merged, counts.dead), (0, 2));
    });
}
