//! One route through one op with regions.

use smallvec::SmallVec;

use crate::decl::{FlowPoint, RegionFlow, RegionSuccessor, Route, Traits};
use crate::{Attr, Block, Handle, Module, Op, Region, Use, Value, ValueDef};

/// A place where lists of values meet and go on as one list: one [`Route`] of one op. Its values are numbered from zero.
///
/// An `scf.for` has one, from the initial values and the yield to the body's arguments and the results. An `scf.while`
/// has two: one into the block that holds the condition, and one out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Junction {
    op: Op,
    route: u8,
}

/// Finding one.
impl Junction {
    /// The one through which control enters `op`.
    pub fn of_entry(m: &Module, op: Op) -> Option<Self> {
        Self::find(m, op, |route| {
            route.from.contains(&FlowPoint::Parent) || route.from.contains(&FlowPoint::Enclosing)
        })
    }

    /// The one that gives `op` its results.
    pub fn of_results(m: &Module, op: Op) -> Option<Self> {
        Self::find(m, op, |route| route.to.contains(&FlowPoint::Parent))
    }

    /// The one that gives the entry block of `region` its arguments.
    pub fn into_region(m: &Module, region: Region) -> Option<Self> {
        let op = m.region_owner(region)?;
        Self::find(m, op, |route| names_region(m, op, route.to, region))
    }

    /// The one that follows when `terminator` leaves its region.
    pub fn after(m: &Module, terminator: Op) -> Option<Self> {
        let region = m.parent_region(terminator)?;
        let op = m.region_owner(region)?;
        if !m.successors(terminator).is_empty() {
            return None;
        }
        Self::find(m, op, |route| names_region(m, op, route.from, region))
    }

    /// The one that `operand` feeds, and the number of the value there.
    pub fn fed_by(m: &Module, operand: Use) -> Option<(Self, usize)> {
        let Use { op, index } = operand;
        let forwarded = m.forwarded_range(op);
        if !forwarded.contains(&index) {
            return None;
        }
        let junction = if m.regions(op).is_empty() {
            Self::after(m, op)?
        } else {
            Self::fed_from_around(m, op).or_else(|| Self::of_entry(m, op))?
        };
        Some((junction, index - forwarded.start))
    }

    /// The one that `value` comes out of, and its number there.
    pub fn defining(m: &Module, value: Value) -> Option<(Self, usize)> {
        match m.def(value) {
            ValueDef::Result(op, index) => Some((Self::of_results(m, op)?, index as usize)),
            ValueDef::Argument(block, index) => {
                let region = m.block_region(block)?;
                if m.entry(region) != Some(block) {
                    return None;
                }
                let junction = Self::into_region(m, region)?;
                let own = junction.flow(m).own_arguments;
                Some((junction, (index as usize).checked_sub(own.into())?))
            }
        }
    }

    /// The same route through `op`, which is of the same kind as this one's.
    #[must_use]
    pub fn moved_to(self, op: Op) -> Self {
        Self { op, ..self }
    }

    fn find(m: &Module, op: Op, is_wanted: impl Fn(&Route) -> bool) -> Option<Self> {
        let route = m.decl(op)?.flow?.routes.iter().position(is_wanted)?;
        Some(Self {
            op,
            route: route as u8,
        })
    }

    /// The entry of an op that ends a region of `outer`, and takes its values from `outer`.
    fn fed_from_around(m: &Module, outer: Op) -> Option<Self> {
        let is_fed = |route: &Route| route.from.contains(&FlowPoint::Enclosing);
        let mut inner = m.regions(outer).flat_map(|region| m.exits(region));
        inner.find_map(|inner| Self::find(m, inner, is_fed))
    }
}

/// What goes in and what comes out.
impl Junction {
    /// The op that it belongs to.
    pub fn op(self) -> Op {
        self.op
    }

    /// The ops whose [forwarded operands](Module::forwarded) feed it, in the order of the declaration.
    pub fn feeders(self, m: &Module) -> SmallVec<[Op; 2]> {
        let mut feeders = SmallVec::new();
        for &point in self.route(m).from {
            match point {
                FlowPoint::Parent => feeders.push(self.op),
                FlowPoint::Enclosing => feeders.extend(m.parent(self.op)),
                _ => {
                    for region in regions_at(m, self.op, point) {
                        feeders.extend(m.exits(region));
                    }
                }
            }
        }
        feeders
    }

    /// What each of its [feeders](Junction::feeders) gives as value number `index`.
    pub fn inputs(self, m: &Module, index: usize) -> impl Iterator<Item = Value> {
        let feeders = self.feeders(m).into_iter();
        feeders.filter_map(move |feeder| m.forwarded(feeder).get(index).copied())
    }

    /// The blocks whose arguments it gives.
    pub fn blocks(self, m: &Module) -> impl Iterator<Item = Block> {
        let points = self.route(m).to.iter();
        points
            .flat_map(move |&point| regions_at(m, self.op, point))
            .filter_map(|region| m.entry(region))
    }

    /// The arguments that it gives `block`, one of its [blocks](Junction::blocks).
    pub fn arguments(self, m: &Module, block: Block) -> &[Value] {
        let own = usize::from(self.flow(m).own_arguments);
        m.arguments(block).get(own..).unwrap_or_default()
    }

    /// Value number `index`, as the first of its blocks sees it.
    pub fn argument(self, m: &Module, index: usize) -> Option<Value> {
        let block = self.blocks(m).next()?;
        self.arguments(m, block).get(index).copied()
    }

    /// Whether it gives its op's results.
    pub fn has_results(self, m: &Module) -> bool {
        self.route(m).to.contains(&FlowPoint::Parent)
    }

    /// Value number `index`, as a result of its op.
    pub fn result(self, m: &Module, index: usize) -> Option<Value> {
        if self.has_results(m) {
            m.results(self.op).get(index)
        } else {
            None
        }
    }

    /// Value number `index` in all its forms: as arguments, and then as a result.
    pub fn outputs(self, m: &Module, index: usize) -> SmallVec<[Value; 2]> {
        let argument_of = |block| self.arguments(m, block).get(index).copied();
        let arguments = self.blocks(m).filter_map(argument_of);
        arguments.chain(self.result(m, index)).collect()
    }

    /// Whether it belongs to a loop.
    pub fn repeats(self, m: &Module) -> bool {
        m.has(self.op, Traits::LOOP)
    }

    /// Where control may go from `feeder`. An empty region passes it on to the results.
    pub(super) fn successors(
        self,
        m: &Module,
        feeder: Op,
        constants: &[Option<Attr>],
    ) -> SmallVec<[RegionSuccessor; 2]> {
        let mut successors = SmallVec::new();
        let narrow = self.flow(m).narrow;
        if let Some(only) = narrow.and_then(|narrow| narrow(m, feeder, constants)) {
            successors.push(only);
        } else {
            for &point in self.route(m).to {
                if point == FlowPoint::Parent {
                    successors.push(RegionSuccessor::Parent);
                }
                successors.extend(regions_at(m, self.op, point).map(RegionSuccessor::Region));
            }
        }
        for successor in &mut successors {
            if matches!(*successor, RegionSuccessor::Region(region) if m.entry(region).is_none()) {
                *successor = RegionSuccessor::Parent;
            }
        }
        successors
    }

    fn flow(self, m: &Module) -> &'static RegionFlow {
        let flow = m.decl(self.op).and_then(|decl| decl.flow);
        flow.expect("a junction is found only in an op that declares its flow")
    }

    fn route(self, m: &Module) -> &'static Route {
        &self.flow(m).routes[usize::from(self.route)]
    }
}

fn regions_at(m: &Module, op: Op, point: FlowPoint) -> impl Iterator<Item = Region> + use<> {
    let (first, count) = match point {
        FlowPoint::Region(index) => (index.into(), 1),
        FlowPoint::EveryRegion => (0, usize::MAX),
        FlowPoint::Parent | FlowPoint::Enclosing => (0, 0),
    };
    m.regions(op).skip(first).take(count)
}

fn names_region(m: &Module, op: Op, points: &[FlowPoint], region: Region) -> bool {
    let index = region.index() - m.regions(op).range().start;
    points.iter().any(|&point| match point {
        FlowPoint::Region(named) => usize::from(named) == index,
        FlowPoint::EveryRegion => true,
        FlowPoint::Parent | FlowPoint::Enclosing => false,
    })
}
