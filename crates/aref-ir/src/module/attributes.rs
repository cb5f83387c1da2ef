//! The attributes of ops.
//!
//! An attribute that equals its declared default is not stored, so equal ops have equal dictionaries.

use crate::decl::Traits;
use crate::{Attr, Dictionary, Module, NamedAttr, Op, OpName, Value};

/// Attributes.
impl Module {
    /// All that `op` stores, declared or not.
    #[inline]
    pub fn attrs(&self, op: Op) -> &Dictionary {
        &self.ops[op].attrs
    }

    /// The attribute called `name`: `None` also where it has its default value.
    #[inline]
    pub fn attr(&self, op: Op, name: &str) -> Option<&Attr> {
        self.attrs(op).get(name)
    }

    /// An integer, bool or enum attribute as a number, or else its declared default.
    pub fn int_attr(&self, op: Op, name: &str) -> Option<i64> {
        match self.attr(op, name) {
            Some(attr) => attr.as_case(),
            None => self.decl(op)?.attr(name)?.default_value(),
        }
    }

    /// Whether a unit attribute is there, or a bool attribute is true.
    pub fn flag(&self, op: Op, name: &str) -> bool {
        self.int_attr(op, name)
            .map_or_else(|| self.attr(op, name).is_some(), |value| value != 0)
    }

    /// Replaces all of its attributes.
    pub fn set_attrs(&mut self, op: Op, attrs: Dictionary) {
        self.ops[op].attrs = self.without_defaults(self.op_name(op), attrs);
    }

    /// Adds or replaces one attribute.
    pub fn set_attr(&mut self, op: Op, name: &str, value: Attr) {
        if self.attr(op, name) != Some(&value) {
            self.set_attrs(
                op,
                self.attrs(op)
                    .with(&self.context, [NamedAttr::new(name, value)]),
            );
        }
    }

    /// Removes one attribute, if it is there.
    pub fn remove_attr(&mut self, op: Op, name: &str) {
        self.ops[op].attrs = self
            .attrs(op)
            .filtered(&self.context, |entry| entry.name() != name);
    }

    /// The attribute that `value` holds, if it is the result of a constant op.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Attr> {
        self.defining_op(value)
            .filter(|&op| self.has(op, Traits::CONSTANT))
            .and_then(|op| self.attr(op, "value"))
    }

    /// The name of an op that defines a symbol.
    pub fn symbol_name(&self, op: Op) -> Option<&str> {
        self.attr(op, "sym_name")?.as_str()
    }

    #[inline]
    pub(super) fn without_defaults(&self, name: &OpName, attrs: Dictionary) -> Dictionary {
        let Some(decl) = name.decl().filter(|decl| !decl.attrs.is_empty()) else {
            return attrs;
        };
        let is_implied = |entry: &NamedAttr| {
            decl.attr(entry.name())
                .is_some_and(|attr| attr.implies(entry.value()))
        };
        if attrs.entries().iter().any(is_implied) {
            attrs.filtered(&self.context, |entry| !is_implied(entry))
        } else {
            attrs
        }
    }
}
