//! Erases the symbols that nothing can reach.

use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Result, Walk};
use aref_rewrite::{Pass, PassManager};
use rustc_hash::FxHashSet;

use crate::symbols::{SymbolTables, Visibility, expect_symbol_table, references};

/// The pass `symbol-dce`: erases each symbol that no public symbol refers to, directly or through others.
///
/// It runs on an op that is a symbol table.
#[derive(Clone, Copy, Debug, Default)]
pub struct SymbolDcePass;

impl Pass for SymbolDcePass {
    fn name(&self) -> &'static str {
        "symbol-dce"
    }

    fn summary(&self) -> &'static str {
        "Erase the private functions and other symbols that nothing refers to"
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        expect_symbol_table(module, root, self)?;
        let dead = dead_symbols(module, root);
        manager.count("symbols erased", dead.len());
        for symbol in dead {
            module.erase(symbol);
        }
        Ok(())
    }
}

/// The outermost symbols in `root` that are dead.
fn dead_symbols(module: &Module, root: Op) -> Vec<Op> {
    let tables = SymbolTables::new(module, root);
    let mut live = FxHashSet::from_iter([root]);
    let mut pending = vec![root];
    let mut passed_over = Vec::new();
    while let Some(symbol) = pending.pop() {
        let mut walk = Walk::new(symbol);
        while let Some(op) = walk.next_entered(module) {
            if op != symbol && is_in_table(module, op) {
                // It is walked on its own, if it lives.
                walk.skip_nested();
                if tables.sees_all_uses(module, op) {
                    passed_over.push(op);
                } else if live.insert(op) {
                    pending.push(op);
                }
                continue;
            }
            for path in references(module, op) {
                let named = tables.follow(module, op, path);
                pending.extend(named.filter(|&named| live.insert(named)));
            }
        }
    }
    passed_over.retain(|symbol| !live.contains(symbol));
    passed_over
}

/// Whether `op` is a symbol of the symbol table directly around it.
fn is_in_table(module: &Module, op: Op) -> bool {
    Visibility::of(module, op).is_some()
        && module
            .parent(op)
            .is_some_and(|parent| module.has(parent, Traits::SYMBOL_TABLE))
}
