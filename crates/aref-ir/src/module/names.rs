//! What messages call values. The printer numbers values afresh, so a name never reaches the output.

use std::borrow::Cow;

use crate::{Loc, Location, Module, Value, ValueDef};

/// Names.
impl Module {
    /// The name that `value` was written with, without its `%`, or the one that it was [given](Module::set_result_name).
    pub fn value_name(&self, value: Value) -> Option<&str> {
        let loc = self.values[value].loc;
        if let (ValueDef::Result(..), Cow::Borrowed(Location::Name { name, .. })) =
            (self.def(value), self.location(loc))
        {
            return Some(name);
        }
        let offset = self.position(loc)?.offset();
        let written = self.source()?.text().get(offset..)?.strip_prefix('%')?;
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c);
        written.split(|c| !is_in_name(c)).next()
    }

    /// Names a result that a pass has made, so that messages can speak of it. An argument keeps its name.
    pub fn set_result_name(&mut self, result: Value, name: &str) {
        if self.defining_op(result).is_some() {
            let (name, child) = (name.into(), Loc::UNKNOWN);
            self.values[result].loc = self.add_location(Location::Name { name, child });
        }
    }

    /// For a parser: the name of `result` stands this many bytes into the source.
    #[doc(hidden)]
    #[inline]
    pub fn set_name_offset(&mut self, result: Value, offset: usize) {
        self.values[result].loc = Loc::at_offset(offset);
    }
}
