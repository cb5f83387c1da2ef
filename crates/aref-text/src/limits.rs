//! What the parser refuses, so that no input decides how much stack, time or memory is used.

/// The longest source, in bytes.
pub const SOURCE_BYTES: usize = 1 << 30;

/// How deeply regions may nest.
pub const REGION_DEPTH: usize = 256;

/// How deeply types, attributes and locations may nest, through aliases too.
pub const ITEM_DEPTH: usize = 128;

/// How many levels an affine expression may have. Each further term of a sum is one.
pub const AFFINE_DEPTH: usize = 256;

/// The widest type, in bits, of an element of a constant, and of an integer constant that does not fit 128 bits.
pub const NUMBER_BITS: u32 = 4096;

/// How many bytes one alias may gain when the aliases in it are written out.
pub const ALIAS_EXPANSION: usize = 4 << 20;

/// How many bytes a source of this length may gain when all of its aliases are written out.
pub const fn total_expansion(source_bytes: usize) -> usize {
    source_bytes.saturating_mul(64).saturating_add(64 << 20)
}
