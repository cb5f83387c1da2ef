//! Writes `docs/ops.md` from the declarations, and fails if that changed it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use aref_dialects::Release;
use aref_ir::decl::{
    Arity, AttrDecl, Dialect, EffectKinds, Effects, OpDecl, ParamDecl, Presence, Registry, Traits,
};

const HEAD: &str = "\
# Ops

The ops, types and attributes that aref reads in custom form, and the [releases](releases.md) that have each. An op has a
row for each shape that it has had. `cargo test -p aref-dialects --test reference` generates this page from the
declarations.

| Mark | Meaning |
|---|---|
| `name?` | It may be left out. |
| `name...` | There may be any number. |
| pure | It has no effects, and may run where it would not have. |
| none | It has no effects, but may not always be safe to run. |
| unknown | It is taken to have every effect. |
";

#[test]
fn the_reference_follows_the_declarations() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/ops.md");
    let mut dialects = Release::LATEST.registry().dialects().to_vec();
    dialects.sort_by_key(|dialect| dialect.name);
    let links: Vec<_> = dialects
        .iter()
        .map(|it| format!("[{0}](#{0})", it.name))
        .collect();
    let mut text = format!("{HEAD}\n{}\n", links.join(" · "));
    text.extend(dialects.into_iter().map(section));
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
        std::fs::write(&path, text).unwrap();
        panic!("docs/ops.md was out of date and has been written; commit it");
    }
}

fn section(dialect: &Dialect) -> String {
    let mut text = format!("\n## {}\n\n", dialect.name);
    if dialect.is_partial {
        text += "Its other ops are read in generic form, with `--allow-unregistered-dialect`.\n\n";
    }
    text += "| Op | Releases | Operands | Results | Attributes | Regions | Effects |\n|---|---|---|---|---|---|---|\n";
    for name in BTreeSet::from_iter(dialect.all_ops().map(|op| op.name)) {
        for (releases, cells) in by_release(|registry| registry.op(name).map(cells)) {
            writeln!(text, "| `{name}` | {releases} | {cells} |").unwrap();
        }
    }
    text + &items("Types", '!', dialect.types, Registry::ty)
        + &items("Attributes", '#', dialect.attrs, Registry::attr)
}

fn items(
    title: &str,
    sigil: char,
    rows: &[ParamDecl],
    find: fn(&Registry, &str) -> Option<&'static ParamDecl>,
) -> String {
    let mut items = Vec::new();
    for name in BTreeSet::from_iter(rows.iter().map(|row| row.name)) {
        for (releases, ()) in by_release(|registry| find(registry, name).map(drop)) {
            items.push(match &*releases {
                "all" => format!("`{sigil}{name}`"),
                _ => format!("`{sigil}{name}` ({releases})"),
            });
        }
    }
    if items.is_empty() {
        String::new()
    } else {
        format!("\n{title}: {}.\n", items.join(", "))
    }
}

/// What `describe` says, with each run of releases that it says it of.
fn by_release<T: PartialEq>(describe: impl Fn(&Registry) -> Option<T>) -> Vec<(String, T)> {
    let runs = Release::ALL.chunk_by(|a, b| describe(a.registry()) == describe(b.registry()));
    let described = runs.filter_map(|run| {
        let releases = match run {
            _ if run == Release::ALL => "all".into(),
            [first, .., last] => format!("{first} to {last}"),
            only => only[0].to_string(),
        };
        Some((releases, describe(run[0].registry())?))
    });
    described.collect()
}

fn cells(op: &OpDecl) -> String {
    let attr = |attr: &AttrDecl| match attr.presence {
        Presence::Required => (attr.name, Arity::One),
        _ => (attr.name, Arity::Optional),
    };
    let cells = [
        names(op.operands.iter().map(|role| (role.name, role.arity))),
        names(op.results.iter().map(|role| (role.name, role.arity))),
        names(op.attrs.iter().map(attr)),
        names(op.regions.iter().map(|role| (role.name, role.arity))),
        effects(op),
    ];
    cells.join(" | ")
}

fn names(roles: impl Iterator<Item = (&'static str, Arity)>) -> String {
    let name = |(name, arity)| match arity {
        Arity::One => format!("`{name}`"),
        Arity::Optional => format!("`{name}?`"),
        Arity::Many => format!("`{name}...`"),
    };
    roles.map(name).collect::<Vec<_>>().join(", ")
}

fn effects(op: &OpDecl) -> String {
    let effects = match op.effects {
        Effects::Listed(effects) => effects,
        Effects::Computed(_) => return "depend on the op".into(),
        _ => return "unknown".into(),
    };
    let mut words = Vec::new();
    for effect in effects {
        let verb = match effect.kind {
            EffectKinds::READ => "reads",
            EffectKinds::WRITE => "writes",
            EffectKinds::FREE => "frees",
            _ => "allocates",
        };
        words.push(match (effect.role, effect.resource) {
            (Some(role), _) => format!("{verb} `{role}`"),
            (None, "") => format!("{verb} memory"),
            (None, resource) => format!("{verb} {resource}"),
        });
    }
    if op.traits.contains(Traits::RECURSIVE_EFFECTS) {
        words.push("those of its regions".into());
    }
    match &words[..] {
        [] if op.traits.contains(Traits::SPECULATABLE) => "pure".into(),
        [] => "none".into(),
        _ => words.join(", "),
    }
}
