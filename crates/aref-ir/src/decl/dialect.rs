//! Dialects, their types and attributes, and the registry of one version of them.

use rustc_hash::FxHashMap;

use super::{EnumDecl, OpDecl, setters};
use crate::syntax::{Reader, Writer};
use crate::{Attr, Context, Loc, Module, NamedAttr, Op, OpSpec, Param, Result, Type, builtin};

/// One version of a set of dialects. What the number means is up to them; later versions have larger ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u16);

/// The versions that a declaration holds for, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub(super) first: Version,
    pub(super) last: Version,
}

impl Versions {
    pub(super) const ALL: Self = Self {
        first: Version(0),
        last: Version(u16::MAX),
    };

    /// Whether `version` is one of them.
    pub fn contains(self, version: Version) -> bool {
        (self.first..=self.last).contains(&version)
    }
}

/// What follows the name of a dialect's type or attribute.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ParamSyntax {
    /// Nothing: it has no parameters.
    Unit,
    /// `<case>`: its one parameter is a [`Param::Int`].
    Enum(&'static EnumDecl),
    /// Like [`ParamSyntax::Enum`], but spelled `#dialect<name case>`, and as a space and the case where stripped.
    BareEnum(&'static EnumDecl),
    /// What these functions read and write, the `<` and `>` included. Reading also checks and normalises.
    Custom(
        fn(&mut dyn Reader) -> Result<Vec<Param>>,
        fn(&mut dyn Writer, &[Param]),
    ),
}

/// A type or an attribute of a dialect.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParamDecl {
    /// With the dialect, such as `"demo.pointer"`.
    pub name: &'static str,
    /// The versions that this declaration holds for.
    pub versions: Versions,
    /// What follows the name.
    pub syntax: ParamSyntax,
    /// If set, instances print once, at the top, and go by this name and a number.
    pub alias: Option<&'static str>,
}

impl ParamDecl {
    /// A type or attribute of every version.
    pub const fn new(name: &'static str, syntax: ParamSyntax) -> Self {
        Self {
            name,
            versions: Versions::ALL,
            syntax,
            alias: None,
        }
    }

    setters! {
        /// Sets [`ParamDecl::alias`](#structfield.alias).
        alias(name: &'static str) => alias = Some(name);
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

    /// Its cases, if it is an enum.
    pub fn cases(&self) -> Option<&'static EnumDecl> {
        match self.syntax {
            ParamSyntax::Enum(cases) | ParamSyntax::BareEnum(cases) => Some(cases),
            _ => None,
        }
    }
}

type AttrCheck = fn(&Module, Op, &NamedAttr) -> Result;

/// The declarations under one prefix, for all versions. Each field is described at the method that sets it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, clippy::type_complexity)]
pub struct Dialect {
    pub name: &'static str,
    pub ops: &'static [&'static [OpDecl]],
    pub types: &'static [ParamDecl],
    pub attrs: &'static [ParamDecl],
    pub is_partial: bool,
    pub is_inlinable: bool,
    pub materialize: Option<fn(&Context, &Attr, &Type, Loc) -> Option<OpSpec>>,
    pub verify_attr: Option<AttrCheck>,
    pub result_attrs: &'static [&'static str],
    pub mlir_version: Option<fn(Version) -> u8>,
}

impl Dialect {
    /// A dialect with nothing in it.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            ops: &[],
            types: &[],
            attrs: &[],
            is_partial: false,
            is_inlinable: false,
            materialize: None,
            verify_attr: None,
            result_attrs: &[],
            mlir_version: None,
        }
    }

    setters! {
        /// Its ops, in as many tables as suit its source files.
        ops(tables: &'static [&'static [OpDecl]]) => ops = tables;
        /// Its types.
        types(types: &'static [ParamDecl]) => types = types;
        /// Its attributes.
        attrs(attrs: &'static [ParamDecl]) => attrs = attrs;
        /// Whether it has more than is declared, which is then treated like an unregistered dialect's.
        partial(is_partial: bool) => is_partial = is_partial;
        /// Whether the inliner may move its ops into another function, and other ops into their regions.
        inlinable(is_inlinable: bool) => is_inlinable = is_inlinable;
        /// Makes the constant op for an attribute that one of its ops folded to.
        materialize(build: fn(&Context, &Attr, &Type, Loc) -> Option<OpSpec>) => materialize = Some(build);
        /// Checks an attribute whose name starts with this dialect's, on any op, after that op's own checks.
        verify_attr(check: AttrCheck) => verify_attr = Some(check);
        /// Its attributes that, on any op, are arrays with an element for each result. Dropping a result drops its element.
        result_attrs(names: &'static [&'static str]) => result_attrs = names;
        /// The major version of the MLIR that each version of it is built on; see [`Registry::mlir_version`].
        mlir_version(major: fn(Version) -> u8) => mlir_version = Some(major);
    }

    /// Its ops of all versions.
    pub fn all_ops(&self) -> impl Iterator<Item = &'static OpDecl> + use<> {
        self.ops.iter().copied().flatten()
    }
}

/// The part of `name` before the first dot.
#[inline]
pub(crate) fn dialect_of(name: &str) -> &str {
    &name[..name
        .bytes()
        .position(|byte| byte == b'.')
        .unwrap_or(name.len())]
}

/// The declarations of one version, by name. It always has the builtin dialect.
#[derive(Debug)]
pub struct Registry {
    version: Version,
    dialects: Vec<&'static Dialect>,
    attr_checks: Vec<(&'static str, AttrCheck)>,
    ops: FxHashMap<&'static str, &'static OpDecl>,
    types: FxHashMap<&'static str, &'static ParamDecl>,
    attrs: FxHashMap<&'static str, &'static ParamDecl>,
}

impl Registry {
    /// Picks the declarations that hold for `version`. Of two with one name, the later stays.
    pub fn new(dialects: &[&'static Dialect], version: Version) -> Self {
        let dialects: Vec<_> = dialects
            .iter()
            .copied()
            .chain([&builtin::DIALECT])
            .collect();
        let mut ops = FxHashMap::default();
        ops.reserve(
            dialects
                .iter()
                .flat_map(|dialect| dialect.ops)
                .map(|table| table.len())
                .sum(),
        );
        let current = dialects
            .iter()
            .flat_map(|dialect| dialect.all_ops())
            .filter(|op| op.versions.contains(version));
        ops.extend(current.map(|op| (op.name, op)));
        let params = |table: fn(&Dialect) -> &'static [ParamDecl]| {
            let all = dialects.iter().flat_map(|dialect| table(dialect));
            all.filter(|decl| decl.versions.contains(version))
                .map(|decl| (decl.name, decl))
                .collect()
        };
        let (types, attrs) = (
            params(|dialect| dialect.types),
            params(|dialect| dialect.attrs),
        );
        let attr_checks = dialects
            .iter()
            .filter_map(|dialect| Some((dialect.name, dialect.verify_attr?)))
            .collect();
        Self {
            version,
            dialects,
            attr_checks,
            ops,
            types,
            attrs,
        }
    }

    /// The version that it was made for.
    #[inline]
    pub fn version(&self) -> Version {
        self.version
    }

    /// The major version of the MLIR whose folding and CSE to match: 22, unless one of its dialects names another.
    pub fn mlir_version(&self) -> u8 {
        self.dialects
            .iter()
            .find_map(|dialect| dialect.mlir_version)
            .map_or(22, |major| major(self.version))
    }

    /// Its dialects.
    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.dialects
    }

    /// The few dialects that check their attributes, with their checks.
    #[inline]
    pub(crate) fn attr_checks(&self) -> &[(&'static str, AttrCheck)] {
        &self.attr_checks
    }

    /// The dialect that `name` is, or starts with: `"demo"` or `"demo.add"`.
    #[inline]
    pub fn dialect(&self, name: &str) -> Option<&'static Dialect> {
        let name = dialect_of(name);
        self.dialects
            .iter()
            .find(|dialect| dialect.name == name)
            .copied()
    }

    /// Whether the dialect of `name` is declared in full, so that a name which it lacks is a mistake.
    pub fn covers(&self, name: &str) -> bool {
        self.dialect(name)
            .is_some_and(|dialect| !dialect.is_partial)
    }

    /// The op called `name`.
    #[inline]
    pub fn op(&self, name: &str) -> Option<&'static OpDecl> {
        self.ops.get(name).copied()
    }

    /// Its ops, in the order of their tables.
    pub fn ops(&self) -> impl Iterator<Item = &'static OpDecl> {
        let all = self.dialects.iter().flat_map(|dialect| dialect.all_ops());
        all.filter(|op| {
            self.op(op.name)
                .is_some_and(|chosen| std::ptr::eq(chosen, *op))
        })
    }

    /// The type called `name`.
    pub fn ty(&self, name: &str) -> Option<&'static ParamDecl> {
        self.types.get(name).copied()
    }

    /// The attribute called `name`.
    pub fn attr(&self, name: &str) -> Option<&'static ParamDecl> {
        self.attrs.get(name).copied()
    }
}
