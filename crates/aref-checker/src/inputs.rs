//! The values that a kernel's inputs may take, by their types and by the caller's assumptions.

use crate::Assumption;
use crate::program::{Input, InputId, InputKind, Program, lcm, signed_range};

/// No GPU has wider addresses.
const HIGHEST_ADDRESS: i64 = (1 << 57) - 1;

pub(crate) struct Inputs<'p> {
    pub program: &'p Program,
    pub allowed: Vec<Allowed>,
    /// The conditions that are more than a range for one input.
    pub relations: Vec<Assumption>,
}

/// The multiples of `divisibility` in a range. A single bit counts as 0 or 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowed {
    pub least: i64,
    pub greatest: i64,
    pub divisibility: i64,
}

impl<'p> Inputs<'p> {
    /// `None` if the assumptions leave some input no value.
    pub(crate) fn new(program: &'p Program, assumptions: &[Assumption]) -> Option<Self> {
        let allowed = program
            .inputs
            .iter()
            .map(|input| Allowed::new(input, assumptions));
        let relations = assumptions
            .iter()
            .filter(|assumption| assumption.as_range().is_none() && assumption.applies_to(program));
        Some(Self {
            program,
            allowed: allowed.collect::<Option<_>>()?,
            relations: relations.cloned().chain(grid_relations(program)).collect(),
        })
    }

    pub(crate) fn named(&self, name: &str) -> Option<InputId> {
        let position = self
            .program
            .inputs
            .iter()
            .position(|input| input.is_named(name));
        position.map(InputId::new)
    }

    pub(crate) fn are_all_pinned(&self) -> bool {
        self.allowed.iter().all(Allowed::is_pinned)
    }
}

/// A program's id is below the number of programs.
fn grid_relations(program: &Program) -> impl Iterator<Item = Assumption> {
    let find = |kind| program.inputs.iter().find(|input| input.kind == kind);
    (0..3).filter_map(move |axis| {
        let id = find(InputKind::ProgramId { axis })?;
        let count = find(InputKind::ProgramCount { axis })?;
        Some(Assumption::less(&id.name, &count.name))
    })
}

impl Allowed {
    fn new(input: &Input, assumptions: &[Assumption]) -> Option<Self> {
        let (min, max) = if input.bits == 1 {
            (0, 1)
        } else {
            signed_range(input.bits)
        };
        let (mut least, mut greatest) = match input.kind {
            InputKind::ProgramId { .. } => (0, max - 1),
            InputKind::ProgramCount { .. } | InputKind::Extent => (1, max),
            InputKind::Pointer => (0, HIGHEST_ADDRESS),
            _ => (min, max),
        };
        for (name, from, to) in assumptions.iter().filter_map(Assumption::as_range) {
            if input.is_named(name) {
                (least, greatest) = (least.max(from), greatest.min(to));
            }
        }
        let multiples = assumptions.iter().filter_map(Assumption::as_multiple);
        let divisors = multiples
            .filter(|(name, _)| input.is_named(name))
            .map(|(_, divisor)| divisor);
        let divisibility = divisors.fold(input.divisibility.max(1), lcm);
        // A caller who asks for values that are no multiples gets them.
        let has_multiple = divisibility < i64::MAX
            && greatest
                .checked_sub(greatest.rem_euclid(divisibility))
                .is_some_and(|last| last >= least);
        (least <= greatest).then_some(Self {
            least,
            greatest,
            divisibility: if has_multiple && least < greatest {
                divisibility
            } else {
                1
            },
        })
    }

    pub(crate) fn is_pinned(&self) -> bool {
        self.least == self.greatest
    }

    /// The least allowed value from `value` up, or else the greatest.
    pub(crate) fn nearest(&self, value: i64) -> i64 {
        let value = value.clamp(self.least, self.greatest);
        let excess = value.rem_euclid(self.divisibility);
        if excess == 0 {
            return value;
        }
        match value.checked_add(self.divisibility - excess) {
            Some(above) if above <= self.greatest => above,
            _ => value - excess,
        }
    }

    /// The allowed value nearest to zero.
    pub(crate) fn origin(&self) -> i64 {
        self.nearest(0)
    }
}
