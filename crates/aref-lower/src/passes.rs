//! The passes over arefs: their names and options, and which lowering a release gets.

use aref_dialects::nvws::ArefCreate;
use aref_ir::decl::Traits;
use aref_ir::{Module, Op, Result};
use aref_rewrite::{Pass, PassManager};

use crate::barriers::MAX_DEPTH;
use crate::graph::{ArefGraph, aref_graph_dot};
use crate::rules::{Form, Policy};
use crate::{indexed, stage_phase, tokens};

/// The pass `nvws-lower-aref`: replaces arefs with mbarriers, and their enters and exits with waits and arrivals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct LowerAref {
    num_stages: u16,
    await_commits: bool,
    merge_arefs: bool,
    upstream_exact: bool,
}

impl Default for LowerAref {
    fn default() -> Self {
        Self {
            num_stages: 3,
            await_commits: false,
            merge_arefs: true,
            upstream_exact: false,
        }
    }
}

impl LowerAref {
    /// From Triton 3.6: how many slots a load-fed aref gets, unless it is written in warp groups. The default is 3.
    pub fn num_stages(self, num_stages: u16) -> Self {
        Self { num_stages, ..self }
    }

    /// From Triton 3.6: whether every partition waits for its last tcgen05 commit before the barriers are invalidated.
    /// Triton's do not, so by default only those do that Triton cannot lower.
    pub fn await_commits(self, await_commits: bool) -> Self {
        Self {
            await_commits,
            ..self
        }
    }

    /// From Triton 3.6: whether arefs that go from one partition to the same op of another share their barriers, as they do
    /// by default and in Triton.
    pub fn merge_arefs(self, merge_arefs: bool) -> Self {
        Self {
            merge_arefs,
            ..self
        }
    }

    /// For Triton 3.4: whether to reproduce its output, with which the kernel may hang or overrun its barriers.
    pub fn upstream_exact(self, upstream_exact: bool) -> Self {
        Self {
            upstream_exact,
            ..self
        }
    }
}

const STAGE_RANGE: &str = "a number from 1 to 16384";

fn is_stage_count(&count: &u16) -> bool {
    (1..=MAX_DEPTH).contains(&count.into())
}

fn parse_stage_count(text: &str) -> Result<u16, &'static str> {
    text.parse().ok().filter(is_stage_count).ok_or(STAGE_RANGE)
}

impl Pass for LowerAref {
    fn name(&self) -> &'static str {
        "nvws-lower-aref"
    }

    fn summary(&self) -> &'static str {
        "Lower arefs to mbarrier waits and arrivals"
    }

    aref_rewrite::pass_options! {
        /// From 3.6: the slots of an aref that TMA loads feed
        "num-stages" => num_stages, by parse_stage_count;
        /// From 3.6: unlike Triton, wait for the last tcgen05 commits before invalidating their barriers
        "await-commits" => await_commits;
        /// From 3.6: let arefs that feed the same op share their barriers
        "merge-arefs" => merge_arefs;
        /// For 3.4: keep Triton's two defects, which are otherwise corrected: empty barriers with a count of 0,
        /// and one barrier for a whole ring whose type names no batch axis
        "upstream-exact" => upstream_exact;
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        if !is_stage_count(&self.num_stages) {
            return Err(module.error(
                root,
                format_args!("the number of stages must be {STAGE_RANGE}"),
            ));
        }
        let lowered = match Form::of(module)? {
            Form::Indexed => indexed::lower(module, root, self.upstream_exact, manager)?,
            Form::Transitional => refuse_arefs(module, root, TRANSITIONAL).map(|()| 0)?,
            Form::Tokens => {
                let options = tokens::Options {
                    stages: self.num_stages.into(),
                    awaits_commits: self.await_commits,
                    merges_arefs: self.merge_arefs,
                };
                by_function(module, root, manager, |m, function, policy| {
                    tokens::lower(m, function, options, policy)
                })?
            }
        };
        manager.count("arefs lowered", lowered);
        Ok(())
    }
}

/// The pass `nvws-assign-stage-phase`: the step of [`LowerAref`] that counts slots and phases, on its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssignStagePhase;

impl Pass for AssignStagePhase {
    fn name(&self) -> &'static str {
        "nvws-assign-stage-phase"
    }

    fn summary(&self) -> &'static str {
        "Give each aref enter its stage and phase, and each exit its stage (from Triton 3.6)"
    }

    fn is_function_local(&self) -> bool {
        true
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        match Form::of(module)? {
            Form::Indexed => refuse_arefs(module, root, INDEXED),
            Form::Transitional => refuse_arefs(module, root, TRANSITIONAL),
            Form::Tokens => by_function(module, root, manager, |m, function, policy| {
                let graph = ArefGraph::build(m, function)?;
                stage_phase::check(m, &graph)?;
                stage_phase::assign(m, function, &graph, policy).map(|()| graph.arefs().len())
            })
            .map(drop),
        }
    }
}

/// The pass `print-aref-graph`: puts out [`aref_graph_dot`] in place of the module.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintArefGraph;

impl Pass for PrintArefGraph {
    fn name(&self) -> &'static str {
        "print-aref-graph"
    }

    fn summary(&self) -> &'static str {
        "Write the aref use-graph as Graphviz dot, in place of the module"
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        manager.write_output(&aref_graph_dot(module, root)?);
        Ok(())
    }
}

/// What is wrong with an aref of some form, and what to do.
type Refusal = [&'static str; 2];

const TRANSITIONAL: Refusal = [
    "is in the transitional form of Triton 3.5, which is not supported",
    "use IR from Triton 3.4, or from 3.6 or later; if that is what this is, say which with --triton-version",
];
const INDEXED: Refusal = [
    "is in the form of Triton 3.4, whose enters already name their stage and phase",
    "run --nvws-lower-aref alone",
];

fn refuse_arefs(m: &Module, root: Op, [problem, hint]: Refusal) -> Result {
    let create = m
        .pre_order(root)
        .find(|&op| ArefCreate::of(m, op).is_some());
    create.map_or(Ok(()), |create| {
        Err(m.op_error(create, problem).with_hint(hint))
    })
}

/// Runs `work` on one function at a time, while it is in the cache, and sums what that returns. Tells
/// `manager` of the releases that would have done it differently.
fn by_function(
    m: &mut Module,
    root: Op,
    manager: &mut PassManager<'_>,
    work: impl Fn(&mut Module, Op, &mut Policy) -> Result<usize>,
) -> Result<usize> {
    let holds_only_functions = m
        .children(root)
        .all(|op| m.has(op, Traits::ISOLATED | Traits::SYMBOL));
    let functions: Vec<Op> = if holds_only_functions {
        m.children(root).collect()
    } else {
        vec![root]
    };
    let mut policy = Policy::of(m)?;
    let outcome = functions
        .into_iter()
        .map(|function| work(m, function, &mut policy))
        .sum::<Result<usize>>()?;
    policy.report(m, manager);
    Ok(outcome)
}
