//! Which CTA issues an op's events, and whose memory and barriers they reach.
//!
//! CTAs that hold the same elements of a view are a group, and the lowest is its lead. Data has a copy in each CTA of
//! a group, but a barrier exists only in the lead.

use aref_dialects::Release;
use aref_ir::{Module, Value};
use smallvec::{SmallVec, smallvec};

use super::Cluster;
use crate::extract::effects::{Effect, Reach, Refusal};
use crate::extract::layout::{Basis, Split};
use crate::program::{Ctas, Engine, Event, Slicing};

/// An event as one CTA issues it.
pub(in crate::extract) struct Instance {
    pub event: Event<Value, Value, Value>,
    /// Whose memory its view is in, and whose barrier it names.
    pub memory: Ctas,
    pub barriers: Ctas,
    /// How to cut the elements that it touches from its view, each step with its offset.
    pub part: Vec<(Slicing, i64)>,
}

type Instances = SmallVec<[Instance; 1]>;

/// The bit of a rank in which the CTAs of a pair differ.
const PAIR: usize = 1;

impl Cluster {
    /// Whether an effect is an async op that reaches other CTAs.
    pub(in crate::extract) fn reaches_peers(&self, effect: &Effect) -> bool {
        let is_paired = self.is_paired && effect.event.engine() == Some(Engine::TensorCore);
        self.size > 1 && (is_paired || matches!(effect.reach, Reach::Multicast))
    }

    /// The CTAs whose ranks differ from this one's only in the bits of `mask`.
    fn group(&self, mask: usize) -> impl Iterator<Item = usize> + use<> {
        let rank = self.rank;
        (0..self.size).filter(move |other| (other ^ rank) & !mask == 0)
    }

    fn instance(&self, event: Event<Value, Value, Value>) -> Instance {
        let own = Ctas::only(self.rank);
        Instance {
            event,
            memory: own,
            barriers: own,
            part: Vec::new(),
        }
    }

    /// The instance, if this CTA is the lead under `mask`.
    fn in_lead(&self, mask: usize, instance: Instance) -> Instances {
        if self.rank & mask == 0 {
            smallvec![instance]
        } else {
            Instances::new()
        }
    }

    pub(in crate::extract) fn instances(
        &self,
        m: &Module,
        effect: &Effect,
    ) -> Result<Instances, Refusal> {
        let (event, plain) = (effect.event, self.instance(effect.event));
        if self.size == 1 {
            return Ok(smallvec![plain]);
        }
        let mask_of = |view: Value| Split::of(m.ty(view)).mask(self.size);
        let barrier_mask = event.barrier().map_or(0, mask_of);
        let (has_leads, pair) = (
            self.release >= Release::V3_8,
            if self.is_paired { PAIR } else { 0 },
        );
        Ok(match (event, &effect.reach) {
            (_, &Reach::Registers { tensor, axis }) => {
                self.moves(m, event, tensor, axis, barrier_mask)?
            }
            (_, Reach::Arrival { .. }) => self.arrivals(effect, barrier_mask),
            (Event::Init { barrier, count }, _) if has_leads => {
                let count = count.saturating_mul(1 << barrier_mask.count_ones());
                self.in_lead(barrier_mask, self.instance(Event::Init { barrier, count }))
            }
            (Event::Invalidate { .. }, _) if has_leads => self.in_lead(barrier_mask, plain),
            (Event::Wait { .. }, _) => self.in_lead(barrier_mask, plain),
            (Event::Copy { view, engine, .. }, reach) => {
                let copied = match reach {
                    Reach::Multicast if engine == Engine::Clc => self.size - 1,
                    Reach::Multicast => mask_of(view),
                    _ => 0,
                };
                let to = |cta: usize| Instance {
                    memory: Ctas::only(cta),
                    barriers: Ctas::only(cta & !barrier_mask),
                    ..self.instance(event)
                };
                self.group(copied)
                    .flat_map(|cta| self.in_lead(copied, to(cta)))
                    .collect()
            }
            (
                Event::Access {
                    view,
                    engine: Engine::TmaStore,
                    ..
                },
                _,
            ) if has_leads => self.in_lead(mask_of(view), plain),
            (
                Event::Access {
                    engine: Engine::TensorCore,
                    ..
                },
                _,
            ) => self.in_lead(
                pair,
                Instance {
                    memory: self.group(pair).collect(),
                    ..plain
                },
            ),
            (_, Reach::Commit(shared)) => {
                let masks = shared.iter().map(|&view| mask_of(view)).chain([0]);
                self.in_lead(
                    pair,
                    Instance {
                        barriers: masks.flat_map(|mask| self.group(mask | pair)).collect(),
                        ..plain
                    },
                )
            }
            _ => smallvec![plain],
        })
    }

    fn arrivals(&self, effect: &Effect, barrier_mask: usize) -> Instances {
        let (
            Event::Arrive {
                barrier,
                count,
                bytes,
                publishes,
            },
            &Reach::Arrival {
                is_expect,
                from,
                multicast,
            },
        ) = (effect.event, &effect.reach)
        else {
            return Instances::new();
        };
        if self.release < Release::V3_8 {
            // Each CTA arrives on a word of its own, and the lead alone expects the bytes of its whole group.
            let mask = if is_expect { barrier_mask } else { 0 };
            let bytes = bytes.saturating_mul(1 << mask.count_ones());
            return self.in_lead(
                mask,
                self.instance(Event::Arrive {
                    barrier,
                    count,
                    bytes,
                    publishes,
                }),
            );
        }
        let stood_for = from.map_or(0, |from| !from & (self.size - 1));
        let to = |cta: usize| Instance {
            barriers: Ctas::only(cta & !barrier_mask),
            ..self.instance(effect.event)
        };
        self.group(stood_for | multicast)
            .flat_map(|cta| self.in_lead(stood_for, to(cta)))
            .collect()
    }

    /// An access to the elements that this CTA has in `tensor`, in whichever CTAs hold them in the view.
    fn moves(
        &self,
        m: &Module,
        event: Event<Value, Value, Value>,
        tensor: Value,
        axis: Option<usize>,
        barrier_mask: usize,
    ) -> Result<Instances, Refusal> {
        let (Some(view), Some(shape)) = (event.view(), m.ty(tensor).shape()) else {
            return Ok(smallvec![self.instance(event)]);
        };
        let (held, mut wanted) = (Split::of(m.ty(view)), Split::of(m.ty(tensor)));
        let is_simple =
            |basis: &Basis| basis.iter().map(|step| step.count_ones()).sum::<u32>() <= 1;
        if !held.bases.iter().chain(&wanted.bases).all(is_simple) {
            return Err("splits its elements between the CTAs in a way that is not modelled");
        }
        if let Some(axis) = axis.filter(|&axis| axis < shape.len()) {
            wanted.bases.iter_mut().for_each(|basis| basis[axis] = 0);
        }
        let owners = self.owners(&held, &wanted);
        let is_all_of_each = (0..wanted.bases.len())
            .filter_map(|bit| wanted.basis(bit))
            .all(|basis| held.bases.contains(basis));
        let part = if is_all_of_each {
            Vec::new()
        } else {
            self.part(&wanted, shape)
        };
        let Event::Copy {
            barrier,
            view,
            bytes,
            engine,
        } = event
        else {
            return Ok(smallvec![Instance {
                memory: owners,
                part,
                ..self.instance(event)
            }]);
        };
        let bytes = (i64::from(bytes) * held.parts()
            / wanted.parts()
            / owners.ranks().count() as i64) as i32;
        let to = |owner: usize| Instance {
            event: Event::Copy {
                barrier,
                view,
                bytes,
                engine,
            },
            memory: Ctas::only(owner),
            barriers: Ctas::only(owner & !barrier_mask),
            part: part.clone(),
        };
        Ok(owners.ranks().map(to).collect())
    }

    /// The CTAs whose memory has, by `held`, some of the elements that `wanted` gives to this one's registers.
    fn owners(&self, held: &Split, wanted: &Split) -> Ctas {
        let bit_of = |rank: usize, bit: usize| rank >> bit & 1;
        let may_own = |&cta: &usize| {
            (0..self.size.ilog2() as usize).all(|bit| {
                let Some(basis) = held.basis(bit) else {
                    return bit_of(cta, bit) == bit_of(self.rank, bit);
                };
                let fixed_by = wanted.bases.iter().position(|other| other == basis);
                fixed_by.is_none_or(|fixed_by| bit_of(cta, bit) == bit_of(self.rank, fixed_by))
            })
        };
        (0..self.size).filter(may_own).collect()
    }

    /// Cuts this CTA's part of a tensor from a view of the same shape.
    fn part(&self, split: &Split, shape: &[i64]) -> Vec<(Slicing, i64)> {
        let mut cuts = Vec::new();
        for (dimension, &of) in shape
            .iter()
            .enumerate()
            .filter(|&(dimension, _)| split.splits(dimension))
        {
            let steps = || {
                split
                    .bases
                    .iter()
                    .map(|basis| basis[dimension])
                    .enumerate()
                    .filter(|&(_, step)| step != 0)
            };
            let size = of >> steps().count();
            if steps().any(|(_, step)| step < size) {
                // The CTAs take turns along this dimension.
                return vec![(Slicing::Scattered, 0)];
            }
            let offset = steps()
                .map(|(bit, step)| step * (self.rank >> bit & 1) as i64)
                .sum();
            cuts.push((
                Slicing::Narrow {
                    dimension,
                    size,
                    of,
                    drops: false,
                },
                offset,
            ));
        }
        cuts
    }
}
