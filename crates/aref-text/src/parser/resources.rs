//! `{-# dialect_resources: { builtin: { key: "0x..." } }, external_resources: { ... } #-}`

use aref_ir::syntax::ReaderExt;
use aref_ir::{AttrKind, Resource, ResourceSection, Result};

use super::Parser;
use super::elements::hex_bytes;

/// A blob starts with its alignment, in this many bytes.
const ALIGNMENT_BYTES: usize = 4;

impl Parser<'_> {
    pub(super) fn resources(&mut self) -> Result {
        self.each_delimited("{-#", "#-}", |parser| {
            let sections = [ResourceSection::Dialect, ResourceSection::External];
            let Some(section) = sections
                .into_iter()
                .find(|section| parser.eat(section.name()))
            else {
                return Err(parser.expected("'dialect_resources' or 'external_resources'"));
            };
            parser.expect(":")?;
            parser.each_delimited("{", "}", |parser| {
                let group = parser.name("the name of a dialect or a tool")?;
                parser.expect(":")?;
                parser.each_delimited("{", "}", |parser| parser.resource(section, &group))
            })
        })
    }

    fn resource(&mut self, section: ResourceSection, group: &str) -> Result {
        let key = self.name("the key of a resource")?.into();
        self.expect(":")?;
        let start = self.offset;
        let value = if (section, group) == (ResourceSection::Dialect, "builtin") {
            let mut blob = self.bytes()?.into_owned();
            if hex_bytes(&blob).is_none_or(|bytes| bytes.len() < ALIGNMENT_BYTES) {
                return Err(self.error_at(
                    start,
                    "expected '0x', an alignment of 4 bytes and the data, in hexadecimal",
                ));
            }
            blob["0x".len()..].make_ascii_uppercase();
            AttrKind::String(blob.into())
        } else if self.byte() == b'"' {
            AttrKind::String(self.bytes()?.into())
        } else {
            AttrKind::Int {
                value: self.boolean()?.into(),
                ty: self.context().i1(),
            }
        };
        let value = self.context().attr(value);
        self.module.resources_mut().push(Resource {
            section,
            group: group.into(),
            key,
            value,
        });
        Ok(())
    }
}
