//! Modules cross as text in generic form, with their locations.
//!
//! MLIR keeps a type or an attribute of an unregistered dialect as a string, and compares it as one. So the text has
//! no aliases, which MLIR would not resolve in there, and spells equal things alike.

use std::sync::{Arc, Mutex};

use aref::{Diagnostic, ParseOptions, PrintOptions, Session, Source};
use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::ir::OperationRef;
use melior::ir::operation::{OperationLike, OperationPrintingFlags};

use crate::mlir_compat;

/// Why a module could not cross.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// aref found a fault in it. The diagnostic's origin is the location of the op, if that names a file.
    #[error(transparent)]
    Aref(#[from] Diagnostic),
    /// MLIR refused it, in these words.
    #[error("MLIR refused the module: {0}")]
    Mlir(String),
}

/// A copy of `module` in `context`, verified by MLIR.
pub fn to_mlir<'c>(
    context: &'c Context,
    module: &aref::Module,
) -> Result<melior::ir::Module<'c>, Error> {
    let mut options = PrintOptions::default();
    (options.generic, options.debug_info, options.local_scope) = (true, true, true);
    mlir_compat::check_known_to_mlir(module)?;
    let text = mlir_compat::for_mlir(&aref::text::print(module, &options));
    if text.contains('\0') {
        return Err(Error::Mlir(
            "an unregistered type or attribute has a NUL byte in it".into(),
        ));
    }

    // The handler sees the diagnostics of the whole context, on whichever thread they arise.
    let errors = Arc::new(Mutex::new(Vec::new()));
    let handler = context.attach_diagnostic_handler({
        let (errors, parser) = (Arc::clone(&errors), std::thread::current().id());
        move |diagnostic| {
            let is_ours = std::thread::current().id() == parser
                && matches!(diagnostic.severity(), DiagnosticSeverity::Error);
            is_ours
                && errors
                    .lock()
                    .map(|mut errors| errors.push(diagnostic.to_string()))
                    .is_ok()
        }
    });
    let converted = melior::ir::Module::parse(context, &text);
    context.detach_diagnostic_handler(handler);
    converted.ok_or_else(|| {
        let mut messages = errors
            .lock()
            .map(|errors| errors.clone())
            .unwrap_or_default();
        if !context.allow_unregistered_dialects() {
            messages.push(
                "Triton's dialects need `Context::set_allow_unregistered_dialects(true)`".into(),
            );
        }
        Error::Mlir(messages.join("; "))
    })
}

/// A copy of `module` in `session`, verified by aref.
///
/// `options` is a [`Release`](aref::Release), or [`ParseOptions`] to detect one or to keep ops of other dialects.
pub fn from_mlir(
    session: &Session,
    module: &melior::ir::Module<'_>,
    options: impl Into<ParseOptions>,
) -> Result<aref::Module, Error> {
    import(session, module.as_operation(), &options.into())
}

pub(crate) fn import(
    session: &Session,
    module: OperationRef<'_, '_>,
    options: &ParseOptions,
) -> Result<aref::Module, Error> {
    let flags = OperationPrintingFlags::new()
        .print_generic_operation_form()
        .enable_debug_info(true, false)
        .use_local_scope();
    let text = module
        .to_string_with_flags(flags)
        .map_err(|error| Error::Mlir(error.to_string()))?;
    let source = Source::new("<mlir>", mlir_compat::from_mlir(&text));
    Ok(session
        .parse(&source, options)
        .map_err(Diagnostic::from)?
        .module)
}
