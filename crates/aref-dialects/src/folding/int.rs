//! Integers of any width up to 128 bits.

use aref_ir::Type;

use super::Element;

/// An integer constant. What is computed from it is a plain `i128`, which wraps when it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Int {
    pub(crate) signed: i128,
    pub(crate) width: u32,
}

impl Int {
    /// `value`, wrapped to `width`.
    pub(crate) fn new(value: i128, width: u32) -> Self {
        Self {
            signed: value << (128 - width) >> (128 - width),
            width,
        }
    }

    pub(crate) fn unsigned(self) -> u128 {
        self.signed as u128 & u128::MAX >> (128 - self.width)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.signed == 0
    }

    /// `true` is both one and all ones.
    pub(crate) fn is_one(self) -> bool {
        self.unsigned() == 1
    }

    pub(crate) fn is_all_ones(self) -> bool {
        self.signed == -1
    }

    pub(crate) fn is_signed_min(self) -> bool {
        self.signed == i128::MIN >> (128 - self.width)
    }

    pub(crate) fn is_signed_max(self) -> bool {
        self.signed == i128::MAX >> (128 - self.width)
    }
}

impl Element for Int {
    fn from_raw(raw: i128, ty: &Type) -> Option<Self> {
        let width = ty
            .bit_width()
            .filter(|width| (1..=128).contains(width) && !ty.is_float())?;
        Some(Self::new(raw, width))
    }
}
