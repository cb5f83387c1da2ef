//! What the declarations say of flow, speculation and values, and the views and builders that follow from them.

use aref_dialects::arith::{self, IntPredicate};
use aref_dialects::{Release, scf, tt, ttg, ttng};
use aref_ir::decl::{RegionSuccessor, Traits};
use aref_ir::flow::{FlowGraph, Junction};
use aref_ir::scalar::{IntOp, ScalarOp};
use aref_ir::{Dominance, InsertPoint, Module, Op, Source, Value};
use aref_rewrite::Rewriter;

fn parse(release: Release, text: &str) -> Module {
    let context = release.context(&Default::default());
    let module = aref_text::parse(&context, &Source::new("test", text), ..).unwrap();
    aref_ir::verify(&module).unwrap();
    module
}

fn values(m: &Module) -> impl Iterator<Item = Value> {
    m.pre_order(m.root()).flat_map(|op| {
        let blocks = m.regions(op).flat_map(|region| m.blocks(region));
        let arguments = blocks.flat_map(|block| m.arguments(block).iter().copied());
        arguments.chain(m.results(op))
    })
}

fn value(m: &Module, name: &str) -> Value {
    values(m)
        .find(|&it| m.value_name(it) == Some(name))
        .unwrap()
}

fn op(m: &Module, name: &str) -> Op {
    m.defining_op(value(m, name)).unwrap()
}

/// Each value that is a copy, with what it may be a copy of. Following operands forwards must give the same.
fn copies(m: &Module) -> Vec<String> {
    let graph = FlowGraph::new(m, m.root());
    let mut lines = Vec::new();
    for copy in values(m) {
        let sources = graph.sources(m, copy).unwrap_or_default();
        for &source in &sources {
            let mut targets = m
                .uses(source)
                .filter_map(|it| graph.targets(m, it))
                .flatten();
            assert!(targets.any(|target| target == copy));
        }
        if !sources.is_empty() {
            let names: Vec<_> = sources.iter().filter_map(|&it| m.value_name(it)).collect();
            lines.push(format!(
                "{} = {}",
                m.value_name(copy).unwrap(),
                names.join(" ")
            ));
        }
    }
    lines
}

const CONTROL: &str = "
    tt.func private @same(%given: i32) -> i32 {
      tt.return %given : i32
    }
    tt.func @f(%a: i32, %b: i32, %flag: i1) {
      %for = scf.for %i = %a to %b step %b iter_args(%carried = %a) -> i32 : i32 {
        %next = arith.addi %carried, %i : i32
        scf.yield %next : i32
      }
      %while = scf.while (%before = %for) : (i32) -> i32 {
        scf.condition(%flag) %before : i32
      } do {
      ^body(%after: i32):
        scf.yield %b : i32
      }
      %if = scf.if %flag -> i32 {
        %then = arith.muli %a, %a : i32
        scf.yield %then : i32
      } else {
        scf.yield %while : i32
      }
      %call = tt.call @same(%if) : (i32) -> i32
      cf.cond_br %flag, ^join(%call : i32), ^aside
    ^aside:
      %aside = arith.subi %a, %b : i32
      cf.br ^join(%aside : i32)
    ^join(%joined: i32):
      %last = arith.addi %joined, %a : i32
      tt.return
    }";

#[test]
fn values_flow_through_loops_branches_and_calls() {
    let expected = [
        "given = if",
        "joined = call aside",
        "carried = a next",
        "for = a next",
        "before = for b",
        "after = before",
        "while = before",
        "if = then while",
        "call = given",
    ];
    assert_eq!(copies(&parse(Release::LATEST, CONTROL)), expected);
}

#[test]
fn captures_reach_each_partition_wherever_the_release_keeps_them() {
    let text = "tt.func @f(%x: i32) {
      %out = ttg.warp_specialize(%x)
      default { ttg.warp_yield %x : i32 }
      partition0(%first: i32) num_warps(1) { ttg.warp_return }
      partition1(%second: i32) num_warps(1) { ttg.warp_return } : (i32) -> i32
      tt.return
    }";
    for release in [Release::V3_6, Release::V3_7] {
        let m = parse(release, text);
        assert_eq!(copies(&m), ["out = x", "first = x", "second = x"]);
        let specialize = ttg::WarpSpecialize::of(&m, op(&m, "out")).unwrap();
        assert_eq!(specialize.captures(&m), [value(&m, "x")]);
    }
}

#[test]
fn a_constant_condition_picks_one_way() {
    let m = parse(Release::LATEST, CONTROL);
    let branch = scf::If::of(&m, op(&m, "if")).unwrap();
    let [then, otherwise] =
        [branch.then_region(&m), branch.else_region(&m)].map(RegionSuccessor::Region);
    let no = [Some(m.context().bool_attr(false))];
    assert_eq!(
        *m.entry_successors(branch.op(), &[None]).unwrap(),
        [then, otherwise]
    );
    assert_eq!(*m.entry_successors(branch.op(), &no).unwrap(), [otherwise]);
    let test = scf::While::of(&m, op(&m, "while"))
        .unwrap()
        .condition_op(&m);
    assert_eq!(
        *m.exit_successors(test, &no).unwrap(),
        [RegionSuccessor::Parent]
    );
}

#[test]
fn dominance_follows_regions_and_branches() {
    let m = parse(Release::LATEST, CONTROL);
    let mut dominance = Dominance::default();
    let mut precedes = |a, b| dominance.precedes(&m, op(&m, a), op(&m, b));
    assert!(precedes("for", "then") && precedes("call", "last"));
    assert!(!precedes("for", "next") && !precedes("then", "call") && !precedes("aside", "last"));
    assert!(dominance.dominates(&m, op(&m, "for"), op(&m, "next")));
    assert!(dominance.value_dominates(&m, value(&m, "i"), op(&m, "next")));
    assert!(!dominance.value_dominates(&m, value(&m, "joined"), op(&m, "aside")));

    let body = m.parent_region(op(&m, "next")).unwrap();
    let outside = ["a", "for", "i", "next"].map(|name| m.is_defined_outside(value(&m, name), body));
    assert_eq!(outside, [true, true, false, false]);
}

#[test]
#[should_panic = "'scf.for' op cannot be moved into its own region"]
fn a_loop_cannot_move_into_its_own_body() {
    let mut m = parse(Release::LATEST, CONTROL);
    m.insert(op(&m, "for"), InsertPoint::Before(op(&m, "next")));
}

#[test]
fn speculation_is_a_question_about_one_op() {
    let text = "tt.func @f(%x: i32, %flag: i1) {
      %c1 = arith.constant 1 : i32
      %c4 = arith.constant 4 : i32
      %minus_one = arith.constant -1 : i32
      %by_four = arith.divsi %x, %c4 : i32
      %by_x = arith.divsi %c4, %x : i32
      %negated = arith.divsi %x, %minus_one : i32
      %rest = arith.remsi %c4, %x : i32
      %safe_if = scf.if %flag -> i32 { scf.yield %x : i32 } else { scf.yield %c4 : i32 }
      %guard = scf.if %flag -> i32 {
        %inner = arith.divui %c4, %x : i32
        scf.yield %inner : i32
      } else { scf.yield %c4 : i32 }
      %by_one = scf.for %i = %c1 to %x step %c1 iter_args(%a = %x) -> i32 : i32 { scf.yield %i : i32 }
      %may_wrap = scf.for %j = %c1 to %x step %c4 iter_args(%b = %x) -> i32 : i32 { scf.yield %j : i32 }
      tt.return
    }";
    let pure = |release| {
        let m = parse(release, text);
        let names = [
            "by_four", "by_x", "negated", "rest", "safe_if", "guard", "by_one", "may_wrap",
        ];
        Vec::from_iter(names.into_iter().filter(|name| m.is_pure(op(&m, name))))
    };
    assert_eq!(pure(Release::V3_9), ["by_four", "safe_if", "by_one"]);
    assert_eq!(
        pure(Release::V3_7),
        ["by_four", "rest", "safe_if", "by_one"]
    );
}

#[test]
fn builders_infer_types_and_views_read_them_back() {
    let mut m = parse(Release::LATEST, CONTROL);
    let (a, b, last) = (value(&m, "a"), value(&m, "b"), op(&m, "last"));
    let rewriter = &mut Rewriter::new(&mut m, InsertPoint::Before(last));
    let less = arith::cmpi(rewriter.before(last), a, b, IntPredicate::Ult);
    let id = tt::get_program_id(rewriter, tt::ProgramDim::Y);
    let least = arith::select(rewriter, less, a, id);

    aref_ir::verify(&m).unwrap();
    assert!(m.ty(less).is_int(1) && m.ty(least).is_int(32));
    assert_eq!(m.value_loc(least), m.loc(last));
    assert_eq!(
        tt::GetProgramId::defining(&m, id).unwrap().axis(&m),
        tt::ProgramDim::Y
    );
    assert_eq!(
        arith::Select::defining(&m, least).unwrap().false_value(&m),
        id
    );
    assert_eq!(arith::Select::defining(&m, less), None);

    let comparison = arith::Cmpi::defining(&m, less).unwrap();
    comparison.set_predicate(&mut m, IntPredicate::Sge);
    let evaluation = m.scalar_op(comparison.op(), 0);
    assert_eq!(evaluation, Some(ScalarOp::Int(IntOp::GreaterOrEqual)));
}

#[test]
fn every_loop_and_branch_can_carry_more() {
    let mut m = parse(Release::LATEST, CONTROL);
    let (flag, types) = (value(&m, "flag"), [m.context().i1()]);
    for old in ["for", "while", "if"].map(|name| op(&m, name)) {
        let junction = Junction::of_results(&m, old).unwrap();
        let rewriter = &mut Rewriter::new(&mut m, InsertPoint::Before(old));
        let widened = scf::add_results(rewriter, junction, &types);
        for feeder in widened.feeders(&m) {
            scf::feed(&mut m, feeder, [flag]);
        }
        aref_ir::verify(&m).unwrap();
        assert!(widened.inputs(&m, 1).all(|input| input == flag));
        assert_eq!(m.ty(widened.result(&m, 1).unwrap()), &types[0]);
    }
}

#[test]
fn views_and_async_ops_have_their_traits() {
    for release in Release::ALL {
        let has = |name, traits| release.registry().op(name).unwrap().traits.contains(traits);
        assert!(
            has(ttg::MemdescTrans::NAME, Traits::VIEW)
                && has(ttng::TmemSubslice::NAME, Traits::VIEW)
        );
        assert!(
            has(ttng::TcGen5MmaScaled::NAME, Traits::ASYNC)
                && has(ttng::AsyncTmaGather::NAME, Traits::ASYNC)
        );
        assert!(
            !has(ttg::LocalLoad::NAME, Traits::VIEW) && !has(ttg::LocalLoad::NAME, Traits::ASYNC)
        );
    }
}

#[test]
fn a_name_does_not_depend_on_the_layout_of_the_text() {
    let text = "%first = // %other = aref.create\n  arith.constant 1 : i32 %second = arith.constant 2 : i32";
    let mut m = parse(Release::LATEST, text);
    let names: Vec<_> = values(&m).filter_map(|it| m.value_name(it)).collect();
    assert_eq!(names, ["first", "second"]);
    let second = value(&m, "second");
    m.set_result_name(second, "tiles.full");
    assert_eq!(m.value_name(second), Some("tiles.full"));
}
