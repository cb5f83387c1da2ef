//! Where a type that is left out comes from. The parser and the builders both ask here.

use smallvec::SmallVec;

use super::{OpDecl, Traits, TypeRule};
use crate::{Context, Type};

/// One way to find a role's type. Roles are numbered through the operands and then the results.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum TypeSource {
    Fixed(fn(&Context) -> Type),
    SameAs(usize),
    DerivedFrom(usize, fn(&Context, &Type) -> Option<Type>),
    Attr(&'static str),
}

#[doc(hidden)]
impl OpDecl {
    /// The number of the operand or result called `name`.
    pub fn role_number(&self, name: &str) -> Option<usize> {
        let mut roles = self.operands.iter().chain(self.results);
        roles.position(|role| role.name == name)
    }

    /// The ways to find the type of the role with this number.
    pub fn type_sources(&self, role: usize) -> SmallVec<[TypeSource; 4]> {
        let mut sources = SmallVec::new();
        let Some(declared) = self.operands.iter().chain(self.results).nth(role) else {
            return sources;
        };
        sources.extend(declared.constraint.fixed.map(TypeSource::Fixed));

        let alike = if self.traits.contains(Traits::SAME_TYPE) {
            0..self.operands.len() + self.results.len()
        } else if self.traits.contains(Traits::SAME_OPERAND_TYPE) {
            0..self.operands.len()
        } else {
            0..0
        };
        if alike.contains(&role) {
            sources.extend(alike.filter(|&other| other != role).map(TypeSource::SameAs));
        }

        for rule in self.rules {
            match *rule {
                TypeRule::Same(names) if names.contains(&declared.name) => {
                    for &name in names.iter().filter(|&&name| name != declared.name) {
                        sources.push(match self.role_number(name) {
                            Some(other) => TypeSource::SameAs(other),
                            None => TypeSource::Attr(name),
                        });
                    }
                }
                TypeRule::Derived(target, source, map) | TypeRule::Assumed(target, source, map)
                    if target == declared.name =>
                {
                    let source = self.role_number(source);
                    sources.extend(source.map(|source| TypeSource::DerivedFrom(source, map)));
                }
                _ => {}
            }
        }
        sources
    }
}
