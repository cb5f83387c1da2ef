//! The contents of a dialect's types and attributes.

use std::hash::{Hash, Hasher};

use crate::decl::ParamDecl;
use crate::{Attr, Type};

/// One parameter of a dialect's type or attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Param {
    /// An optional parameter that was left out.
    Absent,
    /// A number, a flag or an enum case.
    Int(i64),
    /// A shape, an order or the like.
    Ints(Box<[i64]>),
    /// A name.
    Text(Box<str>),
    /// A nested type.
    Type(Type),
    /// A nested attribute.
    Attr(Attr),
    /// Several parameters.
    List(Box<[Param]>),
}

macro_rules! accessor {
    ($name:ident, $variant:ident, $output:ty) => {
        #[doc = concat!("The contents of [`Param::", stringify!($variant), "`].")]
        #[inline]
        pub fn $name(&self) -> Option<&$output> {
            match self {
                Self::$variant(contents) => Some(contents),
                _ => None,
            }
        }
    };
}

impl Param {
    /// The contents of [`Param::Int`].
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    accessor!(as_ints, Ints, [i64]);
    accessor!(as_text, Text, str);
    accessor!(as_type, Type, Type);
    accessor!(as_attr, Attr, Attr);
    accessor!(as_list, List, [Param]);
}

/// A dialect's type or attribute: its declaration, and the parameters that this instance has.
#[derive(Clone, Debug)]
pub struct Parametric {
    decl: &'static ParamDecl,
    params: Box<[Param]>,
}

impl Parametric {
    /// `decl` must come from the [`Registry`](crate::decl::Registry), since declarations compare by address.
    pub fn new(decl: &'static ParamDecl, params: impl Into<Box<[Param]>>) -> Self {
        Self {
            decl,
            params: params.into(),
        }
    }

    /// Its declaration.
    #[inline]
    pub fn decl(&self) -> &'static ParamDecl {
        self.decl
    }

    /// Its name with the dialect, such as `"demo.pointer"`.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.decl.name
    }

    /// Its parameters.
    #[inline]
    pub fn params(&self) -> &[Param] {
        &self.params
    }
}

impl PartialEq for Parametric {
    fn eq(&self, other: &Self) -> bool {
        // Two versions of a dialect may spell the same name and parameters differently.
        std::ptr::eq(self.decl, other.decl) && self.params == other.params
    }
}

impl Eq for Parametric {}

impl Hash for Parametric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), &self.params).hash(state);
    }
}
