//! An MLIR-style SSA IR that knows no dialect but `builtin`.
//!
//! A [`Module`] owns ops, blocks, regions and values, and hands out small `Copy` handles to them. Read it through
//! `&`, change it through `&mut`. [`Type`]s and [`Attr`]s are immutable and interned through a [`Context`]. Dialects
//! are tables of declarations ([`decl`]), from which parsing, printing and [`verify`] all work.
//!
//! ```
//! use aref_ir::{Context, InsertPoint, Loc, Module, OpSpec};
//!
//! let context = Context::default().allowing_unregistered(true);
//! let mut module = Module::new(&context);
//! let end = InsertPoint::End(module.body());
//! let source = module.build(end, OpSpec::new("demo.source", Loc::UNKNOWN).result(context.i32()));
//! let value = module.result(source, 0);
//! let sink = module.build(end, OpSpec::new("demo.sink", Loc::UNKNOWN).operands([value]));
//!
//! assert_eq!(module.users(value).collect::<Vec<_>>(), [sink]);
//! aref_ir::verify(&module).unwrap();
//! ```

mod affine;
mod attrs;
pub mod builtin;
mod context;
pub mod decl;
mod diagnostic;
mod dictionary;
mod dominance;
mod float;
pub mod flow;
mod handles;
mod intern;
mod location;
mod memref;
mod module;
mod params;
pub mod parts;
mod resource;
pub mod scalar;
mod source;
pub mod syntax;
mod types;
mod verify;
mod wide;

pub use affine::{AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};
pub use attrs::{Attr, AttrKind};
pub use context::Context;
pub use diagnostic::{Diagnostic, Result, Severity};
pub use dictionary::{Dictionary, NamedAttr};
pub use dominance::{Dominance, DominatorTree};
pub use float::FloatKind;
pub use handles::{Block, Handle, Op, Region, Regions, SideTable, Span, Value, Values};
pub use intern::Interner;
pub use location::{FilePoint, Loc, Location};
pub use memref::MemRefType;
pub use module::{InsertPoint, Mapping, Module, OpName, OpSpec, Role, Use, ValueDef, Visit, Walk};
pub use params::{Param, Parametric};
pub use resource::{Resource, ResourceSection};
pub use source::{Position, Source};
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
pub use verify::{verify, verify_op};
pub use wide::WideFloatKind;
