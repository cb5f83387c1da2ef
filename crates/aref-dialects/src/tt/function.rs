//! Functions, calls and returns.

use aref_ir::decl::{ANY, Arity, AttrShape, OpDecl, Traits, attr, many, region};

use crate::check::checks;
use crate::function::{self, ARG_ATTRS, FUNCTION_TYPE, RES_ATTRS, check_function, check_return};

const FUNC: &str = "tt.func";

pub(super) static OPS: &[OpDecl] = &[
    OpDecl::new(FUNC)
        .attrs(&[
            attr("sym_name", AttrShape::SymbolName),
            attr("function_type", FUNCTION_TYPE),
            attr("sym_visibility", AttrShape::String).optional(),
            ARG_ATTRS,
            RES_ATTRS,
        ])
        .regions(&[region("body", Arity::Many)])
        .traits(
            Traits::ISOLATED
                .union(Traits::SYMBOL)
                .union(Traits::CALLABLE),
        )
        .no_inline("noinline")
        .parents(&[aref_ir::builtin::MODULE])
        .format("custom<Function>")
        .directives(&[function::SYNTAX])
        .verify(checks!(check_function)),
    OpDecl::new("tt.call")
        .operands(&[many("operands", &ANY)])
        .results(&[many("results", &ANY)])
        .attrs(&[attr("callee", AttrShape::Symbol), ARG_ATTRS, RES_ATTRS])
        .traits(Traits::CALL)
        .format("$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)")
        .verify_reference(|module, call, callee| function::check_call(module, call, callee, FUNC)),
    OpDecl::new("tt.return")
        .operands(&[many("srcs", &ANY)])
        .traits(Traits::TERMINATOR.union(Traits::RETURN_LIKE))
        .parents(&[FUNC])
        .as_branch(crate::cf::in_place_of)
        .pure()
        .format("attr-dict ($srcs^ `:` type($srcs))?")
        .verify(checks!(check_return)),
];
