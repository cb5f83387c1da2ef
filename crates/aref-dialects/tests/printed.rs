//! Every op of Triton's own dialects, in every release that has it.
//!
//! The files in `printed/` hold modules as Triton prints them. Each starts with the releases that print it so.

use std::collections::BTreeSet;

use aref_dialects::Release;
use aref_ir::{Module, Source};
use aref_text::PrintOptions;

const FILES: [(&str, &str); 5] = [
    ("tt", include_str!("printed/tt.mlir")),
    ("ttg", include_str!("printed/ttg.mlir")),
    ("ttng", include_str!("printed/ttng.mlir")),
    ("nvws", include_str!("printed/nvws.mlir")),
    ("gluon", include_str!("printed/gluon.mlir")),
];

/// The modules that `release` prints.
fn samples(release: Release) -> impl Iterator<Item = &'static str> {
    FILES
        .iter()
        .flat_map(|(_, file)| file.split("\n// -----\n"))
        .filter_map(move |sample| {
            let (heading, text) = sample.split_once('\n').unwrap();
            let (first, last) = heading
                .trim_start_matches("// ")
                .split_once(" to ")
                .unwrap();
            (first.parse().unwrap()..=last.parse().unwrap())
                .contains(&release)
                .then_some(text)
        })
}

fn parse(release: Release, text: &str) -> Module {
    let parsed = aref_text::parse(
        &release.context(&Default::default()),
        &Source::new("sample", text),
        ..,
    );
    parsed.unwrap_or_else(|error| panic!("{release}: {error}\n{text}"))
}

#[test]
fn custom_and_generic_form_give_back_what_triton_printed() {
    let (custom, mut generic) = (PrintOptions::default(), PrintOptions::default());
    generic.generic = true;
    for &release in Release::ALL {
        for text in samples(release) {
            let module = parse(release, text);
            assert_eq!(aref_text::print(&module, &custom), text, "{release}");
            let through_generic = parse(release, &aref_text::print(&module, &generic));
            assert_eq!(
                aref_text::print(&through_generic, &custom),
                text,
                "{release}, through generic form"
            );
        }
    }
}

#[test]
fn every_op_has_a_sample() {
    for &release in Release::ALL {
        let ops = release
            .registry()
            .ops()
            .filter(|op| FILES.iter().any(|(dialect, _)| op.dialect() == *dialect));
        let mut missing: BTreeSet<_> = ops.map(|op| op.name).collect();
        for module in samples(release).map(|text| parse(release, text)) {
            module
                .pre_order(module.root())
                .for_each(|op| _ = missing.remove(module.name(op)));
        }
        assert!(missing.is_empty(), "{release} has no sample of {missing:?}");
    }
}
