//! Declaring operands and results, and the rules that their types follow.

use super::setters;
use crate::{Context, Type};

/// The types that an operand or result may have.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeConstraint {
    /// Completes "operand #0 must be ...".
    pub description: &'static str,
    /// Whether a type will do.
    pub accepts: fn(&Type) -> bool,
    /// Makes the only type that will do, so that a format need not spell it.
    pub fixed: Option<fn(&Context) -> Type>,
    /// The only dialect type that will do. A format's `type(...)` then leaves that name out, unless `qualified`.
    pub dialect_type: Option<&'static str>,
}

impl TypeConstraint {
    /// The types that `accepts` accepts.
    pub const fn new(description: &'static str, accepts: fn(&Type) -> bool) -> Self {
        Self {
            description,
            accepts,
            fixed: None,
            dialect_type: None,
        }
    }

    setters! {
        /// Sets [`TypeConstraint::fixed`](#structfield.fixed).
        fixed(build: fn(&Context) -> Type) => fixed = Some(build);
        /// Sets [`TypeConstraint::dialect_type`](#structfield.dialect_type).
        dialect_type(name: &'static str) => dialect_type = Some(name);
    }
}

/// Any type.
pub const ANY: TypeConstraint = TypeConstraint::new("any type", |_| true);
/// A signless integer of any width.
pub const ANY_INT: TypeConstraint = TypeConstraint::new("signless integer", Type::is_signless_int);
/// `i1`
pub const I1: TypeConstraint =
    TypeConstraint::new("1-bit signless integer", |ty| ty.is_int(1)).fixed(Context::i1);
/// `i32`
pub const I32: TypeConstraint =
    TypeConstraint::new("32-bit signless integer", |ty| ty.is_int(32)).fixed(Context::i32);
/// `i64`
pub const I64: TypeConstraint =
    TypeConstraint::new("64-bit signless integer", |ty| ty.is_int(64)).fixed(Context::i64);
/// `index`
pub const INDEX: TypeConstraint =
    TypeConstraint::new("index", Type::is_index).fixed(Context::index);

/// How many values fill a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Many,
}

/// One role among an op's operands or results.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ValueDecl {
    /// What formats and passes call it.
    pub name: &'static str,
    /// How many values fill it.
    pub arity: Arity,
    /// Their types.
    pub constraint: &'static TypeConstraint,
}

/// A role for exactly one value.
pub const fn one(name: &'static str, constraint: &'static TypeConstraint) -> ValueDecl {
    ValueDecl {
        name,
        arity: Arity::One,
        constraint,
    }
}

/// A role for one value or none.
pub const fn optional(name: &'static str, constraint: &'static TypeConstraint) -> ValueDecl {
    ValueDecl {
        name,
        arity: Arity::Optional,
        constraint,
    }
}

/// A role for any number of values.
pub const fn many(name: &'static str, constraint: &'static TypeConstraint) -> ValueDecl {
    ValueDecl {
        name,
        arity: Arity::Many,
        constraint,
    }
}

/// The index in `declared` of the role that each of `count` values given by position fills.
///
/// Required roles take one each. The rest are shared evenly among the other roles, the earlier ones first. Values
/// that have no role get the last, where the verifier finds them.
pub fn positional_groups(declared: &[ValueDecl], count: usize) -> impl Iterator<Item = u8> {
    let mut flexible = declared
        .iter()
        .filter(|role| role.arity != Arity::One)
        .count();
    let mut spare = count.saturating_sub(declared.len() - flexible);
    let (mut entered, mut room) = (0, 0);
    (0..count).map(move |_| {
        while let Some(role) = declared.get(entered).filter(|_| room == 0) {
            entered += 1;
            room = 1;
            if role.arity != Arity::One {
                room = spare
                    .div_ceil(flexible)
                    .min(if role.arity == Arity::Optional {
                        1
                    } else {
                        usize::MAX
                    });
                (spare, flexible) = (spare - room, flexible - 1);
            }
        }
        room = room.saturating_sub(1);
        entered.saturating_sub(1) as u8
    })
}

/// A relation between the types of roles. The verifier checks it, and the parser uses it for types left unwritten.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum TypeRule {
    /// These operands, results and typed attributes all have one type.
    Same(&'static [&'static str]),
    /// `Derived(target, source, map)`: the type of `target` is `map` of the type of `source`.
    Derived(
        &'static str,
        &'static str,
        fn(&Context, &Type) -> Option<Type>,
    ),
    /// Like [`TypeRule::Derived`], but only the parser uses it.
    Assumed(
        &'static str,
        &'static str,
        fn(&Context, &Type) -> Option<Type>,
    ),
}
