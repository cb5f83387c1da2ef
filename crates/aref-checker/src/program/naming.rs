//! What a program keeps only so that reports can speak in the author's words.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::AllocationId;
use crate::{Origin, SourceLine};

#[derive(Debug, Default)]
pub(crate) struct Naming {
    pub allocated_at: FxHashMap<AllocationId, Origin>,
    pub bodies: Vec<PartitionBody>,
    /// The Python function of each partition that has one, by the partition's name.
    pub functions: FxHashMap<String, String>,
}

/// What one partition runs in one fork.
#[derive(Debug)]
pub(crate) struct PartitionBody {
    pub partition: String,
    /// The lines of the kernel's function and of the op that forks.
    pub around: Vec<SourceLine>,
    /// Indices of [`Program::sites`](super::Program::sites).
    pub sites: Range<usize>,
}

impl Naming {
    /// What to call the partition with this name: its function, where that alone tells which it is.
    pub fn label(&self, partition: &str) -> String {
        let Some(function) = self.functions.get(partition) else {
            return partition.into();
        };
        // The default partition also runs the code around its function.
        let is_shared = self
            .functions
            .values()
            .filter(|other| *other == function)
            .count()
            > 1;
        if is_shared || partition == "default" {
            format!("{function} ({partition})")
        } else {
            function.clone()
        }
    }
}
