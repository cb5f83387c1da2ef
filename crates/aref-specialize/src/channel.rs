//! Builds arefs of one buffer, and their enters and exits.

use aref_dialects::nvws::{self, AsyncOp};
use aref_dialects::ttg::{self, Layout, MemDesc, MemorySpace};
use aref_dialects::ttng;
use aref_ir::{Module, Type, Value};
use aref_rewrite::Rewriter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Put,
    Get,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Put => Self::Get,
            Self::Get => Self::Put,
        }
    }
}

/// An aref with one buffer.
pub(crate) struct Channel {
    aref: Value,
    put_view: Type,
    get_view: Type,
}

/// What an enter gives.
pub(crate) struct Slot {
    pub(crate) view: Value,
    pub(crate) token: Value,
}

impl Channel {
    /// Allocates a ring of `depth` buffers like `slot`, and makes the aref over it.
    pub(crate) fn create(rewriter: &mut Rewriter, slot: MemDesc, depth: i64) -> Self {
        let context = rewriter.context().clone();
        // Scales in tensor memory have no axis for slots.
        let shape = match Layout::of(slot.encoding) {
            Some(layout) if layout.is_scales() => slot.shape.to_vec(),
            _ => [&[depth], slot.shape].concat(),
        };
        let view = MemDesc {
            alloc_shape: &shape,
            is_mutable: true,
            ..slot
        };
        let ring = MemDesc {
            shape: &shape,
            ..view
        };
        let ring = ring.build(&context);
        let is_tensor_memory = slot.space() == Some(MemorySpace::Tensor);
        let buffer = if is_tensor_memory {
            ttng::tmem_alloc(rewriter, ring.clone(), None, None).result(rewriter)
        } else {
            ttg::local_alloc(rewriter, ring.clone(), None)
        };
        // Tensor memory changes hands to be written on both sides.
        let get_view = MemDesc {
            is_mutable: is_tensor_memory,
            ..view
        };
        Self {
            aref: nvws::aref_create(rewriter, nvws::Aref::type_of(&context, [ring]), &[buffer]),
            put_view: view.build(&context),
            get_view: get_view.build(&context),
        }
    }

    /// The allocation of the ring, if that is in shared memory.
    pub(crate) fn shared_allocation(&self, m: &Module) -> Option<ttg::LocalAlloc> {
        let create = nvws::ArefCreate::defining(m, self.aref)?;
        ttg::LocalAlloc::defining(m, *create.buffers(m).first()?)
    }

    pub(crate) fn enter(&self, rewriter: &mut Rewriter, side: Side) -> Slot {
        let (view, token) = match side {
            Side::Put => {
                let views = [self.put_view.clone()];
                let enter = nvws::aref_put_enter(rewriter, views, self.aref, None, None);
                (enter.buffers(rewriter).next(), enter.token(rewriter))
            }
            Side::Get => {
                let views = [self.get_view.clone()];
                let enter = nvws::aref_get_enter(rewriter, views, self.aref, None, None);
                (enter.buffers(rewriter).next(), enter.token(rewriter))
            }
        };
        Slot {
            view: view.expect("it was given one view"),
            token: token.expect("the enters of these releases give a token"),
        }
    }

    /// Leaves the slot of `token`, which work of these `kinds` may still be using.
    pub(crate) fn exit(
        &self,
        rewriter: &mut Rewriter,
        side: Side,
        token: Value,
        kinds: &[AsyncOp],
    ) {
        let context = rewriter.context();
        let kinds = context.array_attr(kinds.iter().map(|kind| kind.attr(context)));
        match side {
            Side::Put => nvws::aref_put_exit(rewriter, self.aref, token, None, &kinds).op(),
            Side::Get => nvws::aref_get_exit(rewriter, self.aref, token, None, &kinds).op(),
        };
    }

    /// Enters a slot and leaves it at once.
    pub(crate) fn pass(&self, rewriter: &mut Rewriter, side: Side, kinds: &[AsyncOp]) {
        let slot = self.enter(rewriter, side);
        self.exit(rewriter, side, slot.token, kinds);
    }

    /// A mutable view of the slot of `token`.
    pub(crate) fn view(&self, rewriter: &mut Rewriter, token: Value) -> Value {
        let buffer = nvws::aref_buffer(rewriter, [self.put_view.clone()], self.aref, token, None);
        rewriter.result(buffer.op(), 0)
    }
}
