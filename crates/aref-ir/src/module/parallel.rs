//! Working on the functions of a large module on several threads.
//!
//! A module is read through `&` by any number of threads. To be changed, its functions are copied into modules of
//! their own and copied back. Results come in the order of the functions, whichever thread finishes first.

use rayon::prelude::*;

use crate::decl::Traits;
use crate::{InsertPoint, Module, Op};

/// With fewer ops than this, waking another thread costs more than it saves.
const FEWEST_OPS: usize = 4096;
/// Several runs for each thread even out functions of different sizes.
const RUNS_PER_THREAD: usize = 8;

/// Threads.
impl Module {
    /// Whether `op`, like a function, shares no value and no block with the ops around it.
    pub fn stands_alone(&self, op: Op) -> bool {
        self.has(op, Traits::ISOLATED)
            && self.operands(op).is_empty()
            && self.results(op).is_empty()
            && self.successors(op).is_empty()
    }

    /// Calls `read` on consecutive runs of the ops in `root`, on several threads.
    ///
    /// Returns `None` without calling it unless `root` is the root of a large module that holds only isolated ops, and
    /// the context is [multithreaded](crate::Context::multithreaded).
    pub fn read_in_parallel<T: Send>(
        &self,
        root: Op,
        read: impl Fn(&[Op]) -> T + Sync + Send,
    ) -> Option<Vec<T>> {
        if root != self.root() || self.ops.len() < FEWEST_OPS || !self.context.is_multithreaded() {
            return None;
        }
        let functions: Vec<Op> = self
            .children(root)
            .map(|op| self.stands_alone(op).then_some(op))
            .collect::<Option<_>>()?;
        if functions.len() < 2 || rayon::current_num_threads() < 2 {
            return None;
        }
        let run = functions
            .len()
            .div_ceil(rayon::current_num_threads() * RUNS_PER_THREAD);
        Some(functions.par_chunks(run).map(read).collect())
    }

    /// Like [`Module::read_in_parallel`], but `change` gets a module like this one that holds a copy of the run. What
    /// the copies then hold replaces the ops in `root`.
    ///
    /// It returns `None` also if any call does, and then nothing has changed.
    pub fn change_in_parallel<T: Send>(
        &mut self,
        root: Op,
        change: impl Fn(&mut Module) -> Option<T> + Sync,
    ) -> Option<Vec<T>> {
        let changed = self.read_in_parallel(root, |functions| {
            let context = self.context.clone().multithreaded(false);
            let mut part = Module {
                source: self.source.clone(),
                ..Module::new(&context)
            };
            part.set_attrs(part.root(), self.attrs(root).clone());
            part.import(self, functions, InsertPoint::End(part.body()));
            change(&mut part).map(|report| (part, report))
        })?;
        let (parts, reports): (Vec<Module>, Vec<T>) = changed.into_iter().collect::<Option<_>>()?;
        let body = self.body();
        while let Some(old) = self.last_op(body) {
            self.erase(old);
        }
        for part in parts {
            self.import(
                &part,
                &Vec::from_iter(part.ops(part.body())),
                InsertPoint::End(body),
            );
        }
        Some(reports)
    }
}
