//! What the checker needs to know of a type.

use aref_dialects::tt::{Pointer, TensorDesc};
pub(super) use aref_dialects::ttg::is_token;
use aref_dialects::ttg::{Layout, MemDesc, MemorySpace};
use aref_ir::{Type, TypeKind};

use super::layout::Split;
use crate::program::{Shape, TMA_ALIGNMENT};

/// LLVM's address spaces for NVIDIA's shared memory, tensor memory and a cluster's shared memory.
const ON_CHIP_SPACES: [i64; 3] = [3, 6, 7];
/// After how many rows a swizzle repeats.
const SWIZZLED_ROWS: i64 = 8;
/// The width of a cell of tensor memory.
pub(super) const CELL_BITS: i64 = 32;
/// The bits in one column of tensor memory.
pub(super) const COLUMN_BITS: i64 = 128 * CELL_BITS;

pub(super) fn is_view(ty: &Type) -> bool {
    MemDesc::of(ty).is_some()
}

pub(super) fn is_in_tensor_memory(ty: &Type) -> bool {
    MemDesc::of(ty).and_then(MemDesc::space) == Some(MemorySpace::Tensor)
}

/// Whether it is a pointer or a tensor of them.
pub(super) fn is_pointer(ty: &Type) -> bool {
    Pointer::of(ty.element()).is_some()
}

/// Whether it leads to global memory: as a pointer, a tensor of them, or a descriptor.
pub(super) fn is_address(ty: &Type) -> bool {
    is_pointer(ty) || TensorDesc::of(ty).is_some()
}

/// Whether it is an address, or an integer that can hold one.
pub(super) fn may_hold_address(ty: &Type) -> bool {
    is_address(ty) || ty.element().is_int(64)
}

/// The bytes between two neighbouring things that a pointer points to.
pub(super) fn pointee_bytes(ty: &Type) -> Option<i64> {
    element_width(Pointer::of(ty.element())?.pointee).map(|bits| bits / 8)
}

fn element_width(element: &Type) -> Option<i64> {
    if is_pointer(element) {
        Some(64)
    } else {
        Some(i64::from(element.bit_width()?).max(8))
    }
}

pub(super) fn is_tensor_split(ty: &Type) -> bool {
    Split::of(ty).parts() > 1
}

/// What a value is, whatever its layout: its shape, and its element. One element is one element in any shape.
pub(super) type Tile = (Vec<i64>, Type);

pub(super) fn tile(ty: &Type) -> Tile {
    let (shape, element) = match MemDesc::of(ty) {
        Some(view) => (view.shape, view.element),
        None => (ty.shape().unwrap_or_default(), ty.element()),
    };
    let is_single = shape.iter().all(|&size| size == 1);
    (
        if is_single { Vec::new() } else { shape.into() },
        element.clone(),
    )
}

pub(super) fn may_point_on_chip(ty: &Type) -> bool {
    match ty.kind() {
        TypeKind::Opaque(text) => ON_CHIP_SPACES
            .iter()
            .any(|space| text.contains(&format!("ptr<{space}>"))),
        _ => {
            is_view(ty)
                || Pointer::of(ty.element())
                    .is_some_and(|pointer| ON_CHIP_SPACES.contains(&pointer.address_space))
        }
    }
}

/// The width of an integer, or of a tensor's integers, if the checker can compute with it.
pub(super) fn element_bits(ty: &Type) -> Option<u8> {
    let bits = ty
        .element()
        .int_width()
        .or(ty.element().is_index().then_some(64))?;
    (1..=64).contains(&bits).then_some(bits as u8)
}

/// [`element_bits`], for a type that holds one integer only.
pub(super) fn scalar_bits(ty: &Type) -> Option<u8> {
    element_bits(ty).filter(|_| {
        ty.shape()
            .is_none_or(|shape| shape.iter().all(|&size| size == 1))
    })
}

/// Up to 3.7, a layout of tensor memory says only how many parts there are along each dimension.
fn tensor_memory_parts(view: MemDesc) -> i64 {
    let layout =
        Layout::of(view.encoding).filter(|layout| layout.space() == Some(MemorySpace::Tensor));
    let parts = ["CTASplitM", "CTASplitN"]
        .map(|name| layout.and_then(|layout| layout.number(name)).unwrap_or(1));
    parts[0].saturating_mul(parts[1])
}

/// Whether each element in tensor memory has a cell to itself, however narrow it is.
fn is_unpacked(layout: Layout) -> bool {
    layout.flag("unpacked") || layout.number("colStride").is_some_and(|stride| stride != 1)
}

/// How many bits a view takes in one CTA, but for padding.
pub(super) fn footprint(ty: &Type) -> Option<i64> {
    let (mut shape, layout) = (shape(ty)?, Layout::of(MemDesc::of(ty)?.encoding));
    if layout.is_some_and(is_unpacked) {
        shape.element_bits = shape.element_bits.max(CELL_BITS);
    }
    Some(shape.bits() / shape.parts)
}

/// Its `layout` is for the caller to number.
pub(super) fn shape(ty: &Type) -> Option<Shape> {
    let view = MemDesc::of(ty)?;
    let element_bits = element_width(view.element)?;
    let is_regular = |layout: Layout| match layout.name() {
        _ if layout.flag("fp4Padded") => false,
        "ttg.swizzled_shared" | "ttg.nvmma_shared" => true,
        // Its bases may put the elements of a row in any order.
        "ttg.shared_linear" => layout.rank() > 1,
        "ttng.tensor_memory_encoding" => {
            layout.number("blockM") == Some(128)
                && (!is_unpacked(layout) || element_bits == CELL_BITS)
        }
        _ => false,
    };
    let swizzle_bytes = Layout::of(view.encoding)
        .and_then(|layout| layout.number("swizzlingByteWidth"))
        .unwrap_or(0)
        .min(128);
    Some(Shape {
        sizes: view.shape.into(),
        element_bits,
        layout: 0,
        alignment: TMA_ALIGNMENT.max(SWIZZLED_ROWS * swizzle_bytes),
        parts: Split::of(ty).parts().max(tensor_memory_parts(view)),
        irregular: !Layout::of(view.encoding).is_some_and(is_regular),
    })
}
