//! Finds the directives in a check file.

use super::Options;
use super::pattern::Pattern;
use crate::Failure;

/// A line on which one of these comes first holds no directive.
const COMMENT_PREFIXES: [&str; 2] = ["RUN:", "COM:"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A plain directive is a count of one.
    Count(usize),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    /// The end of the input, which closes the last `-NOT` and `-DAG` directives.
    End,
}

#[derive(Clone)]
pub(super) struct Directive {
    pub kind: Kind,
    pub pattern: Pattern,
    pub line: usize,
    pub text: String,
}

impl Kind {
    fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "" => Self::Count(1),
            "-NEXT" => Self::Next,
            "-SAME" => Self::Same,
            "-EMPTY" => Self::Empty,
            "-NOT" => Self::Not,
            "-DAG" => Self::Dag,
            "-LABEL" => Self::Label,
            _ => Self::Count(
                suffix
                    .strip_prefix("-COUNT-")?
                    .parse()
                    .ok()
                    .filter(|&count| count > 0)?,
            ),
        })
    }

    /// Whether it matches at one place, in order. `-NOT` and `-DAG` apply between two that do.
    pub fn is_ordered(self) -> bool {
        !matches!(self, Self::Not | Self::Dag)
    }
}

/// The directives in order, the last being [`Kind::End`]. An error starts with its line number.
pub(super) fn parse(checks: &str, options: &Options) -> Result<Vec<Directive>, Failure> {
    let implicit_nots = options
        .implicit_nots
        .iter()
        .map(|text| {
            Ok(Directive {
                kind: Kind::Not,
                pattern: Pattern::parse(text, 0)?,
                line: 0,
                text: format!("not {text}"),
            })
        })
        .collect::<Result<Vec<_>, Failure>>()?;
    let declared = declared_prefixes(checks);
    let mut unused: Vec<&str> = options.prefixes.iter().map(String::as_str).collect();
    let mut directives = implicit_nots.clone();
    for (text, line) in checks.lines().zip(1..) {
        let located = |why: Failure| format!("{line}: {why}");
        let Some((prefix, kind, rest)) =
            find_directive(text, options, &declared).map_err(located)?
        else {
            continue;
        };
        if matches!(kind, Kind::Next | Kind::Same | Kind::Empty)
            && !directives.iter().any(|d| d.kind.is_ordered())
        {
            return Err(located(
                "there is no earlier match for this directive to follow".into(),
            ));
        }
        let pattern = parse_pattern(kind, rest, line, options).map_err(located)?;
        unused.retain(|other| *other != prefix);
        directives.push(Directive {
            kind,
            pattern,
            line,
            text: text.trim().into(),
        });
        if kind.is_ordered() {
            directives.extend_from_slice(&implicit_nots);
        }
    }
    if let Some(prefix) = unused.first() {
        return Err(format!("1: no directive has the prefix {prefix}"));
    }
    directives.push(Directive {
        kind: Kind::End,
        pattern: Pattern::regex(r"\z"),
        line: 0,
        text: String::new(),
    });
    Ok(directives)
}

/// The prefixes that any `RUN:` line names, so that another run's `CHECK-EXACT:` is not taken for a typing mistake.
fn declared_prefixes(checks: &str) -> Vec<&str> {
    let lists = checks
        .split("-check-prefix")
        .skip(1)
        .filter_map(|rest| rest.split([' ', '=', '\n']).nth(1));
    lists.flat_map(|list| list.split(',')).collect()
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// The prefix and kind of the first directive on `line`, and what follows its name.
fn find_directive<'a>(
    line: &'a str,
    options: &'a Options,
    declared: &[&str],
) -> Result<Option<(&'a str, Kind, &'a str)>, Failure> {
    let mut rest = line;
    while let Some(start) = rest.find(is_word_character) {
        rest = &rest[start..];
        if COMMENT_PREFIXES
            .iter()
            .any(|prefix| rest.starts_with(prefix))
        {
            break;
        }
        let word;
        (word, rest) = rest.split_at(
            rest.find(|character| !is_word_character(character))
                .unwrap_or(rest.len()),
        );
        let kind_under = |prefix: &str| Kind::from_suffix(word.strip_prefix(prefix)?);
        let has_colon = rest.starts_with(':') || rest.starts_with("{LITERAL}:");
        match options
            .prefixes
            .iter()
            .find_map(|prefix| Some((prefix, kind_under(prefix)?)))
        {
            Some((prefix, kind)) if has_colon => return Ok(Some((prefix, kind, rest))),
            Some((prefix, _))
                if prefix != word || rest.starts_with(" :") || rest.starts_with('{') =>
            {
                return Err(format!("expected a colon right after {word}"));
            }
            _ => {}
        }
        let extends = |prefix: &String| {
            word.strip_prefix(prefix)
                .is_some_and(|suffix| suffix.starts_with(['-', '_']))
        };
        if has_colon
            && options.prefixes.iter().any(extends)
            && !declared.iter().any(|p| kind_under(p).is_some())
        {
            return Err(format!("unknown directive {word}"));
        }
    }
    Ok(None)
}

/// Parses what follows a directive's name.
fn parse_pattern(
    kind: Kind,
    rest: &str,
    line: usize,
    options: &Options,
) -> Result<Pattern, Failure> {
    let (modifier, text) = rest.split_once(':').expect("a directive has a colon");
    let text = if options.strict_whitespace && options.match_full_lines {
        text
    } else {
        text.trim()
    };
    let pattern = match (kind, text) {
        (Kind::Empty, "") => return Ok(Pattern::regex("(?<=\n)$")),
        (Kind::Empty, _) => return Err("an -EMPTY directive takes no pattern".into()),
        (_, "") => return Err("the pattern is empty".into()),
        _ if modifier.is_empty() => Pattern::parse(text, line)?,
        _ => Pattern::literal(text),
    };
    if kind == Kind::Label && pattern.has_variables() {
        return Err("a -LABEL directive cannot define or use a variable".into());
    }
    let padding = if options.strict_whitespace { "" } else { " *" };
    Ok(if options.match_full_lines && kind != Kind::Not {
        pattern.on_full_line(padding)
    } else {
        pattern
    })
}
