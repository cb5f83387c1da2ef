//! Which op something is, in a form that is quick to match on.

use aref_dialects::{arith, cf, func, gluon, gpu, llvm, nvws, scf, tt, ttg, ttng, ub};
use aref_ir::{Module, Op};

use crate::error::{Result, Trap};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Its declaration says what each result computes.
    Elementwise,
    Arith(arith::AnyOp),
    Cf(cf::AnyOp),
    Func(func::AnyOp),
    Gluon(gluon::AnyOp),
    Gpu(gpu::AnyOp),
    Llvm(llvm::AnyOp),
    Nvws(nvws::AnyOp),
    Scf(scf::AnyOp),
    Tt(tt::AnyOp),
    Ttg(ttg::AnyOp),
    Ttng(ttng::AnyOp),
    Ub(ub::AnyOp),
    /// Outside the kernel and what it calls.
    Unplanned,
}

impl Kind {
    /// An op that can never be run is refused here, before any work is done.
    pub fn of(m: &Module, op: Op) -> Result<Self> {
        let kind = m.scalar_op(op, 0).map(|_| Self::Elementwise);
        let kind = kind
            .or_else(|| arith::AnyOp::of(m, op).map(Self::Arith))
            .or_else(|| tt::AnyOp::of(m, op).map(Self::Tt))
            .or_else(|| ttg::AnyOp::of(m, op).map(Self::Ttg))
            .or_else(|| ttng::AnyOp::of(m, op).map(Self::Ttng))
            .or_else(|| nvws::AnyOp::of(m, op).map(Self::Nvws))
            .or_else(|| scf::AnyOp::of(m, op).map(Self::Scf))
            .or_else(|| cf::AnyOp::of(m, op).map(Self::Cf))
            .or_else(|| func::AnyOp::of(m, op).map(Self::Func))
            .or_else(|| gluon::AnyOp::of(m, op).map(Self::Gluon))
            .or_else(|| gpu::AnyOp::of(m, op).map(Self::Gpu))
            .or_else(|| llvm::AnyOp::of(m, op).map(Self::Llvm))
            .or_else(|| ub::AnyOp::of(m, op).map(Self::Ub));
        match kind {
            Some(
                Self::Tt(tt::AnyOp::ElementwiseInlineAsm(_)) | Self::Ttg(ttg::AnyOp::InlineAsm(_)),
            ) => Err(Trap::unsupported("inline assembly")),
            Some(kind) => Ok(kind),
            None => Err(Trap::unsupported(format_args!("the op '{}'", m.name(op)))),
        }
    }

    /// Whether it lets the order of programs show, in memory or to the user.
    pub fn shows_order(self) -> bool {
        use tt::AnyOp::*;
        use ttng::AnyOp::*;
        matches!(
            self,
            Self::Tt(
                AtomicRmw(_)
                    | AtomicCas(_)
                    | AtomicLoad(_)
                    | AtomicStore(_)
                    | AtomicPoll(_)
                    | Print(_)
            ) | Self::Ttng(ClcTryCancel(_) | ClcTryCancelSync(_))
                | Self::Nvws(nvws::AnyOp::ClcTryCancel(_))
        )
    }

    /// Whether it can wait for another partition.
    pub fn may_block(self) -> bool {
        use nvws::AnyOp::{ArefGetEnter, ArefPutEnter};
        matches!(
            self,
            Self::Nvws(ArefPutEnter(_) | ArefGetEnter(_)) | Self::Ttng(ttng::AnyOp::WaitBarrier(_))
        )
    }
}
