//! The options of a pass: each is declared once, with the field that holds it.

use std::fmt::Display;

/// One option of a [`Pass`](super::Pass).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassOption {
    /// What stands before the `=`.
    pub name: &'static str,
    /// Its present value, as [`Pass::set_option`](super::Pass::set_option) reads it.
    pub value: String,
    /// What it decides, in one line.
    pub summary: &'static str,
}

impl PassOption {
    /// An option that now has `value`.
    pub fn new(name: &'static str, value: impl ToString, summary: &'static str) -> Self {
        Self {
            name,
            value: value.to_string(),
            summary,
        }
    }

    /// Reads a switch, for [`Pass::set_option`](super::Pass::set_option).
    pub fn parse_bool(value: &str) -> Result<bool, &'static str> {
        match value {
            "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err("true or false"),
        }
    }
}

/// A type that an option can have.
pub trait OptionValue: Display + Sized {
    /// Reads one from a command line or a pipeline.
    ///
    /// # Errors
    /// What was expected instead, such as `"true or false"`.
    fn parse(text: &str) -> Result<Self, &'static str>;
}

impl OptionValue for bool {
    fn parse(text: &str) -> Result<Self, &'static str> {
        PassOption::parse_bool(text)
    }
}

macro_rules! parsed {
    ($expected:literal: $($ty:ty),*) => {$(
        impl OptionValue for $ty {
            fn parse(text: &str) -> Result<Self, &'static str> {
                text.parse().map_err(|_| $expected)
            }
        }
    )*};
}

parsed!("text": String);
parsed!("an integer": i32, i64);
parsed!("an integer that is not negative": u16, u32, u64, usize);

/// Inside an `impl Pass`, writes [`options`](crate::Pass::options) and [`set_option`](crate::Pass::set_option) from one
/// list. Each entry is a doc comment for `--help`, the option's name, and its field, which is an [`OptionValue`]. A
/// function after `by` reads the text instead.
///
/// ```
/// use aref_ir::{Module, Op, Result};
/// use aref_rewrite::{Pass, PassManager};
///
/// #[derive(Default)]
/// struct Unroll {
///     factor: u32,
/// }
///
/// impl Pass for Unroll {
///     aref_rewrite::pass_options! {
///         /// How many copies of the body to make
///         "factor" => factor;
///     }
///     # fn name(&self) -> &'static str { "unroll" }
///     # fn summary(&self) -> &'static str { "Unroll loops" }
///     # fn run(&self, _: &mut Module, _: Op, _: &mut PassManager<'_>) -> Result { Ok(()) }
///     // ...
/// }
///
/// let mut pass = Unroll::default();
/// pass.set_option("factor", "4").unwrap();
/// assert_eq!(pass.options()[0].value, "4");
/// assert_eq!(pass.options()[0].summary, "How many copies of the body to make");
/// assert!(pass.set_option("factor", "-1").is_err());
/// ```
#[macro_export]
macro_rules! pass_options {
    ($($(#[doc = $summary:literal])+ $name:literal => $($field:ident).+ $(, by $parse:expr)?;)+) => {
        fn options(&self) -> ::std::vec::Vec<$crate::PassOption> {
            ::std::vec![$($crate::PassOption::new($name, &self.$($field).+, concat!($($summary),+).trim_start())),+]
        }

        fn set_option(&mut self, name: &str, value: &str) -> ::std::result::Result<(), &'static str> {
            match name {
                $($name => self.$($field).+ = $crate::pass_options!(@parser $($parse)?)(value)?,)+
                _ => return Err("no value"),
            }
            Ok(())
        }
    };
    (@parser) => {
        $crate::OptionValue::parse
    };
    (@parser $parse:expr) => {
        $parse
    };
}
