//! Passes, pipelines of them, and running those.
//!
//! A [`Pass`] and a [`Pipeline`] never change once they are set up, so threads can share them. All that one run
//! gathers is in its [`PassManager`].

mod manager;
mod options;
mod pipeline;
mod registry;
mod standard;
mod syntax;

use aref_ir::{Module, Op, Result};

pub use manager::{Instrumentation, PassManager, Statistic};
pub use options::{OptionValue, PassOption};
pub use pipeline::Pipeline;
pub use registry::{PassRegistry, PipelineError, closest};
pub use standard::{CsePass, FoldPass};

/// A named transformation or check.
pub trait Pass: Send + Sync {
    /// What pipelines and command lines call it, such as `"cse"`.
    fn name(&self) -> &'static str;

    /// What it does, in one line.
    fn summary(&self) -> &'static str;

    /// Every option, with its present value. Two passes of one name and equal options must do the same.
    ///
    /// [`pass_options!`](crate::pass_options) writes this and [`Pass::set_option`] from one list.
    fn options(&self) -> Vec<PassOption> {
        Vec::new()
    }

    /// Sets the option called `name`, one of [`Pass::options`], from text.
    ///
    /// # Errors
    /// What was expected instead of `value`, such as `"true or false"`.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        let _ = (name, value);
        Err("no value")
    }

    /// Whether running it on each isolated op of a module, in any order, comes to the same as running it on the module.
    fn is_function_local(&self) -> bool {
        false
    }

    /// Works on what is inside `root`. Warnings, statistics and nested pipelines go through `manager`.
    ///
    /// # Errors
    /// Why it cannot go on. The module may then be half changed, and should be dropped.
    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result;
}
