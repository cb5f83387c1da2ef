//! One group of warps, which runs as one thread of control.

use std::fmt;

use aref_ir::{Handle, Module, Op, Value};

use crate::sync::{Cursors, Wait};
use crate::value::Contents;

pub enum State {
    Ready,
    /// Its op runs again when the wait is over.
    Blocked(Wait),
    /// With the values that its region yields.
    Done(Vec<Contents>),
}

/// Which ops of an annotated loop a partition runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It runs the function outside all partitions, and starts them.
    Root,
    /// It runs all ops of a region of its own.
    Region,
    /// It runs the ops that list it, up to and with this one.
    Annotated { last: Op },
}

pub struct Partition {
    /// 0 for the default partition, whose warps also run the code outside all partitions.
    pub id: usize,
    /// What the IR calls it, if not the default partition.
    pub number: Option<usize>,
    pub role: Role,
    pub warps: i64,
    pub state: State,
    /// The op that it runs next.
    pub op: Op,
    /// The calls that it is inside.
    pub calls: Vec<Op>,
    pub cursors: Cursors,
    /// The bytes of the tiles and buffers that it holds.
    pub bytes: usize,
    values: Vec<Contents>,
}

impl Partition {
    pub fn root(m: &Module, first: Op, warps: i64) -> Self {
        Self {
            id: 0,
            number: None,
            role: Role::Root,
            warps,
            state: State::Ready,
            op: first,
            calls: Vec::new(),
            cursors: Cursors::default(),
            bytes: 0,
            values: vec![Contents::Absent; m.value_capacity()],
        }
    }

    /// A partition that starts at `first` with all of this one's values.
    pub fn fork(&self, id: usize, role: Role, first: Op) -> Self {
        Self {
            id,
            number: Some(id),
            role,
            warps: self.warps,
            state: State::Ready,
            op: first,
            calls: self.calls.clone(),
            cursors: self.cursors.clone(),
            bytes: self.bytes,
            values: self.values.clone(),
        }
    }

    pub fn can_run(&self) -> bool {
        match &self.state {
            State::Ready => true,
            State::Blocked(wait) => wait.is_over(),
            State::Done(_) => false,
        }
    }

    pub fn wait(&self) -> Option<&Wait> {
        match &self.state {
            State::Blocked(wait) => Some(wait),
            _ => None,
        }
    }

    #[inline]
    pub fn get(&self, value: Value) -> &Contents {
        &self.values[value.index()]
    }

    #[inline]
    pub fn set(&mut self, value: Value, contents: Contents) {
        let held = &mut self.values[value.index()];
        self.bytes = self.bytes - held.footprint() + contents.footprint();
        *held = contents;
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.role, self.number) {
            (Role::Root, _) => f.write_str("the program"),
            (_, None) => f.write_str("the default partition"),
            (_, Some(number)) => write!(f, "partition {number}"),
        }
    }
}
