//! What the checker needs to know of a type.

use aref_dialects::tt::Pointer;
pub(super) use aref_dialects::ttg::is_token;
use aref_dialects::ttg::{Layout, MemDesc, MemorySpace};
use aref_ir::{Type, TypeKind};

use crate::program::Shape;

/// LLVM's address spaces for NVIDIA's shared memory, tensor memory and a cluster's shared memory.
const ON_CHIP_SPACES: [i64; 3] = [3, 6, 7];
/// The width of a cell of tensor memory.
const CELL_BITS: i64 = 32;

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

pub(super) fn shape(ty: &Type) -> Option<Shape> {
    let view = MemDesc::of(ty)?;
    let element_bits = if is_pointer(view.element) {
        64
    } else {
        i64::from(view.element.bit_width()?).max(8)
    };
    let is_regular = |layout: Layout| match layout.name() {
        _ if layout.flag("fp4Padded") => false,
        "ttg.swizzled_shared" | "ttg.nvmma_shared" | "ttg.shared_linear" => true,
        "ttng.tensor_memory_encoding" => {
            let is_packed = !layout.flag("unpacked")
                && layout.number("colStride").is_none_or(|stride| stride == 1);
            layout.number("blockM") == Some(128) && (is_packed || element_bits == CELL_BITS)
        }
        _ => false,
    };
    Some(Shape {
        sizes: view.shape.into(),
        element_bits,
        layout: 0,
        parts: 1,
        irregular: !Layout::of(view.encoding).is_some_and(is_regular),
    })
}
