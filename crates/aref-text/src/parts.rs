//! From text to text on several threads, for a large module whose functions can be treated one by one.
//!
//! The text is cut where a printer ends a function. Each run of functions gets a copy of what stands around them, and
//! so is a module of its own. A cut is only a guess: if it is wrong, some part does not parse as a list of functions.

use std::sync::Arc;

use aref_ir::{Context, Module, Source};
use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::printer::{PrintBuffer, print_around, print_body};
use crate::{PrintOptions, limits, parser};

/// With less text than this, waking another thread costs more than it saves.
const FEWEST_BYTES: usize = 256 << 10;
/// Several runs for each thread even out functions of different sizes.
const RUNS_PER_THREAD: usize = 8;

/// The text of a large module, cut into runs of functions.
pub struct Parts<'a> {
    source: &'a Source,
    options: PrintOptions,
    /// Up to the line that opens the module, and from the line that closes it.
    head: &'a str,
    tail: &'a str,
    runs: Vec<&'a str>,
}

impl<'a> Parts<'a> {
    /// `None` unless `source` is large and laid out as a printer does it, and there are threads to share it among.
    /// `None` also if `options` ask for generic form or locations, which number things across functions.
    pub fn of(source: &'a Source, options: PrintOptions) -> Option<Self> {
        if options.generic || options.debug_info {
            return None;
        }
        let text = source.text();
        if !(FEWEST_BYTES..=limits::SOURCE_BYTES).contains(&text.len())
            || rayon::current_num_threads() < 2
        {
            return None;
        }
        let opening = if text.starts_with("module ") {
            "module "
        } else {
            "\nmodule "
        };
        let (head, rest) = text.split_at(end_of_line(text, 0, opening)?);
        let (mut body, tail) = rest.split_at(rest.rfind("\n}")? + 1);
        // Each run reads the head and the tail again, which must not become most of the work.
        let length = (body.len() / (rayon::current_num_threads() * RUNS_PER_THREAD))
            .max(head.len() + tail.len());
        let mut runs = Vec::new();
        while !body.is_empty() {
            let run;
            (run, body) = split_after_function(body, length);
            runs.push(run);
        }
        (runs.len() > 1).then_some(Self {
            source,
            options,
            head,
            tail,
            runs,
        })
    }

    /// The module with only its first function.
    pub fn sample(&self) -> Arc<Source> {
        self.module_of(split_after_function(self.runs[0], 0).0)
    }

    /// The text of the whole module after `change`, and what each call of that returned. It is called on each part,
    /// once that has been read in the context of `sample`, and verified.
    ///
    /// `None` means that the module has to be treated as a whole: something failed, or a function refers to one in
    /// another part.
    pub fn print_changed<T: Send>(
        &self,
        sample: &Module,
        change: impl Fn(&mut Module) -> Option<T> + Sync,
    ) -> Option<(String, Vec<T>)> {
        let (context, options) = (sample.context().clone().multithreaded(false), &self.options);
        let printed = self.runs.par_iter().map(|run| {
            let mut part = self.read(&context, run)?;
            let (names, report) = (function_names(&part)?, change(&mut part)?);
            Some((names, (print_body(&part, options), report)))
        });
        let (names, (buffers, reports)): (Vec<_>, (Vec<PrintBuffer>, _)) =
            printed.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let mut seen = FxHashSet::default();
        names
            .iter()
            .flatten()
            .all(|name| seen.insert(name))
            .then(|| (print_around(sample, buffers, options), reports))
    }

    fn module_of(&self, run: &str) -> Arc<Source> {
        Source::new(self.source.name(), [self.head, run, self.tail].concat())
    }

    fn read(&self, context: &Context, run: &str) -> Option<Module> {
        let share = limits::total_expansion(self.source.text().len()) / self.runs.len();
        let part = parser::parse_with_expansion(context, &self.module_of(run), share).ok()?;
        aref_ir::verify(&part).ok().map(|()| part)
    }
}

/// Splits after the first function that ends past `length` bytes, or else at the end.
fn split_after_function(body: &str, length: usize) -> (&str, &str) {
    body.split_at(end_of_line(body, length, "\n  }").unwrap_or(body.len()))
}

/// Where the line ends in which `mark` next stands, from the offset `from` on.
fn end_of_line(text: &str, from: usize, mark: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let after = from + memmem::find(bytes.get(from..)?, mark.as_bytes())? + mark.len();
    Some(after + memchr::memchr(b'\n', &bytes[after..])? + 1)
}

/// `None` unless all that `module` holds is named, and shares no value with the rest.
fn function_names(module: &Module) -> Option<Vec<String>> {
    let name = |op| {
        module
            .symbol_name(op)
            .filter(|_| module.stands_alone(op))
            .map(String::from)
    };
    module.children(module.root()).map(name).collect()
}
