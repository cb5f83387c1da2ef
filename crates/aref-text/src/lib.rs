//! MLIR's text format: a parser and a printer for custom and generic form, driven by op declarations.
//!
//! No input makes the parser panic, hang or overflow the stack; see [`limits`]. The printer gives the bytes that MLIR
//! gives: the same value names, aliases and locations.
//!
//! ```
//! use aref_ir::{Context, Source};
//! use aref_text::PrintOptions;
//!
//! let context = Context::default().allowing_unregistered(true);
//! let source = Source::new("demo.mlir", r#"%answer = "demo.make"() {n = 0x2A} : () -> i32"#);
//! let module = aref_text::parse(&context, &source, ..)?;
//!
//! let printed = aref_text::print(&module, &PrintOptions::default());
//! assert_eq!(printed, "module {\n  %0 = \"demo.make\"() {n = 42 : i64} : () -> i32\n}\n");
//! # Ok::<(), aref_ir::Diagnostic>(())
//! ```

mod format;
pub mod limits;
mod parser;
mod parts;
mod printer;

pub use format::check_format;
pub use parser::{parse, parse_attr, parse_type, parse_unverified};
#[allow(deprecated)]
pub use parts::Parts;
pub use printer::{PrintOptions, print, print_op};

/// The attribute under which an unregistered op keeps its `<{...}>`. No text can spell this name.
const PROPERTIES: &str = "";
const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
const RESULT_SEGMENTS: &str = "resultSegmentSizes";
