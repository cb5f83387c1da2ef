//! What a file holds beside its ops, in its `{-# ... #-}` section.

use crate::Attr;

/// One entry of the `{-# ... #-}` section: the bytes of a `dense_resource`, say, or the pipeline of a reproducer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// Whose kind of entry it is.
    pub section: ResourceSection,
    /// The dialect or the tool that it is for, such as `builtin` or `mlir_reproducer`.
    pub group: Box<str>,
    /// Its name in the group.
    pub key: Box<str>,
    /// A string or a bool. Bytes are a string of `0x` and hexadecimal digits.
    pub value: Attr,
}

impl Resource {
    /// Whether it is one of the settings with which a compiler that crashed was run.
    pub fn is_of_reproducer(&self) -> bool {
        self.section == ResourceSection::External && &*self.group == "mlir_reproducer"
    }
}

/// A part of the `{-# ... #-}` section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceSection {
    /// What attributes refer to.
    Dialect,
    /// What tools have to say.
    External,
}

impl ResourceSection {
    /// As written in IR text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dialect => "dialect_resources",
            Self::External => "external_resources",
        }
    }
}
