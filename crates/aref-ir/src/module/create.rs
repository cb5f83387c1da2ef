//! Making ops, blocks, regions and arguments.

use smallvec::SmallVec;

use super::{BlockData, OpData, RegionData, ValueData};
use crate::decl::{Arity, OpDecl, TypeSource, ValueDecl, positional_groups};
use crate::handles::Span;
use crate::{
    Attr, Block, Dictionary, Handle, InsertPoint, Loc, Module, NamedAttr, Op, OpName, Region, Type,
    Value, ValueDef,
};

/// One of the operands or results that an op declares: by name, or by its index in the declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// As in `ValueDecl::name`.
    Named(&'static str),
    /// Its index among the declared operands, or among the declared results.
    Group(u8),
}

impl From<&'static str> for Role {
    #[inline]
    fn from(name: &'static str) -> Self {
        Self::Named(name)
    }
}

impl Role {
    #[inline]
    pub(crate) fn group(self, declared: &[ValueDecl]) -> Option<u8> {
        match self {
            Self::Named(name) => declared
                .iter()
                .position(|decl| decl.name == name)
                .map(|group| group as u8),
            Self::Group(group) => Some(group),
        }
    }
}

#[derive(Clone, Debug)]
enum SpecName {
    Text(&'static str),
    Resolved(OpName),
}

/// The parts of an op that is yet to be created.
///
/// Give the operands all by position or all by role, and the results likewise. Roles are needed only where an op
/// has several optional or variadic ones.
#[derive(Clone, Debug)]
#[must_use]
pub struct OpSpec(Box<Parts>);

/// Boxed, since each method of the builder moves the spec.
#[derive(Clone, Debug)]
struct Parts {
    name: SpecName,
    loc: Loc,
    operands: SmallVec<[(Option<Role>, Value); 4]>,
    results: SmallVec<[(Option<Role>, Type); 2]>,
    attrs: Dictionary,
    added_attrs: SmallVec<[NamedAttr; 1]>,
    regions: SmallVec<[Region; 4]>,
    successors: SmallVec<[Block; 4]>,
    infers_results: bool,
}

impl OpSpec {
    /// An op called `name`, with nothing in it yet. If the registry lacks that name, the op is unregistered.
    #[inline]
    pub fn new(name: &'static str, loc: Loc) -> Self {
        Self::empty(SpecName::Text(name), loc)
    }

    /// An op of the same kind as another; see [`Module::op_name`].
    #[inline]
    pub fn of_kind(name: OpName, loc: Loc) -> Self {
        Self::empty(SpecName::Resolved(name), loc)
    }

    #[inline]
    fn empty(name: SpecName, loc: Loc) -> Self {
        Self(Box::new(Parts {
            name,
            loc,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            attrs: Dictionary::default(),
            added_attrs: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            infers_results: false,
        }))
    }

    /// Appends operands by position.
    #[inline]
    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        values
            .into_iter()
            .for_each(|value| self.0.operands.push((None, value)));
        self
    }

    /// Appends operands to `role`. An `Option` will do for an optional one.
    #[inline]
    pub fn operands_in(
        mut self,
        role: impl Into<Role>,
        values: impl IntoIterator<Item = Value>,
    ) -> Self {
        let role = Some(role.into());
        values
            .into_iter()
            .for_each(|value| self.0.operands.push((role, value)));
        self
    }

    /// Appends one operand to `role`.
    #[inline]
    pub fn operand_in(self, role: impl Into<Role>, value: Value) -> Self {
        self.operands_in(role, [value])
    }

    /// Appends one result by position.
    #[inline]
    pub fn result(self, ty: Type) -> Self {
        self.results([ty])
    }

    /// Appends results by position.
    #[inline]
    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        types
            .into_iter()
            .for_each(|ty| self.0.results.push((None, ty)));
        self
    }

    /// Appends results to `role`.
    #[inline]
    pub fn results_in(
        mut self,
        role: impl Into<Role>,
        types: impl IntoIterator<Item = Type>,
    ) -> Self {
        let role = Some(role.into());
        types
            .into_iter()
            .for_each(|ty| self.0.results.push((role, ty)));
        self
    }

    /// Leaves the types of the required results that are not given to the declaration. Give the others by role.
    #[inline]
    pub fn inferring_results(mut self) -> Self {
        self.0.infers_results = true;
        self
    }

    /// Starts from these attributes; those given to [`OpSpec::attr`] go on top.
    #[inline]
    pub fn attrs(mut self, attrs: Dictionary) -> Self {
        self.0.attrs = attrs;
        self
    }

    /// Adds or replaces one attribute.
    #[inline]
    pub fn attr(mut self, name: &str, value: Attr) -> Self {
        self.0.added_attrs.push(NamedAttr::new(name, value));
        self
    }

    /// Appends a region that takes over the blocks of `region`, which may be another op's and is left empty.
    #[inline]
    pub fn region(mut self, region: Region) -> Self {
        self.0.regions.push(region);
        self
    }

    /// Appends a block to branch to.
    #[inline]
    pub fn successor(mut self, block: Block) -> Self {
        self.0.successors.push(block);
        self
    }
}

/// Creating.
impl Module {
    /// Creates an op and inserts it at `point`. See [`Module::create`].
    pub fn build(&mut self, point: InsertPoint, spec: OpSpec) -> Op {
        let op = self.create(spec);
        self.insert(op, point);
        op
    }

    /// Creates an op that is in no block yet.
    ///
    /// # Panics
    /// If `spec` names a role that the op does not declare, or leaves out a type that cannot be inferred.
    pub fn create(&mut self, mut spec: OpSpec) -> Op {
        let Parts {
            name,
            loc,
            operands,
            results,
            attrs,
            added_attrs,
            regions,
            successors,
            infers_results,
        } = &mut *spec.0;
        let name = match name {
            SpecName::Resolved(name) => name.clone(),
            SpecName::Text(text) => self
                .context
                .registry()
                .op(text)
                .map_or_else(|| OpName::Unknown((*text).into()), OpName::Declared),
        };
        let attrs = if added_attrs.is_empty() {
            std::mem::take(attrs)
        } else {
            attrs.with(&self.context, added_attrs.drain(..))
        };
        let decl = name.decl();
        assign_groups(&name, decl.map_or(&[], |decl| decl.operands), operands);
        if *infers_results && let Some(decl) = decl {
            self.infer_results(decl, operands, &attrs, results);
        }
        assign_groups(&name, decl.map_or(&[], |decl| decl.results), results);
        let (operands, results) = (with_groups(operands), with_groups(results));
        self.assemble(name, *loc, attrs, operands, results, regions, successors)
    }

    /// Adds the required results that `results` lacks.
    fn infer_results(
        &self,
        decl: &OpDecl,
        operands: &[(Option<Role>, Value)],
        attrs: &Dictionary,
        results: &mut SmallVec<[(Option<Role>, Type); 2]>,
    ) {
        if let Some(infer) = decl.infer
            && results.is_empty()
        {
            let types: Vec<_> = operands.iter().map(|it| self.ty(it.1).clone()).collect();
            let inferred = infer(&self.context, &types, attrs);
            let inferred = inferred.unwrap_or_else(|fault| panic!("'{}' op {fault}", decl.name));
            results.extend(inferred.into_iter().map(|ty| (None, ty)));
            return;
        }
        let operand_type = |role: usize| {
            let group = Some(Role::Group(role as u8));
            let operand = operands.iter().find(|operand| operand.0 == group)?;
            Some(self.ty(operand.1))
        };
        for (index, declared) in decl.results.iter().enumerate() {
            let role = Some(Role::Named(declared.name));
            if declared.arity != Arity::One || results.iter().any(|given| given.0 == role) {
                continue;
            }
            let sources = decl.type_sources(decl.operands.len() + index);
            let ty = sources.into_iter().find_map(|source| match source {
                TypeSource::Fixed(build) => Some(build(&self.context)),
                TypeSource::SameAs(other) => operand_type(other).cloned(),
                TypeSource::DerivedFrom(other, map) => map(&self.context, operand_type(other)?),
                TypeSource::Attr(name) => attrs.get(name)?.ty().cloned(),
            });
            let unknown = || panic!("'{}' op needs a type for '{}'", decl.name, declared.name);
            results.push((role, ty.unwrap_or_else(unknown)));
        }
    }

    /// [`Module::create`] for a parser: each operand and result comes with its group, in rising order.
    #[allow(clippy::too_many_arguments)]
    #[doc(hidden)]
    #[inline]
    pub fn assemble(
        &mut self,
        name: OpName,
        loc: Loc,
        attrs: Dictionary,
        operands: impl Iterator<Item = (u8, Value)>,
        results: impl Iterator<Item = (u8, Type)>,
        regions: &[Region],
        successors: &[Block],
    ) -> Op {
        let op = Op::from_index(self.ops.len());
        let (first_result, first_region) = (self.values.len(), self.regions.len());
        for (index, (group, ty)) in results.enumerate() {
            let def = ValueDef::Result(op, index as u32);
            self.values.push(ValueData {
                ty,
                def,
                newest_use: None,
                group,
                loc: Loc::UNKNOWN,
            });
        }
        for &donor in regions {
            let region = self.create_region();
            self.move_blocks(donor, region);
            self.regions[region].owner = Some(op);
        }
        let data = OpData {
            attrs: self.without_defaults(&name, attrs),
            name,
            loc,
            operands: self.add_slots(op, operands),
            results: Span::new(first_result..self.values.len()),
            regions: Span::new(first_region..self.regions.len()),
            successors: self.add_successors(op, successors.iter().copied()),
            block: None,
            previous: None,
            next: None,
            is_erased: false,
            order: 0,
        };
        self.ops.push(data)
    }

    /// An empty region of no op, to be filled and given to [`OpSpec::region`].
    pub fn create_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// An empty block in no region.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// An empty block at the end of `region`.
    pub fn add_block(&mut self, region: Region) -> Block {
        let block = self.create_block();
        self.append_block(region, block);
        block
    }

    /// One more argument of `block`.
    pub fn add_argument(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        let def = ValueDef::Argument(block, self.blocks[block].arguments.len() as u32);
        let value = self.values.push(ValueData {
            ty,
            def,
            newest_use: None,
            group: 0,
            loc,
        });
        self.blocks[block].arguments.push(value);
        value
    }

    /// Removes the arguments of `block` whose index `keep` refuses. Nothing may use them any more.
    pub fn retain_arguments(&mut self, block: Block, mut keep: impl FnMut(usize) -> bool) {
        let all = std::mem::take(&mut self.blocks[block].arguments);
        for (_, value) in all
            .into_iter()
            .enumerate()
            .filter(|(index, _)| keep(*index))
        {
            self.values[value].def =
                ValueDef::Argument(block, self.blocks[block].arguments.len() as u32);
            self.blocks[block].arguments.push(value);
        }
    }
}

/// Turns the role of each item into a group, and sorts them as the declaration has them.
#[inline]
fn assign_groups<T>(name: &OpName, declared: &[ValueDecl], items: &mut [(Option<Role>, T)]) {
    let group_of = |role: Role| {
        role.group(declared)
            .unwrap_or_else(|| panic!("'{}' has no {role:?}", name.as_str()))
    };
    let by_position = positional_groups(declared, items.len());
    for ((role, _), guess) in items.iter_mut().zip(by_position) {
        *role = Some(Role::Group(role.map_or(guess, group_of)));
    }
    items.sort_by_key(|(role, _)| assigned_group(*role));
}

#[inline]
fn assigned_group(role: Option<Role>) -> u8 {
    match role {
        Some(Role::Group(group)) => group,
        _ => 0,
    }
}

/// Drains `items`, whose groups have been assigned.
#[inline]
fn with_groups<T, const N: usize>(
    items: &mut SmallVec<[(Option<Role>, T); N]>,
) -> impl Iterator<Item = (u8, T)> {
    items
        .drain(..)
        .map(|(role, item)| (assigned_group(role), item))
}
