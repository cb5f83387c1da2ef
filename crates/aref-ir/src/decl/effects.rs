//! Declaring what an op does to memory.

use super::setters;
use crate::{Module, Op};

bitflags::bitflags! {
    /// Kinds of memory effect. An op whose effects are unknown has them all.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct EffectKinds: u8 {
        /// It reads.
        const READ = 1;
        /// It writes.
        const WRITE = 1 << 1;
        /// It frees.
        const FREE = 1 << 2;
        /// It allocates. In a summary: something other than one of its own results.
        const ALLOCATE = 1 << 3;
        /// Only in a summary: it allocates one of its own results, and may fill it.
        const ALLOCATE_RESULT = 1 << 4;
    }
}

/// One effect of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What it does.
    pub kind: EffectKinds,
    /// The memory that it does it to, by a name of the dialect's choosing; empty for memory in general.
    pub resource: &'static str,
    /// The operand or result that points there.
    pub role: Option<&'static str>,
}

impl Effect {
    /// A read of `resource`.
    pub const fn read(resource: &'static str) -> Self {
        Self {
            kind: EffectKinds::READ,
            resource,
            role: None,
        }
    }

    /// A write to `resource`.
    pub const fn write(resource: &'static str) -> Self {
        Self {
            kind: EffectKinds::WRITE,
            resource,
            role: None,
        }
    }

    /// An allocation in `resource`.
    pub const fn allocate(resource: &'static str) -> Self {
        Self {
            kind: EffectKinds::ALLOCATE,
            resource,
            role: None,
        }
    }

    /// A release in `resource`.
    pub const fn free(resource: &'static str) -> Self {
        Self {
            kind: EffectKinds::FREE,
            resource,
            role: None,
        }
    }

    setters! {
        /// Names the operand or result that points to the memory.
        on(role: &'static str) => role = Some(role);
    }
}

/// All effects of an op, apart from those of the ops in its regions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Effects {
    /// It may do anything.
    Unknown,
    /// These and no others.
    Listed(&'static [Effect]),
    /// They depend on its operands or attributes.
    Computed(fn(&Module, Op) -> &'static [Effect]),
}
