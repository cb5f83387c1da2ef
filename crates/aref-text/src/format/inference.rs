//! Where the types that a format leaves out come from.

use aref_ir::decl::{OpDecl, Traits, TypeRule};
use aref_ir::{Context, Type};

/// One way to find a role's type. Roles are numbered through the operands and then the results.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeSource {
    Fixed(fn(&Context) -> Type),
    SameAs(usize),
    DerivedFrom(usize, fn(&Context, &Type) -> Option<Type>),
    Attr(&'static str),
}

/// The parser tracks roles in the bits of a `u64`.
const MOST_ROLES: usize = 64;

pub(super) fn type_sources(decl: &OpDecl) -> Result<Vec<Vec<TypeSource>>, String> {
    let roles = || decl.operands.iter().chain(decl.results);
    let count = roles().count();
    if count > MOST_ROLES {
        return Err(format!("it has more than {MOST_ROLES} roles"));
    }
    let index_of = |name: &str| {
        roles()
            .position(|role| role.name == name)
            .ok_or_else(|| format!("a type rule names the unknown role '{name}'"))
    };
    let mut sources: Vec<Vec<_>> = roles()
        .map(|role| Vec::from_iter(role.constraint.fixed.map(TypeSource::Fixed)))
        .collect();
    let mut equate = |members: &[usize], attrs: &[&'static str]| {
        for &member in members {
            sources[member].extend(attrs.iter().map(|name| TypeSource::Attr(name)));
            sources[member].extend(
                members
                    .iter()
                    .filter(|&&other| other != member)
                    .map(|&other| TypeSource::SameAs(other)),
            );
        }
    };
    if decl.traits.contains(Traits::SAME_TYPE) {
        equate(&Vec::from_iter(0..count), &[]);
    } else if decl.traits.contains(Traits::SAME_OPERAND_TYPE) {
        equate(&Vec::from_iter(0..decl.operands.len()), &[]);
    }
    for rule in decl.rules {
        if let TypeRule::Same(names) = rule {
            let (attrs, values): (Vec<_>, Vec<_>) =
                names.iter().partition(|name| decl.attr(name).is_some());
            equate(
                &values
                    .into_iter()
                    .map(index_of)
                    .collect::<Result<Vec<_>, _>>()?,
                &attrs,
            );
        }
    }
    for rule in decl.rules {
        if let TypeRule::Derived(target, source, map) | TypeRule::Assumed(target, source, map) =
            *rule
        {
            sources[index_of(target)?].push(TypeSource::DerivedFrom(index_of(source)?, map));
        }
    }
    Ok(sources)
}
