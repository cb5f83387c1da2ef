//! The ops that read and write tensor memory, and the tokens that order them.

use aref_dialects::nvws::AsyncOp;
use aref_dialects::{arith, ttng};
use aref_ir::{Module, Op, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) enum TmemOp {
    Load(ttng::TmemLoad),
    Store(ttng::TmemStore),
    Mma(ttng::MmaV5),
}

impl TmemOp {
    pub(crate) fn of(m: &Module, op: Op) -> Option<Self> {
        let load = ttng::TmemLoad::of(m, op).map(Self::Load);
        load.or_else(|| ttng::TmemStore::of(m, op).map(Self::Store))
            .or_else(|| ttng::MmaV5::of(m, op).map(Self::Mma))
    }

    /// The buffer that its tokens are about.
    pub(crate) fn buffer(self, m: &Module) -> Value {
        match self {
            Self::Load(load) => load.src(m),
            Self::Store(store) => store.dst(m),
            Self::Mma(mma) => mma.d(m),
        }
    }

    /// The token of the access before it.
    pub(crate) fn dependency(self, m: &Module) -> Option<Value> {
        match self {
            Self::Load(load) => load.dep(m),
            Self::Store(store) => store.dep(m),
            Self::Mma(mma) => mma.acc_dep(m),
        }
    }

    pub(crate) fn token(self, m: &Module) -> Option<Value> {
        match self {
            Self::Load(load) => load.token(m),
            Self::Store(store) => store.token(m),
            Self::Mma(mma) => mma.token(m),
        }
    }

    /// Takes it out of the chain of tokens. Whatever used its token gets `replacement`.
    pub(crate) fn unchain(self, m: &mut Module, replacement: Value) {
        match self {
            Self::Load(load) => load.set_dep(m, None),
            Self::Store(store) => store.set_dep(m, None),
            Self::Mma(mma) => mma.set_acc_dep(m, None),
        }
        if let Some(token) = self.token(m) {
            m.replace_uses(token, replacement);
        }
    }

    /// What may be left running when the op returns.
    pub(crate) fn kind(self) -> AsyncOp {
        match self {
            Self::Load(_) | Self::Store(_) => AsyncOp::None,
            Self::Mma(_) => AsyncOp::Tc5Mma,
        }
    }
}

/// The value of `flag`, if it is a constant.
pub(crate) fn constant_flag(m: &Module, flag: Value) -> Option<bool> {
    arith::int_value(m, flag).map(|value| value != 0)
}
