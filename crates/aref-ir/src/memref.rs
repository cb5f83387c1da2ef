//! The three kinds of `memref` type, seen as one.

use crate::{Attr, AttrKind, Context, DYNAMIC, Type, TypeKind};

/// The parts of a `memref` type. [`Context::memref_type`] makes a type of them again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemRefType<'a> {
    /// `None` if it is unranked.
    pub shape: Option<&'a [i64]>,
    /// What it holds.
    pub element: &'a Type,
    /// `None` if it is laid out row by row.
    pub layout: Option<&'a Attr>,
    /// `None` for the default one.
    pub memory_space: Option<&'a Attr>,
}

impl<'a> MemRefType<'a> {
    /// The parts of `ty`, if it is a `memref`.
    pub fn of(ty: &'a Type) -> Option<Self> {
        let (shape, element, layout, memory_space) = match ty.kind() {
            TypeKind::MemRef {
                shape,
                element,
                memory_space,
            } => (Some(&**shape), element, None, memory_space),
            TypeKind::MemRefWithLayout {
                shape,
                element,
                layout,
                memory_space,
            } => (Some(&**shape), element, Some(layout), memory_space),
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => (None, element, None, memory_space),
            _ => return None,
        };
        Some(Self {
            shape,
            element,
            layout,
            memory_space: memory_space.as_ref(),
        })
    }

    /// How many dimensions it has, unless it is unranked.
    pub fn rank(self) -> Option<usize> {
        self.shape.map(<[_]>::len)
    }

    /// Its strides and its offset, if its layout is `strided` or the default. Any may be [`DYNAMIC`].
    pub fn strides_and_offset(self) -> Option<(Vec<i64>, i64)> {
        match self.layout.map(Attr::kind) {
            Some(AttrKind::Strided { strides, offset }) => Some((strides.to_vec(), *offset)),
            Some(_) => None,
            None => {
                let mut strides = self.shape?.to_vec();
                let mut stride = 1;
                for slot in strides.iter_mut().rev() {
                    let size = std::mem::replace(slot, stride);
                    stride = match (stride, size) {
                        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
                        _ => stride.checked_mul(size).unwrap_or(DYNAMIC),
                    };
                }
                Some((strides, 0))
            }
        }
    }
}

impl Context {
    /// A `memref` type. An identity map is the default layout, and 0 the default memory space.
    pub fn memref_type(&self, parts: MemRefType<'_>) -> Type {
        let is_identity =
            |layout: &Attr| matches!(layout.kind(), AttrKind::AffineMap(map) if map.is_identity());
        let element = parts.element.clone();
        let memory_space = parts.memory_space.filter(|space| space.as_int() != Some(0));
        let memory_space = memory_space.cloned();
        self.ty(match (parts.shape, parts.layout) {
            (None, _) => TypeKind::UnrankedMemRef {
                element,
                memory_space,
            },
            (Some(shape), Some(layout)) if !is_identity(layout) => TypeKind::MemRefWithLayout {
                shape: shape.into(),
                element,
                layout: layout.clone(),
                memory_space,
            },
            (Some(shape), _) => TypeKind::MemRef {
                shape: shape.into(),
                element,
                memory_space,
            },
        })
    }
}
