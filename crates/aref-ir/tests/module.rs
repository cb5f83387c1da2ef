//! Editing a module: use lists, layout, copies, and what the verifier says about mistakes.

use std::sync::Arc;

use aref_ir::decl::{
    ANY, Arity, AttrShape, Dialect, I1, OpDecl, Registry, Traits, Version, attr, many, optional,
    region,
};
use aref_ir::{Context, InsertPoint, Interner, Loc, Mapping, Module, Op, OpSpec, Value, verify};

static TOY: Dialect = Dialect::new("toy").ops(&[&[
    OpDecl::new("toy.value")
        .results(&[many("values", &ANY)])
        .pure(),
    OpDecl::new("toy.use")
        .operands(&[many("values", &ANY), optional("mask", &I1)])
        .attrs(&[attr("weight", AttrShape::Int(32)).default(1)]),
    OpDecl::new("toy.scope")
        .regions(&[region("body", Arity::One)])
        .traits(Traits::NO_TERMINATOR)
        .recursive_effects(),
]]);

fn module() -> Module {
    Module::new(&Context::new(
        &Interner::default(),
        Arc::new(Registry::new(&[&TOY], Version::default())),
    ))
}

fn value(module: &mut Module, point: InsertPoint) -> Value {
    let op = module.build(
        point,
        OpSpec::new("toy.value", Loc::UNKNOWN).result(module.context().i1()),
    );
    module.result(op, 0)
}

fn user(module: &mut Module, point: InsertPoint, values: &[Value]) -> Op {
    module.build(
        point,
        OpSpec::new("toy.use", Loc::UNKNOWN).operands_in("values", values.iter().copied()),
    )
}

/// A new scope at the end of the module, and the end of its block.
fn scope(module: &mut Module) -> (Op, InsertPoint) {
    let body = module.create_region();
    let block = module.add_block(body);
    (
        module.build(
            InsertPoint::End(module.body()),
            OpSpec::new("toy.scope", Loc::UNKNOWN).region(body),
        ),
        InsertPoint::End(block),
    )
}

#[test]
fn uses_run_from_the_newest_and_reverse_on_replacement() {
    let m = &mut module();
    let (_, end) = scope(m);
    let (old, new) = (value(m, end), value(m, end));
    let [first, second, third] = [(); 3].map(|()| user(m, end, &[old]));
    assert_eq!(Vec::from_iter(m.users(old)), [third, second, first]);
    m.erase(second);
    m.replace_uses(old, new);
    assert_eq!(Vec::from_iter(m.users(new)), [first, third]);
    assert!(!m.is_used(old));
}

#[test]
fn operands_keep_their_roles_when_others_change() {
    let m = &mut module();
    let (_, end) = scope(m);
    let (data, mask) = (value(m, end), value(m, end));
    let op = m.build(
        end,
        OpSpec::new("toy.use", Loc::UNKNOWN)
            .operand_in("mask", mask)
            .operand_in("values", data),
    );
    assert_eq!(m.operands(op), [data, mask]);
    m.set_operands_in(op, "values", &[]);
    assert_eq!(
        (m.operands_in(op, "values"), m.operand_in(op, "mask")),
        (&[][..], Some(mask))
    );
    assert!(!m.is_used(data));
}

#[test]
fn a_default_is_read_but_not_stored() {
    let m = &mut module();
    let op = user(m, InsertPoint::End(m.body()), &[]);
    m.set_attr(op, "weight", m.context().i32_attr(2));
    assert_eq!(m.int_attr(op, "weight"), Some(2));
    m.set_attr(op, "weight", m.context().i32_attr(1));
    assert_eq!(
        (m.int_attr(op, "weight"), m.attr(op, "weight")),
        (Some(1), None)
    );
}

#[test]
fn order_survives_crowded_insertions() {
    let m = &mut module();
    let body = m.body();
    let anchor = user(m, InsertPoint::End(body), &[]);
    for _ in 0..2000 {
        for point in [
            InsertPoint::Start(body),
            InsertPoint::After(anchor),
            InsertPoint::Before(anchor),
        ] {
            user(m, point, &[]);
        }
    }
    assert!(
        Vec::from_iter(m.ops(body))
            .windows(2)
            .all(|pair| m.is_before(pair[0], pair[1]))
    );
}

#[test]
fn a_copy_uses_its_own_values_and_shares_the_outer_ones() {
    let m = &mut module();
    let outer = value(m, InsertPoint::End(m.body()));
    let (original, end) = scope(m);
    let inner = value(m, end);
    user(m, end, &[outer, inner]);
    let mut mapping = Mapping::default();
    let copy = m.clone_op(original, &mut mapping);
    m.insert(copy, InsertPoint::After(original));
    m.erase(original);
    assert_eq!(
        m.operands(m.pre_order(copy).last().unwrap()),
        [outer, mapping.value(inner)]
    );
    verify(m).unwrap();
}

#[test]
fn a_scope_is_dead_until_something_in_it_has_effects() {
    let m = &mut module();
    let (op, end) = scope(m);
    let inner = value(m, end);
    assert!(m.is_trivially_dead(op));
    user(m, end, &[inner]);
    assert!(!m.is_trivially_dead(op));
}

#[test]
fn the_verifier_finds_values_that_cannot_be_seen() {
    let m = &mut module();
    let ((_, first), (_, second)) = (scope(m), scope(m));
    let defined = value(m, first);
    let def = m.defining_op(defined).unwrap();
    let op = user(m, InsertPoint::Before(def), &[defined]);
    assert_eq!(
        verify(m).unwrap_err().message(),
        "operand #0 does not dominate this use"
    );
    m.insert(op, second);
    assert_eq!(
        verify(m).unwrap_err().message(),
        "operand #0 does not dominate this use"
    );
    m.insert(op, first);
    verify(m).unwrap();
    m.erase(def);
    assert_eq!(
        verify(m).unwrap_err().message(),
        "'toy.use' op operand #0 is no longer defined"
    );
}

#[test]
fn the_verifier_checks_what_is_declared() {
    let m = &mut module();
    let (_, end) = scope(m);
    let mask = value(m, end);
    let op = m.build(
        end,
        OpSpec::new("toy.use", Loc::UNKNOWN).operand_in("mask", mask),
    );
    m.set_type(mask, m.context().i32());
    assert_eq!(
        verify(m).unwrap_err().message(),
        "'toy.use' op operand #0 must be 1-bit signless integer, but got 'i32'"
    );
    m.set_attr(op, "weight", m.context().unit_attr());
    assert!(
        verify(m)
            .unwrap_err()
            .message()
            .contains("attribute 'weight' failed to satisfy constraint")
    );
}
