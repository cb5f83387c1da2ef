//! What must hold of every program, tried on seeded random ones in each release.
//!
//! `AREF_SEEDS=5000 cargo test --test properties` tries more of them. A failure shows the seed and the program.

mod programs;

use aref::ir::Module;
use aref::{PrintOptions, Release, Session, Source};
use programs::{Flavour, program};

const DEFAULT_SEEDS: u64 = 60;

struct Case<'a> {
    session: &'a Session,
    release: Release,
    /// What a failure shows.
    description: String,
}

impl Case<'_> {
    fn parse(&self, text: &str) -> Module {
        let parsed = self
            .session
            .parse(&Source::new("random.mlir", text), &self.release.into());
        parsed
            .unwrap_or_else(|error| panic!("{error}\nin\n{text}\nfrom {}", self.description))
            .module
    }

    fn after(&self, pipeline: &str, module: &Module) -> Module {
        let mut module = module.clone();
        let outcome = self
            .session
            .run(&self.session.pipeline(pipeline).unwrap(), &mut module);
        outcome.unwrap_or_else(|error| panic!("{error}\nfrom {}", self.description));
        module
    }

    /// Generic form with locations shows all that is in a module.
    fn assert_same(&self, left: &Module, right: &Module, debug_info: bool) {
        let [left, right] =
            [left, right].map(|module| self.session.print_with(module, &options(true, debug_info)));
        assert!(
            left == right,
            "\n{left}\nis not\n{right}\nfrom {}",
            self.description
        );
    }

    fn assert_round_trip(&self, module: &Module, options: PrintOptions) {
        let text = self.session.print_with(module, &options);
        let again = self.parse(&text);
        self.assert_same(module, &again, options.debug_info);
        assert_eq!(
            self.session.print_with(&again, &options),
            text,
            "{}",
            self.description
        );
    }
}

fn options(generic: bool, debug_info: bool) -> PrintOptions {
    let mut options = PrintOptions::default();
    (options.generic, options.debug_info) = (generic, debug_info);
    options
}

fn for_all_programs(mut check: impl FnMut(&Case, Module)) {
    let seeds = std::env::var("AREF_SEEDS").map_or(DEFAULT_SEEDS, |count| {
        count.parse().expect("a number of seeds")
    });
    let session = Session::new();
    for (seed, &release) in (0..seeds).zip(Release::ALL.iter().cycle()) {
        let text = program(seed, Flavour::Triton);
        let case = Case {
            session: &session,
            release,
            description: format!("seed {seed}, Triton {release}:\n{text}"),
        };
        check(&case, case.parse(&text));
    }
}

fn op_count(module: &Module) -> usize {
    module.pre_order(module.root()).count()
}

#[test]
fn custom_form_reads_back_as_the_same_module() {
    for_all_programs(|case, module| case.assert_round_trip(&module, options(false, false)));
}

#[test]
fn generic_form_reads_back_as_the_same_module() {
    for_all_programs(|case, module| case.assert_round_trip(&module, options(true, false)));
}

#[test]
fn generic_form_keeps_every_location() {
    for_all_programs(|case, module| case.assert_round_trip(&module, options(true, true)));
}

/// Custom form has no place for the locations of a loop's arguments or of a terminator that it leaves out.
#[test]
fn custom_form_keeps_the_location_of_every_op_that_it_shows() {
    for_all_programs(|case, module| {
        let again = case.parse(&case.session.print_with(&module, &options(false, true)));
        case.assert_same(&module, &again, false);
        let mut inline = options(false, true);
        inline.local_scope = true;
        let [first, second] =
            [&module, &again].map(|module| case.session.print_with(module, &inline));
        assert_eq!(first, second, "{}", case.description);
    });
}

#[test]
fn local_scope_reads_back_as_the_same_module() {
    let mut inline = options(true, true);
    inline.local_scope = true;
    for_all_programs(|case, module| case.assert_round_trip(&module, inline));
}

/// One run of CSE, ours as well as MLIR's, erases only the last op of a dead chain. So dead code is removed first.
#[test]
fn cse_is_idempotent() {
    let mut removed = 0;
    for_all_programs(|case, module| {
        let module = case.after("fold", &module);
        let once = case.after("cse", &module);
        case.assert_same(&once, &case.after("cse", &once), true);
        removed += op_count(&module) - op_count(&once);
    });
    assert!(removed > 0, "the programs gave CSE nothing to do");
}

#[test]
fn folding_is_idempotent() {
    for_all_programs(|case, module| {
        let once = case.after("fold", &module);
        case.assert_same(&once, &case.after("fold", &once), false);
    });
}

#[test]
fn canonicalisation_settles_and_no_pattern_misreports() {
    let checking = Session::new().with_pattern_checks(true);
    for_all_programs(|case, module| {
        let case = Case {
            session: &checking,
            release: case.release,
            description: case.description.clone(),
        };
        let module = case.parse(&checking.print(&module));
        let once = case.after("canonicalize{test-convergence=true}", &module);
        case.assert_same(&once, &case.after("canonicalize", &once), false);
    });
}

#[test]
fn the_standard_passes_leave_valid_ir_and_less_of_it() {
    let (mut before, mut after) = (0, 0);
    for_all_programs(|case, module| {
        before += op_count(&module);
        after += op_count(&case.after(
            "sccp, loop-invariant-code-motion, inline, symbol-dce",
            &module,
        ));
    });
    assert!(after < before / 2, "{after} of {before} ops are left");
}
