//! The ops that the greedy driver has yet to visit: a stack that holds each op once and yields no erased one.

use aref_ir::{Module, Op, SideTable};

pub(crate) struct Worklist {
    /// Only ops inside this one are taken.
    root: Op,
    stack: Vec<Op>,
    is_queued: SideTable<Op, bool>,
}

impl Worklist {
    pub(crate) fn new(root: Op) -> Self {
        Self {
            root,
            stack: Vec::new(),
            is_queued: SideTable::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.stack.len()
    }

    /// Makes the op that was added first come out first.
    pub(crate) fn reverse(&mut self) {
        self.stack.reverse();
    }

    /// Adds `op`, then the ops around it, which an edit of `op` may have made simpler too.
    pub(crate) fn push(&mut self, module: &Module, op: Op) {
        let start = self.stack.len();
        let mut next = Some(op);
        while let Some(op) = next {
            if op == self.root {
                return;
            }
            self.push_alone(op);
            next = module.parent(op);
        }
        // They were not inside the root after all.
        for op in self.stack.drain(start..) {
            self.is_queued[op] = false;
        }
    }

    /// [`Worklist::push`] for an op inside the root, while nothing has been popped: whatever is around a queued op
    /// is then queued too.
    #[inline]
    pub(crate) fn seed(&mut self, module: &Module, op: Op) {
        let mut next = Some(op);
        while let Some(op) = next.filter(|&op| op != self.root && self.push_alone(op)) {
            next = module.parent(op);
        }
    }

    /// Adds the ops that define the operands of `op`, if they will have at most one user once `op` is gone.
    pub(crate) fn push_sources(&mut self, module: &Module, op: Op) {
        for &operand in module.operands(op) {
            let Some(source) = module.defining_op(operand) else {
                continue;
            };
            let mut others = module.users(operand).filter(|&user| user != op);
            if others
                .next()
                .is_none_or(|first| others.all(|user| user == first))
            {
                self.push(module, source);
            }
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self, module: &Module) -> Option<Op> {
        loop {
            let op = self.stack.pop()?;
            self.is_queued[op] = false;
            if !module.is_erased(op) {
                return Some(op);
            }
        }
    }

    #[inline]
    fn push_alone(&mut self, op: Op) -> bool {
        let is_new = !std::mem::replace(&mut self.is_queued[op], true);
        if is_new {
            self.stack.push(op);
        }
        is_new
    }
}
