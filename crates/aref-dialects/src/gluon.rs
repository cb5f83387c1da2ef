//! `gluon`: layouts that a Gluon kernel leaves to the compiler.

use aref_ir::decl::{Dialect, OpDecl, ParamDecl, ParamSyntax, Traits};

use crate::release::{V3_5, V3_6};
use crate::tt::shape::CONVERSION;

pub use crate::generated::gluon::*;

pub(crate) static DIALECT: Dialect = Dialect::new("gluon")
    .inlinable(true)
    .ops(&[&[OpDecl::new("gluon.set_auto_layout")
        .since(V3_5)
        .operands(CONVERSION.operands)
        .results(CONVERSION.results)
        .traits(Traits::SAME_SHAPE.union(Traits::SAME_ELEMENT))
        .format("$src attr-dict `:` type($src) `->` type($result)")]])
    .attrs(&[
        ParamDecl::new("gluon.auto_encoding", ParamSyntax::Unit).since(V3_5),
        ParamDecl::new("gluon.coalesced_encoding", ParamSyntax::Unit).since(V3_6),
    ]);
