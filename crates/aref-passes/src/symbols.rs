//! Which op a symbol reference names, and who may refer to a symbol.

use aref_ir::decl::Traits;
use aref_ir::{Attr, AttrKind, Module, Op, Param, Result};
use aref_rewrite::Pass;
use rustc_hash::FxHashMap;

/// The names in `@outer::@inner`.
pub(crate) type Path = [Box<str>];

/// Who may refer to a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// Anyone, also from outside the module.
    Public,
    /// Ops in its symbol table and in those around that.
    Nested,
    /// Ops in its symbol table.
    Private,
}

impl Visibility {
    /// `None` unless `op` is a symbol. A module is one only if it has a name.
    pub(crate) fn of(module: &Module, op: Op) -> Option<Self> {
        if !module.has(op, Traits::SYMBOL) || module.symbol_name(op).is_none() {
            return None;
        }
        let visibility = module.attr(op, "sym_visibility").and_then(Attr::as_str);
        Some(match visibility {
            Some("private") => Self::Private,
            Some("nested") => Self::Nested,
            _ => Self::Public,
        })
    }
}

/// The symbol tables in one op, as they were when it was made.
pub(crate) struct SymbolTables {
    root: Op,
    tables: FxHashMap<Op, FxHashMap<Box<str>, Op>>,
}

impl SymbolTables {
    pub(crate) fn new(module: &Module, root: Op) -> Self {
        let mut tables = FxHashMap::default();
        for table in module.pre_order(root) {
            if module.has(table, Traits::SYMBOL_TABLE) {
                let entry = |op| Some((module.symbol_name(op)?.into(), op));
                tables.insert(table, module.children(table).filter_map(entry).collect());
            }
        }
        Self { root, tables }
    }

    /// Every op that has a name in one of them, in no particular order.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Op> {
        self.tables
            .values()
            .flat_map(|table| table.values().copied())
    }

    /// The op behind each name of `path`, as `user` sees it. It ends early at a name that is not found in the root.
    pub(crate) fn follow(
        &self,
        module: &Module,
        user: Op,
        path: &Path,
    ) -> impl Iterator<Item = Op> {
        let mut scope = module
            .ancestors(user)
            .find(|&op| module.has(op, Traits::SYMBOL_TABLE));
        path.iter().map_while(move |name| {
            scope = self.tables.get(&scope?)?.get(name).copied();
            scope
        })
    }

    /// The op that `path` names, as `user` sees it.
    pub(crate) fn resolve(&self, module: &Module, user: Op, path: &Path) -> Option<Op> {
        self.follow(module, user, path)
            .nth(path.len().checked_sub(1)?)
    }

    /// Whether all that may refer to `symbol` is in the root.
    pub(crate) fn sees_all_uses(&self, module: &Module, symbol: Op) -> bool {
        match Visibility::of(module, symbol) {
            None | Some(Visibility::Public) => false,
            Some(Visibility::Private) => symbol != self.root,
            Some(Visibility::Nested) => {
                let is_hidden = |table| {
                    matches!(
                        Visibility::of(module, table),
                        None | Some(Visibility::Private)
                    )
                };
                let mut around = module
                    .ancestors(symbol)
                    .take_while(|table| self.tables.contains_key(table));
                self.root == module.root() || around.any(is_hidden)
            }
        }
    }
}

/// Refuses to run `pass` on `root` unless that is a symbol table.
pub(crate) fn expect_symbol_table(module: &Module, root: Op, pass: &dyn Pass) -> Result {
    if module.has(root, Traits::SYMBOL_TABLE) {
        return Ok(());
    }
    let message = format_args!("is not a symbol table, which pass '{}' needs", pass.name());
    Err(module
        .op_error(root, message)
        .with_hint("run the pass on the module"))
}

/// Every symbol reference in the attributes of `op`, however deep.
pub(crate) fn references(module: &Module, op: Op) -> Vec<&Path> {
    let mut found = Vec::new();
    let mut attrs = smallvec::SmallVec::<[&Attr; 8]>::new();
    attrs.extend(module.attrs(op).entries().iter().map(|entry| entry.value()));
    while let Some(attr) = attrs.pop() {
        match attr.kind() {
            AttrKind::Symbol(path) => found.push(&**path),
            AttrKind::Array(elements) => attrs.extend(elements),
            AttrKind::Dictionary(dictionary) => {
                attrs.extend(dictionary.entries().iter().map(|entry| entry.value()));
            }
            AttrKind::Dialect(parametric) => attrs.extend(attrs_among(parametric.params())),
            _ => {}
        }
    }
    found
}

fn attrs_among(params: &[Param]) -> impl Iterator<Item = &Attr> {
    params
        .iter()
        .flat_map(|param| param.as_list().unwrap_or(std::slice::from_ref(param)))
        .filter_map(Param::as_attr)
}
