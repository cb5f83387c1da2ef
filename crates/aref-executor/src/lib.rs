//! Runs a Triton kernel on the CPU, at any stage of compilation from TTIR to final TTGIR.
//!
//! Values are logical tensors. Partitions run side by side and block on barriers and arefs, and async work lands when
//! the [`Schedule`] says. What a GPU leaves undefined is tracked element by element, and is a fault if it reaches a
//! store. An op that is not modelled stops the run.

mod array;
mod binding;
mod compare;
mod error;
mod grid;
mod launch;
mod memory;
mod npy;
mod ops;
mod options;
mod partition;
mod plan;
mod program;
mod sync;
mod value;

use std::mem;

use aref_ir::Module;

pub use array::{Array, ArrayError, DataType};
pub use compare::Difference;
pub use error::{Failure, FailureKind};
pub use launch::{Launch, Window};
pub use options::{Observer, Options, Schedule};

use binding::Binding;
use memory::GlobalMemory;
use plan::Plan;

/// Runs the kernel of `module`, which must be verified, on the arrays of `launch`.
///
/// # Errors
/// If the kernel has a fault, the launch does not fit it, or it needs an op that is not modelled. The arrays are then
/// as they were, unless [`Options::undoes_writes`] is off.
pub fn execute(
    module: &Module,
    launch: &mut Launch,
    options: &Options,
    observer: &dyn Observer,
) -> Result<(), Failure> {
    run(module, launch, options, observer).map(drop)
}

/// Runs two kernels on the same arguments, and returns how each array differs that does.
///
/// `launch` is left as the first kernel leaves it.
///
/// # Errors
/// As for [`execute`], for either kernel.
pub fn compare(
    [first, second]: [&Module; 2],
    launch: &mut Launch,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Vec<Difference>, Failure> {
    let mut other = launch.clone();
    let binding = run(first, &mut other, options, observer)?;
    run(second, launch, options, observer)?;
    mem::swap(launch, &mut other);
    let difference = |(index, &(_, element))| {
        Difference::between(index, &launch.arrays[index], &other.arrays[index], element)
    };
    Ok(binding
        .arrays
        .iter()
        .enumerate()
        .filter_map(difference)
        .collect())
}

fn run(
    module: &Module,
    launch: &mut Launch,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Binding, Failure> {
    let locate = |trap: error::Trap| trap.into_failure(module);
    let plan = Plan::new(module, options.kernel.as_deref()).map_err(locate)?;
    let binding = launch
        .bind(module, plan.kernel, plan.parameters())
        .map_err(locate)?;
    let grid =
        grid::Grid::new(launch.grid, &plan, &binding.values, options, observer).map_err(locate)?;
    let names = binding
        .arrays
        .iter()
        .map(|(name, _)| name.clone())
        .collect();
    let memory = GlobalMemory::new(mem::take(&mut launch.arrays), names, options.undoes_writes);
    let outcome = grid.run(&memory);
    launch.arrays = memory.into_arrays();
    outcome.map_err(locate)?;
    Ok(binding)
}
