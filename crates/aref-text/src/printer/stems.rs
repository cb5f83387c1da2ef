//! Which types and attributes go by an alias, and what that is called before it gets its number.

use aref_ir::syntax::Item;
use aref_ir::{AttrKind, TypeKind};
use smol_str::SmolStr;

/// A longer tuple is written once.
const MOST_INLINE_TUPLE_ELEMENTS: usize = 16;

pub(super) fn of(item: Item<'_>) -> Option<SmolStr> {
    let stem = match item {
        Item::Type(ty) => match ty.kind() {
            TypeKind::Dialect(parametric) => parametric.decl().alias?,
            TypeKind::Tuple(elements) if elements.len() > MOST_INLINE_TUPLE_ELEMENTS => "tuple",
            _ => return None,
        },
        Item::Attr(attr) => match attr.kind() {
            AttrKind::Dialect(parametric) => parametric.decl().alias?,
            AttrKind::AffineMap(_) => "map",
            AttrKind::IntegerSet(_) => "set",
            AttrKind::Location(_) => "loc",
            AttrKind::Distinct { referenced, .. } if *referenced.kind() != AttrKind::Unit => {
                "distinct"
            }
            AttrKind::Opaque { text, .. } => of_opaque(text)?,
            AttrKind::OpaqueParts { parts, .. } => of_opaque(parts.first()?.as_text()?)?,
            _ => return None,
        },
    };
    Some(stem.into())
}

/// Two of MLIR's own dialects give aliases. LLVM's metadata is a graph that would grow exponentially without them.
fn of_opaque(text: &str) -> Option<&str> {
    const LLVM_METADATA: [&str; 5] = ["di_", "loop_", "tbaa_", "alias_scope", "access_group"];
    match text.split('<').next()?.split_once('.')? {
        ("sparse_tensor", "encoding") => Some("sparse"),
        ("llvm", "di_expression" | "di_expression_elem") => None,
        ("llvm", name)
            if LLVM_METADATA.iter().any(|prefix| name.starts_with(prefix))
                && !name.contains('.') =>
        {
            Some(name)
        }
        _ => None,
    }
}

/// Whether something gets an alias for standing in the properties of the unregistered op called `name`. MLIR looks for
/// aliases there only if it has the op's dialect, so the dialects that come with MLIR and with Triton are listed.
pub(super) fn in_properties_of(name: &str) -> bool {
    const DIALECTS: &str = "acc affine amdgpu amx arm_neon arm_sme arm_sve async bufferization complex dlti emitc gpu \
        index irdl linalg llvm memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant \
        rocdl shape shard smt sparse_tensor spirv tensor tosa transform vector wasmssa x86vector \
        xegpu xevm amdg nvg proton proton_gpu tti";
    let dialect = name.split('.').next();
    DIALECTS.split(' ').any(|known| Some(known) == dialect)
}
