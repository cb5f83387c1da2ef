//! Checks one input.

use std::fmt;

use crate::check::{KernelReport, Report};
use crate::cli::Input;
use crate::input::KernelMetadata;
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

impl Checker<'_> {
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
        let modules = match input.load(self.session) {
            Ok(source) => picker.modules(
                &source,
                KernelMetadata::beside(&input.path, self.session.files()),
            ),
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
                let outcome =
                    parsed.and_then(|parsed| Ok(self.check_module(parsed, &mut warnings)?));
                Checked {
                    file: file.clone(),
                    dump,
                    name: metadata.map(|metadata| metadata.to_string()),
                    release,
                    warnings,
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
