//! Lowers the form of Triton 3.4, in which each enter and exit names its slot, and each enter its phase.
//!
//! Two greedy phases with CSE between them: the first gives each aref its barriers, and the second turns enters into
//! waits and exits into arrivals. Both also fold and hoist whatever else is there, as Triton's do.

use aref_dialects::ttg::{self, MemDesc};
use aref_dialects::{arith, nvws, scf};
use aref_ir::{InsertPoint, Module, Op, Result};
use aref_rewrite::{CsePass, Greedy, PassManager, Rewriter};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::barriers::{self, BarrierArray, BarrierTypes, Barriers};
use crate::graph::{Access, AccessKind, Aref, ArefGraph, Side, named_aref};
use crate::shares::Shares;
use crate::views::{self, Slicing};

/// The numbers that the barriers of one aref are set up with.
struct Sizes {
    depth: i64,
    gets: usize,
    puts: usize,
}

/// Returns how many arefs it lowered. With `upstream_exact`, the barriers have Triton's faulty sizes.
pub(crate) fn lower(
    m: &mut Module,
    root: Op,
    upstream_exact: bool,
    manager: &mut PassManager<'_>,
) -> Result<usize> {
    let graph = ArefGraph::build(m, root)?;
    check(m, &graph)?;

    let of_both_sides = |&aref: &Aref| {
        (
            aref.create,
            Side::BOTH.map(|side| shares(&graph, aref, side)),
        )
    };
    let shares: FxHashMap<Op, [Shares; 2]> = graph.arefs().iter().map(of_both_sides).collect();

    let mut barriers: FxHashMap<Op, Barriers> = FxHashMap::default();
    let mut add_barriers = |rewriter: &mut Rewriter, op: Op| {
        let Some(aref) = graph.aref(op).filter(|_| !barriers.contains_key(&op)) else {
            return Ok(false);
        };
        let sizes = if upstream_exact {
            upstream_sizes(rewriter, aref)
        } else {
            let [puts, gets] = shares[&op].each_ref().map(|shares| shares.count);
            let depth = barriers::depth(rewriter, aref);
            Sizes { depth, gets, puts }
        };
        barriers.insert(op, set_up(rewriter, aref, &sizes));
        Ok(true)
    };
    Greedy::default().apply(m, root, &mut [&mut add_barriers])?;

    manager.run_pass(&CsePass, m, root)?;

    let mut lower_access = |rewriter: &mut Rewriter, op: Op| {
        let Some(access) = graph.access(op) else {
            return Ok(false);
        };
        // CSE may have merged the create that the graph knows into an equal one.
        let create = named_aref(rewriter, op).and_then(|aref| rewriter.defining_op(aref));
        let create = create.unwrap_or(access.aref.create);
        let arrivals = match access.kind {
            AccessKind::Exit(side) if !upstream_exact => {
                shares[&access.aref.create][side as usize].of(&access.agent)
            }
            _ => 1,
        };
        rewrite_access(rewriter, access, create, &barriers[&create], arrivals);
        Ok(true)
    };
    Greedy::default().apply(m, root, &mut [&mut lower_access])?;
    Ok(barriers.len())
}

fn check(m: &Module, graph: &ArefGraph) -> Result {
    graph.check_contained(m)?;
    for &aref in graph.arefs() {
        let axes = batch_axes(m, aref);
        if !(0..=1).contains(&axes) {
            let error = m.op_error(
                aref.create,
                format_args!("has {axes} batch axes, and a ring has only one"),
            );
            return Err(error.with_hint(
                "merge them into the first axis of each buffer, and end the type in ', 1>'",
            ));
        }
        barriers::check_ring(m, aref)?;
        graph
            .accesses(aref)
            .filter(|access| access.is_enter())
            .try_for_each(|enter| views::check_views(m, enter))?;
    }
    Ok(())
}

fn batch_axes(m: &Module, aref: Aref) -> i64 {
    nvws::Aref::of(m.ty(aref.value(m))).map_or(0, nvws::Aref::batch_axes)
}

fn shares(graph: &ArefGraph, aref: Aref, side: Side) -> Shares {
    let exits = graph.accesses_of(aref, AccessKind::Exit(side));
    let in_groups = exits.filter(|exit| exit.agent.warp_group().is_some());
    Shares::new(in_groups.map(|exit| (&exit.agent, 1)))
}

fn upstream_sizes(m: &Module, aref: Aref) -> Sizes {
    Sizes {
        depth: if batch_axes(m, aref) == 1 {
            barriers::depth(m, aref)
        } else {
            1
        },
        gets: 0,
        puts: 1,
    }
}

/// Allocates both arrays after the create, and initialises them in one loop.
fn set_up(rewriter: &mut Rewriter, aref: Aref, sizes: &Sizes) -> Barriers {
    let (context, loc) = (rewriter.context().clone(), rewriter.loc(aref.create));
    let layout = ttg::flat_shared_layout(&context, 1, false);
    let types = BarrierTypes::new(&context, &layout, &[sizes.depth], &[1], Slicing::Subview);

    rewriter.at(InsertPoint::After(aref.create), loc);
    let [empty, full] = barriers::names(rewriter, aref);
    let [empty, full] = [
        (empty, "aref_empty_mbarriers"),
        (full, "aref_full_mbarriers"),
    ]
    .map(|(name, mark)| {
        let array = BarrierArray::allocate(rewriter, &types, &name);
        let m = rewriter.module_mut();
        let allocation = m.defining_op(array.memory).expect("it was just built");
        m.set_attr(allocation, mark, context.unit_attr());
        array
    });
    let [first, end, step] = [0, sizes.depth, 1].map(|bound| arith::constant_i32(rewriter, bound));
    let m = rewriter.module_mut();
    let region = m.create_region();
    let body = m.add_block(region);
    let stage = m.add_argument(body, context.i32(), loc);
    scf::for_(rewriter, [], first, end, step, &[], &[region]);

    rewriter.at(InsertPoint::End(body), loc);
    empty.init(rewriter, stage, sizes.gets);
    full.init(rewriter, stage, sizes.puts);
    scf::yield_(rewriter, &[]);
    Barriers { empty, full }
}

fn rewrite_access(
    rewriter: &mut Rewriter,
    access: &Access,
    create: Op,
    barriers: &Barriers,
    arrivals: usize,
) {
    let stage = access.stage(rewriter).expect("this form names every slot");
    rewriter.before(access.op);
    match access.kind {
        AccessKind::Enter(side) => {
            let phase = access.phase(rewriter).expect("this form names every phase");
            let zero = arith::constant_i32(rewriter, 0);
            barriers.wait(rewriter, side, stage, phase);
            let buffers: SmallVec<[_; 4]> = rewriter.operands(create).into();
            for (view, buffer) in access.views(rewriter).zip(buffers) {
                let Some(ty) = views::slot_type(rewriter, buffer) else {
                    continue;
                };
                let rank = MemDesc::of(&ty).map_or(0, |slot| slot.shape.len());
                let slot = Slicing::Subview.slice(rewriter, buffer, stage, &vec![zero; rank], ty);
                views::replace(rewriter.module_mut(), view, slot, |_| false);
            }
        }
        AccessKind::Exit(side) => {
            let barrier = barriers.signalled_by(side).at(rewriter, stage);
            barriers::arrive(rewriter, barrier, arrivals);
        }
        AccessKind::Buffer => unreachable!("this form has no such op"),
    }
    rewriter.erase(access.op);
}
