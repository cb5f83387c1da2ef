//! Makes the partitions that share a buffer in tensor memory take turns with it.
//!
//! The [`accesses`] to each buffer say where it changes hands. Two owners that alternate become the two sides of an aref
//! over the buffer ([`ring`]), whose [`depth`] may let them overlap. Any other pattern is ordered by [`signals`].

mod accesses;
mod branches;
mod depth;
mod ring;
mod signals;

use aref_dialects::ttg::partition::is_specialized_loop;
use aref_ir::{Module, Op, Result};

use crate::placement::drop_schedule;
use crate::step::{Job, Step};
use accesses::Buffer;

pub(crate) const STEP: Step = Step {
    name: "nvws-insert-tmem-aref",
    summary: "Put an aref wherever tensor memory passes from one partition to another",
    run,
};

fn run(m: &mut Module, root: Op, job: &mut Job<'_, '_>) -> Result {
    if !m.pre_order(root).any(|op| is_specialized_loop(m, op)) {
        return Ok(());
    }
    let buffers = Buffer::all(m, root)?;
    let depths = depth::choose(m, &buffers);
    let mut unscheduled = Vec::new();
    for (buffer, depth) in buffers.iter().zip(depths) {
        if !buffer.is_shared() {
            continue;
        }
        if ring::fits(buffer) {
            ring::insert(m, buffer, depth);
            job.manager.count("buffers made arefs", 1);
        } else {
            unscheduled.extend(buffer.specialized_loops(m));
            signals::insert(m, buffer);
            job.manager.count("buffers ordered by signals", 1);
        }
    }
    branches::split_all(m, root);
    // A schedule that overlaps trips counts on a buffer for each trip, and signals guard only one.
    unscheduled.sort_unstable();
    unscheduled.dedup();
    for specialized in unscheduled {
        drop_schedule(m, specialized);
    }
    Ok(())
}
