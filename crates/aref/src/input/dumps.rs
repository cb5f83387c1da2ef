//! Finds the modules in a log that `MLIR_ENABLE_DUMP=1` or `--mlir-print-ir-after-all` wrote.

use std::ops::Range;

use memchr::memmem;

const BANNER: &str = "// -----// IR Dump ";
const BANNER_END: &str = "//----- //";

/// One module of a dump log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dump {
    /// Its place in the log, from 1.
    pub number: usize,
    /// The line of its banner, from 1.
    pub line: usize,
    /// What the banner says before the pass: `Before` or `After`.
    pub moment: String,
    /// The pass as a flag names it, such as `nvws-lower-aref`.
    pub pass: String,
    /// The pass as its class is named, such as `NVWSLowerAref`.
    pub class: String,
    /// The bytes of its IR, without the warnings and other output that follow.
    pub range: Range<usize>,
}

impl Dump {
    /// Whether `selector` is this dump's number, or either name of its pass.
    pub fn matches(&self, selector: &str) -> bool {
        selector.parse() == Ok(self.number)
            || [&self.pass, &self.class]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(selector.trim_start_matches('-')))
    }
}

/// The dumps in `log`, in order. Text with no banner has none.
///
/// ```
/// let log = "// -----// IR Dump Before CSE (cse) //----- //\nmodule {\n}\nwarning: slow\n";
/// let dumps = aref::dumps(log);
/// assert_eq!(dumps[0].pass, "cse");
/// assert_eq!(&log[dumps[0].range.clone()], "module {\n}\n");
/// ```
pub fn dumps(log: &str) -> Vec<Dump> {
    dumps_until(log, &super::crash::reproducers(log))
}

/// [`dumps`], none of which runs on into one of the `reproducers` that follows it.
pub(super) fn dumps_until(log: &str, reproducers: &[Range<usize>]) -> Vec<Dump> {
    let banners = find_banners(log);
    let ends = banners.iter().copied().skip(1).chain([log.len()]);
    let (mut line, mut counted) = (1, 0);
    let describe = |((start, end), number): ((usize, usize), usize)| {
        line += memchr::memchr_iter(b'\n', &log.as_bytes()[counted..start]).count();
        counted = start;
        let banner = log[start..end]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default();
        let (moment, class, pass) = parse_banner(banner);
        let mut range = ir_within(log, start + banner.len()..end);
        let later = reproducers.partition_point(|reproducer| reproducer.start <= range.start);
        range.end = reproducers
            .get(later)
            .map_or(range.end, |next| next.start.min(range.end));
        Dump {
            number,
            line,
            moment: moment.into(),
            pass: pass.into(),
            class: class.into(),
            range,
        }
    };
    banners
        .iter()
        .copied()
        .zip(ends)
        .zip(1..)
        .map(describe)
        .collect()
}

/// Where each banner starts. It may follow a progress message that has no line end, but in a comment it is a quote.
fn find_banners(log: &str) -> Vec<usize> {
    let (finder, mut banners, mut rest) = (memmem::Finder::new(BANNER), Vec::new(), 0);
    while let Some(at) = finder
        .find(&log.as_bytes()[rest..])
        .map(|found| rest + found)
    {
        if !log[rest..at]
            .rsplit('\n')
            .next()
            .is_some_and(|before| before.trim_start().starts_with("//"))
        {
            banners.push(at);
        }
        rest = log[at..].find('\n').map_or(log.len(), |end| at + end);
    }
    banners
}

/// Splits `Before Class (pass) ...`, or the newer `Before Class: pass{options} ...`.
fn parse_banner(banner: &str) -> (&str, &str, &str) {
    let title = banner.strip_prefix(BANNER).unwrap_or_default();
    let title = title.split(BANNER_END).next().unwrap_or_default().trim();
    let (moment, rest) = title.split_once(' ').unwrap_or((title, ""));
    let rest = rest.split(" ('").next().unwrap_or_default();
    let (class, pass) = rest
        .split_once(": ")
        .or(rest.rsplit_once(" ("))
        .unwrap_or((rest, rest));
    // A pass with no flag has its class again in its place.
    let pass = if pass.starts_with("unknown<") {
        "unknown"
    } else {
        pass
    };
    (
        moment,
        class.trim_end_matches(" Failed"),
        pass.split(['{', ')', ' ']).next().unwrap_or_default(),
    )
}

/// The part of `log[within]` that is IR: aliases, one top-level op, then aliases and resources.
///
/// A printer indents all that an op holds, so only lines that start in the first column need a look.
pub(super) fn ir_within(log: &str, within: Range<usize>) -> Range<usize> {
    let mut ir = within.start..within.start;
    let (mut has_begun, mut has_op, mut is_nested) = (false, false, false);
    for line in log[within].split_inclusive('\n') {
        let text = line.trim_end();
        if is_nested {
            is_nested = !text.starts_with("#-}") && (!text.starts_with('}') || text.ends_with('{'));
        } else if is_alias(text) {
            has_begun = true;
        } else if text == "{-#" {
            is_nested = true;
        } else if !has_op && starts_op(text) {
            (has_begun, has_op, is_nested) = (true, true, text.ends_with('{'));
        } else if has_op && !text.is_empty() {
            break;
        } else if !has_begun {
            ir.start = ir.end + line.len();
        }
        ir.end += line.len();
    }
    ir
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && !"_$.-".contains(c))
            .unwrap_or(text.len()),
    )
}

pub(super) fn is_alias(line: &str) -> bool {
    line.strip_prefix(['#', '!'])
        .is_some_and(|rest| split_name(rest).1.starts_with(" = "))
}

fn starts_op(line: &str) -> bool {
    let (name, rest) = split_name(line.strip_prefix('"').unwrap_or(line));
    (name == "module" || name.contains('.')) && (rest.starts_with(' ') || rest.starts_with("\"("))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn banners_of_every_release_name_their_pass() {
        for (title, expected) in [
            (
                "Before Inliner (inline) ('builtin.module' operation)",
                ("Before", "Inliner", "inline"),
            ),
            (
                "Before CSE (cse) ('tt.func' operation: @add_one)",
                ("Before", "CSE", "cse"),
            ),
            (
                "Before CSEPass: cse ('tt.func' operation: @add_one)",
                ("Before", "CSEPass", "cse"),
            ),
            (
                "Before InlinerPass: inline{max-iterations=4 } ('x' operation)",
                ("Before", "InlinerPass", "inline"),
            ),
            (
                "After NVWSLowerAref Failed (nvws-lower-aref)",
                ("After", "NVWSLowerAref", "nvws-lower-aref"),
            ),
            (
                "Before (anonymous namespace)::Verify: unknown<(anonymous namespace)::Verify> ('x' operation)",
                ("Before", "(anonymous namespace)::Verify", "unknown"),
            ),
            ("After cse", ("After", "cse", "cse")),
            ("", ("", "", "")),
        ] {
            assert_eq!(
                parse_banner(&format!("{BANNER}{title} {BANNER_END}\n")),
                expected
            );
        }
    }

    #[test]
    fn output_around_a_module_is_left_out() {
        let custom = "#loc = loc(\"k.py\":4:0)\nmodule {\n  tt.func @f() {\n  }\n} loc(#loc)\n#loc1 = loc(unknown)\n\n";
        let generic =
            "\"builtin.module\"() ({\n^bb0:\n}) : () -> ()\n{-#\n  dialect_resources: {}\n#-}\n";
        let noises = [
            "",
            "k.py:4: UserWarning: slow\n  warn()\n",
            "#0 0x1f in main\n",
            "error: failed\n\n",
        ];
        for (ir, noise) in [custom, generic]
            .into_iter()
            .flat_map(|ir| noises.map(|noise| (ir, noise)))
        {
            let log =
                format!("{noise}{BANNER}Before A (a) {BANNER_END}\n{noise}{ir}{noise}").repeat(2);
            let found: Vec<&str> = dumps(&log)
                .into_iter()
                .map(|dump| &log[dump.range])
                .collect();
            assert_eq!(found, [ir, ir], "{log}");
        }
    }

    #[test]
    fn a_line_holds_at_most_one_banner() {
        assert_eq!(
            dumps(&format!("compiling... {}", BANNER.repeat(100_000))).len(),
            1
        );
    }

    #[test]
    fn a_quoted_banner_starts_no_dump() {
        assert_eq!(
            dumps(&format!(
                "// CHECK: {BANNER}After CSE (cse) {BANNER_END}\nmodule {{}}"
            )),
            []
        );
    }
}
