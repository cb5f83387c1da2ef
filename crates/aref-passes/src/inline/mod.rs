//! Inlining: callees before their callers, each simplified before it is copied.

mod call_graph;
mod splice;

use std::collections::VecDeque;
use std::iter::successors;

use aref_ir::decl::Traits;
use aref_ir::{Mapping, Module, Op, Result};
use aref_rewrite::{Pass, PassManager, PassRegistry, Pipeline};

use crate::CanonicalizePass;
use call_graph::{CallGraph, calls_in};

/// Functions that each call the next one twice would double the module at every step.
const MAX_GROWTH: usize = 100;
const MIN_BUDGET: usize = 1 << 20;

/// The pass `inline`: replaces calls with the bodies of their callees, and erases the private functions that this leaves
/// unused.
///
/// It runs on an op that is a symbol table.
#[derive(Clone, Debug)]
pub struct InlinePass {
    simplification: Pipeline,
    threshold: u32,
    max_iterations: u32,
}

impl Default for InlinePass {
    fn default() -> Self {
        Self::simplifying_with(Pipeline::default().with(CanonicalizePass::default()))
    }
}

impl InlinePass {
    /// An inliner that runs `simplification` on each function, where the default one runs `canonicalize`.
    pub fn simplifying_with(simplification: Pipeline) -> Self {
        Self {
            simplification,
            threshold: u32::MAX,
            max_iterations: 4,
        }
    }
}

impl Pass for InlinePass {
    fn name(&self) -> &'static str {
        "inline"
    }

    fn summary(&self) -> &'static str {
        "Inline calls, and simplify each function before and after"
    }

    aref_rewrite::pass_options! {
        /// The standard passes that simplify each function; may be empty
        "default-pipeline" => simplification, by parse_standard_pipeline;
        /// The largest callee to inline, in percent of the ops of its caller; 4294967295 for any
        "inlining-threshold" => threshold;
        /// Rounds of simplifying and inlining, for each group of functions that call each other
        "max-iterations" => max_iterations;
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        crate::symbols::expect_symbol_table(module, root, self)?;
        let mut inliner = Inliner {
            graph: CallGraph::new(module, root),
            budget: MIN_BUDGET.max(MAX_GROWTH * module.pre_order(root).count()),
            threshold: self.threshold,
            first_over_budget: None,
            inlined: 0,
        };
        for mut group in inliner.graph.bottom_up() {
            for _ in 0..self.max_iterations.max(1) {
                group.retain(|&function| !module.is_erased(function));
                for &function in &group {
                    inliner.simplify(module, function, &self.simplification, manager)?;
                }
                if !inliner.inline_calls(module, &group) {
                    break;
                }
            }
        }
        if let Some(call) = inliner.first_over_budget {
            let message = "was not inlined, since inlining has made the module too large";
            manager.warn(module.op_error(call, message));
        }
        manager.count("calls inlined", inliner.inlined);
        Ok(())
    }
}

fn parse_standard_pipeline(text: &str) -> Result<Pipeline, &'static str> {
    let mut registry = PassRegistry::default();
    crate::register_passes(&mut registry);
    registry
        .parse(text)
        .map_err(|_| "a pipeline of standard passes")
}

struct Inliner {
    graph: CallGraph,
    threshold: u32,
    /// How many more ops may be copied.
    budget: usize,
    first_over_budget: Option<Op>,
    inlined: usize,
}

/// A call that is yet to be looked at.
#[derive(Clone, Copy)]
struct CallSite {
    call: Op,
    caller: Op,
    /// The entry of the history for the inlining that brought it here.
    origin: Option<usize>,
}

impl Inliner {
    fn simplify(
        &mut self,
        module: &mut Module,
        function: Op,
        pipeline: &Pipeline,
        manager: &mut PassManager<'_>,
    ) -> Result {
        if module.has(function, Traits::ISOLATED) {
            self.graph.count_uses(module, function, -1);
            manager.run_on(pipeline, module, function)?;
            self.graph.count_uses(module, function, 1);
        }
        Ok(())
    }

    /// Inlines the calls in `group`, and those that this brings in. Returns whether there were any.
    fn inline_calls(&mut self, module: &mut Module, group: &[Op]) -> bool {
        let mut queue = VecDeque::new();
        for &function in group {
            if self.graph.uses(function) == Some(0) {
                module.erase(function);
            } else {
                queue.extend(call_sites(calls_in(module, function), function, None));
            }
        }
        // Each inlined callee, with the origin of its call. No function is inlined into a copy of itself.
        let mut history: Vec<(Op, Option<usize>)> = Vec::new();
        while let Some(CallSite {
            call,
            caller,
            origin,
        }) = queue.pop_front()
        {
            if module.is_erased(caller) {
                continue;
            }
            let Some(callee) = self.graph.callee(module, call) else {
                continue;
            };
            let mut origins = successors(origin, |&entry| history[entry].1);
            if origins.any(|entry| history[entry].0 == callee)
                || self.graph.calls_back(callee, caller)
                || !self.is_small_enough(module, callee, caller)
            {
                continue;
            }
            if let Some(calls) = self.inline(module, call, callee) {
                queue.extend(call_sites(calls, caller, Some(history.len())));
                history.push((callee, origin));
            }
        }
        self.inlined += history.len();
        !history.is_empty()
    }

    fn is_small_enough(&self, module: &Module, callee: Op, caller: Op) -> bool {
        let size = |function| module.pre_order(function).count() - 1;
        match self.threshold {
            0 => false,
            u32::MAX => true,
            percent => size(callee) * 100 / size(caller).max(1) <= percent as usize,
        }
    }

    /// Returns the calls that came with the body of `callee`, or `None` if `call` stays.
    fn inline(&mut self, module: &mut Module, call: Op, callee: Op) -> Option<Vec<Op>> {
        let is_last_use = self.graph.uses(callee) == Some(1);
        if (self.first_over_budget.is_some() && !is_last_use)
            || !splice::is_legal(module, call, callee)
        {
            return None;
        }
        let mut body = callee;
        if !is_last_use {
            let Some(left) = self.budget.checked_sub(module.pre_order(callee).count()) else {
                self.first_over_budget = Some(call);
                return None;
            };
            self.budget = left;
            self.graph.count_uses(module, callee, 1);
            body = module.clone_op(callee, &mut Mapping::default());
        }
        self.graph.count_uses(module, call, -1);
        let calls = calls_in(module, body);
        splice::splice(module, call, body);
        Some(calls)
    }
}

/// The last call comes first: splitting a block then moves only the ops up to the next call.
fn call_sites(calls: Vec<Op>, caller: Op, origin: Option<usize>) -> impl Iterator<Item = CallSite> {
    calls.into_iter().rev().map(move |call| CallSite {
        call,
        caller,
        origin,
    })
}
