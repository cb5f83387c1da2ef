//! Atomic accesses to global memory.

use aref_ir::decl::{I64, OpDecl, Traits, one, optional};

use super::attrs::{RMW_OP, SCOPE, SEMANTIC};
use super::memory::{READ_PTR, STORE, WRITE_PTR, check_access};
use super::types::{BOOL_LIKE, INT_LIKE, PTR_LIKE, VALUE};
use crate::check::{checks, same_layout};
use crate::release::{V3_5, V3_9};

const ATOMIC: OpDecl = OpDecl::new("")
    .results(&[one("result", &VALUE)])
    .attrs(&[SEMANTIC, SCOPE])
    .effects(&[READ_PTR, WRITE_PTR])
    .verify(checks!(same_layout));

const RMW: OpDecl = ATOMIC
    .named("tt.atomic_rmw")
    .operands(&[
        one("ptr", &PTR_LIKE),
        one("val", &VALUE),
        optional("mask", &BOOL_LIKE),
    ])
    .attrs(&[RMW_OP, SEMANTIC, SCOPE])
    .traits(Traits::SAME_SHAPE)
    .format(
        "$atomic_rmw_op `,` $sem `,` $scope `,` $ptr `,` $val (`,` $mask^)? attr-dict \
         `:` functional-type(operands, $result)",
    )
    .verify(checks!(same_layout, |op| check_access(op, "ptr", &["val"])));

const CAS: OpDecl = ATOMIC
    .named("tt.atomic_cas")
    .operands(&[one("ptr", &PTR_LIKE), one("cmp", &VALUE), one("val", &VALUE)])
    .traits(Traits::SAME_SHAPE)
    .format("$sem `,` $scope `,` $ptr `,` $cmp `,` $val attr-dict `:` functional-type(operands, $result)");

const ORDERED_LOAD: OpDecl = ATOMIC
    .named("tt.atomic_load")
    .since(V3_9)
    .operands(&[one("ptr", &PTR_LIKE), optional("mask", &BOOL_LIKE)])
    .format(
        "$sem `,` $scope `,` $ptr (`,` $mask^)? attr-dict `:` functional-type(operands, $result)",
    )
    .verify(checks!(|op| check_access(op, "ptr", &["result"])));

const ORDERED_STORE: OpDecl = STORE
    .named("tt.atomic_store")
    .since(V3_9)
    .attrs(&[SEMANTIC, SCOPE])
    .format("$sem `,` $scope `,` $ptr `,` $value (`,` $mask^)? attr-dict `:` type($ptr)");

pub(super) static OPS: &[OpDecl] = &[
    RMW,
    CAS,
    CAS.since(V3_5)
        .verify(checks!(same_layout, |op| check_access(
            op,
            "ptr",
            &["cmp", "val"]
        ))),
    ORDERED_LOAD,
    ORDERED_STORE,
    ATOMIC
        .named("tt.atomic_poll")
        .since(V3_9)
        .operands(&[
            one("ptr", &PTR_LIKE),
            one("expected", &INT_LIKE),
            optional("timeout", &I64),
        ])
        .results(&[one("result", &BOOL_LIKE)])
        .format(
            "$sem `,` $scope `,` $ptr `,` $expected (`timeout` $timeout^)? attr-dict \
             `:` qualified(type($ptr)) `,` type($expected) `->` type($result)",
        )
        .verify(checks!(same_layout, |op| check_access(
            op,
            "ptr",
            &["expected"]
        ))),
];
