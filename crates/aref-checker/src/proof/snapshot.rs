//! The partitions' side of a state, without what no partition can use again, and with its symbols in a fixed order.

use super::facts::Facts;
use super::linear::{Linear, Symbol};
use super::lockstep::{Lockstep, Progress};
use super::symbolic::Application;
use crate::program::{Contents, Datum, Reg};

#[derive(Debug)]
pub(super) struct Snapshot {
    pub values: Values,
    /// About the symbols in `values`.
    pub facts: Facts,
}

#[derive(Debug, Hash)]
pub(super) struct Values {
    registers: Vec<(Reg, Datum<Linear>)>,
    places: Vec<usize>,
    contents: Contents<Linear>,
    partitions: Vec<Progress>,
    applications: Vec<Application>,
}

/// Numbers symbols in the order in which they are met.
struct Renaming {
    names: Vec<Option<Symbol>>,
    given: u32,
}

impl Renaming {
    fn formula(&mut self, formula: &mut Linear) {
        formula.rename(|old| {
            *self.names[old.index()].get_or_insert_with(|| {
                self.given += 1;
                Symbol(self.given - 1)
            })
        });
    }

    fn datum(&mut self, datum: &mut Datum<Linear>) {
        if let Datum::Int(formula) | Datum::Data(formula) = datum {
            self.formula(formula);
        }
    }

    /// The applications that some partition could repeat. A trip that starts at `depth` repeats none of an earlier
    /// trip, but for those on values that are still in memory.
    fn applications(&mut self, all: &[Application], depth: u32, stored: u32) -> Vec<Application> {
        let mut is_stored: Vec<bool> = self
            .names
            .iter()
            .map(|name| name.is_some_and(|name| name.0 < stored))
            .collect();
        let mut kept = Vec::new();
        for mut application in all.iter().copied() {
            let symbols = || application.operands.iter().flat_map(Linear::symbols);
            let is_of_stored = symbols().any(|symbol| is_stored[symbol.index()]);
            if (application.depth < depth || is_of_stored)
                && symbols().all(|symbol| self.names[symbol.index()].is_some())
            {
                for symbol in application.result.symbols() {
                    is_stored[symbol.index()] |= is_of_stored;
                }
                application
                    .operands
                    .iter_mut()
                    .for_each(|operand| self.formula(operand));
                self.formula(&mut application.result);
                kept.push(application);
            }
        }
        kept
    }
}

impl Snapshot {
    /// The state at the start of a trip at some depth.
    pub(super) fn of(lockstep: &Lockstep, live: &[Reg], depth: u32) -> Self {
        let Lockstep {
            interpreter,
            partitions,
            ..
        } = lockstep;
        let facts = &interpreter.domain.facts;
        let mut renaming = Renaming {
            names: vec![None; facts.symbols()],
            given: 0,
        };
        let mut contents = interpreter.contents.clone();
        contents
            .values_mut()
            .for_each(|value| renaming.datum(value));
        let stored = renaming.given;
        let mut registers: Vec<_> = live
            .iter()
            .map(|&reg| (reg, interpreter.registers[reg.index()]))
            .collect();
        registers
            .iter_mut()
            .for_each(|(_, value)| renaming.datum(value));
        let repeated_below = if interpreter.domain.precision.is_fine {
            depth
        } else {
            0
        };
        let values = Values {
            registers,
            places: interpreter.places.clone(),
            contents,
            partitions: partitions.clone(),
            applications: renaming.applications(
                &interpreter.domain.applications,
                repeated_below,
                stored,
            ),
        };
        Self {
            values,
            facts: facts.project(&renaming.names),
        }
    }

    /// Puts the state back. `constants` is a register file in which all tracked registers are unknown.
    pub(super) fn restore(&self, lockstep: &mut Lockstep, constants: &[Datum<Linear>]) {
        let Values {
            registers,
            places,
            contents,
            partitions,
            applications,
        } = &self.values;
        let interpreter = &mut lockstep.interpreter;
        interpreter.registers.copy_from_slice(constants);
        for &(reg, value) in registers {
            interpreter.registers[reg.index()] = value;
        }
        interpreter.places.clone_from(places);
        interpreter.contents.clone_from(contents);
        interpreter.domain.applications.clone_from(applications);
        interpreter.domain.facts.clone_from(&self.facts);
        lockstep.partitions.clone_from(partitions);
    }
}
