//! Checks one input.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::check::{KernelReport, Report};
use crate::cli::Input;
use crate::input::KernelMetadata;
use crate::ir::Location;
use crate::render::printable;
use crate::{Diagnostic, Module, Parsed, Release, Session};

use super::flags::Flags;
use super::gate::{Gate, Judged};
use super::kernels::{Picked, Picker};

/// What became of one module.
pub(super) struct Checked {
    pub file: String,
    /// Its number in a dump log, if it was picked without being asked for.
    pub dump: Option<usize>,
    /// Its function and configuration, if it is from Triton's cache or a trace of tritonparse's.
    pub name: Option<String>,
    pub release: Option<Release>,
    pub warnings: Vec<Diagnostic>,
    /// The files that belong with it, which no output may replace: its Python sources and Triton's metadata.
    pub companions: Vec<PathBuf>,
    pub outcome: Result<Vec<Judged>, Diagnostic>,
}

impl Checked {
    pub fn kernels(&self) -> &[Judged] {
        self.outcome.as_deref().unwrap_or_default()
    }

    /// What to call one of its kernels, with no file name: by its configuration too, if that is known.
    pub fn name_of(&self, kernel: &Judged) -> String {
        match (&self.name, self.kernels()) {
            (Some(configured), [_]) => configured.clone(),
            _ => format!("@{}", kernel.report.name),
        }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.name.as_ref().unwrap_or(&self.file)))?;
        match self.dump {
            Some(number) => write!(f, " (dump {number})"),
            None => Ok(()),
        }
    }
}

pub(super) struct Checker<'a> {
    pub session: &'a Session,
    pub flags: &'a Flags,
    pub gate: Gate,
}

impl<'a> Checker<'a> {
    pub fn new(session: &'a Session, flags: &'a Flags) -> Result<Self, Diagnostic> {
        let gate = Gate::new(session, flags)?;
        Ok(Self {
            session,
            flags,
            gate,
        })
    }

    /// One result, or one for each kernel in a log.
    pub fn check(&self, input: &Input) -> Vec<Checked> {
        let file = if input.is_stdin() {
            "<stdin>".into()
        } else {
            input.path.display().to_string()
        };
        let picker = Picker {
            session: self.session,
            options: self.flags.parse.clone().into(),
        };
        let beside = KernelMetadata::beside(&input.path, self.session.files());
        let metadata_file = beside.as_ref().map(|_| input.path.with_extension("json"));
        let modules = match input.load(self.session) {
            Ok(source) => picker.modules(&source, beside),
            Err(error) => vec![Picked {
                dump: None,
                metadata: None,
                parsed: Err(error.into()),
            }],
        };
        let checked = modules.into_iter().map(
            |Picked {
                 dump,
                 metadata,
                 parsed,
             }| {
                let release = parsed.as_ref().ok().map(|parsed| parsed.release);
                let mut warnings = Vec::new();
                let mut companions = Vec::from_iter(metadata_file.clone());
                if !self.flags.targets().is_empty() {
                    // A report looks for a source in both places.
                    for file in source_files(&parsed) {
                        companions
                            .extend([input.path.with_file_name(&*file), PathBuf::from(&*file)]);
                    }
                }
                let outcome =
                    parsed.and_then(|parsed| Ok(self.check_module(parsed, &mut warnings)?));
                Checked {
                    file: file.clone(),
                    dump,
                    name: metadata.map(|metadata| metadata.to_string()),
                    release,
                    warnings,
                    companions,
                    outcome,
                }
            },
        );
        checked.collect()
    }

    fn check_module(
        &self,
        mut parsed: Parsed,
        warnings: &mut Vec<Diagnostic>,
    ) -> crate::Result<Vec<Judged>> {
        warnings.append(&mut parsed.warnings);
        let kernels = self.check_kernels(&parsed.module, warnings)?;
        Ok(kernels.into_iter().map(|it| self.gate.judge(it)).collect())
    }

    /// Each kernel's report under its own settings. Nearly always one set of options serves the whole module.
    fn check_kernels(
        &self,
        module: &Module,
        warnings: &mut Vec<Diagnostic>,
    ) -> crate::Result<Vec<KernelReport>> {
        let mut names = module
            .children(module.root())
            .filter_map(|op| module.symbol_name(op));
        let likely = names.find_map(|name| self.gate.options_for(name));
        let check = |own: &Option<_>| {
            let options = own.as_ref().unwrap_or(&self.gate.options);
            self.session
                .check_with_warnings(module, self.flags.num_stages, options)
        };
        let (Report { mut kernels, .. }, of_lowering) = check(&likely)?;
        warnings.extend(of_lowering);
        let mut others = Vec::new();
        for (index, kernel) in kernels.iter_mut().enumerate() {
            let own = self.gate.options_for(&kernel.name);
            if own != likely {
                if others.iter().all(|(options, _)| *options != own) {
                    others.push((own.clone(), check(&own)?.0));
                }
                let (_, report) = others
                    .iter()
                    .find(|(options, _)| *options == own)
                    .expect("it was just checked");
                *kernel = report.kernels[index].clone();
            }
        }
        Ok(kernels)
    }
}

/// The files that the locations of a module name, or the one that its error quotes.
fn source_files(parsed: &Result<Parsed, Diagnostic>) -> BTreeSet<Arc<str>> {
    let m = match parsed {
        Ok(parsed) => &parsed.module,
        Err(error) => {
            return error
                .origin()
                .map(|at| at.file.clone())
                .into_iter()
                .collect();
        }
    };
    let (mut files, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut unvisited = Vec::from_iter(m.pre_order(m.root()).map(|op| m.loc(op)));
    while let Some(loc) = unvisited.pop() {
        if !seen.insert(loc) {
            continue;
        }
        match &*m.location(loc) {
            Location::Name { child, .. } => unvisited.push(*child),
            Location::CallSite { callee, caller } => unvisited.extend([callee, caller]),
            Location::Fused { parts, .. } => unvisited.extend(parts),
            _ => files.extend(m.origin(loc).map(|at| at.file)),
        }
    }
    files
}
