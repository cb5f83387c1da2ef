//! The everyday part of `memref`: allocation, access, casts, views and globals, as MLIR 22 has them.

mod check;
mod fold;
mod syntax;

use aref_ir::decl::{
    ANY, Arity, AttrDecl, AttrShape, Dialect, Effect, EnumDecl, INDEX, OpDecl, RegionFlow, Traits,
    TypeConstraint, TypeRule, attr, many, one, optional, region,
};
use aref_ir::{AttrKind, Context, MemRefType, Module, Op, Type};
use aref_rewrite::{Rewriter, patterns};

use crate::check::checks;
use crate::matching::require;

pub use crate::generated::memref::*;

pub(crate) static DIALECT: Dialect = Dialect::new("memref")
    .inlinable(true)
    .partial(true)
    .ops(&[ALLOCATIONS, ACCESSES, QUERIES, VIEWS, GLOBALS])
    .materialize(crate::arith::materialize);

const ANY_MEMREF: TypeConstraint = TypeConstraint::new("ranked or unranked memref", |ty| {
    MemRefType::of(ty).is_some()
});
const RANKED: TypeConstraint = TypeConstraint::new("ranked memref", |ty| rank_of(ty).is_some());
const FLAT: TypeConstraint = TypeConstraint::new("1D memref", |ty| rank_of(ty) == Some(1));

fn rank_of(ty: &Type) -> Option<usize> {
    MemRefType::of(ty)?.rank()
}

fn element_of(_: &Context, ty: &Type) -> Option<Type> {
    Some(MemRefType::of(ty)?.element.clone())
}

/// `%subview` for `memref.subview`
fn name_after_op(module: &Module, op: Op, name: &mut String) {
    name.push_str(&module.name(op)["memref.".len()..]);
}

/// Memory in general.
const MEMORY: &str = "";
const STACK: &str = "stack";

const ALIGNMENT: AttrDecl = attr(
    "alignment",
    AttrShape::Where(
        "64-bit signless integer attribute that is a power of two",
        |alignment| {
            alignment.ty().is_some_and(|ty| ty.is_int(64))
                && alignment
                    .as_int()
                    .is_some_and(crate::check::is_power_of_two)
        },
    ),
)
.optional();

const ALLOCATION: OpDecl = OpDecl::new("")
    .operands(&[many("dynamicSizes", &INDEX), many("symbolOperands", &INDEX)])
    .results(&[one("memref", &RANKED)])
    .attrs(&[ALIGNMENT])
    .traits(Traits::OPERAND_SEGMENTS)
    .format("`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)")
    .name_result(name_after_op)
    .verify(checks!(check::allocation));

const SCOPE: &str = "memref.alloca_scope";
const SCOPE_RETURN: &str = "memref.alloca_scope.return";

const ALLOCATIONS: &[OpDecl] = &[
    ALLOCATION
        .named("memref.alloc")
        .canonicalize(patterns![drop_unread])
        .effects(&[Effect::allocate(MEMORY).on("memref")]),
    ALLOCATION
        .named("memref.alloca")
        .canonicalize(patterns![drop_unread])
        .effects(&[Effect::allocate(STACK).on("memref")]),
    OpDecl::new("memref.realloc")
        .operands(&[one("source", &FLAT), optional("dynamicResultSize", &INDEX)])
        .results(&[one("result", &FLAT)])
        .attrs(&[ALIGNMENT])
        .effects(&[
            Effect::free(MEMORY).on("source"),
            Effect::allocate(MEMORY).on("result"),
        ])
        .format(
            "$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type($result)",
        )
        .verify(checks!(check::realloc)),
    OpDecl::new("memref.dealloc")
        .operands(&[one("memref", &ANY_MEMREF)])
        .effects(&[Effect::free(MEMORY).on("memref")])
        .format("$memref attr-dict `:` type($memref)")
        .fold(fold::access),
    OpDecl::new(SCOPE)
        .results(&[many("results", &ANY)])
        .regions(&[region("bodyRegion", Arity::One)])
        .implicit_terminator(SCOPE_RETURN)
        .flow(&RegionFlow::BRANCH)
        .recursive_effects()
        .format("custom<Scope>($bodyRegion, type($results)) attr-dict")
        .directives(&[syntax::SCOPE])
        .verify(checks!(check::scope)),
    OpDecl::new(SCOPE_RETURN)
        .operands(&[many("values", &ANY)])
        .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
        .parents(&[SCOPE])
        .pure()
        .format("attr-dict ($values^ `:` type($values))?"),
];

const NONTEMPORAL: AttrDecl = attr("nontemporal", AttrShape::Bool).optional_default(0);

const ATOMIC_KINDS: EnumDecl = EnumDecl::new(&[
    ("addf", 0),
    ("addi", 1),
    ("andi", 2),
    ("assign", 3),
    ("maximumf", 4),
    ("maxnumf", 5),
    ("maxs", 6),
    ("maxu", 7),
    ("minimumf", 8),
    ("minnumf", 9),
    ("mins", 10),
    ("minu", 11),
    ("mulf", 12),
    ("muli", 13),
    ("ori", 14),
    ("xori", 15),
])
.width(64);

const ACCESSES: &[OpDecl] = &[
    OpDecl::new("memref.load")
        .operands(&[one("memref", &RANKED), many("indices", &INDEX)])
        .results(&[one("result", &ANY)])
        .attrs(&[NONTEMPORAL, ALIGNMENT])
        .rules(&[TypeRule::Derived("result", "memref", element_of)])
        .effects(&[Effect::read(MEMORY).on("memref")])
        .format("$memref `[` $indices `]` attr-dict `:` type($memref)")
        .verify(checks!(check::indices))
        .fold(fold::access),
    OpDecl::new("memref.store")
        .operands(&[
            one("value", &ANY),
            one("memref", &RANKED),
            many("indices", &INDEX),
        ])
        .attrs(&[NONTEMPORAL, ALIGNMENT])
        .rules(&[TypeRule::Derived("value", "memref", element_of)])
        .effects(&[Effect::write(MEMORY).on("memref")])
        .format("$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)")
        .verify(checks!(check::indices))
        .fold(fold::access),
    OpDecl::new("memref.atomic_rmw")
        .operands(&[
            one("value", &ANY),
            one("memref", &RANKED),
            many("indices", &INDEX),
        ])
        .results(&[one("result", &ANY)])
        .attrs(&[attr("kind", AttrShape::Enum(&ATOMIC_KINDS))])
        .rules(&[
            TypeRule::Same(&["value", "result"]),
            TypeRule::Derived("value", "memref", element_of),
        ])
        .effects(&[
            Effect::read(MEMORY).on("memref"),
            Effect::write(MEMORY).on("memref"),
        ])
        .format(
            "$kind $value `,` $memref `[` $indices `]` attr-dict \
             `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        )
        .verify(checks!(check::indices))
        .fold(fold::access),
    OpDecl::new("memref.copy")
        .operands(&[one("source", &ANY_MEMREF), one("target", &ANY_MEMREF)])
        .effects(&[
            Effect::read(MEMORY).on("source"),
            Effect::write(MEMORY).on("target"),
        ])
        .format("$source `,` $target attr-dict `:` type($source) `to` type($target)")
        .verify(checks!(check::copy))
        .fold(fold::copy),
];

const QUERIES: &[OpDecl] = &[
    OpDecl::new("memref.dim")
        .operands(&[one("source", &ANY_MEMREF), one("index", &INDEX)])
        .results(&[one("result", &INDEX)])
        .effects(&[])
        .format("attr-dict $source `,` $index `:` type($source)")
        .name_result(name_after_op)
        .speculatable_if(fold::dim_is_in_range)
        .verify(checks!(check::dim))
        .fold(fold::dim),
    OpDecl::new("memref.rank")
        .operands(&[one("memref", &ANY_MEMREF)])
        .results(&[one("result", &INDEX)])
        .pure()
        .format("$memref attr-dict `:` type($memref)")
        .fold(fold::rank),
    OpDecl::new("memref.extract_aligned_pointer_as_index")
        .operands(&[one("source", &ANY_MEMREF)])
        .results(&[one("aligned_pointer", &INDEX)])
        .pure()
        .format("$source `:` type($source) `->` type(results) attr-dict")
        .name_result(|_, _, name| name.push_str("intptr")),
    OpDecl::new("memref.extract_strided_metadata")
        .operands(&[one("source", &RANKED)])
        .results(&[
            one("base_buffer", &RANKED),
            one("offset", &INDEX),
            many("sizes", &INDEX),
            many("strides", &INDEX),
        ])
        .pure()
        .format("$source `:` type($source) `->` type(results) attr-dict")
        .verify(checks!(check::metadata)),
];

/// Its result is the memory of its first operand, seen in another way.
const VIEW: OpDecl = OpDecl::new("")
    .results(&[one("result", &RANKED)])
    .traits(Traits::VIEW)
    .pure()
    .name_result(name_after_op);

const CAST: OpDecl = VIEW
    .operands(&[one("source", &ANY_MEMREF)])
    .results(&[one("dest", &ANY_MEMREF)])
    .format("$source attr-dict `:` type($source) `to` type($dest)");

/// Each of three lists has numbers in an attribute, and operands where those are dynamic.
const STRIDED_VIEW: OpDecl = VIEW
    .operands(&[
        one("source", &ANY_MEMREF),
        many("offsets", &INDEX),
        many("sizes", &INDEX),
        many("strides", &INDEX),
    ])
    .attrs(&[
        attr("static_offsets", AttrShape::Ints(64)),
        attr("static_sizes", AttrShape::Ints(64)),
        attr("static_strides", AttrShape::Ints(64)),
    ])
    .traits(Traits::OPERAND_SEGMENTS)
    .directives(syntax::MIXED_LISTS);

const REASSOCIATION: AttrDecl = attr("reassociation", AttrShape::Array);

const VIEWS: &[OpDecl] = &[
    CAST.named("memref.cast").verify(checks!(check::cast)).fold(fold::cast),
    CAST.named("memref.memory_space_cast")
        .name_result(|_, _, name| name.push_str("memspacecast"))
        .verify(checks!(check::memory_space_cast))
        .fold(fold::memory_space_cast),
    STRIDED_VIEW
        .named("memref.reinterpret_cast")
        .format(
            "$source `to` `offset` `` `:` custom<Offsets>($offsets, $static_offsets) \
             `` `,` `sizes` `` `:` custom<Sizes>($sizes, $static_sizes) \
             `` `,` `strides` `` `:` custom<Strides>($strides, $static_strides) \
             attr-dict `:` type($source) `to` type($result)",
        )
        .verify(checks!(check::reinterpret_cast))
        .fold(fold::reinterpret_cast),
    STRIDED_VIEW
        .named("memref.subview")
        .format(
            "$source `` custom<Offsets>($offsets, $static_offsets) \
             custom<Sizes>($sizes, $static_sizes) \
             custom<Strides>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)",
        )
        .verify(checks!(check::subview))
        .fold(fold::subview),
    VIEW.named("memref.view")
        .operands(&[one("source", &FLAT), one("byte_shift", &INDEX), many("sizes", &INDEX)])
        .format("$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict \
             `:` type($source) `to` type($result)")
        .verify(checks!(check::view)),
    VIEW.named("memref.reshape")
        .operands(&[one("source", &ANY_MEMREF), one("shape", &FLAT)])
        .results(&[one("result", &ANY_MEMREF)])
        .format("$source `(` $shape `)` attr-dict `:` functional-type(operands, results)")
        .verify(checks!(check::reshape)),
    VIEW.named("memref.expand_shape")
        .operands(&[one("src", &RANKED), many("output_shape", &INDEX)])
        .attrs(&[REASSOCIATION, attr("static_output_shape", AttrShape::Ints(64))])
        .format(
            "$src $reassociation `output_shape` \
             custom<OutputShape>($output_shape, $static_output_shape) \
             attr-dict `:` type($src) `into` type($result)",
        )
        .directives(syntax::MIXED_LISTS)
        .verify(checks!(check::expand_shape))
        .fold(fold::reassociation),
    VIEW.named("memref.collapse_shape")
        .operands(&[one("src", &RANKED)])
        .attrs(&[REASSOCIATION])
        .format("$src $reassociation attr-dict `:` type($src) `into` type($result)")
        .verify(checks!(check::collapse_shape))
        .fold(fold::reassociation),
    VIEW.named("memref.transpose")
        .operands(&[one("source", &RANKED)])
        .attrs(&[attr(
            "permutation",
            AttrShape::Where("affine map attribute", |map| matches!(map.kind(), AttrKind::AffineMap(_))),
        )])
        .format("$source custom<Permutation>($permutation) attr-dict \
             `:` type($source) `to` type($result)")
        .directives(&[syntax::PERMUTATION])
        .verify(checks!(check::transpose)),
    VIEW.named("memref.assume_alignment")
        .operands(&[one("memref", &RANKED)])
        .attrs(&[attr("alignment", AttrShape::Int(32))])
        .traits(Traits::SAME_TYPE)
        .format("$memref `,` $alignment attr-dict `:` type($memref)")
        .name_result(|_, _, name| name.push_str("assume_align"))
        .verify(checks!(check::assume_alignment)),
];

const GLOBAL: &str = "memref.global";

const GLOBALS: &[OpDecl] = &[
    OpDecl::new(GLOBAL)
        .attrs(&[
            attr("sym_name", AttrShape::SymbolName),
            attr("sym_visibility", AttrShape::String).optional(),
            attr("type", AttrShape::Type),
            attr("initial_value", AttrShape::Any).optional(),
            attr("constant", AttrShape::Unit),
            ALIGNMENT,
        ])
        .traits(Traits::SYMBOL)
        .format(
            "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` \
             custom<Contents>($type, $initial_value) attr-dict",
        )
        .directives(&[syntax::CONTENTS])
        .verify(checks!(check::global)),
    OpDecl::new("memref.get_global")
        .results(&[one("result", &RANKED)])
        .attrs(&[attr("name", AttrShape::Symbol)])
        .pure()
        .format("$name `:` type($result) attr-dict")
        .verify_reference(check::get_global),
];

/// An allocation that is only written and freed goes, with those ops.
fn drop_unread(r: &mut Rewriter, allocation: Op) -> Option<()> {
    let buffer = r.result(allocation, 0);
    let only_writes = |user| match AnyOp::of(r, user) {
        Some(AnyOp::Store(store)) => store.value(r) != buffer,
        other => matches!(other, Some(AnyOp::Dealloc(_))),
    };
    require(r.users(buffer).all(only_writes))?;
    for user in r.users(buffer).collect::<Vec<_>>() {
        r.erase(user);
    }
    r.erase(allocation);
    Some(())
}
