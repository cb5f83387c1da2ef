//! The order in which a program is tried and proved.

use crate::Options;
use crate::inputs::Inputs;
use crate::program::Program;
use crate::proof::{Proof, prove};
use crate::report::{Outcome, Undecided, Verdict};
use crate::search::{Model, Search};
use crate::structure::Structure;

/// What was found, and what the verdict takes for granted.
pub(crate) fn decide(program: &Program, options: &Options) -> (Outcome, Vec<&'static str>) {
    let Some(inputs) = Inputs::new(program, &options.assumptions) else {
        return (
            Verdict::Undecided(Undecided::no_inputs()).into(),
            Vec::new(),
        );
    };
    let structure = Structure::new(program);
    let model = Model::new(&structure, &inputs);
    let mut search = Search::new(&structure, &inputs, &model, options);
    search.try_smallest();
    let mut granted = None;
    if !search.has_failed() && !search.has_covered_all() {
        let proof = prove(
            &structure,
            &inputs,
            &mut search.views,
            &mut search.budget,
            options.effort,
        );
        if let Some(Proof {
            warnings,
            assumptions,
        }) = proof
        {
            // A warning that the proof cannot rule out, and that no run shows, matters only where warnings are faults.
            let are_all_shown = search.find(warnings);
            granted =
                ((are_all_shown || !options.strict) && !search.has_failed()).then_some(assumptions);
        }
        if granted.is_none() {
            search.explore();
        }
    }
    let mut outcome = Outcome::from(if granted.is_some() {
        Verdict::Proved
    } else {
        search.verdict()
    });
    if matches!(outcome.verdict, Verdict::Bounded(_)) && !search.has_failed() {
        granted = Some(search.assumptions());
    }
    let is_ok = !search.has_failed() && !matches!(outcome.verdict, Verdict::Undecided(_));
    outcome.diagnoses = search.diagnoses();
    if is_ok && let Some(barrier) = search.views.barrier_used_as_data() {
        let name = search.views.label(search.views.barrier_view(barrier));
        let why = format!("the barrier {name} is also accessed as data, which is not modelled");
        outcome.verdict = Verdict::Undecided(Undecided::new(why));
    } else if is_ok && options.records_schedule {
        outcome.schedule = search.typical_schedule();
    }
    (outcome, granted.unwrap_or_default())
}
