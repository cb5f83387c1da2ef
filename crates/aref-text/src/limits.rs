//! What the parser refuses, so that no input decides how much stack, time or memory is used.

/// The longest source, in bytes.
pub const SOURCE_BYTES: usize = 1 << 30;

/// How deeply regions may nest.
pub const REGION_DEPTH: usize = 256;

/// How deeply types, attributes and locations may nest, through aliases too.
pub const ITEM_DEPTH: usize = 128;

/// How many bytes one alias may gain when the aliases in it are written out.
pub const ALIAS_EXPANSION: usize = 4 << 20;

/// How many bytes a source of this length may gain when all of its aliases are written out.
pub const fn total_expansion(source_bytes: usize) -> usize {
    source_bytes.saturating_mul(64).saturating_add(64 << 20)
}
