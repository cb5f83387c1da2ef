//! The part of `llvm` that Triton's front end emits: `tl.assume`, and the annotation for `disable_licm=True`.

use aref_ir::decl::{ANY, AttrShape, Dialect, I1, OpDecl, ParamDecl, ParamSyntax, attr, many, one};
use aref_ir::syntax::{
    Directive, OpDraft, OpReader, OpWriter, Reader, ReaderExt, Writer, WriterExt,
};
use aref_ir::{Attr, Module, Op, Param, Result};

use crate::value_lists::{read_typed_values, runs, write_typed_values};

pub use crate::generated::llvm::*;

const LICM: &str = "llvm.loop_licm";
const BUNDLED: &str = "op_bundle_operands";
const SIZES: &str = "op_bundle_sizes";
const TAGS: &str = "op_bundle_tags";

pub(crate) static DIALECT: Dialect = Dialect::new("llvm").inlinable(true)
    .partial(true)
    .ops(&[&[OpDecl::new("llvm.intr.assume")
        .operands(&[one("cond", &I1), many(BUNDLED, &ANY)])
        .attrs(&[attr(SIZES, AttrShape::Ints(32)).default(0), attr(TAGS, AttrShape::Array).optional()])
        .format(
            "$cond `` custom<Bundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_sizes, $op_bundle_tags) \
             `:` type($cond) attr-dict",
        )
        .directives(&[Directive::new("Bundles", read_bundles, write_bundles)])
        .verify(verify_bundles)]])
    .attrs(&[
        ParamDecl::new(LICM, ParamSyntax::Custom(|r| read_fields(r, LICM_FIELDS), |w, p| write_fields(w, LICM_FIELDS, p)))
            .alias("loop_licm"),
        ParamDecl::new(
            "llvm.loop_annotation",
            ParamSyntax::Custom(|r| read_fields(r, LOOP_FIELDS), |w, p| write_fields(w, LOOP_FIELDS, p)),
        )
        .alias("loop_annotation"),
    ]);

/// Optional fields, in the order in which they print. Each is a bool, or some attributes.
const LICM_FIELDS: &[&str] = &["disable", "versioningDisable"];
const LOOP_FIELDS: &[&str] = &[
    "disableNonforced",
    "vectorize",
    "interleave",
    "unroll",
    "unrollAndJam",
    "licm",
    "distribute",
    "pipeline",
    "peeled",
    "unswitch",
    "mustProgress",
    "isVectorized",
    "startLoc",
    "endLoc",
    "parallelAccesses",
];

fn read_fields(reader: &mut dyn Reader, fields: &[&str]) -> Result<Vec<Param>> {
    let mut params = vec![Param::Absent; fields.len()];
    reader.delimited("<", ">", |reader| {
        let Some(index) = fields.iter().position(|field| reader.eat(field)) else {
            return Err(reader.error(&format!("expected one of the fields {}", fields.join(", "))));
        };
        reader.expect("=")?;
        params[index] = match fields[index] {
            "licm" => Param::Attr(reader.dialect_attr(LICM)?),
            "parallelAccesses" => Param::List(
                reader
                    .separated(|reader| reader.attr().map(Param::Attr))?
                    .into(),
            ),
            _ if reader.peek("#") || reader.peek("loc") => Param::Attr(reader.attr()?),
            _ => Param::Int(reader.boolean()?.into()),
        };
        Ok(())
    })?;
    Ok(params)
}

fn write_fields(writer: &mut dyn Writer, fields: &[&str], params: &[Param]) {
    writer.text("<");
    writer.separated(
        fields
            .iter()
            .zip(params)
            .filter(|(_, param)| **param != Param::Absent),
        |writer, (field, param)| {
            write!(writer, "{field} = ");
            match param {
                Param::Attr(attr) => writer.attr(attr),
                Param::List(attrs) => writer
                    .separated(attrs.iter().filter_map(Param::as_attr), |writer, attr| {
                        writer.attr(attr)
                    }),
                _ => write!(writer, "{}", *param != Param::Int(0)),
            }
        },
    );
    writer.text(">");
}

/// `["align"(%pointer, %bytes : !llvm.ptr, i64)]`, or nothing.
fn read_bundles(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    if !reader.peek("[") {
        return Ok(());
    }
    let bundles = reader.delimited("[", "]", |reader| {
        let tag = reader.string()?;
        Ok((
            reader.context().string_attr(&tag),
            read_typed_values(reader, draft, BUNDLED)? as i64,
        ))
    })?;
    if !bundles.is_empty() {
        draft.set_attr(
            SIZES,
            reader
                .context()
                .i32_array_attr(bundles.iter().map(|bundle| bundle.1)),
        );
        draft.set_attr(
            TAGS,
            reader
                .context()
                .array_attr(bundles.into_iter().map(|bundle| bundle.0)),
        );
    }
    Ok(())
}

fn write_bundles(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let (tags, sizes) = bundles(module, op);
    if tags.is_empty() {
        return;
    }
    writer.text(" [");
    writer.separated(
        tags.iter()
            .zip(runs(module.operands_in(op, BUNDLED), sizes)),
        |writer, (tag, values)| {
            writer.attr(tag);
            writer.text(if values.is_empty() { "()" } else { "" });
            write_typed_values(writer, module, values);
        },
    );
    writer.text("]");
}

fn bundles(module: &Module, op: Op) -> (&[Attr], &[i64]) {
    let tags = module.attr(op, TAGS).and_then(Attr::as_array);
    (
        tags.unwrap_or_default(),
        module
            .attr(op, SIZES)
            .and_then(Attr::as_ints)
            .unwrap_or_default(),
    )
}

fn verify_bundles(module: &Module, op: Op) -> Result {
    let (tags, sizes) = bundles(module, op);
    if tags.len() != sizes.len() || tags.iter().any(|tag| tag.as_str().is_none()) {
        return Err(module.op_error(op, "expected one string tag for each operand bundle"));
    }
    crate::value_lists::check_runs(module, op, BUNDLED, SIZES)
}
