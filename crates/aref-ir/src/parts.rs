//! The Rust types in which a view gives the parts of an op, and a builder takes them.

use crate::decl::{AttrShape, EnumAttr};
use crate::{Attr, AttrKind, Context, Module, Op, Region, Regions, Type, Value, Values};

/// The operands of one role: a [`Value`], an `Option` of one, or a slice.
pub trait OperandPart<'m> {
    /// Those that `op` has in `role`.
    fn get(m: &'m Module, op: Op, role: &'static str) -> Self;

    /// As a list.
    fn values(&self) -> &[Value];
}

impl OperandPart<'_> for Value {
    #[inline]
    fn get(m: &Module, op: Op, role: &'static str) -> Self {
        m.operand_in(op, role).unwrap_or_else(|| lacks(m, op, role))
    }

    #[inline]
    fn values(&self) -> &[Value] {
        std::slice::from_ref(self)
    }
}

impl OperandPart<'_> for Option<Value> {
    #[inline]
    fn get(m: &Module, op: Op, role: &'static str) -> Self {
        m.operand_in(op, role)
    }

    #[inline]
    fn values(&self) -> &[Value] {
        self.as_slice()
    }
}

impl<'m> OperandPart<'m> for &'m [Value] {
    #[inline]
    fn get(m: &'m Module, op: Op, role: &'static str) -> Self {
        m.operands_in(op, role)
    }

    #[inline]
    fn values(&self) -> &[Value] {
        self
    }
}

/// The results of one role: a [`Value`], an `Option` of one, or [`Values`].
pub trait ResultPart {
    /// Those that `op` has in `role`.
    fn get(m: &Module, op: Op, role: &'static str) -> Self;
}

impl ResultPart for Value {
    #[inline]
    fn get(m: &Module, op: Op, role: &'static str) -> Self {
        m.result_in(op, role).unwrap_or_else(|| lacks(m, op, role))
    }
}

impl ResultPart for Option<Value> {
    #[inline]
    fn get(m: &Module, op: Op, role: &'static str) -> Self {
        m.result_in(op, role)
    }
}

impl ResultPart for Values {
    #[inline]
    fn get(m: &Module, op: Op, role: &'static str) -> Self {
        m.results_in(op, role)
    }
}

/// The regions of one role: a [`Region`], or [`Regions`] for all that are left.
pub trait RegionPart {
    /// Those that `op` has from `index` on.
    fn get(m: &Module, op: Op, index: usize) -> Self;
}

impl RegionPart for Region {
    fn get(m: &Module, op: Op, index: usize) -> Self {
        let region = m.regions(op).get(index);
        region.unwrap_or_else(|| lacks(m, op, "region"))
    }
}

impl RegionPart for Regions {
    fn get(m: &Module, op: Op, index: usize) -> Self {
        let mut regions = m.regions(op);
        for _ in 0..index {
            regions.next();
        }
        regions
    }
}

/// The value of one attribute: `i64`, `bool`, an [`EnumAttr`], `&str`, `&[i64]`, `&[Attr]`, `&Type`, `&Attr`, or an
/// `Option` of one of them.
pub trait AttrPart<'m>: Sized {
    /// The attribute `name` of `op`, or its declared default.
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self>;

    /// As an attribute of this shape; `None` if it is written by being absent.
    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr>;

    /// [`AttrPart::read`] for an attribute that must be there.
    #[inline]
    fn get(m: &'m Module, op: Op, name: &str) -> Self {
        Self::read(m, op, name).unwrap_or_else(|| lacks(m, op, name))
    }

    /// Makes it the attribute `name` of `op`.
    ///
    /// # Panics
    /// If `op` declares no such attribute, unless this value stands for having none.
    fn set(self, m: &mut Module, op: Op, name: &str) {
        let declared = m.decl(op).and_then(|decl| decl.attr(name));
        let shape = declared.map_or(AttrShape::Unit, |declared| declared.shape);
        match self.to_attr(m.context(), shape) {
            Some(_) if declared.is_none() => lacks(m, op, name),
            Some(attr) => m.set_attr(op, name, attr),
            None => m.remove_attr(op, name),
        }
    }
}

impl<'m, T: AttrPart<'m>> AttrPart<'m> for Option<T> {
    #[inline]
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        Some(T::read(m, op, name))
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        self?.to_attr(context, shape)
    }
}

impl AttrPart<'_> for i64 {
    #[inline]
    fn read(m: &Module, op: Op, name: &str) -> Option<Self> {
        m.int_attr(op, name)
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        let attr = shape.materialize(context, self);
        Some(attr.unwrap_or_else(|| context.int_attr(self, context.i64())))
    }
}

impl AttrPart<'_> for bool {
    #[inline]
    fn read(m: &Module, op: Op, name: &str) -> Option<Self> {
        Some(m.flag(op, name))
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        match shape {
            AttrShape::Unit if self => Some(context.unit_attr()),
            AttrShape::Unit => None,
            _ => Some(context.bool_attr(self)),
        }
    }
}

impl<E: EnumAttr> AttrPart<'_> for E {
    #[inline]
    fn read(m: &Module, op: Op, name: &str) -> Option<Self> {
        E::from_case(m.int_attr(op, name)?)
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        self.case().to_attr(context, shape)
    }
}

/// Text that is not UTF-8, and a nested symbol, read as the replacement character.
impl<'m> AttrPart<'m> for &'m str {
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        let attr = m.attr(op, name)?;
        Some(attr.as_str().or(attr.as_symbol()).unwrap_or("\u{FFFD}"))
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        Some(match shape {
            AttrShape::Symbol => context.symbol_attr(self),
            _ => context.string_attr(self),
        })
    }
}

impl<'m> AttrPart<'m> for &'m [i64] {
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        m.attr(op, name)?.as_ints()
    }

    fn to_attr(self, context: &Context, shape: AttrShape) -> Option<Attr> {
        let element = match shape {
            AttrShape::Ints(width) => context.int_type(width),
            _ => context.i64(),
        };
        let values = self.into();
        Some(context.attr(AttrKind::DenseArray { element, values }))
    }
}

impl<'m> AttrPart<'m> for &'m [Attr] {
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        m.attr(op, name)?.as_array()
    }

    fn to_attr(self, context: &Context, _: AttrShape) -> Option<Attr> {
        Some(context.array_attr(self.iter().cloned()))
    }
}

impl<'m> AttrPart<'m> for &'m Type {
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        m.attr(op, name)?.as_type()
    }

    fn to_attr(self, context: &Context, _: AttrShape) -> Option<Attr> {
        Some(context.type_attr(self.clone()))
    }
}

impl<'m> AttrPart<'m> for &'m Attr {
    #[inline]
    fn read(m: &'m Module, op: Op, name: &str) -> Option<Self> {
        m.attr(op, name)
    }

    fn to_attr(self, _: &Context, _: AttrShape) -> Option<Attr> {
        Some(self.clone())
    }
}

#[cold]
fn lacks(m: &Module, op: Op, part: &str) -> ! {
    panic!("this '{}' has no '{part}'", m.name(op))
}
