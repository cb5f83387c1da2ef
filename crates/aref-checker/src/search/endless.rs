//! Tells a run that is merely long from one that gives no sign of ever ending.

use super::run::Run;
use crate::inputs::Inputs;
use crate::program::Reg;
use crate::report::{Argument, Undecided};
use crate::structure::{Ending, Structure};

/// Trips that any loop may make, however small the numbers that decide it.
const GRACE: i64 = 256;

/// A loop that has far outlasted all the numbers that decide it.
pub(super) enum Endless {
    /// There can be no `ok`.
    Doubt(Undecided),
    /// An input is negative, and a counter runs away until it wraps: the kernel was given a size that makes no sense.
    NegativeSize,
}

/// The loop of that kind, if any, in a run that was cut off.
pub(super) fn find(structure: &Structure, inputs: &Inputs, run: &Run) -> Option<Endless> {
    let program = structure.program;
    let largest = |registers: &mut dyn Iterator<Item = Reg>| {
        let magnitudes = registers
            .filter_map(|reg| run.known(reg))
            .map(i64::saturating_abs);
        magnitudes.max().unwrap_or(0)
    };
    let arguments = || {
        let read = program
            .inputs
            .iter()
            .zip(&run.domain.read)
            .filter(|(_, values)| !values.is_empty());
        let arguments = read.map(|(input, values)| Argument {
            name: input.name.clone(),
            values: values.clone(),
        });
        arguments
            .map(|argument| format!(" {argument}"))
            .collect::<String>()
    };
    let with = || {
        if program.inputs.is_empty() {
            String::new()
        } else {
            format!(" with{}", arguments())
        }
    };
    for (id, looping) in structure.loops() {
        let trips = run.domain.trips[id.index()];
        if trips > GRACE && structure.ending(id, inputs) == Ending::Unknown {
            let deciders = structure.deciders(id).into_iter();
            let (moving, fixed): (Vec<_>, Vec<_>) =
                deciders.partition(|&reg| structure.is_set_in(reg, looping));
            if (trips - GRACE) / 2 <= largest(&mut fixed.into_iter()) {
                continue;
            }
            let runs_away = largest(&mut moving.into_iter()) > trips / 2;
            if runs_away && run.domain.read.iter().flatten().any(|&value| value < 0) {
                return Some(Endless::NegativeSize);
            }
            let why = format_args!(
                "may never end: it is still going after {trips} trips{}",
                with()
            );
            let site = &program.sites[looping.site.index()];
            return Some(Endless::Doubt(Undecided::at(site, why)));
        }
    }
    // Trips of a loop that is made of branches are not counted, but nothing else could have taken this long.
    let steering = program.steering_registers(&program.input_dependence(|_| true));
    let is_small = largest(&mut steering.into_iter()) <= 2
        && run.domain.trips.iter().all(|&trips| trips < GRACE);
    let is_steady = program.inputs.iter().all(|input| !input.varies);
    (structure.has_loop_of_branches() && is_small && is_steady)
        .then(|| Undecided::new(format!("a loop of branches may never end{}", with())))
        .map(Endless::Doubt)
}
