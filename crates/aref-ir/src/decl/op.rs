//! Declaring an op.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Arity, AttrDecl, Effect, Effects, RegionFlow, TypeRule, ValueDecl, Version, Versions, setters,
};
use crate::scalar::ScalarOp;
use crate::syntax::Directive;
use crate::{Attr, Block, Context, Dictionary, Module, Op, OpSpec, Result, Type, Value};

bitflags::bitflags! {
    /// Properties that the verifier checks or that passes rely on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// It ends a block.
        const TERMINATOR = 1;
        /// A terminator that only hands its operands to the op around it.
        const RETURN_LIKE = 1 << 1;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 2;
        /// The order of its operands does not matter.
        const COMMUTATIVE = 1 << 3;
        /// Its one result is its attribute `value`.
        const CONSTANT = 1 << 4;
        /// It defines the symbol in its attribute `sym_name`.
        const SYMBOL = 1 << 5;
        /// The symbols directly in it are unique, and references inside it resolve to them.
        const SYMBOL_TABLE = 1 << 6;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 7;
        /// Each of its regions has at most one block.
        const SINGLE_BLOCK = 1 << 8;
        /// In its regions, a value may be used before it is defined.
        const GRAPH_REGIONS = 1 << 9;
        /// It also has the effects of the ops in its regions.
        const RECURSIVE_EFFECTS = 1 << 10;
        /// It may be run where it would not have been, if it has no effects.
        const SPECULATABLE = 1 << 11;
        /// `f(f(x))` is `f(x)`; with two operands, `f(x, x)` is `x`.
        const IDEMPOTENT = 1 << 12;
        /// `f(f(x))` is `x`.
        const INVOLUTION = 1 << 13;
        /// Generic form spells how many operands each role has, as `operandSegmentSizes`.
        const OPERAND_SEGMENTS = 1 << 14;
        /// Generic form spells how many results each role has, as `resultSegmentSizes`.
        const RESULT_SEGMENTS = 1 << 15;
        /// All of its operands and results have one type.
        const SAME_TYPE = 1 << 16;
        /// All of its operands have one type.
        const SAME_OPERAND_TYPE = 1 << 17;
        /// All of its operands and results have one shape, or all are scalars.
        const SAME_SHAPE = 1 << 18;
        /// All of its operands and results have one element type.
        const SAME_ELEMENT = 1 << 19;
        /// It works element by element: those of its operands and results that are not scalars have one shape.
        const ELEMENTWISE = 1 << 20;
        /// Its results print as numbers although it declares several, which would otherwise go by their roles.
        const NUMBERED_RESULTS = 1 << 21;
        /// Its result points into the memory of its first operand, and it touches none.
        const VIEW = 1 << 22;
        /// The work that it starts may go on after it has returned.
        const ASYNC = 1 << 23;
        /// It calls the function that its first symbol attribute names, with its operands.
        const CALL = 1 << 24;
        /// Its first region is the body of a function.
        const CALLABLE = 1 << 25;
        /// Each result is the operand with the same index.
        const PASS_THROUGH = 1 << 26;
        /// Its regions may run many times.
        const LOOP = 1 << 27;
        /// Its regions run side by side.
        const CONCURRENT = 1 << 28;
    }
}

/// One role among an op's regions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RegionDecl {
    /// What formats call it.
    pub name: &'static str,
    /// How many regions fill it. Only the last role may have many.
    pub arity: Arity,
    /// How many blocks each has.
    pub blocks: Arity,
}

/// A role for one region of this many blocks.
pub const fn region(name: &'static str, blocks: Arity) -> RegionDecl {
    RegionDecl {
        name,
        arity: Arity::One,
        blocks,
    }
}

/// A role for any number of regions, each of this many blocks.
pub const fn regions(name: &'static str, blocks: Arity) -> RegionDecl {
    RegionDecl {
        name,
        arity: Arity::Many,
        blocks,
    }
}

/// What one result folds to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    /// A value that already exists.
    Value(Value),
    /// A constant, which the op's dialect materialises.
    Constant(Attr),
}

/// What became of folding an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fold {
    /// Nothing changed.
    Unchanged,
    /// The op's own operands, attributes or regions changed.
    InPlace,
    /// The op can go: one replacement for each result.
    Replace(SmallVec<[Folded; 1]>),
}

impl From<Value> for Fold {
    fn from(value: Value) -> Self {
        Self::Replace([Folded::Value(value)].into())
    }
}

impl From<Attr> for Fold {
    fn from(constant: Attr) -> Self {
        Self::Replace([Folded::Constant(constant)].into())
    }
}

impl<T: Into<Fold>> From<Option<T>> for Fold {
    fn from(folded: Option<T>) -> Self {
        folded.map_or(Self::Unchanged, Into::into)
    }
}

/// Simplifies an op, given the constant behind each operand. It creates and erases no op, and changes only this one.
pub type FoldFn = fn(&mut Module, Op, &[Option<Attr>]) -> Fold;

/// Works out the types of all results from those of the operands and from the attributes, or says why it cannot.
pub type InferFn = fn(&Context, &[Type], &Dictionary) -> Result<Vec<Type>, String>;

/// What the results of an op compute; see [`scalar`](crate::scalar).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Evaluation {
    /// One for each result.
    Listed(&'static [ScalarOp]),
    /// That of its one result depends on its attributes.
    Computed(fn(&Module, Op) -> Option<ScalarOp>),
}

/// The canonicalisation patterns of an op. They need a rewriter, so `aref_rewrite::patterns!` makes them.
pub trait Canonicalizer: Any + Debug + Send + Sync {}

/// Everything that is known about one kind of op. Each field is described at the method that sets it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, clippy::type_complexity)]
pub struct OpDecl {
    pub name: &'static str,
    pub versions: Versions,
    pub operands: &'static [ValueDecl],
    pub results: &'static [ValueDecl],
    pub attrs: &'static [AttrDecl],
    pub regions: &'static [RegionDecl],
    pub successors: (u32, u32),
    pub traits: Traits,
    pub effects: Effects,
    pub rules: &'static [TypeRule],
    pub parents: &'static [&'static str],
    pub implicit_terminator: Option<&'static str>,
    pub default_dialect: Option<&'static str>,
    pub format: Option<&'static str>,
    pub directives: &'static [Directive],
    pub infer: Option<InferFn>,
    pub verify: Option<fn(&Module, Op) -> Result>,
    pub verify_reference: Option<fn(&Module, Op, Op) -> Result>,
    pub fold: Option<FoldFn>,
    pub name_result: Option<fn(&Module, Op, &mut String)>,
    pub successor_operands: Option<fn(&Module, Op) -> Vec<Range<usize>>>,
    pub flow: Option<&'static RegionFlow>,
    pub forwards: Option<&'static str>,
    pub speculatable_if: Option<fn(&Module, Op) -> bool>,
    pub evaluation: Option<Evaluation>,
    pub choose_successor: Option<fn(&Module, Op, &[Option<Attr>]) -> Option<usize>>,
    pub set_successor_operands: Option<fn(&mut Module, Op, usize, &[Value])>,
    pub canonicalize: Option<&'static dyn Canonicalizer>,
    pub no_inline: Option<&'static str>,
    pub as_branch: Option<fn(&Module, Op, Block) -> OpSpec>,
}

impl OpDecl {
    /// An op of every version, with nothing in it, unknown effects and only the generic form.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            versions: Versions::ALL,
            operands: &[],
            results: &[],
            attrs: &[],
            regions: &[],
            successors: (0, 0),
            traits: Traits::empty(),
            effects: Effects::Unknown,
            rules: &[],
            parents: &[],
            implicit_terminator: None,
            default_dialect: None,
            format: None,
            directives: &[],
            infer: None,
            verify: None,
            verify_reference: None,
            fold: None,
            name_result: None,
            successor_operands: None,
            flow: None,
            forwards: None,
            speculatable_if: None,
            evaluation: None,
            choose_successor: None,
            set_successor_operands: None,
            canonicalize: None,
            no_inline: None,
            as_branch: None,
        }
    }

    setters! {
        /// Renames it, so that one declaration can be the template of several.
        named(name: &'static str) => name = name;
        /// The roles of its operands.
        operands(roles: &'static [ValueDecl]) => operands = roles;
        /// The roles of its results. If there are several, results print under their roles' names.
        results(roles: &'static [ValueDecl]) => results = roles;
        /// The attributes that belong to it. It may carry others too.
        attrs(attrs: &'static [AttrDecl]) => attrs = attrs;
        /// The roles of its regions.
        regions(roles: &'static [RegionDecl]) => regions = roles;
        /// It branches to exactly this many blocks.
        successors(count: u32) => successors = (count, count);
        /// It branches to at least this many blocks.
        successors_from(least: u32) => successors = (least, u32::MAX);
        /// Its effects, all of them.
        effects(effects: &'static [Effect]) => effects = Effects::Listed(effects);
        /// Its effects, where they depend on its operands or attributes.
        effects_by(choose: fn(&Module, Op) -> &'static [Effect]) => effects = Effects::Computed(choose);
        /// How the types of its roles relate.
        rules(rules: &'static [TypeRule]) => rules = rules;
        /// It must stand directly in one of these ops.
        parents(names: &'static [&'static str]) => parents = names;
        /// Its blocks end with this op, which a format's regions leave out where it has no operands or attributes.
        implicit_terminator(name: &'static str) => implicit_terminator = Some(name);
        /// Ops of this dialect that stand directly in it are spelled without the dialect.
        default_dialect(name: &'static str) => default_dialect = Some(name);
        /// Its custom form, in the notation of MLIR's assembly formats; see [`syntax`](crate::syntax).
        format(format: &'static str) => format = Some(format);
        /// The hand-written pieces that its format calls as `custom<Name>`.
        directives(directives: &'static [Directive]) => directives = directives;
        /// How the parser finds result types that the format, the constraints and the rules leave open.
        infer(infer: InferFn) => infer = Some(infer);
        /// Further checks. They run once all else that is declared holds, for this op and for the ops inside it.
        verify(check: fn(&Module, Op) -> Result) => verify = Some(check);
        /// Checks it against the op that its first symbol attribute names, which must exist.
        verify_reference(check: fn(&Module, Op, Op) -> Result) => verify_reference = Some(check);
        /// How it folds.
        fold(fold: FoldFn) => fold = Some(fold);
        /// Writes the name that its first result prints under; nothing, for a number.
        name_result(name: fn(&Module, Op, &mut String)) => name_result = Some(name);
        /// The indices of the operands that it hands to each successor.
        successor_operands(ranges: fn(&Module, Op) -> Vec<Range<usize>>) => successor_operands = Some(ranges);
        /// Picks the index of the successor that it takes, if the constants behind its operands decide that.
        choose_successor(choose: fn(&Module, Op, &[Option<Attr>]) -> Option<usize>) => choose_successor = Some(choose);
        /// Replaces what it hands to the successor with this index. Needless if each has a variadic role of its own.
        set_successor_operands(set: fn(&mut Module, Op, usize, &[Value])) => set_successor_operands = Some(set);
        /// The patterns that `canonicalize` tries on it, once it does not fold.
        canonicalize(patterns: &'static dyn Canonicalizer) => canonicalize = Some(patterns);
        /// On a call or a function: the flag among its attributes that forbids inlining.
        no_inline(flag: &'static str) => no_inline = Some(flag);
        /// On a return: makes the branch to a block that takes its place when a function of several blocks is inlined.
        as_branch(build: fn(&Module, Op, Block) -> OpSpec) => as_branch = Some(build);
        /// How control and values pass through its regions.
        flow(flow: &'static RegionFlow) => flow = Some(flow);
        /// The operands that it hands on unchanged: into its regions, or as a terminator to the op around it.
        forwards(role: &'static str) => forwards = Some(role);
        /// Decides for one op what [`Traits::SPECULATABLE`] says of all.
        speculatable_if(test: fn(&Module, Op) -> bool) => speculatable_if = Some(test);
        /// What each of its results computes, element by element.
        evaluates(ops: &'static [ScalarOp]) => evaluation = Some(Evaluation::Listed(ops));
        /// What its result computes, where that depends on its attributes.
        evaluates_by(choose: fn(&Module, Op) -> Option<ScalarOp>) => evaluation = Some(Evaluation::Computed(choose));
    }

    /// The first version that it holds for.
    #[must_use]
    pub const fn since(mut self, first: Version) -> Self {
        self.versions.first = first;
        self
    }

    /// The last version that it holds for.
    #[must_use]
    pub const fn until(mut self, last: Version) -> Self {
        self.versions.last = last;
        self
    }

    /// Adds to its traits.
    #[must_use]
    pub const fn traits(mut self, traits: Traits) -> Self {
        self.traits = self.traits.union(traits);
        self
    }

    /// It has no effects and is [`Traits::SPECULATABLE`].
    #[must_use]
    pub const fn pure(self) -> Self {
        self.effects(&[]).traits(Traits::SPECULATABLE)
    }

    /// Its only effects are those of the ops in its regions.
    #[must_use]
    pub const fn recursive_effects(self) -> Self {
        self.effects(&[]).traits(Traits::RECURSIVE_EFFECTS)
    }

    /// The declaration of its attribute called `name`.
    #[inline]
    pub fn attr(&self, name: &str) -> Option<&'static AttrDecl> {
        self.attrs.iter().find(|attr| attr.name == name)
    }

    /// The name of its dialect.
    pub fn dialect(&self) -> &'static str {
        super::dialect::dialect_of(self.name)
    }
}
