//! Patterns: those that a pass hands to the driver, and those that an op's declaration carries.

use std::any::Any;

use aref_ir::decl::{Canonicalizer, OpDecl};
use aref_ir::{Module, Op, Result};

use crate::{Rewriter, closest};

/// A local rewrite. A closure of the shape of [`Pattern::rewrite`] is a pattern for ops of any name.
pub trait Pattern {
    /// The name of the ops that it is tried on, or `None` for all. The driver refuses a misspelt one.
    fn op_name(&self) -> Option<&str> {
        None
    }

    /// What errors call it.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }

    /// Rewrites `op` and returns `true`, or changes nothing and returns `false`. An error stops the driver.
    ///
    /// The rewriter starts out building just before `op`.
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool>;
}

impl<F: FnMut(&mut Rewriter<'_>, Op) -> Result<bool>> Pattern for F {
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        self(rewriter, op)
    }
}

/// The canonicalisation patterns of one kind of op, each with its name. [`patterns!`](crate::patterns) makes them.
#[derive(Clone, Copy, Debug)]
pub struct Canonicalizations(pub &'static [(&'static str, CanonicalizeFn)]);

/// Rewrites an op and returns `Some`, or changes nothing and returns `None`.
pub type CanonicalizeFn = fn(&mut Rewriter<'_>, Op) -> Option<()>;

impl Canonicalizer for Canonicalizations {}

impl Canonicalizations {
    /// Those that `decl` carries.
    #[inline]
    pub fn of(decl: &OpDecl) -> Self {
        let carried = decl.canonicalize.map(|patterns| patterns as &dyn Any);
        *carried
            .and_then(<dyn Any>::downcast_ref)
            .unwrap_or(&Self(&[]))
    }
}

/// One of an op's [`Canonicalizations`].
pub(super) struct Declared {
    pub(super) name: &'static str,
    pub(super) rewrite: CanonicalizeFn,
}

impl Pattern for Declared {
    fn name(&self) -> &str {
        self.name
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<bool> {
        Ok((self.rewrite)(rewriter, op).is_some())
    }
}

/// Lists functions as the argument of [`OpDecl::canonicalize`]. The first that applies to an op wins.
///
/// Each is a [`CanonicalizeFn`]. In `patterns![View: first, second; third]`, those before the semicolon take a
/// [view](crate::view) in place of the op.
///
/// ```
/// use aref_ir::Op;
/// use aref_ir::decl::{I32, OpDecl, one};
/// use aref_rewrite::{Rewriter, patterns};
///
/// const SLEEP: OpDecl = OpDecl::new("demo.sleep")
///     .operands(&[one("cycles", &I32)])
///     .canonicalize(patterns![erase_if_zero]);
///
/// fn erase_if_zero(rewriter: &mut Rewriter, op: Op) -> Option<()> {
///     let cycles = rewriter.constant(rewriter.operand_in(op, "cycles")?)?.as_int()?;
///     if cycles != 0 {
///         return None;
///     }
///     rewriter.erase(op);
///     Some(())
/// }
/// ```
#[macro_export]
macro_rules! patterns {
    ($view:ident: $($typed:path),+ $(; $($pattern:path),+)? $(,)?) => {
        &$crate::Canonicalizations(&[
            $((stringify!($typed), |rewriter, op| {
                let view = $view::of(rewriter, op)?;
                $typed(rewriter, view)
            }),)+
            $($((stringify!($pattern), $pattern)),+)?
        ])
    };
    ($($pattern:path),+ $(,)?) => {
        &$crate::Canonicalizations(&[$((stringify!($pattern), $pattern)),+])
    };
}

/// Refuses a pattern whose op name is a slip. One for another version, or for a dialect that is not loaded, is none.
pub(super) fn check_op_name(module: &Module, root: Op, pattern: &dyn Pattern) -> Result {
    let (context, registry) = (module.context(), module.context().registry());
    let Some(name) = pattern.op_name() else {
        return Ok(());
    };
    let of_any_version = || {
        let decls = registry
            .dialects()
            .iter()
            .flat_map(|dialect| dialect.all_ops());
        decls.map(|decl| decl.name)
    };
    if registry.op(name).is_some() || of_any_version().any(|known| known == name) {
        return Ok(());
    }
    let meant = closest(name, of_any_version());
    let may_be_unregistered = context.allows_unregistered() && name.contains('.');
    if !registry.covers(name) && (may_be_unregistered || meant.is_none()) {
        return Ok(());
    }
    let message = format_args!(
        "pattern '{}' is for the unknown op '{name}'",
        pattern.name()
    );
    let error = module.error(root, message);
    Err(match meant {
        Some(meant) => error.with_hint(format_args!("did you mean '{meant}'?")),
        None => error,
    })
}
