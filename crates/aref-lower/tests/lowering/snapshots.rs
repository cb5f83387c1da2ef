//! Whole outputs, for reviewing any change to what the passes write.

use aref_dialects::Release;
use insta::assert_snapshot;

use crate::run;

const INDEXED: &str = include_str!("inputs/hopper_matmul.mlir");
const ANNOTATED: &str = include_str!("inputs/annotated_ring.mlir");
const HANDWRITTEN: &str = include_str!("inputs/hopper_tma_matmul.mlir");

fn output(release: Release, text: &str, pipeline: &str) -> String {
    let (module, mut manager) = run(release, text, pipeline);
    manager
        .take_output()
        .unwrap_or_else(|| aref_text::print(&module, &Default::default()))
}

#[test]
fn indexed() {
    assert_snapshot!(output(Release::V3_4, INDEXED, "nvws-lower-aref"));
}

#[test]
fn indexed_graph() {
    assert_snapshot!(output(Release::V3_4, INDEXED, "print-aref-graph"));
}

#[test]
fn annotated() {
    assert_snapshot!(output(Release::V3_9, ANNOTATED, "nvws-lower-aref"));
}

#[test]
fn handwritten() {
    assert_snapshot!(output(Release::V3_9, HANDWRITTEN, "nvws-lower-aref, cse"));
}

#[test]
fn assigning_stages_first_changes_nothing_in_warp_groups() {
    let in_two_steps = output(
        Release::V3_9,
        HANDWRITTEN,
        "nvws-assign-stage-phase, nvws-lower-aref",
    );
    assert_eq!(
        in_two_steps,
        output(Release::V3_9, HANDWRITTEN, "nvws-lower-aref")
    );
}
