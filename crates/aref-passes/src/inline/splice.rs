//! Puts the body of a function in the place of one call, and says when that may be done.

use aref_ir::decl::{Arity, Traits};
use aref_ir::{Block, InsertPoint, Loc, Location, Module, Op, Region, Visit, Walk};
use aref_rewrite::Rewriter;

/// Deeper regions could not be read back.
const MAX_NESTING: usize = 255;
/// A location that lists this many calls gains no more, so that it can be read back.
const MAX_CALL_SITES: usize = 64;

/// Whether the declarations allow the body of `callee` to stand where `call` does.
pub(super) fn is_legal(module: &Module, call: Op, callee: Op) -> bool {
    let (Some(body), Some(host)) = (module.regions(callee).first(), module.parent(call)) else {
        return false;
    };
    let is_kept_apart = |op| {
        let flag = module.decl(op).and_then(|decl| decl.no_inline);
        flag.is_some_and(|flag| module.flag(op, flag))
    };
    !is_kept_apart(call)
        && !is_kept_apart(callee)
        && !module.has(call, Traits::TERMINATOR)
        && !module.encloses(callee, call)
        && is_inlinable(module, host)
        && module.pre_order(callee).all(|op| is_inlinable(module, op))
        && fits_signature(module, call, body)
        && (is_straight(module, body) || can_branch(module, call, body))
        && module.ancestors(call).count() + nesting(module, callee) <= MAX_NESTING
}

fn is_inlinable(module: &Module, op: Op) -> bool {
    let dialect = module.context().registry().dialect(module.name(op));
    module.decl(op).is_some() && dialect.is_some_and(|dialect| dialect.is_inlinable)
}

/// A dialect need not verify that a call agrees with its callee.
fn fits_signature(module: &Module, call: Op, body: Region) -> bool {
    let ty = |&value| module.ty(value);
    let arguments = module
        .entry(body)
        .map_or(&[][..], |entry| module.arguments(entry));
    let results = || module.results(call).map(|result| module.ty(result));
    module
        .operands(call)
        .iter()
        .map(ty)
        .eq(arguments.iter().map(ty))
        && returns(module, body).all(|exit| module.operands(exit).iter().map(ty).eq(results()))
}

fn returns(module: &Module, body: Region) -> impl Iterator<Item = Op> {
    module
        .exits(body)
        .filter(|&exit| module.has(exit, Traits::RETURN_LIKE))
}

/// Whether `body` is one block that returns.
fn is_straight(module: &Module, body: Region) -> bool {
    module.blocks(body).nth(1).is_none() && returns(module, body).next().is_some()
}

/// Whether the region of `call` may have several blocks, and each return of `body` can become a branch.
fn can_branch(module: &Module, call: Op, body: Region) -> bool {
    let has_branch = |exit| {
        module
            .decl(exit)
            .is_some_and(|decl| decl.as_branch.is_some())
    };
    let host = module.parent(call).and_then(|host| module.decl(host));
    host.is_some_and(|host| {
        !host.traits.contains(Traits::SINGLE_BLOCK)
            && host
                .regions
                .iter()
                .all(|region| region.blocks == Arity::Many)
    }) && returns(module, body).all(has_branch)
}

/// How deep the regions inside the body of `function` go.
fn nesting(module: &Module, function: Op) -> usize {
    let (mut depth, mut deepest, mut walk) = (0, 0, Walk::new(function));
    while let Some(visit) = walk.next(module) {
        match visit {
            Visit::Enter(_) => depth += 1,
            Visit::Exit(_) => depth -= 1,
        }
        deepest = deepest.max(depth);
    }
    deepest - 1
}

/// Moves the body of `function` to the place of `call`, and erases both ops.
pub(super) fn splice(module: &mut Module, call: Op, function: Op) {
    let body = module
        .regions(function)
        .first()
        .expect("a legal callee has a body");
    let entry = module.entry(body).expect("a legal callee has a body");
    add_call_site(module, function, module.loc(call));
    let operands = module.operands(call).to_vec();
    let exits: Vec<Op> = returns(module, body).collect();
    let mut rewriter = Rewriter::new(module, InsertPoint::Before(call));
    if is_straight(&rewriter, body) {
        rewriter.inline_block(entry, InsertPoint::Before(call), &operands);
        rewriter.replace(call, rewriter.operands(exits[0]).to_vec());
        rewriter.erase(exits[0]);
    } else {
        let (head, tail) = rewriter.splice_region(call, body);
        for exit in exits {
            branch_instead(&mut rewriter, exit, tail);
        }
        rewriter.inline_block(entry, InsertPoint::End(head), &operands);
    }
    module.erase(function);
}

fn branch_instead(rewriter: &mut Rewriter<'_>, exit: Op, target: Block) {
    let as_branch = rewriter.decl(exit).and_then(|decl| decl.as_branch);
    let spec = as_branch.expect("a legal return can be a branch")(rewriter, exit, target);
    rewriter.before(exit).replace_with_new(exit, spec);
}

/// Makes the location of each op and argument in `function` say that it was called from `caller`.
fn add_call_site(module: &mut Module, function: Op, caller: Loc) {
    if caller.is_unknown() {
        return;
    }
    let mut walk = Walk::new(function);
    while let Some(op) = walk.next_entered(module) {
        let loc = called_from(module, module.loc(op), caller);
        module.set_loc(op, loc);
        let blocks = module.regions(op).flat_map(|region| module.blocks(region));
        let arguments: Vec<_> = blocks
            .flat_map(|block| module.arguments(block))
            .copied()
            .collect();
        for argument in arguments {
            let loc = called_from(module, module.value_loc(argument), caller);
            module.set_argument_loc(argument, loc);
        }
    }
}

/// `loc` with `caller` at the end of its chain of calls.
fn called_from(module: &mut Module, loc: Loc, caller: Loc) -> Loc {
    let frames = call_stack(module, loc);
    if frames.len() + call_stack(module, caller).len() > MAX_CALL_SITES {
        return loc;
    }
    let add_frame = |caller, callee| module.add_location(Location::CallSite { callee, caller });
    frames
        .into_iter()
        .rev()
        .fold(caller, add_frame)
        .placed_like(loc)
}

/// The places that `loc` lists, innermost first.
fn call_stack(module: &Module, mut loc: Loc) -> Vec<Loc> {
    let mut frames = Vec::new();
    while let Location::CallSite { callee, caller } = *module.location(loc) {
        frames.push(callee);
        loc = caller;
    }
    frames.push(loc);
    frames
}
