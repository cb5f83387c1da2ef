//! Attributes that are spelled as named fields: `<{vec = 8, order = [1, 0]}>` or `<blockM = 128>`.
//!
//! One [`Record`] serves all releases. Its attribute has a parameter for each field, in the order of the table. A field
//! that the release lacks, or that goes without saying, is [`Param::Absent`], so equal attributes are one object.

use aref_ir::decl::{EnumDecl, Version};
use aref_ir::syntax::{Reader, ReaderExt, Writer, WriterExt};
use aref_ir::{Attr, Param, Result};

/// What the value of a field is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    /// `8`
    Size,
    /// `true`
    Flag,
    /// `[1, 0]`
    Sizes,
    /// `[[1, 0], [0, 1]]`
    Bases,
    /// Any attribute.
    Attr,
    /// The name of a case.
    Case(&'static EnumDecl),
}

/// What it means to leave a field out.
#[derive(Clone, Copy, Debug)]
enum LeftOut {
    Mistake,
    /// Zero, false or empty, which is then printed.
    Zero,
    /// This number, or the empty list, which is never printed.
    Implied(i64),
}

/// One `name = value`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    name: &'static str,
    kind: Kind,
    left_out: LeftOut,
    first: Version,
    last: Version,
}

/// A field that every release requires.
pub(crate) const fn field(name: &'static str, kind: Kind) -> Field {
    Field {
        name,
        kind,
        left_out: LeftOut::Mistake,
        first: Version(0),
        last: Version(u16::MAX),
    }
}

impl Field {
    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    /// If left out it is zero, false or empty. It is always printed.
    pub(crate) const fn or_zero(self) -> Self {
        Self {
            left_out: LeftOut::Zero,
            ..self
        }
    }

    /// If left out it is `value`, which is not printed.
    pub(crate) const fn implying(self, value: i64) -> Self {
        Self {
            left_out: LeftOut::Implied(value),
            ..self
        }
    }

    /// It may be left out, and zero, false or empty is not printed.
    pub(crate) const fn optional(self) -> Self {
        self.implying(0)
    }

    pub(crate) const fn since(self, first: Version) -> Self {
        Self { first, ..self }
    }

    pub(crate) const fn until(self, last: Version) -> Self {
        Self { last, ..self }
    }

    fn exists_in(&self, version: Version) -> bool {
        (self.first..=self.last).contains(&version)
    }

    fn read(&self, reader: &mut dyn Reader) -> Result<Param> {
        Ok(match self.kind {
            Kind::Size => Param::Int(read_size(reader)?),
            Kind::Flag => Param::Int(reader.boolean()?.into()),
            Kind::Sizes => read_sizes(reader)?,
            Kind::Bases => Param::List(reader.delimited("[", "]", read_sizes)?.into()),
            Kind::Attr => Param::Attr(reader.attr()?),
            Kind::Case(cases) => Param::Int(reader.case(cases)?),
        })
    }

    fn write(&self, writer: &mut dyn Writer, value: &Param) {
        writer.text(self.name);
        writer.text(" = ");
        match (self.kind, value) {
            (Kind::Flag, Param::Int(flag)) => {
                writer.text(if *flag == 0 { "false" } else { "true" })
            }
            (Kind::Case(cases), Param::Int(case)) => writer.case(cases, *case),
            (_, Param::Int(size)) => writer.int(*size),
            (_, Param::Ints(sizes)) => writer.ints(sizes),
            (_, Param::Attr(attr)) => writer.attr(attr),
            (_, bases) => {
                writer.text("[");
                writer.separated(each_basis(bases), |writer, basis| writer.ints(basis));
                writer.text("]");
            }
        }
    }

    /// Fills in a value that was left out, and drops one that goes without saying.
    fn settle(&self, value: &mut Param) -> Result<(), String> {
        match (self.left_out, &*value) {
            (LeftOut::Mistake, Param::Absent) => {
                return Err(format!("the field '{}' is missing", self.name));
            }
            (LeftOut::Zero, Param::Absent) => {
                *value = match self.kind {
                    Kind::Sizes => Param::Ints([].into()),
                    Kind::Bases => Param::List([].into()),
                    _ => Param::Int(0),
                };
            }
            (LeftOut::Implied(implied), Param::Int(written)) if implied == *written => {
                *value = Param::Absent
            }
            (LeftOut::Implied(_), Param::List(bases)) if bases.is_empty() => *value = Param::Absent,
            _ => {}
        }
        Ok(())
    }
}

/// A number that fits 32 bits without a sign.
pub(crate) fn read_size(reader: &mut (impl Reader + ?Sized)) -> Result<i64> {
    let start = reader.offset();
    let size = reader.integer()?;
    if u32::try_from(size).is_err() {
        return Err(reader.error_at(start, "expected an unsigned 32-bit integer"));
    }
    // Triton reads most fields as attributes, so they may have a type.
    if reader.eat(":") {
        reader.ty()?;
    }
    Ok(size)
}

fn read_sizes(reader: &mut (impl Reader + ?Sized)) -> Result<Param> {
    Ok(Param::Ints(reader.delimited("[", "]", read_size)?.into()))
}

/// The rows of a [`Kind::Bases`].
pub(crate) fn each_basis(bases: &Param) -> impl Iterator<Item = &[i64]> + Clone {
    bases
        .as_list()
        .unwrap_or_default()
        .iter()
        .filter_map(Param::as_ints)
}

/// An attribute and its fields.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) name: &'static str,
    /// In the order in which they print.
    pub(crate) fields: &'static [Field],
    /// Whether the fields stand in `{...}`.
    pub(crate) has_braces: bool,
    /// Whether a field that is not in the table is dropped, as Triton does for some attributes, instead of refused.
    pub(crate) drops_unknown: bool,
    /// Checks the fields against each other, and brings them to their normal form.
    pub(crate) finish: fn(&mut Draft<'_>) -> Result<(), String>,
}

/// The declaration of the attribute that the static `$record` describes.
macro_rules! declare {
    ($record:path) => {
        aref_ir::decl::ParamDecl::new(
            $record.name,
            aref_ir::decl::ParamSyntax::Custom(
                |reader| $record.read(reader),
                |writer, params| $record.write(writer, params),
            ),
        )
    };
}
pub(crate) use declare;

impl Record {
    /// `#name<{fields}>`
    pub(crate) const fn braced(name: &'static str, fields: &'static [Field]) -> Self {
        Self {
            name,
            fields,
            has_braces: true,
            drops_unknown: false,
            finish: |_| Ok(()),
        }
    }

    /// `#name<fields>`
    pub(crate) const fn bare(name: &'static str, fields: &'static [Field]) -> Self {
        Self {
            has_braces: false,
            ..Self::braced(name, fields)
        }
    }

    pub(crate) fn read(&self, reader: &mut dyn Reader) -> Result<Vec<Param>> {
        reader.expect("<")?;
        let params = self.read_fields(reader)?;
        reader.expect(">")?;
        Ok(params)
    }

    pub(crate) fn write(&self, writer: &mut dyn Writer, params: &[Param]) {
        writer.text("<");
        self.write_fields(writer, params);
        writer.text(">");
    }

    /// What stands between `<` and `>`.
    pub(crate) fn read_fields(&self, reader: &mut dyn Reader) -> Result<Vec<Param>> {
        let start = reader.offset();
        let mut params = vec![Param::Absent; self.fields.len()];
        if self.has_braces {
            reader.delimited("{", "}", |reader| self.read_field(reader, &mut params))?;
        } else if !reader.peek(">") {
            reader.separated(|reader| self.read_field(reader, &mut params))?;
        }
        let version = reader.context().version();
        self.settle(version, params)
            .map_err(|problem| reader.error_at(start, &format!("in #{}: {problem}", self.name)))
    }

    fn read_field(&self, reader: &mut dyn Reader, params: &mut [Param]) -> Result {
        let (start, version) = (reader.offset(), reader.context().version());
        let key = reader.keyword()?;
        match self
            .position(key)
            .filter(|&index| self.fields[index].exists_in(version))
        {
            Some(index) if params[index] == Param::Absent => {
                reader.expect("=")?;
                params[index] = self.fields[index].read(reader)?;
                Ok(())
            }
            None if self.drops_unknown => reader.expect("=").and_then(|()| reader.attr()).map(drop),
            known => {
                let problem = if known.is_some() {
                    "duplicate"
                } else {
                    "unexpected"
                };
                let message = format!("{problem} key '{key}' in #{}", self.name);
                Err(reader.error_at(start, &message))
            }
        }
    }

    /// The normal form of `params`, which has an entry for each field.
    fn settle(&self, version: Version, mut params: Vec<Param>) -> Result<Vec<Param>, String> {
        for (field, value) in self.fields.iter().zip(&mut params) {
            if field.exists_in(version) {
                field.settle(value)?
            } else {
                *value = Param::Absent
            }
        }
        (self.finish)(&mut Draft {
            record: self,
            version,
            params: &mut params,
        })?;
        Ok(params)
    }

    /// The parameters for these fields. Those that `version` lacks are dropped.
    pub(crate) fn params(
        &self,
        version: Version,
        fields: impl IntoIterator<Item = (&'static str, Param)>,
    ) -> Result<Vec<Param>, String> {
        let mut params = vec![Param::Absent; self.fields.len()];
        let mut draft = Draft {
            record: self,
            version,
            params: &mut params,
        };
        fields
            .into_iter()
            .for_each(|(name, value)| draft.set(name, value));
        self.settle(version, params)
    }

    /// What stands between `<` and `>`. Parameters after those of the fields are left to the caller.
    pub(crate) fn write_fields(&self, writer: &mut dyn Writer, params: &[Param]) {
        writer.text(if self.has_braces { "{" } else { "" });
        let written = self
            .fields
            .iter()
            .zip(params)
            .filter(|(_, value)| **value != Param::Absent);
        writer.separated(written, |writer, (field, value)| field.write(writer, value));
        writer.text(if self.has_braces { "}" } else { "" });
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}

/// The fields of one attribute, by name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fields<'a> {
    pub(crate) record: &'a Record,
    pub(crate) params: &'a [Param],
}

impl<'a> Fields<'a> {
    pub(crate) fn get(self, name: &str) -> &'a Param {
        self.record
            .position(name)
            .and_then(|index| self.params.get(index))
            .unwrap_or(&Param::Absent)
    }

    pub(crate) fn has(self, name: &str) -> bool {
        *self.get(name) != Param::Absent
    }

    /// A number, a flag or a case, also where it is implied.
    pub(crate) fn number(self, name: &str) -> Option<i64> {
        self.get(name).as_int().or_else(|| {
            match self.record.fields[self.record.position(name)?].left_out {
                LeftOut::Implied(value) => Some(value),
                _ => None,
            }
        })
    }

    pub(crate) fn sizes(self, name: &str) -> &'a [i64] {
        self.get(name).as_ints().unwrap_or_default()
    }

    pub(crate) fn bases(self, name: &str) -> impl Iterator<Item = &'a [i64]> + Clone + use<'a> {
        each_basis(self.get(name))
    }

    pub(crate) fn attr(self, name: &str) -> Option<&'a Attr> {
        self.get(name).as_attr()
    }
}

/// The fields of an attribute that is being made.
pub(crate) struct Draft<'a> {
    record: &'a Record,
    pub(crate) version: Version,
    params: &'a mut [Param],
}

impl Draft<'_> {
    pub(crate) fn fields(&self) -> Fields<'_> {
        Fields {
            record: self.record,
            params: self.params,
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: Param) {
        if let Some(index) = self.record.position(name) {
            self.params[index] = value;
        }
    }
}
