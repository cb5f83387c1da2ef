//! Writes `src/generated/` from the declarations, and fails if that changed it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use aref_dialects::DIALECTS;
use aref_ir::decl::{Arity, AttrDecl, AttrShape, Dialect, OpDecl, Presence, TypeSource, ValueDecl};
use heck::{ToSnakeCase, ToUpperCamelCase};

/// Views of several ops at once: the dialect, the view, and the ops.
const INTERFACES: &[(&str, &str, &[&str])] = &[
    ("nvws", "Enter", &["aref.put.enter", "aref.get.enter"]),
    ("nvws", "Exit", &["aref.put.exit", "aref.get.exit"]),
    (
        "nvws",
        "DescriptorLoadLike",
        &["descriptor_load", "descriptor_gather"],
    ),
    (
        "tt",
        "DescriptorLoadLike",
        &["descriptor_load", "descriptor_gather"],
    ),
    (
        "tt",
        "DescriptorStoreLike",
        &[
            "descriptor_store",
            "descriptor_scatter",
            "descriptor_reduce",
        ],
    ),
    ("ttng", "MmaV5", &["tc_gen5_mma", "tc_gen5_mma_scaled"]),
    (
        "ttng",
        "TmaLoad",
        &["async_tma_copy_global_to_local", "async_tma_gather"],
    ),
    (
        "ttng",
        "TmaStore",
        &[
            "async_tma_copy_local_to_global",
            "async_tma_reduce",
            "async_tma_scatter",
        ],
    ),
];

const KEYWORDS: &[&str] = &["for", "if", "in", "return", "type", "while", "yield"];

const HEADER: &str = "\
// Generated from the declarations by `cargo test --package aref-dialects --test generated`. Do not edit.
#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(unused_imports, clippy::too_many_arguments)]

use aref_ir::{Attr, Block, Region, Regions, Type, Value, Values};
use aref_rewrite::view::OpBuilder;
use aref_rewrite::{Rewriter, op_enum, op_view};
";

#[test]
fn views_and_builders_follow_the_declarations() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/generated");
    let mut stale = Vec::new();
    for dialect in DIALECTS {
        let (path, text) = (folder.join(format!("{}.rs", dialect.name)), file(dialect));
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            std::fs::write(&path, text).unwrap();
            stale.push(dialect.name);
        }
    }
    assert!(
        stale.is_empty(),
        "{stale:?} were out of date and have been written; commit them"
    );
}

fn file(dialect: &Dialect) -> String {
    let mut ops = BTreeMap::<&str, Vec<&OpDecl>>::new();
    for row in dialect.all_ops() {
        ops.entry(&row.name[dialect.name.len() + 1..])
            .or_default()
            .push(row);
    }
    let mut text = String::from(HEADER);
    writeln!(
        text,
        "\nop_enum! {{\n    /// An op of `{}`.\n    AnyOp {{",
        dialect.name
    )
    .unwrap();
    for name in ops.keys() {
        writeln!(text, "        {},", name.to_upper_camel_case()).unwrap();
    }
    text += "    }\n}\n";
    for (name, rows) in &ops {
        text += &view(&name.to_upper_camel_case(), rows);
        text += &builder(name, rows[rows.len() - 1]);
    }
    for (_, name, members) in INTERFACES.iter().filter(|it| it.0 == dialect.name) {
        let rows: Vec<_> = members.iter().flat_map(|op| &ops[op]).copied().collect();
        text += &view(name, &rows);
    }
    text
}

fn identifier(name: &str) -> String {
    let snake = name.replace("NaN", "nan").to_snake_case();
    if KEYWORDS.contains(&&*snake) {
        snake + "_"
    } else {
        snake
    }
}

/// The names of the parts in any of `rows`, each once, with the part as each row has it.
fn merged<'a, T>(
    rows: &[&'a OpDecl],
    parts: fn(&'a OpDecl) -> &'a [T],
    name_of: fn(&T) -> &'static str,
) -> Vec<(&'static str, Vec<Option<&'a T>>)> {
    let mut names = Vec::new();
    for name in rows.iter().rev().flat_map(|row| parts(row)).map(name_of) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let in_each_row = |name| {
        let find = |row| parts(row).iter().find(|part| name_of(part) == name);
        (name, rows.iter().copied().map(find).collect())
    };
    names.into_iter().map(in_each_row).collect()
}

/// The arity that covers a role in every row.
fn widest(roles: &[Option<&ValueDecl>]) -> Arity {
    let arities: Vec<_> = roles
        .iter()
        .map(|role| role.map_or(Arity::Optional, |it| it.arity))
        .collect();
    [Arity::Many, Arity::Optional]
        .into_iter()
        .find(|it| arities.contains(it))
        .unwrap_or(Arity::One)
}

fn by_arity(arity: Arity, [one, optional, many]: [&'static str; 3]) -> &'static str {
    match arity {
        Arity::One => one,
        Arity::Optional => optional,
        Arity::Many => many,
    }
}

const OPERAND_TYPES: [&str; 3] = ["Value", "Option<Value>", "&[Value]"];

fn attr_type(attr: &AttrDecl) -> String {
    match attr.shape {
        AttrShape::Unit | AttrShape::Bool => "bool".into(),
        AttrShape::Enum(cases) => match cases.rust_type {
            Some(path) => {
                // The first and last parts of the path, where the enum is exported.
                let parts: Vec<_> = path.split("::").collect();
                format!(
                    "{}::{}::{}",
                    parts[0].replace("aref_dialects", "crate"),
                    parts[1],
                    parts[parts.len() - 1]
                )
            }
            None => "i64".into(),
        },
        AttrShape::Int(_) => "i64".into(),
        AttrShape::Dialect(_) if attr.default_value().is_some() => "i64".into(),
        AttrShape::String | AttrShape::StringOr(_) | AttrShape::SymbolName | AttrShape::Symbol => {
            "&str".into()
        }
        AttrShape::Ints(_) => "&[i64]".into(),
        AttrShape::Array => "&[Attr]".into(),
        AttrShape::Type => "&Type".into(),
        _ => "&Attr".into(),
    }
}

/// Whether a view can always give `attr`. A default list or string is not stored, so it cannot be borrowed.
fn is_always_there(attr: &AttrDecl) -> bool {
    let is_number = !attr_type(attr).starts_with('&');
    attr.presence == Presence::Required || (is_number && attr.default_value().is_some())
}

fn view(name: &str, rows: &[&OpDecl]) -> String {
    let mut names: Vec<_> = rows.iter().map(|row| format!("{:?}", row.name)).collect();
    names.dedup();
    let mut text = format!("\nop_view! {{\n    {name} = {};\n", names.join(" | "));
    let mut section = |title: &str, lines: Vec<String>| match &lines[..] {
        [] => {}
        [line] => writeln!(text, "    {title} {{ {line}; }}").unwrap(),
        _ => writeln!(
            text,
            "    {title} {{\n        {};\n    }}",
            lines.join(";\n        ")
        )
        .unwrap(),
    };
    let settable = |name: &str, ty: &str| {
        let getter = identifier(name);
        format!(
            "{getter}, set_{}: {ty} = {name:?}",
            getter.trim_end_matches('_')
        )
    };

    let operands = merged(rows, |row| row.operands, |role| role.name).into_iter();
    let line = |(name, roles): (_, Vec<_>)| settable(name, by_arity(widest(&roles), OPERAND_TYPES));
    section("operands", operands.map(line).collect());

    let results = merged(rows, |row| row.results, |role| role.name).into_iter();
    let line = |(name, roles): (_, Vec<_>)| {
        let ty = by_arity(widest(&roles), ["Value", "Option<Value>", "Values"]);
        format!("{}: {ty} = {name:?}", identifier(name))
    };
    section("results", results.map(line).collect());

    let attrs = merged(rows, |row| row.attrs, |attr| attr.name).into_iter();
    let line = |(name, attrs): (_, Vec<Option<&AttrDecl>>)| {
        let ty = attr_type(attrs.iter().flatten().next_back().unwrap());
        if ty == "bool" || attrs.iter().all(|attr| attr.is_some_and(is_always_there)) {
            settable(name, &ty)
        } else {
            settable(name, &format!("Option<{ty}>"))
        }
    };
    section("attrs", attrs.map(line).collect());

    let regions = rows[rows.len() - 1].regions.iter().enumerate();
    let line = |(index, region): (_, &aref_ir::decl::RegionDecl)| {
        let ty = by_arity(region.arity, ["Region", "Region", "Regions"]);
        let mut getter = identifier(region.name);
        if !getter.contains("region") {
            getter += &format!("_{}", ty.to_lowercase());
        }
        format!("{getter}: {ty} = {index}")
    };
    section("regions", regions.map(line).collect());
    text + "}\n"
}

fn is_inferred(row: &OpDecl, result: usize) -> bool {
    let is_required = |role| {
        row.operands
            .get(role)
            .is_some_and(|it: &ValueDecl| it.arity == Arity::One)
    };
    let follows = |source| match source {
        TypeSource::SameAs(role) | TypeSource::DerivedFrom(role, _) => is_required(role),
        TypeSource::Fixed(_) | TypeSource::Attr(_) => true,
    };
    let mut sources = row.type_sources(row.operands.len() + result).into_iter();
    row.infer.is_some() || (row.results[result].arity == Arity::One && sources.any(follows))
}

/// It takes the result types that do not follow, the operands, the required attributes, the regions and the successors.
fn builder(name: &str, row: &OpDecl) -> String {
    let mut parameters = vec!["rewriter: &mut Rewriter".to_owned()];
    let mut steps = String::new();
    let mut take = |parameter: &str, ty: &str, step: String| {
        parameters.push(format!("{parameter}: {ty}"));
        write!(steps, "\n        .{step}").unwrap();
    };
    for (index, role) in row.results.iter().enumerate() {
        if !is_inferred(row, index) {
            let parameter =
                identifier(role.name) + by_arity(role.arity, ["_type", "_type", "_types"]);
            let ty = by_arity(
                role.arity,
                ["Type", "Option<Type>", "impl IntoIterator<Item = Type>"],
            );
            let list = if role.arity == Arity::One {
                format!("[{parameter}]")
            } else {
                parameter.clone()
            };
            take(&parameter, ty, format!("results({:?}, {list})", role.name));
        }
    }
    for role in row.operands {
        let parameter = identifier(role.name);
        take(
            &parameter,
            by_arity(role.arity, OPERAND_TYPES),
            format!("operands({:?}, {parameter})", role.name),
        );
    }
    for attr in row
        .attrs
        .iter()
        .filter(|attr| attr.presence == Presence::Required)
    {
        let parameter = identifier(attr.name);
        take(
            &parameter,
            &attr_type(attr),
            format!("attr({:?}, {parameter})", attr.name),
        );
    }
    if !row.regions.is_empty() {
        take("regions", "&[Region]", "regions(regions)".into());
    }
    if row.successors.1 > 0 {
        take("successors", "&[Block]", "successors(successors)".into());
    }

    let view = name.to_upper_camel_case();
    let start = format!("OpBuilder::new(rewriter, {view}::NAME){steps}\n        ");
    let (returned, body) = match row.results {
        [result] if result.arity == Arity::One => ("Value", format!("{start}.build_value()")),
        _ => (&*view, format!("{view}({start}.build())")),
    };
    let (function, parameters) = (identifier(name), parameters.join(", "));
    format!(
        "\n/// Builds `{}`.\n#[inline]\npub fn {function}({parameters}) -> {returned} {{\n    {body}\n}}\n",
        row.name
    )
}
