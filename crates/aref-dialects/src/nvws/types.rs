//! The type of arefs, and the kinds of async work that an exit waits for.

use aref_ir::decl::{AttrShape, EnumDecl, ParamDecl, ParamSyntax, TypeConstraint};
use aref_ir::syntax::{Reader, ReaderExt, Writer, WriterExt};
use aref_ir::{Attr, Context, Param, Result, Type};

use crate::release::{V3_4, V3_5, V3_9};

pub(super) const AREF_NAME: &str = "nvws.aref";
const TOKEN_NAME: &str = "nvws.token";
const ASYNC_OP_NAME: &str = "nvws.async_op";

pub(super) static TYPES: &[ParamDecl] = &[
    ParamDecl::new(AREF_NAME, ParamSyntax::Custom(read_aref, write_aref)),
    ParamDecl::new(TOKEN_NAME, ParamSyntax::Unit),
];

pub(super) static ATTRS: &[ParamDecl] = &[
    ParamDecl::new(ASYNC_OP_NAME, ParamSyntax::Enum(&ASYNC_OPS_BEFORE_CLC)).since(V3_5),
    ParamDecl::new(ASYNC_OP_NAME, ParamSyntax::Enum(&ASYNC_OPS)).since(V3_9),
];

pub(super) const AREF: TypeConstraint =
    TypeConstraint::new("aref", |ty| Aref::of(ty).is_some()).dialect_type(AREF_NAME);
pub(super) const TOKENS: TypeConstraint = TypeConstraint::new("tensor of !nvws.token", |ty| {
    ty.is_tensor() && ty.element().params(TOKEN_NAME).is_some()
});
pub(super) const ASYNC_OP_LIST: AttrShape =
    AttrShape::Where("array of async op attributes", |attr| {
        attr.as_array()
            .is_some_and(|kinds| kinds.iter().all(|kind| AsyncOp::of(kind).is_some()))
    });

/// `!nvws.aref<[buffer types]>`: a ring of slots. The first dimension of each buffer counts the slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aref<'a> {
    buffers: &'a [Param],
    batch_axes: i64,
}

impl<'a> Aref<'a> {
    /// The parts of `ty`, if it is an aref.
    pub fn of(ty: &'a Type) -> Option<Self> {
        Self::from_params(ty.params(AREF_NAME)?)
    }

    /// The type of an aref over buffers of these types.
    pub fn type_of(context: &Context, buffers: impl IntoIterator<Item = Type>) -> Type {
        context.dialect_type(AREF_NAME, aref_params(buffers, 0))
    }

    /// The types of its buffers.
    pub fn buffers(self) -> impl ExactSizeIterator<Item = &'a Type> + Clone {
        self.buffers
            .iter()
            .map(|buffer| buffer.as_type().expect("an aref lists types"))
    }

    /// How many leading dimensions the type says are for slots. Only 3.4 can say so; otherwise it is 0.
    pub fn batch_axes(self) -> i64 {
        self.batch_axes
    }

    fn from_params(params: &'a [Param]) -> Option<Self> {
        let [Param::List(buffers), Param::Int(batch_axes)] = params else {
            return None;
        };
        Some(Self {
            buffers,
            batch_axes: *batch_axes,
        })
    }
}

fn aref_params(buffers: impl IntoIterator<Item = Type>, batch_axes: i64) -> Vec<Param> {
    vec![
        Param::List(buffers.into_iter().map(Param::Type).collect()),
        Param::Int(batch_axes),
    ]
}

fn read_aref(reader: &mut dyn Reader) -> Result<Vec<Param>> {
    reader.expect("<")?;
    let buffers = reader.delimited("[", "]", |reader| reader.ty())?;
    let batch_axes = if reader.context().version() == V3_4 && reader.eat(",") {
        reader.integer()?
    } else {
        0
    };
    reader.expect(">")?;
    Ok(aref_params(buffers, batch_axes))
}

fn write_aref(writer: &mut dyn Writer, params: &[Param]) {
    let Some(aref) = Aref::from_params(params) else {
        return;
    };
    writer.text("<[");
    writer.types(aref.buffers());
    writer.text("]");
    if aref.batch_axes != 0 {
        writer.text(", ");
        writer.int(aref.batch_axes);
    }
    writer.text(">");
}

/// `#nvws.async_op<...>`: what may still be using a slot when its exit op runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AsyncOp {
    /// Nothing: the accesses were synchronous.
    None,
    /// A TMA load.
    TmaLoad,
    /// A Blackwell MMA.
    Tc5Mma,
    /// A copy into tensor memory.
    TmemCopy,
    /// A `cp.async`.
    CpAsync,
    /// A Hopper MMA.
    Wgmma,
    /// The answer to a request to cancel a cluster's launch.
    Clc,
}

const ASYNC_OPS: EnumDecl = EnumDecl::new(&[
    ("none", 0),
    ("tma_load", 1),
    ("tc5mma", 2),
    ("tmem_copy", 3),
    ("cp_async", 4),
    ("wgmma", 5),
    ("clc", 6),
]);
const ASYNC_OPS_BEFORE_CLC: EnumDecl =
    EnumDecl::new(ASYNC_OPS.cases.split_at(AsyncOp::Clc as usize).0);

impl AsyncOp {
    /// The kind that `attr` names.
    pub fn of(attr: &Attr) -> Option<Self> {
        let case = attr.params(ASYNC_OP_NAME)?.first()?.as_int()?;
        let all = [
            Self::None,
            Self::TmaLoad,
            Self::Tc5Mma,
            Self::TmemCopy,
            Self::CpAsync,
            Self::Wgmma,
            Self::Clc,
        ];
        all.into_iter().find(|&kind| kind as i64 == case)
    }

    /// The attribute that names it.
    ///
    /// # Panics
    /// For 3.4, which has none.
    pub fn attr(self, context: &Context) -> Attr {
        context.dialect_attr(ASYNC_OP_NAME, [Param::Int(self as i64)])
    }

    /// As the IR spells it, such as `"tma_load"`.
    pub fn name(self) -> &'static str {
        ASYNC_OPS.cases[self as usize].0
    }
}
