//! The arenas of one module, and how to read their structure.
//!
//! A handle must be used only with the module that made it. An erased object stays readable but is in no block.

mod attributes;
mod branches;
mod clone;
mod create;
mod effects;
mod import;
mod layout;
mod names;
mod parallel;
mod uses;
mod walk;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

pub use clone::Mapping;
pub use create::{OpSpec, Role};
pub use layout::InsertPoint;
pub use uses::Use;
pub use walk::{Visit, Walk};

use crate::decl::{OpDecl, Traits};
use crate::handles::{Arena, Slot, Span};
use crate::location::LocationTable;
use crate::{
    Block, Context, Diagnostic, Dictionary, Loc, Op, Region, Regions, Resource, Source, Type,
    Value, Values, builtin,
};

/// A tree of ops under one `builtin.module`.
#[derive(Clone)]
pub struct Module {
    context: Context,
    source: Option<Arc<Source>>,
    source_range: Range<usize>,
    root: Option<Op>,
    ops: Arena<Op, OpData>,
    blocks: Arena<Block, BlockData>,
    regions: Arena<Region, RegionData>,
    values: Arena<Value, ValueData>,
    /// Each op's operands, side by side. `links` threads the use lists through the same slots.
    operands: Arena<Slot, Value>,
    links: Arena<Slot, uses::Link>,
    successors: Vec<Block>,
    branch_links: Vec<branches::BranchLink>,
    pub(crate) locations: LocationTable,
    resources: Vec<Resource>,
}

const _: fn() = || {
    fn shareable<T: Send + Sync>() {}
    shareable::<Module>();
};

/// What kind of op something is.
#[derive(Clone, Debug)]
pub enum OpName {
    /// One that the registry declares.
    Declared(&'static OpDecl),
    /// One of an unregistered dialect. Nothing is assumed about it.
    Unknown(Arc<str>),
}

impl OpName {
    /// With the dialect, such as `"arith.addi"`.
    #[inline]
    pub fn as_str(&self) -> &str {
        match self {
            Self::Declared(decl) => decl.name,
            Self::Unknown(name) => name,
        }
    }

    /// Its declaration, if it has one.
    #[inline]
    pub fn decl(&self) -> Option<&'static OpDecl> {
        match self {
            Self::Declared(decl) => Some(decl),
            Self::Unknown(_) => None,
        }
    }
}

#[derive(Clone)]
struct OpData {
    name: OpName,
    attrs: Dictionary,
    loc: Loc,
    operands: Span<Slot>,
    results: Values,
    regions: Regions,
    successors: (u32, u32),
    block: Option<Block>,
    previous: Option<Op>,
    next: Option<Op>,
    is_erased: bool,
    /// Rises along a block, with gaps, so that "which comes first" is one comparison.
    order: u64,
}

#[derive(Clone, Default)]
struct BlockData {
    arguments: SmallVec<[Value; 4]>,
    first: Option<Op>,
    last: Option<Op>,
    region: Option<Region>,
    previous: Option<Block>,
    next: Option<Block>,
    newest_branch: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct RegionData {
    first: Option<Block>,
    last: Option<Block>,
    owner: Option<Op>,
}

#[derive(Clone)]
struct ValueData {
    ty: Type,
    def: ValueDef,
    newest_use: Option<Slot>,
    /// For a result, which of the declaration's results it belongs to.
    group: u8,
    /// An argument's location. A result has its op's, and keeps its [name](Module::value_name) here.
    loc: Loc,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    /// This op's result with this index.
    Result(Op, u32),
    /// This block's argument with this index.
    Argument(Block, u32),
}

impl Module {
    /// An empty module.
    pub fn new(context: &Context) -> Self {
        let mut module = Self {
            context: context.clone(),
            source: None,
            source_range: 0..0,
            root: None,
            ops: Arena::new(),
            blocks: Arena::new(),
            regions: Arena::new(),
            values: Arena::new(),
            operands: Arena::new(),
            links: Arena::new(),
            successors: Vec::new(),
            branch_links: Vec::new(),
            locations: LocationTable::new(),
            resources: Vec::new(),
        };
        let region = module.create_region();
        module.add_block(region);
        module.root =
            Some(module.create(OpSpec::new(builtin::MODULE, Loc::UNKNOWN).region(region)));
        module
    }

    /// An empty module for what will be read from these bytes of `source`.
    pub fn with_source(
        context: &Context,
        source: &Arc<Source>,
        source_range: Range<usize>,
    ) -> Self {
        Self {
            source: Some(Arc::clone(source)),
            source_range,
            ..Self::new(context)
        }
    }

    /// Makes room for about this many more ops.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.items.reserve(ops);
        self.values.items.reserve(ops);
        self.operands.items.reserve(2 * ops);
        self.links.items.reserve(2 * ops);
    }

    /// What it is read against.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The text that it was read from.
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    /// The bytes of its [source](Self::source) that it was read from.
    pub fn source_range(&self) -> Range<usize> {
        self.source_range.clone()
    }

    /// The entries of its `{-# ... #-}` section.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The entries of its `{-# ... #-}` section, to change.
    pub fn resources_mut(&mut self) -> &mut Vec<Resource> {
        &mut self.resources
    }

    /// The outermost op.
    #[inline]
    pub fn root(&self) -> Op {
        self.root.expect("set on construction")
    }

    /// Makes `op`, a `builtin.module` inside this one, the outermost op.
    pub fn set_root(&mut self, op: Op) {
        self.detach(op);
        self.root = Some(op);
    }

    /// The block of the outermost op.
    pub fn body(&self) -> Block {
        self.entry_of(self.root(), 0).expect("a module has a block")
    }

    /// How many ops were ever created here: a bound on [`Handle::index`](crate::Handle::index).
    pub fn op_capacity(&self) -> usize {
        self.ops.len()
    }

    /// How many values were ever created here: a bound on [`Handle::index`](crate::Handle::index).
    pub fn value_capacity(&self) -> usize {
        self.values.len()
    }
}

/// Ops.
impl Module {
    /// With the dialect, such as `"arith.addi"`.
    #[inline]
    pub fn name(&self, op: Op) -> &str {
        self.ops[op].name.as_str()
    }

    /// What kind of op it is.
    #[inline]
    pub fn op_name(&self, op: Op) -> &OpName {
        &self.ops[op].name
    }

    /// Its declaration, unless it is unregistered.
    #[inline]
    pub fn decl(&self, op: Op) -> Option<&'static OpDecl> {
        self.ops[op].name.decl()
    }

    /// Whether it is known to have `traits`. An unregistered op is known to have none.
    #[inline]
    pub fn has(&self, op: Op, traits: Traits) -> bool {
        self.decl(op)
            .is_some_and(|decl| decl.traits.contains(traits))
    }

    /// Whether it may have `traits`. An unregistered op may have any.
    #[inline]
    pub fn may_have(&self, op: Op, traits: Traits) -> bool {
        self.decl(op)
            .is_none_or(|decl| decl.traits.contains(traits))
    }

    /// Where it comes from.
    #[inline]
    pub fn loc(&self, op: Op) -> Loc {
        self.ops[op].loc
    }

    /// Changes where it comes from.
    pub fn set_loc(&mut self, op: Op, loc: Loc) {
        self.ops[op].loc = loc;
    }

    /// Whether it, or an op around it, was erased.
    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        self.ops[op].is_erased
    }

    /// All of its results.
    #[inline]
    pub fn results(&self, op: Op) -> Values {
        self.ops[op].results
    }

    /// One of its results.
    ///
    /// # Panics
    /// If it has too few.
    #[inline]
    pub fn result(&self, op: Op, index: usize) -> Value {
        self.results(op)
            .get(index)
            .expect("the op has that many results")
    }

    /// Its results in `role`: none if it has no such role.
    #[inline]
    pub fn results_in(&self, op: Op, role: impl Into<Role>) -> Values {
        let all = self.results(op).range();
        let group = role
            .into()
            .group(self.decl(op).map_or(&[], |decl| decl.results));
        let within = group_range(&self.values.items[all.clone()], group, |value| value.group);
        Span::new(all.start + within.start..all.start + within.end)
    }

    /// Its first result in `role`.
    pub fn result_in(&self, op: Op, role: impl Into<Role>) -> Option<Value> {
        self.results_in(op, role).first()
    }

    /// Its regions.
    #[inline]
    pub fn regions(&self, op: Op) -> Regions {
        self.ops[op].regions
    }

    /// The first block of its region with this index.
    #[inline]
    pub fn entry_of(&self, op: Op, region: usize) -> Option<Block> {
        self.entry(self.regions(op).get(region)?)
    }

    /// An error at `op`.
    #[cold]
    pub fn error(&self, op: Op, message: impl fmt::Display) -> Diagnostic {
        self.error_at(self.loc(op), message)
    }

    /// An error at `op` that starts with `'dialect.name' op`.
    #[cold]
    pub fn op_error(&self, op: Op, message: impl fmt::Display) -> Diagnostic {
        self.error(op, format_args!("'{}' op {message}", self.name(op)))
    }

    /// An error at `loc`.
    #[cold]
    pub fn error_at(&self, loc: Loc, message: impl fmt::Display) -> Diagnostic {
        Diagnostic::error(message)
            .at(self.position(loc))
            .with_origin(self.origin(loc))
    }
}

/// Values.
impl Module {
    /// Its type.
    #[inline]
    pub fn ty(&self, value: Value) -> &Type {
        &self.values[value].ty
    }

    /// Changes its type in place.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    /// Where it comes from.
    #[inline]
    pub fn def(&self, value: Value) -> ValueDef {
        self.values[value].def
    }

    /// The op that it is a result of.
    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.def(value) {
            ValueDef::Result(op, _) => Some(op),
            ValueDef::Argument(..) => None,
        }
    }

    /// The block that defines it, unless its op is in none.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.def(value) {
            ValueDef::Result(op, _) => self.block(op),
            ValueDef::Argument(block, _) => Some(block),
        }
    }

    /// An argument's own location, or that of a result's op.
    pub fn value_loc(&self, value: Value) -> Loc {
        self.defining_op(value)
            .map_or(self.values[value].loc, |op| self.loc(op))
    }

    /// Changes where a block's argument comes from.
    pub fn set_argument_loc(&mut self, argument: Value, loc: Loc) {
        self.values[argument].loc = loc;
    }

    /// The arguments of a block.
    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.blocks[block].arguments
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("source", &self.source)
            .finish_non_exhaustive()
    }
}

/// Where `group` stands among `items`, which are sorted by group.
#[inline]
fn group_range<T>(
    items: &[T],
    group: Option<u8>,
    group_of: impl Fn(&T) -> u8,
) -> std::ops::Range<usize> {
    let Some(group) = group else { return 0..0 };
    let start = items
        .iter()
        .take_while(|item| group_of(item) < group)
        .count();
    start..start + items[start..].partition_point(|item| group_of(item) == group)
}
