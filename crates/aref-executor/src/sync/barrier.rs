//! An mbarrier in shared memory. Its state machine is the checker's.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use aref_checker::{Mbarrier, MbarrierError};

use crate::error::{Result, Trap};

/// A handle to one barrier, which starts invalid. Handles compare by identity.
#[derive(Clone, Default)]
pub struct Barrier(Rc<Cell<Option<Mbarrier>>>);

impl Barrier {
    pub fn init(&self, count: i32) -> Result {
        self.0.set(Some(Mbarrier::new(count).map_err(misuse)?));
        Ok(())
    }

    pub fn invalidate(&self) {
        self.0.set(None);
    }

    pub fn state(&self) -> Result<Mbarrier> {
        let state = self.0.get();
        state.ok_or_else(|| Trap::fault("barrier misuse: the barrier is not initialised"))
    }

    pub fn arrive(&self, count: i32, bytes: i32) -> Result {
        self.update(|state| state.arrive(count, bytes).map(drop))
    }

    pub fn deliver(&self, bytes: usize) -> Result {
        self.update(|state| {
            state
                .deliver(bytes.try_into().unwrap_or(i32::MAX))
                .map(drop)
        })
    }

    pub fn reserve(&self, count: i32) -> Result {
        self.update(|state| {
            state.reserve(count);
            Ok(())
        })
    }

    fn update(
        &self,
        change: impl FnOnce(&mut Mbarrier) -> std::result::Result<(), MbarrierError>,
    ) -> Result {
        let mut state = self.state()?;
        change(&mut state).map_err(misuse)?;
        self.0.set(Some(state));
        Ok(())
    }
}

fn misuse(error: MbarrierError) -> Trap {
    Trap::fault(format_args!("barrier misuse: {error}"))
}

impl PartialEq for Barrier {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Says what the current phase lacks.
impl fmt::Display for Barrier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(state) = self.0.get() else {
            return f.write_str("a barrier that is not initialised");
        };
        write!(f, "phase {} of a barrier, which lacks ", state.phase())?;
        match state.pending() {
            0 => write!(f, "{} bytes", state.bytes()),
            pending => write!(f, "{pending} of {} arrivals", state.expected()),
        }
    }
}
