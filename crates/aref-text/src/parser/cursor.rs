//! Tokens: punctuation, words and strings. After each one the cursor skips spaces and comments.
//!
//! The small steps are always inlined: most tokens are constants, and a call costs more than such a step.

use std::borrow::Cow;
use std::fmt::Display;

use aref_ir::{Diagnostic, Position, Result};

use super::Parser;

const WORD: u8 = 1;
const SUFFIX: u8 = 2;

/// Which bytes go on a bare identifier, and which on a name after a sigil.
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        if (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'_' | b'$' | b'.') {
            classes[byte] = WORD | SUFFIX;
        }
        byte += 1;
    }
    classes[b'-' as usize] = SUFFIX;
    classes
};

#[inline]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline]
pub(super) fn is_suffix_byte(byte: u8) -> bool {
    is(SUFFIX, byte)
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    #[inline]
    pub(super) fn rest_bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    #[inline]
    pub(super) fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// The byte at `offset`, or zero at the end.
    #[inline]
    pub(super) fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or zero at the end.
    #[inline]
    pub(super) fn byte(&self) -> u8 {
        self.byte_at(self.offset)
    }

    /// Where the run of bytes that starts at `from` and that `accept` accepts ends.
    #[inline]
    pub(super) fn end_of_run(&self, from: usize, accept: impl Fn(u8) -> bool) -> usize {
        let mut end = from;
        while self
            .text
            .as_bytes()
            .get(end)
            .is_some_and(|&byte| accept(byte))
        {
            end += 1;
        }
        end
    }

    /// Moves past a token of this length.
    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        self.advance_to(self.offset + length);
    }

    /// Moves past a token that ends at `end`.
    #[inline(always)]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.previous_end = end;
        self.offset = end + usize::from(self.byte_at(end) == b' ');
        if matches!(self.byte(), 0..=b' ' | b'/') {
            self.skip_trivia();
        }
    }

    fn skip_trivia(&mut self) {
        loop {
            self.offset = self.end_of_run(self.offset, |byte| byte.is_ascii_whitespace());
            if !self.rest_bytes().starts_with(b"//") {
                return;
            }
            self.offset +=
                memchr::memchr2(b'\n', b'\r', self.rest_bytes()).unwrap_or(self.rest_bytes().len());
        }
    }

    /// Whether `token` comes next, and is not just the start of a longer word or of `->`.
    #[inline(always)]
    pub(super) fn peek(&self, token: &str) -> bool {
        let token = token.as_bytes();
        let Some((&last, _)) = token.split_last() else {
            return true;
        };
        let after = || self.byte_at(self.offset + token.len());
        self.byte() == token[0]
            && (token.len() == 1 || self.rest_bytes().starts_with(token))
            && !(is(WORD, last) && is(WORD, after()))
            && !(last == b'-' && after() == b'>')
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected_token(token))
        }
    }

    /// Calls `item` for one or more items with commas between them.
    #[inline]
    pub(super) fn each_separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        loop {
            item(self)?;
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// Calls `item` for any number of items with commas between them, inside `open` and `close`.
    #[inline]
    pub(super) fn each_delimited(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        self.expect(open)?;
        if !self.peek(close) {
            self.each_separated(item)?;
        }
        self.expect(close)
    }

    #[inline(always)]
    pub(super) fn peek_keyword(&self) -> Option<&'a str> {
        let starts_word = self.byte().is_ascii_alphabetic() || self.byte() == b'_';
        starts_word
            .then(|| &self.text[self.offset..self.end_of_run(self.offset, |byte| is(WORD, byte))])
    }

    #[inline(always)]
    pub(super) fn keyword(&mut self, what: &str) -> Result<&'a str> {
        let word = self.peek_keyword().ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(word)
    }

    /// The sigil that comes next and the name after it, such as `%sum` or `#loc1`.
    #[inline(always)]
    pub(super) fn peek_prefixed(&self) -> Result<&'a str> {
        let first = self.offset + 1;
        let end = if self.byte_at(first).is_ascii_digit() {
            self.end_of_run(first, |byte| byte.is_ascii_digit())
        } else {
            self.end_of_run(first, is_suffix_byte)
        };
        if end == first {
            return Err(self.nameless());
        }
        Ok(&self.text[self.offset..end])
    }

    #[cold]
    fn nameless(&self) -> Diagnostic {
        self.error(format_args!(
            "expected a name after '{}'",
            char::from(self.byte())
        ))
    }

    #[cold]
    fn expected_token(&self, token: &str) -> Diagnostic {
        self.expected(format_args!("'{token}'"))
    }

    /// Where the string whose opening quote is at `start` ends.
    pub(super) fn end_of_string(&self, start: usize) -> Result<usize> {
        let mut offset = start + 1;
        loop {
            let rest = self.text.as_bytes().get(offset..).unwrap_or(&[]);
            offset += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            match self.byte_at(offset) {
                b'"' => return self.check_encoding(start, offset).map(|()| offset + 1),
                b'\\' => offset += 2,
                _ => return Err(self.error_at(start, "this string does not end on its line")),
            }
        }
    }

    /// Bytes that were not UTF-8 have become U+FFFD, and a string must not lose them in silence.
    #[inline]
    fn check_encoding(&self, start: usize, end: usize) -> Result {
        let contents = &self.text[start..end];
        if !contents.is_ascii()
            && let Some(at) = contents.find(char::REPLACEMENT_CHARACTER)
        {
            return Err(self.error_at(
                start + at,
                "this string has U+FFFD in it, which can only be written as \\EF\\BF\\BD",
            ));
        }
        Ok(())
    }

    /// A string, unescaped.
    pub(super) fn bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.byte() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.offset, self.end_of_string(self.offset)?);
        let contents = &self.text.as_bytes()[start + 1..end - 1];
        self.advance_to(end);
        if !contents.contains(&b'\\') {
            return Ok(Cow::Borrowed(contents));
        }
        unescape(contents)
            .map(Cow::Owned)
            .ok_or_else(|| self.error_at(start, "unknown escape in string literal"))
    }

    /// A string that must be UTF-8.
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        let start = self.offset;
        match self.bytes()? {
            Cow::Borrowed(contents) => Ok(Cow::Borrowed(&self.text[start + 1..][..contents.len()])),
            Cow::Owned(bytes) => String::from_utf8(bytes)
                .map(Cow::Owned)
                .map_err(|_| self.error_at(start, "this name is not UTF-8")),
        }
    }

    /// A bare identifier or a string.
    pub(super) fn name(&mut self, what: &str) -> Result<Cow<'a, str>> {
        if self.byte() == b'"' {
            self.string()
        } else {
            self.keyword(what).map(Cow::Borrowed)
        }
    }

    #[cold]
    pub(super) fn error_at(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::error(message).at(Position::new(self.source, offset))
    }

    #[cold]
    pub(super) fn error(&self, message: impl Display) -> Diagnostic {
        self.error_at(self.offset, message)
    }

    /// Says what is missing. If the line simply ends, it points there and not at the next line's first token.
    #[cold]
    pub(super) fn expected(&self, what: impl Display) -> Diagnostic {
        let skipped = self.text.get(self.previous_end..self.offset).unwrap_or("");
        let ends_a_line = self.previous_end > 0 && (self.at_end() || skipped.contains('\n'));
        let found = match (self.peek_keyword(), self.rest().chars().next()) {
            (_, None) => "the end of the input".into(),
            (Some(word), _) => format!("'{word:.40}'"),
            (None, Some(other)) => format!("{other:?}"),
        };
        self.error_at(
            if ends_a_line {
                self.previous_end
            } else {
                self.offset
            },
            format_args!("expected {what}, found {found}"),
        )
    }
}

fn unescape(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, tail) = match rest {
            [] => return Some(bytes),
            [b'\\', b'n', tail @ ..] => (b'\n', tail),
            [b'\\', b't', tail @ ..] => (b'\t', tail),
            [b'\\', byte @ (b'"' | b'\\'), tail @ ..] => (*byte, tail),
            [b'\\', high, low, tail @ ..] => (hex_byte(*high, *low)?, tail),
            [b'\\', ..] => return None,
            [byte, tail @ ..] => (*byte, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}
