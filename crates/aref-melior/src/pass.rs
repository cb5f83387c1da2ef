//! One of aref's pipelines as a pass of MLIR's. No panic leaves it, since one that reached C++ would abort.

use std::any::Any;
use std::ffi::CString;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use aref::{Diagnostic, ParseOptions, Pipeline, Session};
use melior::ContextRef;
use melior::ir::attribute::AttributeLike;
use melior::ir::operation::OperationLike;
use melior::ir::r#type::TypeId;
use melior::ir::{Location, OperationRef};
use melior::pass::{ExternalPass, Pass, RunExternalPass, create_external};
use mlir_sys::{
    mlirEmitError, mlirOperationGetRegion, mlirOperationRemoveAttributeByName,
    mlirOperationSetAttributeByName, mlirRegionTakeBody,
};

use crate::convert::{Error, import, to_mlir};

type WarningHandler = dyn Fn(&Diagnostic) + Send + Sync;

/// Runs a pipeline on each `builtin.module` that it is scheduled on. `.into()` makes it a [`Pass`].
///
/// If the pipeline fails or panics, the pass emits an MLIR error, fails, and leaves the module as it was.
#[derive(Clone)]
pub struct ArefPass {
    session: Arc<Session>,
    pipeline: Pipeline,
    options: ParseOptions,
    on_warning: Option<Arc<WarningHandler>>,
}

impl ArefPass {
    /// `options` say how the module is read, as for [`from_mlir`](crate::from_mlir).
    pub fn new(
        session: Arc<Session>,
        pipeline: Pipeline,
        options: impl Into<ParseOptions>,
    ) -> Self {
        Self {
            session,
            pipeline,
            options: options.into(),
            on_warning: None,
        }
    }

    /// Hands the pipeline's warnings to `handler`. MLIR's C interface can emit only errors.
    #[must_use]
    pub fn on_warning(self, handler: impl Fn(&Diagnostic) + Send + Sync + 'static) -> Self {
        Self {
            on_warning: Some(Arc::new(handler)),
            ..self
        }
    }

    fn transform(&self, module: OperationRef<'_, '_>) -> Result<(), Error> {
        let mut ours = import(&self.session, module, &self.options)?;
        let warnings = self
            .session
            .run(&self.pipeline, &mut ours)
            .map_err(Diagnostic::from)?;
        if let Some(handler) = &self.on_warning {
            warnings.iter().for_each(&**handler);
        }
        let context = module.context();
        // SAFETY: the context outlives the pass that runs in it.
        let transformed = to_mlir(unsafe { context.to_ref() }, &ours)?;
        take_over(module, transformed.as_operation());
        Ok(())
    }
}

impl<'c> RunExternalPass<'c> for ArefPass {
    fn initialize(&mut self, _: ContextRef<'c>) {}

    fn run(&mut self, module: OperationRef<'c, '_>, pass: ExternalPass<'_>) {
        let error = match catch_unwind(AssertUnwindSafe(|| self.transform(module))) {
            Ok(Ok(())) => return,
            Ok(Err(Error::Aref(diagnostic))) => diagnostic,
            Ok(Err(other)) => Diagnostic::error(other),
            Err(panic) => {
                Diagnostic::error(format_args!("aref panicked: {}", panic_message(&*panic)))
            }
        };
        emit(module, &error);
        pass.signal_failure();
    }
}

impl From<ArefPass> for Pass {
    fn from(pass: ArefPass) -> Self {
        /// MLIR tells passes apart by an address, which must be a multiple of eight.
        #[repr(align(8))]
        struct Identity(
            #[expect(dead_code, reason = "it gives the static an address of its own")] u8,
        );
        static IDENTITY: Identity = Identity(0);

        let summary = "Run a pipeline of aref's";
        create_external(
            pass,
            TypeId::create(&IDENTITY),
            "ArefPass",
            "aref",
            summary,
            "builtin.module",
            &[],
        )
    }
}

/// Gives `target` the body and the attributes of `source`, which is left without a body.
fn take_over(target: OperationRef<'_, '_>, source: OperationRef<'_, '_>) {
    let stale: Vec<_> = target.attributes().map(|(name, _)| name).collect();
    // SAFETY: both are modules of one context, and so have one region. A pass may change the op that it runs on, and
    // `source` is ours alone.
    unsafe {
        mlirRegionTakeBody(
            mlirOperationGetRegion(target.to_raw(), 0),
            mlirOperationGetRegion(source.to_raw(), 0),
        );
        for name in stale {
            mlirOperationRemoveAttributeByName(target.to_raw(), name.as_string_ref().to_raw());
        }
        for (name, value) in source.attributes() {
            mlirOperationSetAttributeByName(
                target.to_raw(),
                name.as_string_ref().to_raw(),
                value.to_raw(),
            );
        }
    }
}

/// Emits `error` with its notes, at its origin or else at `module`.
fn emit(module: OperationRef<'_, '_>, error: &Diagnostic) {
    let context = module.context();
    let mut message = error.message().to_owned();
    let location = match (error.origin(), error.position()) {
        (Some(origin), _) => {
            // SAFETY: the context outlives the pass that runs in it.
            Location::new(
                unsafe { context.to_ref() },
                &origin.file,
                origin.line as usize,
                origin.column as usize,
            )
        }
        (None, position) => {
            // The text that the position is in was never seen by the user, so its line is quoted.
            _ = position
                .map(|position| write!(message, "\nnote: in {}", position.line_text().trim()));
            module.location()
        }
    };
    error
        .notes()
        .iter()
        .for_each(|note| _ = write!(message, "\nnote: {}", note.message()));
    let message = CString::new(message.replace('\0', "\\00")).unwrap_or_default();
    // SAFETY: the message is a C string that outlives the call.
    unsafe { mlirEmitError(location.to_raw(), message.as_ptr()) }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
