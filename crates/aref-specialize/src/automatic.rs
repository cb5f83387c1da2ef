//! The whole of warp specialisation: the steps in order, and what only the whole pass does.

use aref_dialects::ttg::partition::{STAGES, TAG};
use aref_dialects::ttg::{PARTITION, PARTITION_OUTPUTS};
use aref_ir::{Module, Op, Result};
use aref_lower::{LowerAref, LowerWarpGroup};
use aref_passes::SccpPass;
use aref_rewrite::{CsePass, Pass, PassManager};

use crate::partition_scheduling::PartitionScheduling;
use crate::placement::{drop_schedule, remove_attrs};

use crate::step::all_or_nothing;
use crate::{
    deadlock, descriptors, hoist, insert_aref, insert_tmem_aref, later_passes, normalize,
    partition_loops, reduced, rereads, schedule_loops, synchronous, verify,
};

/// The pass `tritongpu-automatic-warp-specialization`: takes each loop with `tt.warp_specialize` to a
/// `ttg.warp_specialize`. If it fails, the module is as it was.
///
/// With the default options the result is Triton's own, wherever that is sound.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct AutomaticWarpSpecialization {
    num_stages: u16,
    await_commits: bool,
    merge_arefs: bool,
    schedule_loops: bool,
    scheduling: PartitionScheduling,
}

impl Default for AutomaticWarpSpecialization {
    fn default() -> Self {
        Self {
            num_stages: 3,
            await_commits: false,
            merge_arefs: true,
            schedule_loops: true,
            scheduling: PartitionScheduling::default(),
        }
    }
}

impl AutomaticWarpSpecialization {
    /// How many slots the ring of a loaded tile has. The default is 3.
    pub fn num_stages(self, num_stages: u16) -> Self {
        Self { num_stages, ..self }
    }

    /// Whether each partition waits for its last tcgen05 commit before the barriers are invalidated. Triton's do not.
    pub fn await_commits(self, await_commits: bool) -> Self {
        Self {
            await_commits,
            ..self
        }
    }

    /// Whether tiles that go to one MMA share their barriers, as they do in Triton.
    pub fn merge_arefs(self, merge_arefs: bool) -> Self {
        Self {
            merge_arefs,
            ..self
        }
    }

    /// Whether the pipeliner may overlap the trips of each partition's loop, as it may in Triton.
    pub fn schedule_loops(self, schedule_loops: bool) -> Self {
        Self {
            schedule_loops,
            ..self
        }
    }

    /// Whether an atomic runs in every partition that needs its result, as it does in Triton.
    pub fn repeat_atomics(mut self, repeat_atomics: bool) -> Self {
        self.scheduling.repeat_atomics = repeat_atomics;
        self
    }

    fn specialize(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        manager.run_pass(&normalize::STEP, m, root)?;
        manager.run_pass(&self.scheduling, m, root)?;
        verify::partitioned_loops(m, root)?;
        reduced::return_as_tensors(m, root)?;
        later_passes::hoist_views_of_loaded_tiles(m, root);
        if !self.schedule_loops {
            let is_partitioned = |&op: &Op| verify::is_partitioned_loop(m, op);
            for op in m.pre_order(root).filter(is_partitioned).collect::<Vec<_>>() {
                drop_schedule(m, op);
            }
        }

        let lower_aref = LowerAref::default()
            .num_stages(self.num_stages)
            .await_commits(self.await_commits)
            .merge_arefs(self.merge_arefs);
        let inserting: [&dyn Pass; 5] = [
            &hoist::STEP,
            &insert_aref::STEP,
            &insert_tmem_aref::STEP,
            &SccpPass,
            &CsePass,
        ];
        for pass in inserting {
            run_checked(pass, m, root, manager)?;
        }
        later_passes::hold_slots_for_sunk_loads(m, root);
        let dropped = deadlock::drop_hanging_schedules(m, root, self.num_stages.into());
        manager.count("schedules dropped", dropped);
        let unawaited = synchronous::unawaited(m, root);
        run_checked(&lower_aref, m, root, manager)?;
        synchronous::make_synchronous(m, unawaited);

        manager.run_pass(&partition_loops::STEP, m, root)?;
        manager.run_pass(&LowerWarpGroup, m, root)?;
        manager.run_pass(&schedule_loops::STEP, m, root)?;
        later_passes::drop_unused_tokens(m, root);
        rereads::keep_apart(m, root);
        synchronous::make_synchronous(m, synchronous::unpipelined(m, root));
        descriptors::multibuffer(m, root, self.num_stages.into())?;
        remove_attrs(m, root, &[PARTITION, PARTITION_OUTPUTS, STAGES, TAG]);
        Ok(())
    }
}

/// Runs a pass that works on whole loops, and checks the partitions that it leaves.
fn run_checked(pass: &dyn Pass, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
    manager.run_pass(pass, m, root)?;
    let blame = format_args!("in the output of pass '{}'", pass.name());
    verify::partitioned_loops(m, root).map_err(|error| error.with_hint(blame))
}

impl Pass for AutomaticWarpSpecialization {
    aref_rewrite::pass_options! {
        /// The slots of an aref that TMA loads feed
        "num-stages" => num_stages;
        /// Unlike Triton, wait for the last tcgen05 commits before invalidating their barriers
        "await-commits" => await_commits;
        /// Give the tiles that go to one MMA one pair of barriers
        "merge-arefs" => merge_arefs;
        /// Let the pipeliner overlap the trips of each partition's loop
        "schedule-loops" => schedule_loops;
        /// Run an atomic in every partition that needs its result, as Triton does, though that changes what the kernel does
        "repeat-atomics" => scheduling.repeat_atomics;
        /// Say why a loop that asks to be specialised is not
        "remarks" => scheduling.remarks;
    }

    fn name(&self) -> &'static str {
        "tritongpu-automatic-warp-specialization"
    }

    fn summary(&self) -> &'static str {
        "Take each loop with tt.warp_specialize to a ttg.warp_specialize (from Triton 3.8)"
    }

    fn run(&self, m: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        all_or_nothing(m, |m| self.specialize(m, root, manager))
    }
}
