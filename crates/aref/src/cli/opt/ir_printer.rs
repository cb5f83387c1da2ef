//! `--mlir-print-ir-*`: the IR around passes, as a log that `--list-dumps` and `--dump` read back.

use aref_ir::{Diagnostic, Module, Op};
use aref_rewrite::{Instrumentation, Pass};
use aref_text::PrintOptions;
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Debugging")]
pub(super) struct IrPrinting {
    /// Print the IR before each pass
    #[arg(long = "mlir-print-ir-before-all")]
    before_all: bool,
    /// Print the IR after each pass
    #[arg(long = "mlir-print-ir-after-all")]
    after_all: bool,
    /// Print the IR before these passes
    #[arg(
        long = "mlir-print-ir-before",
        value_name = "PASS",
        value_delimiter = ','
    )]
    before: Vec<String>,
    /// Print the IR after these passes
    #[arg(
        long = "mlir-print-ir-after",
        value_name = "PASS",
        value_delimiter = ','
    )]
    after: Vec<String>,
    /// Print the IR after a pass only if the pass changed it
    #[arg(long = "mlir-print-ir-after-change")]
    after_change: bool,
    /// Print the IR after a pass that fails
    #[arg(long = "mlir-print-ir-after-failure")]
    after_failure: bool,
}

impl IrPrinting {
    pub fn is_on(&self) -> bool {
        self.before_all
            || self.after_all
            || self.after_change
            || self.after_failure
            || self.named_passes().next().is_some()
    }

    pub fn named_passes(&self) -> impl Iterator<Item = &str> {
        self.before.iter().chain(&self.after).map(String::as_str)
    }

    fn prints_before(&self, pass: &str) -> bool {
        self.before_all || self.before.iter().any(|name| name == pass)
    }

    fn prints_after(&self, pass: &str) -> bool {
        self.after_all
            || self.after.iter().any(|name| name == pass)
            || (self.after_change && self.after.is_empty())
    }
}

pub(super) struct IrPrinter<'a> {
    flags: &'a IrPrinting,
    options: PrintOptions,
    log: &'a mut dyn FnMut(String),
    /// For each pass that is running, the IR that it started from, if a change is what matters.
    started_from: Vec<Option<String>>,
}

impl<'a> IrPrinter<'a> {
    pub fn new(
        flags: &'a IrPrinting,
        options: PrintOptions,
        log: &'a mut dyn FnMut(String),
    ) -> Self {
        Self {
            flags,
            options,
            log,
            started_from: Vec::new(),
        }
    }

    fn dump(&mut self, moment: &str, pass: &dyn Pass, outcome: &str, ir: &str) {
        // MLIR's banners name a pass twice, by class and by flag.
        let capitalised = |word: &str| {
            word.get(..1)
                .map_or(word.into(), |first| first.to_uppercase() + &word[1..])
        };
        let (name, class) = (
            pass.name(),
            pass.name().split('-').map(capitalised).collect::<String>(),
        );
        (self.log)(format!(
            "// -----// IR Dump {moment} {class}{outcome} ({name}) //----- //\n{ir}\n"
        ));
    }
}

impl Instrumentation for IrPrinter<'_> {
    fn before_pass(&mut self, pass: &dyn Pass, module: &Module, root: Op) {
        let ir = || aref_text::print_op(module, root, &self.options);
        self.started_from
            .push((self.flags.after_change && self.flags.prints_after(pass.name())).then(ir));
        if self.flags.prints_before(pass.name()) {
            self.dump(
                "Before",
                pass,
                "",
                &aref_text::print_op(module, root, &self.options),
            );
        }
    }

    fn after_pass(
        &mut self,
        pass: &dyn Pass,
        module: &Module,
        root: Op,
        error: Option<&Diagnostic>,
    ) {
        let started_from = self.started_from.pop().flatten();
        let shows_failure = self.flags.after_failure && error.is_some();
        if !shows_failure && !self.flags.prints_after(pass.name()) {
            return;
        }
        // Custom form can be trusted only with IR that verifies.
        let mut options = self.options;
        options.generic |= error.is_some() && aref_ir::verify_op(module, root).is_err();
        let ir = aref_text::print_op(module, root, &options);
        if shows_failure || started_from.as_ref() != Some(&ir) {
            self.dump(
                "After",
                pass,
                if error.is_some() { " Failed" } else { "" },
                &ir,
            );
        }
    }
}
