//! Matches directives against the input, one labelled section at a time.

use std::ops::Range;

use super::directive::{Directive, Kind};
use super::pattern::Variables;
use crate::Failure;

/// How many lines of input a mismatch shows.
const LINES_SHOWN: usize = 12;

/// An error starts with the line number of the directive that failed.
pub(super) fn check(directives: &[Directive], input: &str) -> Result<(), Failure> {
    let mut matcher = Matcher {
        input,
        variables: Variables::new(),
        unread: 0..0,
    };
    for section in directives.split_inclusive(|directive| directive.kind == Kind::Label) {
        let last = &section[section.len() - 1];
        let rest = matcher.unread.end..input.len();
        matcher.unread = rest.start..matcher.expect(last, rest)?.end;
        for step in section.split_inclusive(|directive| directive.kind.is_ordered()) {
            let (ordered, unordered) = step.split_last().expect("a split has no empty parts");
            let nots = matcher.match_unordered(unordered)?;
            matcher.match_ordered(ordered, nots)?;
        }
    }
    Ok(())
}

struct Matcher<'a> {
    input: &'a str,
    variables: Variables,
    /// What is left of the section.
    unread: Range<usize>,
}

impl Matcher<'_> {
    /// Matches groups of `-DAG` and the `-NOT`s between them. Returns the `-NOT`s after the last group.
    fn match_unordered<'d>(
        &mut self,
        directives: &'d [Directive],
    ) -> Result<&'d [Directive], Failure> {
        let mut nots: &[Directive] = &[];
        for group in directives.chunk_by(|left, right| left.kind == right.kind) {
            if group[0].kind == Kind::Not {
                nots = group;
                continue;
            }
            let mut taken: Vec<Range<usize>> = Vec::new();
            for directive in group {
                let mut found = self.expect(directive, self.unread.clone())?;
                while let Some(other) = taken
                    .iter()
                    .find(|other| other.start < found.end && found.start < other.end)
                {
                    found = self.expect(directive, other.end..self.unread.end)?;
                }
                taken.push(found);
            }
            taken.sort_by_key(|found| found.start);
            self.advance(
                taken[0].start..taken[taken.len() - 1].end,
                std::mem::take(&mut nots),
            )?;
        }
        Ok(nots)
    }

    fn match_ordered(&mut self, directive: &Directive, nots: &[Directive]) -> Result<(), Failure> {
        let mut found = self.expect(directive, self.unread.clone())?;
        let lines_skipped = self.input[self.unread.start..found.start]
            .matches('\n')
            .count();
        match directive.kind {
            Kind::Count(count) => {
                for _ in 1..count {
                    found.end = self.expect(directive, found.end..self.unread.end)?.end;
                }
            }
            Kind::Next | Kind::Empty if lines_skipped != 1 => {
                return Err(self.failure(
                    directive,
                    "the match is not on the next line",
                    self.unread.start,
                ));
            }
            Kind::Same if lines_skipped != 0 => {
                return Err(self.failure(
                    directive,
                    "the match is not on the same line",
                    self.unread.start,
                ));
            }
            _ => {}
        }
        self.advance(found, nots)
    }

    /// Moves past `found`, provided that none of `nots` matches before it.
    fn advance(&mut self, found: Range<usize>, nots: &[Directive]) -> Result<(), Failure> {
        for not in nots {
            if let Some(excluded) = self.find(not, self.unread.start..found.start)? {
                return Err(self.failure(not, "excluded text was found", excluded.start));
            }
        }
        self.unread.start = found.end;
        Ok(())
    }

    fn expect(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Range<usize>, Failure> {
        self.find(directive, within.clone())?
            .ok_or_else(|| self.failure(directive, "no match", within.start))
    }

    fn find(
        &mut self,
        directive: &Directive,
        within: Range<usize>,
    ) -> Result<Option<Range<usize>>, Failure> {
        let start = within.start;
        let found = directive
            .pattern
            .find(self.input, within, &mut self.variables);
        found.map_err(|why| self.failure(directive, &why, start))
    }

    fn failure(&self, directive: &Directive, why: &str, offset: usize) -> Failure {
        let lines_before = self.input[..offset].matches('\n').count();
        let shown = self
            .input
            .lines()
            .zip(1..)
            .skip(lines_before)
            .take(LINES_SHOWN);
        let excerpt: String = shown
            .map(|(text, number)| format!("{number:>5} | {text}\n"))
            .collect();
        format!(
            "{}: {why}\n{}\nin the input, from here on:\n{excerpt}",
            directive.line, directive.text
        )
    }
}
