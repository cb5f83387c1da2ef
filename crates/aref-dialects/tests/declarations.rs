//! The tables themselves, in every release.

use aref_dialects::{DIALECTS, Release};

#[test]
fn every_format_compiles() {
    let declarations = DIALECTS.iter().flat_map(|dialect| dialect.all_ops());
    let problems: Vec<_> = declarations
        .filter_map(|op| Some((op.name, aref_text::check_format(op).err()?)))
        .collect();
    assert_eq!(problems, []);
}

#[test]
fn every_row_is_used_by_some_release() {
    for op in DIALECTS.iter().flat_map(|dialect| dialect.all_ops()) {
        let is_chosen = |release: &Release| {
            release
                .registry()
                .op(op.name)
                .is_some_and(|chosen| std::ptr::eq(chosen, op))
        };
        assert!(
            Release::ALL.iter().any(is_chosen),
            "a row of '{}' is always overridden",
            op.name
        );
    }
}

#[test]
fn releases_are_read_from_their_names() {
    for &release in Release::ALL {
        assert_eq!(release.to_string().parse(), Ok(release));
    }
    assert_eq!("3.5.1+git1234".parse(), Ok(Release::V3_5));
    let error = "3.40".parse::<Release>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "'3.40' is not a supported Triton release; those are 3.4 to 3.9"
    );
}
