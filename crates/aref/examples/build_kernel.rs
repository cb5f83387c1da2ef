//! Builds a kernel with no text: one warp group passes `n` slots to another through a ring of two. Then lowers it.
//!
//!     cargo run --example build_kernel

use aref::dialects::nvws::{Aref, AsyncOp};
use aref::dialects::scf::For;
use aref::dialects::ttg::{MemDesc, MemorySpace, flat_shared_layout, token_type};
use aref::ir::{InsertPoint, Loc, OpSpec, Region, Type, Value};
use aref::rewrite::Rewriter;
use aref::{Module, Release, Session};

fn op(name: &'static str) -> OpSpec {
    OpSpec::new(name, Loc::UNKNOWN)
}

/// What both partitions need to know.
struct Channel {
    aref: Value,
    slot: Type,
    bounds: [Value; 3],
}

impl Channel {
    /// A partition that enters and exits one slot on each trip of a loop.
    fn partition(&self, module: &mut Module, [enter, exit, end]: [&'static str; 3]) -> Region {
        let context = module.context().clone();
        let region = module.create_region();
        let block = InsertPoint::End(module.add_block(region));
        let trips = For::build(module, block, Loc::UNKNOWN, self.bounds, &[]);
        let body = InsertPoint::Before(trips.yield_op(module));
        let entered = module.build(
            body,
            op(enter)
                .operands([self.aref])
                .results([self.slot.clone(), token_type(&context)]),
        );
        // The work on the slot, which is result 0, would go here.
        let token = module.result(entered, 1);
        let pending = context.array_attr([AsyncOp::None.attr(&context)]);
        module.build(
            body,
            op(exit)
                .operands([self.aref, token])
                .attr("async_ops", pending),
        );
        module.build(block, op(end));
        region
    }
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

    let body = module.create_region();
    let entry = module.add_block(body);
    let n = module.add_argument(entry, context.i32(), Loc::UNKNOWN);
    let mut builder = Rewriter::new(&mut module, InsertPoint::End(entry));
    let [zero, one] = [0, 1].map(|value| {
        builder.build_value(
            op("arith.constant")
                .attr("value", context.i32_attr(value))
                .result(context.i32()),
        )
    });
    let buffer = builder.build_value(op("ttg.local_alloc").result(ring.build(context)));
    let aref = builder.build_value(
        op("nvws.aref.create")
            .operands([buffer])
            .result(Aref::type_of(context, [ring.build(context)])),
    );

    let channel = Channel {
        aref,
        slot: MemDesc {
            shape: &shape[1..],
            ..ring
        }
        .build(context),
        bounds: [zero, n, one],
    };
    let consumer = channel.partition(
        &mut module,
        [
            "nvws.aref.get.enter",
            "nvws.aref.get.exit",
            "nvws.warp_group.yield",
        ],
    );
    let producer = channel.partition(
        &mut module,
        [
            "nvws.aref.put.enter",
            "nvws.aref.put.exit",
            "nvws.warp_group.return",
        ],
    );
    let warps = context.i32_array_attr([4, 4]);
    module.build(
        InsertPoint::End(entry),
        op("nvws.warp_group")
            .attr("numWarps", warps)
            .region(consumer)
            .region(producer),
    );
    module.build(InsertPoint::End(entry), op("tt.return"));

    let signature = context.type_attr(context.function_type([context.i32()], []));
    let function = op("tt.func")
        .attr("sym_name", context.string_attr("relay"))
        .attr("function_type", signature);
    module.build(InsertPoint::End(module.body()), function.region(body));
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
