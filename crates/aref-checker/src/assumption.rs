//! Conditions on a kernel's inputs, such as `k >= 1` or `m % 128 == 0`.

use std::fmt;
use std::str::FromStr;

use crate::program::{BinaryOp, Program};

/// A comparison of two sums of products of names and integers. Its arithmetic has 64 bits.
///
/// ```
/// let aligned: aref_checker::Assumption = "rows % 128 == 0".parse()?;
/// assert_eq!(aligned.names().collect::<Vec<_>>(), ["rows"]);
/// # Ok::<(), aref_checker::AssumptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    text: String,
    /// In postfix order, with `>` and `>=` turned round.
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    Name(String),
    Number(i64),
    Operator(BinaryOp),
}

/// Text that is not an [`Assumption`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} {}", if found.is_empty() { "at the end".into() } else { format!("at '{found}'") })]
pub struct AssumptionError {
    expected: &'static str,
    found: String,
}

impl Assumption {
    /// Fixes one input.
    pub fn pin(name: &str, value: i64) -> Self {
        let terms = vec![
            Term::Name(name.into()),
            Term::Number(value),
            Term::Operator(BinaryOp::Equal),
        ];
        Self {
            text: format!("{name}={value}"),
            terms,
        }
    }

    pub(crate) fn less(name: &str, than: &str) -> Self {
        Self {
            text: format!("{name}<{than}"),
            terms: vec![
                Term::Name(name.into()),
                Term::Name(than.into()),
                Term::Operator(BinaryOp::Less),
            ],
        }
    }

    /// Reads `name=value`, and nothing more general.
    pub fn parse_pin(text: &str) -> Result<Self, AssumptionError> {
        match text.parse::<Self>() {
            Ok(pin)
                if matches!(
                    pin.terms[..],
                    [
                        Term::Name(_),
                        Term::Number(_),
                        Term::Operator(BinaryOp::Equal)
                    ]
                ) =>
            {
                Ok(pin)
            }
            _ => Err(AssumptionError {
                expected: "a name, '=' and an integer",
                found: text.into(),
            }),
        }
    }

    /// The inputs that it mentions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| {
            if let Term::Name(name) = term {
                Some(name.as_str())
            } else {
                None
            }
        })
    }

    /// Whether all that it mentions steers the program. If not, it restricts nothing.
    pub(crate) fn applies_to(&self, program: &Program) -> bool {
        self.names()
            .all(|name| program.inputs.iter().any(|input| input.is_named(name)))
    }

    /// Computes its truth, -1 or 0, in any arithmetic.
    pub(crate) fn evaluate<T>(
        &self,
        mut name: impl FnMut(&str) -> T,
        mut number: impl FnMut(i64) -> T,
        mut apply: impl FnMut(BinaryOp, T, T) -> T,
    ) -> T {
        const WELL_FORMED: &str = "the terms are in postfix order";
        let mut stack = smallvec::SmallVec::<[T; 4]>::new();
        for term in &self.terms {
            let value = match term {
                Term::Name(text) => name(text),
                Term::Number(value) => number(*value),
                Term::Operator(op) => {
                    let (rhs, lhs) = stack.pop().zip(stack.pop()).expect(WELL_FORMED);
                    apply(*op, lhs, rhs)
                }
            };
            stack.push(value);
        }
        stack.pop().expect(WELL_FORMED)
    }

    /// Whether it holds. A division by zero makes it false.
    pub(crate) fn holds(&self, value_of: impl Fn(&str) -> i64) -> bool {
        let truth = self.evaluate(
            |name| Some(value_of(name)),
            Some,
            |op, lhs, rhs| op.apply(64, lhs?, rhs?),
        );
        truth.is_some_and(|truth| truth != 0)
    }

    /// The name and the number, if it says that the one is a multiple of the other.
    pub(crate) fn as_multiple(&self) -> Option<(&str, i64)> {
        use {BinaryOp::*, Term::*};
        match &self.terms[..] {
            [
                Name(name),
                Number(divisor @ 1..),
                Operator(Rem),
                Number(0),
                Operator(Equal),
            ] => Some((name, *divisor)),
            _ => None,
        }
    }

    /// The name and its least and greatest value, if it only compares a name with a number.
    pub(crate) fn as_range(&self) -> Option<(&str, i64, i64)> {
        use {BinaryOp::*, Term::*};
        let (name, least, greatest) = match &self.terms[..] {
            [Name(name), Number(n), Operator(Equal)] | [Number(n), Name(name), Operator(Equal)] => {
                (name, *n, *n)
            }
            [Name(name), Number(n), Operator(Less)] => (name, i64::MIN, n.checked_sub(1)?),
            [Name(name), Number(n), Operator(LessOrEqual)] => (name, i64::MIN, *n),
            [Number(n), Name(name), Operator(Less)] => (name, n.checked_add(1)?, i64::MAX),
            [Number(n), Name(name), Operator(LessOrEqual)] => (name, *n, i64::MAX),
            _ => return None,
        };
        Some((name, least, greatest))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Assumption {
    type Err = AssumptionError;

    fn from_str(text: &str) -> Result<Self, AssumptionError> {
        use BinaryOp::*;
        let mut parser = Parser { rest: text.trim() };
        let mut sides = [parser.sum()?, Vec::new()];
        let is_turned = parser.rest.starts_with('>');
        let comparisons = [
            ("<=", LessOrEqual),
            (">=", LessOrEqual),
            ("==", Equal),
            ("!=", NotEqual),
            ("<", Less),
            (">", Less),
            ("=", Equal),
        ];
        let comparison = parser
            .operator(&comparisons)
            .ok_or_else(|| parser.expected("one of < <= == != >= >"))?;
        sides[1] = parser.sum()?;
        if !parser.rest.is_empty() {
            return Err(parser.expected("no more than one comparison"));
        }
        sides.rotate_left(usize::from(is_turned));
        Ok(Self {
            text: text.trim().into(),
            terms: sides.into_iter().flatten().chain([comparison]).collect(),
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn expected(&self, expected: &'static str) -> AssumptionError {
        AssumptionError {
            expected,
            found: self.rest.into(),
        }
    }

    fn operator(&mut self, choices: &[(&str, BinaryOp)]) -> Option<Term> {
        let (rest, op) = choices
            .iter()
            .find_map(|&(text, op)| Some((self.rest.strip_prefix(text)?, op)))?;
        self.rest = rest.trim_start();
        Some(Term::Operator(op))
    }

    fn chain(
        &mut self,
        operators: &[(&str, BinaryOp)],
        operand: fn(&mut Self) -> Result<Vec<Term>, AssumptionError>,
    ) -> Result<Vec<Term>, AssumptionError> {
        let mut terms = operand(self)?;
        while let Some(operator) = self.operator(operators) {
            terms.extend(operand(self)?);
            terms.push(operator);
        }
        Ok(terms)
    }

    fn sum(&mut self) -> Result<Vec<Term>, AssumptionError> {
        self.chain(&[("+", BinaryOp::Add), ("-", BinaryOp::Sub)], Self::product)
    }

    fn product(&mut self) -> Result<Vec<Term>, AssumptionError> {
        self.chain(
            &[
                ("*", BinaryOp::Mul),
                ("/", BinaryOp::Div),
                ("%", BinaryOp::Rem),
            ],
            Self::atom,
        )
    }

    fn atom(&mut self) -> Result<Vec<Term>, AssumptionError> {
        let is_part = |(at, c): &(usize, char)| {
            c.is_alphanumeric() || "_.[]#".contains(*c) || (*at == 0 && *c == '-')
        };
        let length = self
            .rest
            .char_indices()
            .find(|part| !is_part(part))
            .map_or(self.rest.len(), |(at, _)| at);
        let (word, rest) = self.rest.split_at(length);
        let term = match word.parse() {
            Ok(number) => Term::Number(number),
            Err(_) if word.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                Term::Name(word.into())
            }
            Err(_) => return Err(self.expected("a name or an integer")),
        };
        self.rest = rest.trim_start();
        Ok(vec![term])
    }
}

#[cfg(test)]
mod tests {
    use super::Assumption;

    #[test]
    fn evaluates_with_the_usual_precedence() {
        let cases = [
            ("k>=7", true),
            ("k>7", false),
            ("1+k*2 == 15", true),
            ("k-1-1=5", true),
            ("k % 0 != 1", false),
            ("-1<k", true),
        ];
        for (text, expected) in cases {
            assert_eq!(
                text.parse::<Assumption>().unwrap().holds(|_| 7),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn says_what_is_wrong() {
        let error = |text: &str| text.parse::<Assumption>().unwrap_err().to_string();
        assert_eq!(error("k"), "expected one of < <= == != >= > at the end");
        assert_eq!(error("k >= (1)"), "expected a name or an integer at '(1)'");
        assert_eq!(
            error("1 < k < 3"),
            "expected no more than one comparison at '< 3'"
        );
        assert_eq!(
            Assumption::parse_pin("k>1").unwrap_err().to_string(),
            "expected a name, '=' and an integer at 'k>1'"
        );
    }
}
