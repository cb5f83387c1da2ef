//! Names partitions after their Python functions. The IR has only lines, so this reads the source.

use std::sync::Arc;

use aref_ir::Source;
use rustc_hash::FxHashMap;

use crate::program::{PartitionBody, Program};
use crate::{Origin, SourceLine};

/// Gives the text of a file that a location names, if it can be read.
pub type ReadSource<'a> = &'a dyn Fn(&str) -> Option<Arc<Source>>;

/// So many ops of a partition must agree on its function.
const OPS_ASKED: usize = 8;

pub(crate) fn name_partitions(program: &mut Program, read: ReadSource) {
    let mut sources = Sources {
        read,
        files: FxHashMap::default(),
    };
    let mut functions = FxHashMap::<String, Option<String>>::default();
    for body in &program.naming.bodies {
        let function = sources.function_of(body, &program.sites);
        // The default partition has a body in each fork, and they may differ.
        let known = functions
            .entry(body.partition.clone())
            .or_insert_with(|| function.clone());
        if *known != function {
            *known = None;
        }
    }
    let named = functions
        .into_iter()
        .filter_map(|(partition, function)| Some((partition, function?)));
    program.naming.functions = named.collect();
}

struct Sources<'a> {
    read: ReadSource<'a>,
    files: FxHashMap<String, Option<Arc<Source>>>,
}

impl Sources<'_> {
    /// The outermost function that the ops of `body` are in, and that the op which forks is not.
    fn function_of(&mut self, body: &PartitionBody, sites: &[Origin]) -> Option<String> {
        let around: Vec<String> = body
            .around
            .iter()
            .filter_map(|line| self.function_at(line))
            .collect();
        let located = sites[body.sites.clone()]
            .iter()
            .filter(|site| !site.source.is_empty());
        let mut agreed = None;
        for site in located.filter(|site| !is_arithmetic(site)).take(OPS_ASKED) {
            let mut outermost_first = site
                .source
                .iter()
                .rev()
                .filter_map(|line| self.function_at(line));
            let own = outermost_first.find(|function| !around.contains(function))?;
            if *agreed.get_or_insert_with(|| own.clone()) != own {
                return None;
            }
        }
        agreed
    }

    fn function_at(&mut self, line: &SourceLine) -> Option<String> {
        let read = || (self.read)(&line.file);
        let source = self.files.entry(line.file.clone()).or_insert_with(read);
        enclosing_def(source.as_ref()?, line.line as usize)
    }
}

/// Such an op may have been merged with its twin from another function.
fn is_arithmetic(site: &Origin) -> bool {
    site.op.split('.').next() == Some("arith")
}

/// The name of the Python function that holds the line with this number, or that starts there.
fn enclosing_def(source: &Source, number: usize) -> Option<String> {
    let mut depth = usize::MAX;
    for line in (1..=number).rev().map_while(|number| source.line(number)) {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        // A signature may close on a line of its own.
        if code.is_empty() || code.starts_with(['#', ')']) || indent >= depth {
            continue;
        }
        if let Some(signature) = code.strip_prefix("def ") {
            let name = signature
                .trim_start()
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .next()?;
            return Some(name.into());
        }
        depth = indent;
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_belongs_to_the_def_that_it_is_indented_under() {
        let text = "def load(\n    a,\n):\n    def inner():\n        pass\n# note\n\n    for i in a:\n        f(i)\nx = 1\n";
        let source = aref_ir::Source::new("k.py", text);
        let names = [1, 5, 9, 10, 99].map(|line| super::enclosing_def(&source, line));
        let expected = [Some("load"), Some("inner"), Some("load"), None, None];
        assert_eq!(names.each_ref().map(Option::as_deref), expected);
    }
}
