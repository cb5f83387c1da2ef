//! Declaring how control and values pass between an op and its regions.

use super::setters;
use crate::{Attr, Module, Op, Region};

/// Where control can leave from, or go to, around an op with regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlowPoint {
    /// Outside the op: values come from its forwarded operands, and go to its results.
    Parent,
    /// The region with this index: values come from its terminators, and go to its arguments.
    Region(u8),
    /// Each of its regions.
    EveryRegion,
    /// Only as an origin: the forwarded operands of the op around it.
    Enclosing,
}

/// Control that leaves any point of `from` goes on at a point of `to`, and takes one list of values along.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Route {
    /// Where the values come from.
    pub from: &'static [FlowPoint],
    /// Where they go.
    pub to: &'static [FlowPoint],
}

/// See [`Route`].
pub const fn route(from: &'static [FlowPoint], to: &'static [FlowPoint]) -> Route {
    Route { from, to }
}

/// Where control goes next, around an op with regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegionSuccessor {
    /// Into this region.
    Region(Region),
    /// On to the op's results.
    Parent,
}

/// Picks the one successor that control can take on leaving an op's operands or one of its terminators, which is the
/// second argument, from the constants behind that op's operands. `None` leaves all of them possible.
pub type NarrowFn = fn(&Module, Op, &[Option<Attr>]) -> Option<RegionSuccessor>;

/// All the ways through an op with regions. [`flow`](crate::flow) answers questions from it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct RegionFlow {
    pub routes: &'static [Route],
    pub own_arguments: u8,
    pub narrow: Option<NarrowFn>,
    pub hides_constants: bool,
}

impl RegionFlow {
    /// One of the regions runs, once, and gives the results.
    pub const BRANCH: Self = Self::new(&[
        route(&[FlowPoint::Parent], &[FlowPoint::EveryRegion]),
        route(&[FlowPoint::EveryRegion], &[FlowPoint::Parent]),
    ]);

    /// A flow of these routes. No point may be the origin of two of them, nor the target of two.
    pub const fn new(routes: &'static [Route]) -> Self {
        Self {
            routes,
            own_arguments: 0,
            narrow: None,
            hides_constants: false,
        }
    }

    setters! {
        /// The op itself gives this many leading arguments of its regions, such as an induction variable.
        own_arguments(count: u8) => own_arguments = count;
        /// Whether `sccp` takes the results for unknown, to match an op that does not declare its flow in MLIR.
        hides_constants(hides: bool) => hides_constants = hides;
        /// How constants decide the way.
        narrow(choose: NarrowFn) => narrow = Some(choose);
    }
}
