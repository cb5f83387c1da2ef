//! Lowers the form of Triton 3.4, in which each enter and exit names its slot, and each enter its phase.
//!
//! Two greedy phases with CSE between them: the first gives each aref its barriers, and the second turns enters into
//! waits and exits into arrivals. Both also fold and hoist whatever else is there, as Triton's do.

use aref_dialects::nvws;
use aref_dialects::ttg::{self, MemDesc};
use aref_ir::{InsertPoint, Module, Op, OpSpec, Result};
use aref_rewrite::{CsePass, Greedy, PassManager, Rewriter};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::barriers::{self, BarrierArray, BarrierTypes, Barriers};
use crate::emit::Emitter;
use crate::graph::{Access, AccessKind, Aref, ArefGraph, CREATE, Side};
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

    let mut barriers: FxHashMap<Op, Barriers> = FxHashMap::default();
    let mut add_barriers = |rewriter: &mut Rewriter, op: Op| {
        let is_new = rewriter.name(op) == CREATE && !barriers.contains_key(&op);
        let Some(aref) = is_new.then(|| graph.aref(op)).flatten() else {
            return Ok(false);
        };
        let sizes = if upstream_exact {
            upstream_sizes(rewriter, aref)
        } else {
            sizes(rewriter, &graph, aref)
        };
        barriers.insert(op, set_up(&mut Emitter::new(rewriter), aref, &sizes));
        Ok(true)
    };
    Greedy::default().apply(m, root, &mut [&mut add_barriers])?;

    manager.run_pass(&CsePass, m, root)?;

    let mut lower_access = |rewriter: &mut Rewriter, op: Op| {
        let Some(access) = graph.access(op) else {
            return Ok(false);
        };
        // CSE may have merged the create that the graph knows into an equal one.
        let create = rewriter
            .defining_op(rewriter.operands(op)[0])
            .unwrap_or(access.aref.create);
        rewrite_access(
            &mut Emitter::new(rewriter),
            access,
            create,
            &barriers[&create],
        );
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
    nvws::Aref::of(m.ty(m.result(aref.create, 0))).map_or(0, nvws::Aref::batch_axes)
}

fn sizes(m: &Module, graph: &ArefGraph, aref: Aref) -> Sizes {
    // The regions of one op run together, and the ops one after another.
    let exiting_groups = |side| {
        let exits = graph.accesses_of(aref, AccessKind::Exit(side));
        let mut groups: Vec<_> = exits
            .map(|exit| &exit.agent)
            .filter(|agent| agent.warp_group().is_some())
            .collect();
        groups.sort_unstable();
        groups.dedup();
        groups
            .chunk_by(|a, b| a.warp_group() == b.warp_group())
            .map(<[_]>::len)
            .max()
            .unwrap_or(1)
    };
    Sizes {
        depth: barriers::depth(m, aref),
        gets: exiting_groups(Side::Get),
        puts: exiting_groups(Side::Put),
    }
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
fn set_up(emit: &mut Emitter, aref: Aref, sizes: &Sizes) -> Barriers {
    let (context, loc) = (emit.context().clone(), emit.loc(aref.create));
    let layout = ttg::flat_shared_layout(&context, 1, false);
    let types = BarrierTypes::new(&context, &layout, &[sizes.depth], &[1], Slicing::Subview);

    emit.at(InsertPoint::After(aref.create), loc);
    let [empty, full] = ["aref_empty_mbarriers", "aref_full_mbarriers"].map(|name| {
        let array = BarrierArray::allocate(emit, &types);
        let m = emit.module_mut();
        m.set_attr(
            m.defining_op(array.memory).expect("it was just built"),
            name,
            context.unit_attr(),
        );
        array
    });
    let bounds = [0, sizes.depth, 1].map(|bound| emit.i32(bound));
    let m = emit.module_mut();
    let region = m.create_region();
    let body = m.add_block(region);
    let stage = m.add_argument(body, context.i32(), loc);
    m.build(InsertPoint::End(body), OpSpec::new("scf.yield", loc));
    emit.op("scf.for", |spec| spec.operands(bounds).region(region));

    emit.at(InsertPoint::Start(body), loc);
    empty.init(emit, stage, sizes.gets);
    full.init(emit, stage, sizes.puts);
    Barriers { empty, full }
}

fn rewrite_access(emit: &mut Emitter, access: &Access, create: Op, barriers: &Barriers) {
    let (op, loc) = (access.op, emit.loc(access.op));
    let stage = emit.operands(op)[1];
    emit.at(InsertPoint::Before(op), loc);
    match access.kind {
        AccessKind::Enter(side) => {
            let (zero, phase) = (emit.i32(0), emit.operands(op)[2]);
            barriers.wait(emit, side, stage, phase);
            let buffers: SmallVec<[_; 4]> = emit.operands(create).into();
            for (view, buffer) in access.views(emit).zip(buffers) {
                let Some(ty) = views::slot_type(emit, buffer) else {
                    continue;
                };
                let rank = MemDesc::of(&ty).map_or(0, |slot| slot.shape.len());
                let offsets = [stage].into_iter().chain(std::iter::repeat_n(zero, rank));
                let slot = Slicing::Subview.slice(emit, buffer, offsets, ty);
                views::replace(emit.module_mut(), view, slot, |_| false);
            }
        }
        AccessKind::Exit(side) => {
            let barrier = barriers.signalled_by(side).at(emit, stage);
            barriers::arrive(emit, barrier, 1);
        }
        AccessKind::Buffer => unreachable!("this form has no such op"),
    }
    emit.erase(op);
}
