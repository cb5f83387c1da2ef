//! The parallel loops, `scf.parallel` and `scf.forall`, with their terminators.

use aref_ir::decl::{
    ANY, Arity, AttrShape, INDEX, OpDecl, Traits, TypeConstraint, attr, many, one, region, regions,
};
use aref_ir::syntax::{
    Argument, Directive, OpDraft, OpReader, OpWriter, ReaderExt, RegionStyle, WriterExt,
};
use aref_ir::{
    Attr, AttrKind, DYNAMIC, InsertPoint, Module, Op, OpSpec, Region, Result, Type, Value,
};

use super::STRUCTURED;
use super::check::edge;
use super::syntax::{
    Assignments, terminator_if_results, write_arrow, write_region, write_result_list,
};

const REDUCE: &str = "scf.reduce";
const REDUCE_RETURN: &str = "scf.reduce.return";
const IN_PARALLEL: &str = "scf.forall.in_parallel";

const TENSOR: TypeConstraint = TypeConstraint::new("ranked tensor", Type::is_tensor);

/// What comes before each list of bounds, and the role of its operands.
const BOUNDS: [(&str, &str); 3] = [("=", "lowerBound"), ("to", "upperBound"), ("step", "step")];
/// The attributes in which `scf.forall` keeps those lists, with [`DYNAMIC`] in place of each operand.
const STATIC_BOUNDS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

const LOOP: OpDecl = STRUCTURED
    .regions(&[region("region", Arity::One)])
    .traits(Traits::OPERAND_SEGMENTS.union(Traits::LOOP));

pub(super) const OPS: &[OpDecl] = &[
    LOOP.named("scf.parallel")
        .operands(&[
            many("lowerBound", &INDEX),
            many("upperBound", &INDEX),
            many("step", &INDEX),
            many("initVals", &ANY),
        ])
        .implicit_terminator(REDUCE)
        .directives(&[Directive::new("All", read_parallel, write_parallel)])
        .canonicalize(super::canonicalize::PARALLEL)
        .verify(verify_parallel),
    OpDecl::new(REDUCE)
        .operands(&[many("values", &ANY)])
        .regions(&[regions("reductions", Arity::One)])
        .traits(Traits::TERMINATOR)
        .recursive_effects()
        .parents(&["scf.parallel"])
        .format("(`(` $values^ `:` type($values) `)`)? $reductions attr-dict")
        .verify(verify_reduce),
    OpDecl::new(REDUCE_RETURN)
        .operands(&[one("value", &ANY)])
        .traits(Traits::TERMINATOR)
        .pure()
        .parents(&[REDUCE])
        .format("$value attr-dict `:` type($value)"),
    LOOP.named("scf.forall")
        .operands(&[
            many("lowerBound", &INDEX),
            many("upperBound", &INDEX),
            many("step", &INDEX),
            many("outputs", &TENSOR),
        ])
        .attrs(&[
            attr(STATIC_BOUNDS[0], AttrShape::Ints(64)),
            attr(STATIC_BOUNDS[1], AttrShape::Ints(64)),
            attr(STATIC_BOUNDS[2], AttrShape::Ints(64)),
            attr("mapping", AttrShape::Array).optional(),
        ])
        .implicit_terminator(IN_PARALLEL)
        .directives(&[Directive::new("All", read_forall, write_forall)])
        .canonicalize(super::canonicalize::FORALL)
        .verify(verify_forall),
    OpDecl::new(IN_PARALLEL)
        .regions(&[region("region", Arity::One)])
        .traits(
            Traits::TERMINATOR
                .union(Traits::NO_TERMINATOR)
                .union(Traits::GRAPH_REGIONS),
        )
        .pure()
        .parents(&["scf.forall"])
        .format("custom<Body>($region) attr-dict")
        .directives(&[aref_ir::builtin::BODY]),
];

fn read_inductions(reader: &mut dyn OpReader) -> Result<Vec<Argument>> {
    reader.delimited("(", ")", |reader| {
        Ok(Argument::new(reader.operand()?, reader.context().index()))
    })
}

fn write_list(writer: &mut dyn OpWriter, prefix: &str, values: &[Value]) {
    write!(writer, "{prefix}(");
    writer.values(values);
    writer.text(")");
}

fn body_arguments(module: &Module, op: Op) -> &[Value] {
    module
        .entry_of(op, 0)
        .map_or(&[], |body| module.arguments(body))
}

fn read_parallel(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let inductions = read_inductions(reader)?;
    for (token, role) in BOUNDS {
        reader.expect(token)?;
        draft.add_operands(role, reader.delimited("(", ")", |reader| reader.operand())?);
    }
    if reader.eat("init") {
        draft.add_operands(
            "initVals",
            reader.delimited("(", ")", |reader| reader.operand())?,
        );
    }
    let types = reader.optional_arrow_types()?;
    draft.add_types("initVals", types.iter().cloned());
    draft.add_types("results", types);
    reader.region(draft, &inductions)?;
    reader.attr_dict(draft)
}

fn write_parallel(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    write_list(writer, "", body_arguments(module, op));
    for (token, role) in BOUNDS {
        write!(writer, " {token}");
        write_list(writer, " ", module.operands_in(op, role));
    }
    if !module.results(op).is_empty() {
        write_list(writer, " init ", module.operands_in(op, "initVals"));
    }
    write_arrow(writer, module, op);
    write_region(writer, module, op, 0, RegionStyle::TERMINATOR);
    writer.attr_dict(op, &[]);
}

fn check_inductions(module: &Module, op: Op, inductions: &[Value], lengths: [usize; 3]) -> Result {
    if lengths != [inductions.len(); 3] {
        return Err(module.op_error(
            op,
            "expects a lower bound, an upper bound and a step for each induction variable",
        ));
    }
    if inductions
        .iter()
        .any(|&induction| !module.ty(induction).is_index())
    {
        return Err(module.op_error(
            op,
            "expects arguments for the induction variable to be of index type",
        ));
    }
    Ok(())
}

fn verify_parallel(module: &Module, op: Op) -> Result {
    let inductions = body_arguments(module, op);
    if inductions.is_empty() {
        return Err(module.op_error(
            op,
            "needs at least one tuple element for lowerBound, upperBound and step",
        ));
    }
    check_inductions(
        module,
        op,
        inductions,
        BOUNDS.map(|(_, role)| module.operands_in(op, role).len()),
    )?;
    let is_stuck =
        |&step: &Value| crate::arith::int_value(module, step).is_some_and(|step| step <= 0);
    if module.operands_in(op, "step").iter().any(is_stuck) {
        return Err(module.op_error(op, "constant step operand must be positive"));
    }
    edge(
        module,
        op,
        ("initial values", module.operands_in(op, "initVals")),
        ("results", module.results(op)),
    )
}

fn verify_reduce(module: &Module, op: Op) -> Result {
    let values = module.operands(op);
    if let Some(parent) = module.parent(op) {
        edge(
            module,
            op,
            ("operands", values),
            ("results of its loop", module.results(parent)),
        )?;
    }
    if module.regions(op).len() != values.len() {
        return Err(module.op_error(op, "expects a reduction region for each operand"));
    }
    for (body, &value) in module
        .regions(op)
        .filter_map(|region| module.entry(region))
        .zip(values)
    {
        edge(
            module,
            op,
            ("values to combine", &[value; 2]),
            ("region arguments", module.arguments(body).iter().copied()),
        )?;
        let Some(end) = module
            .last_op(body)
            .filter(|&end| module.name(end) == REDUCE_RETURN)
        else {
            return Err(module.op_error(
                op,
                format_args!("reduction bodies must be terminated with an '{REDUCE_RETURN}' op"),
            ));
        };
        edge(
            module,
            end,
            ("operands", module.operands(end)),
            ("reduced values", [value].into_iter()),
        )?;
    }
    Ok(())
}

/// `(%n, 4)`: the operands go to `role`, and leave [`DYNAMIC`] in the list.
fn read_mixed(
    reader: &mut dyn OpReader,
    draft: &mut OpDraft,
    role: &'static str,
) -> Result<Vec<i64>> {
    reader.delimited("(", ")", |reader| {
        if !reader.peek("%") {
            return reader.integer();
        }
        draft.add_operands(role, [reader.operand()?]);
        Ok(DYNAMIC)
    })
}

fn read_forall(reader: &mut dyn OpReader, draft: &mut OpDraft) -> Result {
    let mut arguments = read_inductions(reader)?;
    let mut bounds = [
        vec![0; arguments.len()],
        Vec::new(),
        vec![1; arguments.len()],
    ];
    if reader.eat("in") {
        bounds[1] = read_mixed(reader, draft, "upperBound")?;
    } else {
        for (list, (token, role)) in bounds.iter_mut().zip(BOUNDS) {
            reader.expect(token)?;
            *list = read_mixed(reader, draft, role)?;
        }
    }
    for (name, list) in STATIC_BOUNDS.into_iter().zip(bounds) {
        let context = reader.context();
        draft.set_attr(
            name,
            context.attr(AttrKind::DenseArray {
                element: context.i64(),
                values: list.into(),
            }),
        );
    }
    if reader.eat("shared_outs") {
        let (outputs, types) = (Assignments::read(reader)?, reader.optional_arrow_types()?);
        outputs.bind(reader, (draft, "outputs"), &types, &mut arguments)?;
        draft.add_types("results", types);
    }
    let body = reader.region(draft, &arguments)?;
    complete_terminator(reader.module(), body);
    reader.attr_dict(draft)
}

/// The terminator that the parser supplies lacks the region that this one needs.
fn complete_terminator(module: &mut Module, body: Region) {
    let end = module.entry(body).and_then(|block| module.last_op(block));
    if let Some(end) =
        end.filter(|&end| module.name(end) == IN_PARALLEL && module.regions(end).is_empty())
    {
        let region = module.create_region();
        module.add_block(region);
        module.build(
            InsertPoint::Before(end),
            OpSpec::new(IN_PARALLEL, module.loc(end)).region(region),
        );
        module.erase(end);
    }
}

fn static_bounds(module: &Module, op: Op) -> [&[i64]; 3] {
    STATIC_BOUNDS.map(|name| {
        module
            .attr(op, name)
            .and_then(Attr::as_ints)
            .unwrap_or_default()
    })
}

fn write_mixed(writer: &mut dyn OpWriter, token: &str, list: &[i64], operands: &[Value]) {
    let mut operands = operands.iter();
    write!(writer, " {token} (");
    writer.separated(list, |writer, &bound| {
        match (bound == DYNAMIC).then(|| operands.next()).flatten() {
            Some(&operand) => writer.value(operand),
            None => writer.int(bound),
        }
    });
    writer.text(")");
}

fn write_forall(writer: &mut dyn OpWriter, module: &Module, op: Op) {
    let bounds = static_bounds(module, op);
    let (inductions, shared) = body_arguments(module, op).split_at(bounds[0].len());
    let is_all = |index: usize, wanted: i64| {
        let mut operands = module.operands_in(op, BOUNDS[index].1).iter();
        bounds[index]
            .iter()
            .all(|&bound| bound == wanted || bound == DYNAMIC)
            && operands.all(|&operand| crate::arith::int_value(module, operand) == Some(wanted))
    };
    write_list(writer, "", inductions);
    if is_all(0, 0) && is_all(2, 1) {
        write_mixed(
            writer,
            "in",
            bounds[1],
            module.operands_in(op, "upperBound"),
        );
    } else {
        for (list, (token, role)) in bounds.into_iter().zip(BOUNDS) {
            write_mixed(writer, token, list, module.operands_in(op, role));
        }
    }
    Assignments::write(
        writer,
        " shared_outs",
        shared,
        module.operands_in(op, "outputs"),
    );
    write_result_list(writer, module, op);
    write_region(writer, module, op, 0, terminator_if_results(module, op));
    writer.attr_dict(op, &STATIC_BOUNDS);
}

fn verify_forall(module: &Module, op: Op) -> Result {
    let (bounds, arguments) = (static_bounds(module, op), body_arguments(module, op));
    let (inductions, shared) = arguments.split_at(bounds[0].len().min(arguments.len()));
    check_inductions(module, op, inductions, bounds.map(<[i64]>::len))?;
    for (list, (_, role)) in bounds.into_iter().zip(BOUNDS) {
        let wanted = list.iter().filter(|&&bound| bound == DYNAMIC).count();
        if module.operands_in(op, role).len() != wanted {
            return Err(module.op_error(
                op,
                format_args!("expected {wanted} dynamic '{role}' values"),
            ));
        }
    }
    let outputs = ("outputs", module.operands_in(op, "outputs"));
    edge(
        module,
        op,
        outputs,
        ("shared arguments", shared.iter().copied()),
    )?;
    edge(module, op, outputs, ("results", module.results(op)))
}
