//! Finding out which release wrote a text.
//!
//! Releases are tried newest first, and the first that parses and verifies the text is taken. No list of differences
//! is kept here: the tables decide. A wrong release nearly always fails within the aliases or the first function. When
//! one fails deep in a large text, the releases that stumble over the same thing are not tried at all.

use std::ops::Range;
use std::sync::Arc;

use aref_ir::decl::Registry;
use aref_ir::{Context, Diagnostic, Module, Result, Source};
use memchr::memmem;

use crate::Release;

/// From this release on, every TTGIR module that Triton compiles has the attribute [`MARK`].
const MARKED_SINCE: Release = Release::V3_9;
const MARK: &str = "ttng.two-ctas";
/// Every TTGIR module has this attribute, and no TTIR module.
const TTGIR: &str = "ttg.num-warps";

/// Reads the bytes `range` of `source` as the newest release that fits.
///
/// `context` gives the context to try for a release. If none fits, the error is that of the release that got furthest.
///
/// ```
/// use aref_dialects::{Release, detect};
/// use aref_ir::{Interner, Source};
///
/// let source = Source::new("k.mlir", "tt.func private @f(!tt.tensordesc<tensor<8x8xf16>>)");
/// let interner = Interner::default();
/// let (release, _module) = detect(&source, 0..source.text().len(), |release| release.context(&interner))?;
/// assert_eq!(release, Release::V3_7);
/// # Ok::<(), aref_ir::Diagnostic>(())
/// ```
pub fn detect(
    source: &Arc<Source>,
    range: Range<usize>,
    context: impl Fn(Release) -> Context,
) -> Result<(Release, Module)> {
    let (mut untried, unlikely) = candidates(source, &range);
    untried.extend(unlikely);
    let mut furthest: Option<Failure> = None;
    while !untried.is_empty() {
        let release = untried.remove(0);
        let failure = match attempt(release, &context(release), source, range.clone()) {
            Ok(module) => return Ok((release, module)),
            Err(failure) => failure,
        };
        failure.rule_out(&mut untried, &context, range.start);
        if furthest
            .as_ref()
            .is_none_or(|earlier| earlier.progress() < failure.progress())
        {
            furthest = Some(failure);
        }
    }
    let Failure { release, error, .. } = furthest.expect("there is a release to try");
    Err(name_releases(error, release).with_hint(format_args!(
        "read as Triton {release}; no other release gets further"
    )))
}

/// The releases that [`detect`] never tried because it took `taken` first, newest first, less those that the text's
/// marks rule out. Any of them that parses the text could have written it.
pub fn untried_releases(source: &Source, range: &Range<usize>, taken: Release) -> Vec<Release> {
    let (likely, _) = candidates(source, range);
    likely
        .into_iter()
        .skip_while(|&release| release != taken)
        .skip(1)
        .collect()
}

/// If `error` is at an op, a type or an attribute that `release` lacks and others have, adds a note that names those.
pub fn name_releases(error: Diagnostic, release: Release) -> Diagnostic {
    let Some(name) = name_at(&error).filter(|name| !knows(release.registry(), name)) else {
        return error;
    };
    let knowing: Vec<_> = Release::ALL
        .iter()
        .filter(|other| knows(other.registry(), name))
        .map(|it| it.name())
        .collect();
    let hint = match knowing.split_last() {
        None => return error,
        Some((only, [])) => format!("'{name}' is known to Triton {only}"),
        Some((last, earlier)) => format!(
            "'{name}' is known to Triton {} and {last}",
            earlier.join(", ")
        ),
    };
    error.with_hint(hint)
}

/// The releases that agree with the text's marks, and the others. Both are newest first.
fn candidates(source: &Source, range: &Range<usize>) -> (Vec<Release>, Vec<Release>) {
    let text = source.text().get(range.clone()).unwrap_or_default();
    let is_marked = module_attributes(text).map(|attributes| attributes.contains(MARK));
    Release::ALL
        .iter()
        .rev()
        .partition(|&&release| is_marked.is_none_or(|marked| marked == (release >= MARKED_SINCE)))
}

/// What stands in the braces of a TTGIR module's attributes.
fn module_attributes(text: &str) -> Option<&str> {
    let inside = memmem::find(text.as_bytes(), TTGIR.as_bytes())?;
    Some(&text[text[..inside].rfind('{')?..inside + text[inside..].find('}')?])
}

/// Why a release does not fit.
struct Failure {
    release: Release,
    error: Diagnostic,
    /// Whether it read the whole text, and only the verifier objected.
    has_parsed: bool,
}

fn attempt(
    release: Release,
    context: &Context,
    source: &Arc<Source>,
    range: Range<usize>,
) -> Result<Module, Failure> {
    let module = aref_text::parse_unverified(context, source, range);
    let has_parsed = module.is_ok();
    module
        .and_then(|module| aref_ir::verify(&module).map(|()| module))
        .map_err(|error| Failure {
            release,
            error,
            has_parsed,
        })
}

impl Failure {
    fn progress(&self) -> usize {
        if self.has_parsed {
            usize::MAX
        } else {
            self.error
                .position()
                .map_or(0, |position| position.offset())
        }
    }

    /// Drops the releases that would fail at the same place, or earlier. The text starts at offset `start`.
    fn rule_out(
        &self,
        untried: &mut Vec<Release>,
        context: &impl Fn(Release) -> Context,
        start: usize,
    ) {
        if self.has_parsed {
            // Where an older release checks an op less strictly, it has a row of its own.
            let row = |release| {
                Some(std::ptr::from_ref(
                    context(release).registry().op(name_at(&self.error)?)?,
                ))
            };
            if let Some(failed) = row(self.release) {
                untried.retain(|&release| row(release) != Some(failed));
            }
        } else if let Some(excerpt) = self.excerpt(start) {
            let symptoms = |error: &Diagnostic| {
                error
                    .position()
                    .map(|at| (at.column(), error.message().to_owned()))
            };
            let fails_alike = |release| {
                let outcome = aref_text::parse_unverified(&context(release), &excerpt, ..);
                outcome.is_err_and(|error| symptoms(&error) == symptoms(&self.error))
            };
            if fails_alike(self.release) {
                untried.retain(|&release| !fails_alike(release));
            }
        }
    }

    /// The line that failed, with the aliases that it may use, if that is much shorter than the text up to it.
    fn excerpt(&self, start: usize) -> Option<Arc<Source>> {
        const LEAST_SAVING: usize = 8;
        let position = self.error.position()?;
        let before = position.source().text().get(start..position.offset())?;
        let is_preamble = |line: &&str| line.trim().is_empty() || line.starts_with(['#', '!', '/']);
        let aliases = before
            .lines()
            .take_while(is_preamble)
            .filter(|line| !line.starts_with("#loc"));
        let excerpt = aliases
            .chain([position.line_text()])
            .collect::<Vec<_>>()
            .join("\n");
        (excerpt.len() * LEAST_SAVING < before.len()).then(|| Source::new("", excerpt))
    }
}

/// The name of the op, `!type` or `#attribute` that `error` points at.
fn name_at(error: &Diagnostic) -> Option<&str> {
    let position = error.position()?;
    let rest = position
        .source()
        .text()
        .get(position.offset()..)?
        .trim_start_matches('"');
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '!' | '#');
    rest.split(|c| !is_part(c)).next()
}

fn knows(registry: &Registry, name: &str) -> bool {
    match name.split_at_checked(1) {
        Some(("!", ty)) => registry.ty(ty).is_some(),
        Some(("#", attr)) => registry.attr(attr).is_some(),
        _ => registry.op(name).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The releases that are still worth a try once 3.9 has failed on this line, at the end of a long text.
    fn left_after(line: &str) -> Vec<&'static str> {
        let filler: String = (0..200)
            .map(|index| format!("tt.func private @f{index}(i32)\n"))
            .collect();
        let source = Source::new(
            "k.mlir",
            format!("!word = i32\n{filler}tt.func @last() {{\n{line}\ntt.return\n}}"),
        );
        let context = |release: Release| release.context(&Default::default());
        let failure = attempt(
            Release::V3_9,
            &context(Release::V3_9),
            &source,
            0..source.text().len(),
        )
        .err()
        .unwrap();
        let mut untried = Release::ALL[..Release::V3_9 as usize].to_vec();
        failure.rule_out(&mut untried, &context, 0);
        untried.into_iter().map(Release::name).collect()
    }

    #[test]
    fn releases_that_stumble_over_the_same_line_are_not_tried() {
        assert_eq!(left_after("ttg.local_barrier"), ["3.6"]);
        assert_eq!(
            left_after("%0 = ub.poison : !tt.tensordesc<tensor<8x!word>>"),
            ["3.4", "3.5", "3.6", "3.7"]
        );
        assert_eq!(left_after("%0 = tt.get_program_id w : !word"), [""; 0]);
    }

    #[test]
    fn releases_that_check_an_op_alike_are_not_tried() {
        assert_eq!(
            left_after("%0 = tt.make_range {start = 0 : i32, end = 8 : i32} : tensor<4xi32>"),
            [""; 0]
        );
    }
}
