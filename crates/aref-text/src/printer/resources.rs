//! The `{-# ... #-}` section.

use aref_ir::syntax::WriterExt;
use aref_ir::{Attr, AttrKind, Param, Resource, ResourceSection, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::buffer::{Filler, Key};

/// The section for `resources`, or nothing. `printed` is all that the module's text holds, in order.
///
/// As in MLIR, the blobs of `dense_resource` constants come in the order of their first use, and go with their last.
/// As in Triton, a reproducer is left out: its pipeline is for the IR that was read.
pub(super) fn section(resources: &[Resource], printed: &[Key]) -> String {
    if resources.is_empty() {
        return String::new();
    }
    let (mut first_uses, mut may_hide_uses) = (FxHashMap::default(), false);
    for (index, key) in printed.iter().enumerate() {
        match key {
            Filler::Attr(attr, _) => match attr.kind() {
                AttrKind::DenseResource { key, .. } => {
                    _ = first_uses.entry(&**key).or_insert(index)
                }
                _ => may_hide_uses |= attr_hides_use(attr),
            },
            Filler::Type(ty, _) => may_hide_uses |= type_hides_use(ty),
            _ => {}
        }
    }

    let (mut groups, mut kept) = (FxHashMap::default(), Vec::new());
    for (index, resource) in resources.iter().enumerate() {
        let group = (resource.section, &*resource.group);
        let place = match first_uses.get(&*resource.key) {
            _ if resource.is_of_reproducer() => continue,
            _ if group != (ResourceSection::Dialect, "builtin") => index,
            Some(&first_use) => first_use,
            None if may_hide_uses => usize::MAX,
            None => continue,
        };
        let group_place = *groups.entry(group).or_insert(index);
        kept.push(((resource.section, group_place, place), resource));
    }
    kept.sort_by_key(|&(place, _)| place);
    let kept: Vec<_> = kept.into_iter().map(|(_, resource)| resource).collect();
    write(&kept)
}

fn write(resources: &[&Resource]) -> String {
    let entry = |resource: &&Resource| {
        let mut text = String::from("      ");
        text.name(&resource.key);
        text.push_str(": ");
        text.attr(&resource.value);
        text
    };
    let group = |entries: &[&Resource]| {
        let mut name = String::new();
        name.name(&entries[0].group);
        format!(
            "    {name}: {{\n{}\n    }}",
            lines(entries.iter().map(entry))
        )
    };
    let section = |entries: &[&Resource]| {
        let groups = entries.chunk_by(|a, b| a.group == b.group).map(group);
        format!(
            "  {}: {{\n{}\n  }}",
            entries[0].section.name(),
            lines(groups)
        )
    };
    match lines(
        resources
            .chunk_by(|a, b| a.section == b.section)
            .map(section),
    ) {
        sections if sections.is_empty() => sections,
        sections => format!("\n{{-#\n{sections}\n#-}}\n"),
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",\n")
}

/// Whether it is of an unregistered dialect, and has a `dense_resource` in its text.
fn attr_hides_use(attr: &Attr) -> bool {
    match attr.kind() {
        AttrKind::Opaque { text, .. } => has_use(text),
        AttrKind::OpaqueParts { parts, .. } => parts.iter().filter_map(Param::as_text).any(has_use),
        _ => false,
    }
}

fn type_hides_use(ty: &Type) -> bool {
    match ty.kind() {
        TypeKind::Opaque(text) => has_use(text),
        TypeKind::OpaqueParts(parts) => parts.iter().filter_map(Param::as_text).any(has_use),
        _ => false,
    }
}

fn has_use(text: &str) -> bool {
    text.contains("dense_resource")
}
