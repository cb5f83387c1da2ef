//! Builds a kernel with no text: one warp group passes `n` slots to another through a ring of two. Then lowers it.
//!
//!     cargo run --example build_kernel

use aref::dialects::nvws::{self, Aref, AsyncOp};
use aref::dialects::scf::For;
use aref::dialects::ttg::{self, MemDesc, MemorySpace, flat_shared_layout};
use aref::dialects::{arith, tt};
use aref::ir::{Block, InsertPoint, Loc, Region, Value};
use aref::rewrite::Rewriter;
use aref::{Module, Release, Session};

/// A new region of one block. The builder goes on in it.
fn begin_region(builder: &mut Rewriter) -> (Region, Block) {
    let module = builder.module_mut();
    let region = module.create_region();
    let block = module.add_block(region);
    builder.set_point(InsertPoint::End(block));
    (region, block)
}

/// A partition that is one loop, with what `trip` builds in its body.
fn partition(
    builder: &mut Rewriter,
    bounds: [Value; 3],
    trip: impl FnOnce(&mut Rewriter),
) -> Region {
    let (region, block) = begin_region(builder);
    let end = InsertPoint::End(block);
    let trips = For::build(builder.module_mut(), end, Loc::UNKNOWN, bounds, &[]);
    builder.set_point(InsertPoint::Before(trips.yield_op(builder)));
    trip(builder);
    builder.set_point(end);
    nvws::warp_group_return(builder);
    region
}

fn build(session: &Session) -> Module {
    let context = session.context(Release::V3_9);
    let mut module = Module::new(context);
    module.set_attr(module.root(), "ttg.num-warps", context.i32_attr(4));
    module.set_attr(module.root(), "ttg.num-ctas", context.i32_attr(1));
    module.set_attr(module.root(), "ttg.threads-per-warp", context.i32_attr(32));
    module.set_attr(module.root(), "ttg.target", context.string_attr("cuda:100"));

    let (element, space) = (context.i32(), MemorySpace::Shared.attr(context));
    let encoding = flat_shared_layout(context, 1, false);
    let shape = &[2, 128];
    let ring = MemDesc {
        shape,
        element: &element,
        encoding: &encoding,
        memory_space: &space,
        is_mutable: true,
        alloc_shape: shape,
    };

    let slot = MemDesc {
        shape: &shape[1..],
        ..ring
    }
    .build(context);
    let synchronous = context.array_attr([AsyncOp::None.attr(context)]);

    let top = InsertPoint::End(module.body());
    let builder = &mut Rewriter::new(&mut module, top);
    let (body, entry) = begin_region(builder);
    let n = builder
        .module_mut()
        .add_argument(entry, context.i32(), Loc::UNKNOWN);
    let bounds = [
        arith::constant_i32(builder, 0),
        n,
        arith::constant_i32(builder, 1),
    ];
    let buffer = ttg::local_alloc(builder, ring.build(context), None);
    let channel = nvws::aref_create(
        builder,
        Aref::type_of(context, [ring.build(context)]),
        &[buffer],
    );

    // The work on a slot, which is `enter.buffers(builder)`, would go between each enter and its exit.
    let consumer = partition(builder, bounds, |builder| {
        let enter = nvws::aref_get_enter(builder, [slot.clone()], channel, None, None);
        let token = enter
            .token(builder)
            .expect("from Triton 3.5 an enter gives one");
        nvws::aref_get_exit(builder, channel, token, None, &synchronous);
    });
    let producer = partition(builder, bounds, |builder| {
        let enter = nvws::aref_put_enter(builder, [slot.clone()], channel, None, None);
        let token = enter
            .token(builder)
            .expect("from Triton 3.5 an enter gives one");
        nvws::aref_put_exit(builder, channel, token, None, &synchronous);
    });
    builder.set_point(InsertPoint::End(entry));
    nvws::warp_group(builder, [], &[4, 4], &[consumer, producer]);
    tt::return_(builder, &[]);

    builder.set_point(top);
    let signature = context.type_attr(context.function_type([context.i32()], []));
    tt::func(builder, "relay", &signature, &[body]);
    module
}

fn build_and_lower() -> aref::Result<String> {
    let session = Session::new();
    let mut module = build(&session);
    aref::ir::verify(&module)?;
    session.run(
        &session.pipeline("nvws-lower-aref, nvws-lower-warp-group, check-barriers")?,
        &mut module,
    )?;
    Ok(session.print(&module))
}

fn main() -> aref::Result {
    build_and_lower().map(|text| print!("{text}"))
}

#[test]
fn each_side_waits_once_and_arrives_once() {
    let text = build_and_lower().unwrap();
    let counts = [
        "ttg.warp_specialize",
        "ttng.wait_barrier",
        "ttng.arrive_barrier",
    ]
    .map(|op| text.matches(op).count());
    assert_eq!(counts, [1, 2, 2]);
}
