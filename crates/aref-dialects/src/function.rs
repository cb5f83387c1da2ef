//! The syntax and the checks that `tt` and `func` share for functions, calls and returns.

use aref_ir::decl::{AttrDecl, AttrShape, attr};
use aref_ir::syntax::{
    Argument, Directive, OpDraft, OpReader, OpWriter, ReaderExt, RegionStyle, WriterExt,
};
use aref_ir::{Attr, Context, Dictionary, Module, Op, Result, Type};

use crate::check::{Subject, ensure};

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

const DICTIONARIES: AttrShape = AttrShape::Where("array of dictionary attributes", |attr| {
    attr.as_array()
        .is_some_and(|entries| entries.iter().all(|entry| entry.as_dictionary().is_some()))
});
pub(crate) const FUNCTION_TYPE: AttrShape =
    AttrShape::Where("type attribute of function type", |attr| {
        attr.as_type().and_then(Type::signature).is_some()
    });
pub(crate) const ARG_ATTRS: AttrDecl = attr("arg_attrs", DICTIONARIES).optional();
pub(crate) const RES_ATTRS: AttrDecl = attr("res_attrs", DICTIONARIES).optional();

/// `custom<Function>`: all that follows the name of a function op.
pub(crate) const SYNTAX: Directive = Directive::new("Function", read_function, write_function);

/// The inputs and results of `function`; none if it is not one.
pub(crate) fn signature(module: &Module, function: Op) -> (&[Type], &[Type]) {
    module
        .attr(function, "function_type")
        .and_then(Attr::as_type)
        .and_then(Type::signature)
        .unwrap_or_default()
}

/// `public @name(%arg: type {attrs}) -> (type {attrs}) attributes {...} { body }`
fn read_function(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let context = reader.context().clone();
    if let Some(visibility) = VISIBILITIES
        .into_iter()
        .find(|visibility| reader.eat(visibility))
    {
        draft.set_attr("sym_visibility", context.string_attr(visibility));
    }
    draft.set_attr("sym_name", context.string_attr(&reader.symbol()?));

    let mut arguments: Vec<Argument> = Vec::new();
    let inputs = reader.delimited("(", ")", |reader| {
        if arguments.is_empty() && !reader.peek("%") {
            let input = read_type_and_attrs(reader)?;
            return reader.optional_location().map(|_| input);
        }
        let argument = reader.argument(true)?;
        let input = (argument.ty.clone(), argument.attrs.clone());
        arguments.push(argument);
        Ok(input)
    })?;
    if !arguments.is_empty() && arguments.len() != inputs.len() {
        return Err(reader.error("either all arguments of a function have a name, or none has"));
    }
    let results = match reader.eat("->") {
        false => Vec::new(),
        true if reader.peek("(") => reader.delimited("(", ")", read_type_and_attrs)?,
        true => vec![(reader.ty()?, Dictionary::default())],
    };
    let inputs = keep_attrs(&context, draft, ARG_ATTRS.name, inputs);
    let results = keep_attrs(&context, draft, RES_ATTRS.name, results);
    draft.set_attr(
        "function_type",
        context.type_attr(context.function_type(inputs, results)),
    );
    reader.attr_dict_with_keyword(draft)?;

    if !reader.peek("{") {
        draft.regions.push(reader.module().create_region());
        return Ok(());
    }
    let start = reader.offset();
    let body = reader.region(draft, &arguments)?;
    match reader.module().entry(body) {
        Some(_) => Ok(()),
        None => Err(reader.error_at(start, "expected non-empty function body")),
    }
}

fn read_type_and_attrs(reader: &mut (impl OpReader + ?Sized)) -> Result<(Type, Dictionary)> {
    let ty = reader.ty()?;
    Ok((
        ty,
        if reader.peek("{") {
            reader.dictionary()?
        } else {
            Dictionary::default()
        },
    ))
}

/// Stores the attributes of `values` under `name`, if there are any, and gives their types.
fn keep_attrs(
    context: &Context,
    draft: &mut OpDraft,
    name: &str,
    values: Vec<(Type, Dictionary)>,
) -> Vec<Type> {
    if values.iter().any(|(_, attrs)| !attrs.is_empty()) {
        draft.set_attr(
            name,
            context.array_attr(
                values
                    .iter()
                    .map(|(_, attrs)| context.dictionary_attr(attrs.clone())),
            ),
        );
    }
    values.into_iter().map(|(ty, _)| ty).collect()
}

fn write_function(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    if let Some(visibility) = module.attr(op, "sym_visibility").and_then(Attr::as_str) {
        writer.text(visibility);
        writer.text(" ");
    }
    writer.symbol(module.symbol_name(op).unwrap_or_default());

    let none = Dictionary::default();
    let attrs_of = |name, index: usize| {
        let all = module.attr(op, name).and_then(Attr::as_array);
        all.and_then(|all| all.get(index)?.as_dictionary())
            .unwrap_or(&none)
    };
    let write_types = |writer: &mut dyn OpWriter, types: &[Type], name| {
        writer.separated(types.iter().enumerate(), |writer, (index, ty)| {
            writer.ty(ty);
            if !attrs_of(name, index).is_empty() {
                writer.text(" ");
                writer.dictionary(attrs_of(name, index).entries());
            }
        });
    };
    let ((inputs, results), entry) = (signature(module, op), module.entry_of(op, 0));
    writer.text("(");
    match entry {
        Some(entry) => writer.separated(
            module.arguments(entry).iter().enumerate(),
            |writer, (index, &argument)| {
                writer.argument(argument, attrs_of(ARG_ATTRS.name, index));
            },
        ),
        None => write_types(writer, inputs, ARG_ATTRS.name),
    }
    writer.text(")");
    if let Some(first) = results.first() {
        let is_bare = results.len() == 1
            && first.signature().is_none()
            && attrs_of(RES_ATTRS.name, 0).is_empty();
        writer.text(if is_bare { " -> " } else { " -> (" });
        write_types(writer, results, RES_ATTRS.name);
        writer.text(if is_bare { "" } else { ")" });
    }
    writer.attr_dict_with_keyword(
        op,
        &[
            "sym_name",
            "sym_visibility",
            "function_type",
            ARG_ATTRS.name,
            RES_ATTRS.name,
        ],
    );
    if let Some(body) = entry.and_then(|entry| module.block_region(entry)) {
        writer.text(" ");
        writer.region(body, RegionStyle::TERMINATOR);
    }
}

pub(crate) fn check_function(op: Subject<'_>) -> Result {
    let Subject {
        module,
        op: function,
    } = op;
    let (inputs, results) = signature(module, function);
    for (name, wanted) in [
        (ARG_ATTRS.name, inputs.len()),
        (RES_ATTRS.name, results.len()),
    ] {
        let found = module
            .attr(function, name)
            .and_then(Attr::as_array)
            .map_or(wanted, <[_]>::len);
        ensure!(
            op,
            found == wanted,
            "expects '{name}' to have {wanted} entries, but it has {found}"
        );
    }
    let visibility = visibility(op)?;
    match module.entry_of(function, 0) {
        Some(entry) => {
            let types = module
                .arguments(entry)
                .iter()
                .map(|&argument| module.ty(argument));
            ensure!(
                op,
                types.eq(inputs),
                "entry block must have the arguments of the function signature"
            );
        }
        None => ensure!(
            op,
            visibility != "public",
            "symbol declaration cannot have public visibility"
        ),
    }
    Ok(())
}

/// `function` is the name of the op that may be called.
pub(crate) fn check_call(module: &Module, call: Op, callee: Op, function: &str) -> Result {
    let op = Subject { module, op: call };
    ensure!(
        op,
        module.name(callee) == function,
        "does not reference a valid function"
    );
    let (inputs, results) = signature(module, callee);
    op.matching("operand", op.operand_types(), "the callee", inputs.iter())?;
    op.matching("result", op.result_types(), "the callee", results.iter())
}

pub(crate) fn check_return(op: Subject<'_>) -> Result {
    let results = op
        .module
        .parent(op.op)
        .map_or(&[][..], |function| signature(op.module, function).1);
    op.matching(
        "operand",
        op.operand_types(),
        "the enclosing function",
        results.iter(),
    )
}

/// Who may refer to the symbol that `op` defines.
pub(crate) fn visibility(op: Subject<'_>) -> Result<&str> {
    let visibility = op
        .module
        .attr(op.op, "sym_visibility")
        .map_or(Some("public"), Attr::as_str)
        .unwrap_or_default();
    ensure!(
        op,
        VISIBILITIES.contains(&visibility),
        "visibility expected to be one of {VISIBILITIES:?}"
    );
    Ok(visibility)
}
