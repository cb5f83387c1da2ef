//! The types and attributes of unregistered dialects. They are kept as text, but for the aliases in it, which the
//! printer would otherwise rename or drop.

use aref_ir::{Param, Result};

use super::Parser;
use super::aliases::Aliased;
use super::cursor::is_suffix_byte;

/// What follows the sigil.
pub(super) enum Opaque {
    Text(Box<str>),
    Parts(Box<[Param]>),
}

impl Parser<'_> {
    /// The item at the cursor, whose `name` ends at `body`. `what` is `"type"` or `"attribute"`.
    pub(super) fn opaque_item(&mut self, what: &str, name: &str, body: usize) -> Result<Opaque> {
        if !self.context().allows_unregistered()
            && self.context().registry().dialect(name).is_none()
        {
            let dialect = name.split('.').next().unwrap_or(name);
            let error = self.error(format_args!(
                "this {what} belongs to the unregistered dialect '{dialect}'"
            ));
            return Err(
                error.with_hint("pass --allow-unregistered-dialect to keep it as it is written")
            );
        }
        let mut sigils = Vec::new();
        let end = if self.byte_at(body) == b'<' {
            self.end_of_brackets(body, &mut sigils)?
        } else {
            body
        };

        let (mut parts, mut copied) = (Vec::new(), self.offset + 1);
        for sigil in sigils {
            self.offset = sigil;
            if let Some(part) = self.nested_alias()? {
                parts.extend([Param::Text(self.text[copied..sigil].into()), part]);
                copied = self.previous_end;
            }
        }
        let rest = &self.text[copied..end];
        self.advance_to(end);
        if parts.is_empty() {
            return Ok(Opaque::Text(
                short_form(rest).as_deref().unwrap_or(rest).into(),
            ));
        }
        parts.push(Param::Text(rest.into()));
        // `!dialect<!alias>` must come out as it would with the alias written out.
        if !name.contains('.')
            && let Some(short) = short_form(&spelled(&parts))
            && !short.contains(['#', '!'])
        {
            return Ok(Opaque::Text(short.into()));
        }
        Ok(Opaque::Parts(parts.into()))
    }

    /// What the name at the cursor stands for, if it is an alias. Any other may be the dialect's own syntax.
    fn nested_alias(&mut self) -> Result<Option<Param>> {
        if !self.is_at_defined_alias() {
            return Ok(None);
        }
        Ok(self.alias_use()?.map(|aliased| match aliased {
            Aliased::Type(ty) => Param::Type(ty),
            Aliased::Attr(attr) => Param::Attr(attr),
            Aliased::Loc(loc) => Param::Attr(self.module.location_attr(loc)),
        }))
    }

    /// Where the `<` at `start` is closed. It notes each `#` and `!` on the way that starts a name.
    fn end_of_brackets(&self, start: usize, sigils: &mut Vec<usize>) -> Result<usize> {
        let mut open = Vec::new();
        let mut offset = start;
        loop {
            offset = match self.text.as_bytes()[offset..] {
                [b'"', ..] => self.end_of_string(offset)?,
                [b'-', b'>', ..] => offset + 2,
                // The constraints of a set, which may stand in any attribute.
                [b'>' | b'<', b'=', ..] if open.last() == Some(&b'(') => offset + 2,
                [b'#' | b'!', next, ..] if is_suffix_byte(next) => {
                    sigils.push(offset);
                    offset + 1
                }
                [byte @ (b'<' | b'(' | b'[' | b'{'), ..] => {
                    open.push(byte);
                    offset + 1
                }
                [byte @ (b'>' | b')' | b']' | b'}'), ..] => match (open.pop(), byte) {
                    (Some(b'<'), b'>') if open.is_empty() => return Ok(offset + 1),
                    (Some(b'<'), b'>')
                    | (Some(b'('), b')')
                    | (Some(b'['), b']')
                    | (Some(b'{'), b'}') => offset + 1,
                    _ => {
                        return Err(self
                            .error_at(offset, format_args!("unbalanced '{}'", char::from(byte))));
                    }
                },
                [] => return Err(self.error_at(start, "this '<' is never closed")),
                _ => offset + 1,
            };
        }
    }
}

fn spelled(parts: &[Param]) -> String {
    let spell = |part: &Param| match part {
        Param::Type(ty) => ty.to_string(),
        Param::Attr(attr) => attr.to_string(),
        _ => part.as_text().unwrap_or_default().to_owned(),
    };
    parts.iter().map(spell).collect()
}

/// `dialect.name` for `dialect<name>`, which is the same.
fn short_form(text: &str) -> Option<String> {
    let (dialect, rest) = text.split_once('<')?;
    let name = rest.strip_suffix('>')?;
    let parameters =
        name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.'));
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && (parameters.is_empty() || is_one_group(parameters));
    // A name that starts with a digit ends at its last, so it cannot go on with a dot.
    let takes_dot =
        !dialect.contains('.') && !dialect.starts_with(|first: char| first.is_ascii_digit());
    (is_name && takes_dot).then(|| format!("{dialect}.{name}"))
}

/// Whether `text` is `<...>` with no other such bracket in it.
fn is_one_group(text: &str) -> bool {
    let inner = text
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'));
    inner.is_some_and(|inner| !inner.contains(['<', '>']))
}
