//! What an op does to memory, worked out from its declaration.

use crate::decl::{Effect, EffectKinds, Effects, OpDecl, Traits};
use crate::{Module, Op, Walk};

/// Effects.
impl Module {
    /// The effects of `op` itself, or `None` if they are not known. One on an absent operand is left out.
    pub fn own_effects(&self, op: Op) -> Option<impl Iterator<Item = &'static Effect>> {
        let effects = match self.decl(op)?.effects {
            Effects::Unknown => return None,
            Effects::Listed(effects) => effects,
            Effects::Computed(choose) => choose(self, op),
        };
        let is_present = move |role| {
            !self.operands_in(op, role).is_empty() || !self.results_in(op, role).is_empty()
        };
        Some(
            effects
                .iter()
                .filter(move |effect| effect.role.is_none_or(is_present)),
        )
    }

    /// The kinds of effect that `op` has, with those of nested ops if it has [`Traits::RECURSIVE_EFFECTS`].
    ///
    /// It stops at the first write or unknown effect, after which the other kinds may be missing.
    #[inline]
    pub fn effect_kinds(&self, op: Op) -> EffectKinds {
        if !self.has(op, Traits::RECURSIVE_EFFECTS) {
            return self.own_effect_kinds(op);
        }
        let (mut kinds, mut walk) = (EffectKinds::empty(), Walk::new(op));
        while let Some(inner) = walk
            .next_entered(self)
            .filter(|_| !kinds.contains(EffectKinds::WRITE))
        {
            kinds |= self.own_effect_kinds(inner);
            if !self.has(inner, Traits::RECURSIVE_EFFECTS) {
                walk.skip_nested();
            }
        }
        kinds
    }

    /// Whether `op` can neither trap nor run for ever, with the ops in it if it has [`Traits::RECURSIVE_EFFECTS`].
    pub fn is_speculatable(&self, op: Op) -> bool {
        let mut walk = Walk::new(op);
        while let Some(inner) = walk.next_entered(self) {
            let is_safe = match self.decl(inner).and_then(|decl| decl.speculatable_if) {
                Some(test) => test(self, inner),
                None => self.has(inner, Traits::SPECULATABLE),
            };
            if !is_safe {
                return false;
            }
            if !self.has(inner, Traits::RECURSIVE_EFFECTS) {
                walk.skip_nested();
            }
        }
        true
    }

    /// Whether `op` may run where it would not have: it has no effects, and [is speculatable](Module::is_speculatable).
    pub fn is_pure(&self, op: Op) -> bool {
        self.is_speculatable(op) && self.effect_kinds(op).is_empty()
    }

    /// Whether `op` could go if nothing used its results: it at most reads, or allocates what it returns.
    #[inline]
    pub fn is_removable(&self, op: Op) -> bool {
        let is_pinned = self
            .decl(op)
            .is_none_or(|decl| decl.traits.intersects(Traits::TERMINATOR | Traits::SYMBOL));
        !is_pinned
            && (EffectKinds::READ | EffectKinds::ALLOCATE_RESULT).contains(self.effect_kinds(op))
    }

    /// Whether nothing uses `op` and it [is removable](Module::is_removable).
    #[inline]
    pub fn is_trivially_dead(&self, op: Op) -> bool {
        !self.has_used_result(op) && self.is_removable(op)
    }

    #[inline]
    fn own_effect_kinds(&self, op: Op) -> EffectKinds {
        if let Some(OpDecl {
            effects: Effects::Listed([]),
            ..
        }) = self.decl(op)
        {
            return EffectKinds::empty();
        }
        let Some(effects) = self.own_effects(op) else {
            return EffectKinds::all();
        };
        let allocates = |role| {
            let is_allocation =
                |effect: &Effect| effect.kind == EffectKinds::ALLOCATE && effect.role == Some(role);
            !self.results_in(op, role).is_empty()
                && self
                    .own_effects(op)
                    .is_some_and(|mut all| all.any(is_allocation))
        };
        effects.fold(EffectKinds::empty(), |kinds, effect| {
            kinds
                | if effect.role.is_some_and(allocates) {
                    EffectKinds::ALLOCATE_RESULT
                } else {
                    effect.kind
                }
        })
    }
}
