//! Where the types that a format leaves out come from.

pub(crate) use aref_ir::decl::TypeSource;
use aref_ir::decl::{OpDecl, TypeRule};

/// The parser tracks roles in the bits of a `u64`.
const MOST_ROLES: usize = 64;

/// The sources of each role, through the operands and then the results.
pub(super) fn type_sources(decl: &OpDecl) -> Result<Vec<Vec<TypeSource>>, String> {
    let count = decl.operands.len() + decl.results.len();
    if count > MOST_ROLES {
        return Err(format!("it has more than {MOST_ROLES} roles"));
    }
    for rule in decl.rules {
        let names = match *rule {
            TypeRule::Same(names) => names,
            TypeRule::Derived(target, source, _) | TypeRule::Assumed(target, source, _) => {
                &[target, source]
            }
            _ => &[],
        };
        for name in names {
            if decl.role_number(name).is_none() && decl.attr(name).is_none() {
                return Err(format!("a type rule names the unknown role '{name}'"));
            }
        }
    }
    let sources_of = |role| decl.type_sources(role).into_vec();
    Ok((0..count).map(sources_of).collect())
}
