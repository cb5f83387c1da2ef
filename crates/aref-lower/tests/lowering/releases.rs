//! A release is reported as differing exactly where its output does.

use aref_dialects::Release;

use crate::run;

const RELEASES: [Release; 4] = [Release::V3_6, Release::V3_7, Release::V3_8, Release::V3_9];
const RING: &str = include_str!("inputs/annotated_ring.mlir");

/// The releases that `release` names as differing, after checking that against what they all make of `text`.
fn differing(release: Release, text: &str) -> Vec<Release> {
    let lower = |release| run(release, text, "nvws-lower-aref");
    let output = |release| aref_text::print(&lower(release).0, &Default::default());
    let (_, manager) = lower(release);
    let is_named = |other: &Release| {
        manager
            .version_differences()
            .iter()
            .any(|(version, _)| *version == other.version())
    };
    let named: Vec<Release> = RELEASES.into_iter().filter(is_named).collect();
    assert_eq!(
        named,
        RELEASES
            .into_iter()
            .filter(|&other| output(other) != output(release))
            .collect::<Vec<_>>()
    );
    named
}

#[test]
fn none_differs_on_a_plain_ring() {
    assert!(
        RELEASES
            .into_iter()
            .all(|release| differing(release, RING).is_empty())
    );
}

#[test]
fn code_after_the_last_use_tells_3_9_apart() {
    let text = RING.replace("tt.return", "\"test.later\"() : () -> ()\n tt.return");
    assert_eq!(differing(Release::V3_7, &text), [Release::V3_9]);
    assert_eq!(differing(Release::V3_9, &text), RELEASES[..3]);
}

#[test]
fn the_order_of_two_teardowns_tells_3_9_apart() {
    let second = "%spare = ttg.local_alloc : () -> !ring
        %other = nvws.aref.create %spare : <[!ring]>
        scf.for %i = %c0 to %n step %c128 : i32 {
        %view, %token = nvws.aref.put.enter %other {ttg.partition = array<i32: 1>} : <[!ring]> -> !slot, !ttg.async.token";
    let text = RING.replace("scf.for %i = %c0 to %n step %c128 : i32 {", second);
    assert_eq!(differing(Release::V3_8, &text), [Release::V3_9]);
    assert_eq!(differing(Release::V3_9, &text), RELEASES[..3]);
}
