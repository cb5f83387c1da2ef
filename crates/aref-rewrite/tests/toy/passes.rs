use aref_ir::{Diagnostic, Module, Op, Result};
use aref_rewrite::{CsePass, Instrumentation, Pass, PassManager, PassOption, PassRegistry};

use crate::{function, parse};

/// Warns, runs CSE inside itself, and can be told to break the IR.
#[derive(Default)]
struct Meddle {
    breaks: bool,
    label: String,
}

impl Pass for Meddle {
    fn name(&self) -> &'static str {
        "toy-meddle"
    }

    fn summary(&self) -> &'static str {
        "Exercise the pass manager"
    }

    fn options(&self) -> Vec<PassOption> {
        vec![
            PassOption::new("break", self.breaks, "Erase terminators"),
            PassOption::new("label", &self.label, "Warning"),
        ]
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        match name {
            "break" => self.breaks = PassOption::parse_bool(value)?,
            _ => self.label = value.to_owned(),
        }
        Ok(())
    }

    fn run(&self, module: &mut Module, root: Op, manager: &mut PassManager<'_>) -> Result {
        manager.warn(module.error(root, &self.label));
        let yields: Vec<Op> = module
            .pre_order(root)
            .filter(|&op| module.name(op) == "toy.yield")
            .collect();
        yields
            .iter()
            .filter(|_| self.breaks)
            .for_each(|&op| module.erase(op));
        manager.run_pass(&CsePass, module, root)?;
        manager.count("yields", yields.len());
        Ok(())
    }
}

#[derive(Default)]
struct Log(Vec<String>);

impl Instrumentation for Log {
    fn before_pass(&mut self, pass: &dyn Pass, module: &Module, root: Op) {
        self.0
            .push(format!("{} on {}", pass.name(), module.name(root)));
    }

    fn after_pass(&mut self, pass: &dyn Pass, _: &Module, _: Op, error: Option<&Diagnostic>) {
        self.0.push(format!(
            "{} {}",
            pass.name(),
            if error.is_some() { "failed" } else { "done" }
        ));
    }
}

fn registry() -> PassRegistry {
    let mut registry = PassRegistry::default();
    registry.register(Meddle::default);
    registry
}

#[test]
fn pipelines_have_one_canonical_text_that_reads_back() {
    let cases = [
        ("", "builtin.module()"),
        ("cse,fold", "builtin.module(cse,fold{max-iterations=10})"),
        (
            " builtin.module ( toy.func( cse {} ) , any() ) ",
            "builtin.module(toy.func(cse),any())",
        ),
        (
            "builtin.module(builtin.module(cse))",
            "builtin.module(builtin.module(cse))",
        ),
        (
            "toy-meddle{label=x break}",
            "builtin.module(toy-meddle{break=true label=x})",
        ),
        (
            "toy-meddle{break=0,label='a, b}'}",
            r#"builtin.module(toy-meddle{break=false label="a, b}"})"#,
        ),
        (
            r#"toy-meddle{label={say "it's"}}"#,
            r#"builtin.module(toy-meddle{break=false label={say "it's"}})"#,
        ),
        (
            "toy-meddle",
            r#"builtin.module(toy-meddle{break=false label=""})"#,
        ),
    ];
    for (text, canonical) in cases {
        assert_eq!(registry().parse(text).unwrap().to_string(), canonical);
        assert_eq!(registry().parse(canonical).unwrap().to_string(), canonical);
    }
}

#[test]
fn bad_pipelines_say_what_is_wrong() {
    let cases = [
        ("ces", "unknown pass 'ces'; did you mean 'cse'?"),
        (
            "meddle",
            "unknown pass 'meddle'; did you mean 'toy-meddle'?",
        ),
        ("inline", "unknown pass 'inline'"),
        ("cse{x=1}", "pass 'cse' has no option 'x'; it takes none"),
        (
            "toy-meddle{lable=x}",
            "pass 'toy-meddle' has no option 'lable'; did you mean 'label'?",
        ),
        (
            "toy-meddle{x}",
            "pass 'toy-meddle' has no option 'x'; it takes break, label",
        ),
        (
            "fold{max-iterations=0}",
            "option 'max-iterations' of pass 'fold' must be a positive integer, not '0'",
        ),
        (
            "builtin.module(cse",
            "malformed pass pipeline: expected ',' or ')' at the end",
        ),
        (
            "cse fold",
            "malformed pass pipeline: expected ',' or the end before 'fold'",
        ),
        (
            "cse,,fold",
            "malformed pass pipeline: expected the name of a pass or an op before ',fold'",
        ),
        ("fold{", "malformed pass pipeline: expected '}' at the end"),
        (
            "fold{a=\"é}",
            "malformed pass pipeline: expected a closing quote at the end",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(registry().parse(text).unwrap_err().to_string(), message);
    }
    assert!(
        registry()
            .parse(&"a(".repeat(100_000))
            .unwrap_err()
            .to_string()
            .contains("less nesting")
    );
}

#[test]
fn a_nested_pipeline_runs_on_each_anchor_in_turn() {
    let one =
        r#""toy.func"() ({ %0 = toy.const 1  %1 = toy.const 1  toy.yield(%0, %1) }) : () -> ()"#;
    let mut module = parse(22, &format!("{one}\n{one}"));
    let mut log = Log::default();
    let mut manager = PassManager::default().instrumented(&mut log);
    manager
        .run(
            &registry()
                .parse("toy.func(toy-meddle{label=careful})")
                .unwrap(),
            &mut module,
        )
        .unwrap();

    let warnings: Vec<String> = manager
        .take_warnings()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        warnings,
        [
            "toy.mlir:1:1: warning: careful",
            "toy.mlir:2:1: warning: careful"
        ]
    );
    let counts: Vec<_> = manager
        .statistics()
        .iter()
        .map(|entry| (entry.pass, entry.name, entry.count))
        .collect();
    assert_eq!(
        counts,
        [
            ("cse", "ops merged", 2),
            ("cse", "dead ops erased", 0),
            ("toy-meddle", "yields", 2)
        ]
    );
    assert_eq!(
        log.0,
        [
            "toy-meddle on toy.func",
            "cse on toy.func",
            "cse done",
            "toy-meddle done"
        ]
        .repeat(2)
    );
}

#[test]
fn an_anchor_must_be_an_isolated_op() {
    let cases = [
        (
            "toy.fnuc(cse)",
            "cannot run a nested pipeline on 'toy.fnuc': there is no such op; did you mean 'toy.func'?",
        ),
        (
            "toy.scope(cse)",
            "cannot run a nested pipeline on 'toy.scope': it is not isolated from above",
        ),
    ];
    for (text, message) in cases {
        let outcome = PassManager::default().run(
            &registry().parse(text).unwrap(),
            &mut function(22, "toy.yield()"),
        );
        assert_eq!(outcome.unwrap_err().message(), message);
    }
}

#[test]
fn invalid_output_stops_the_pipeline_unless_verification_is_off() {
    let pipeline = registry().parse("toy-meddle{break},fold").unwrap();
    let module = function(22, "toy.print()  toy.yield()");
    let mut log = Log::default();
    let error = PassManager::default()
        .instrumented(&mut log)
        .run(&pipeline, &mut module.clone())
        .unwrap_err();
    assert_eq!(
        error.notes().last().unwrap().message(),
        "in the output of pass 'toy-meddle'"
    );
    assert_eq!(log.0.last().unwrap(), "toy-meddle failed");
    PassManager::default()
        .verifying(false)
        .run(&pipeline, &mut module.clone())
        .unwrap();
}
