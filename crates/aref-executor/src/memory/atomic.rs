//! What an atomic access or a TMA reduction makes of an element in memory.

use crate::value::{Element, read_bits, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    And,
    Or,
    Xor,
    Add,
    Max,
    Min,
    UnsignedMax,
    UnsignedMin,
    /// Counts up, and starts again from 0 after the operand.
    Increment,
    /// Counts down, and starts again from the operand after 0.
    Decrement,
    Exchange,
}

impl Update {
    /// Combines each element of `memory` with its counterpart in `operands`.
    pub fn apply(self, element: Element, memory: &mut [u8], operands: &[u8]) {
        let size = element.size();
        for (old, operand) in memory
            .chunks_exact_mut(size)
            .zip(operands.chunks_exact(size))
        {
            let new = self.combine(element, read_bits(old), read_bits(operand));
            old.copy_from_slice(&new.to_le_bytes()[..size]);
        }
    }

    fn combine(self, element: Element, old: u64, operand: u64) -> u64 {
        let signed = |bits| sign_extend(bits, element.width());
        match (self, element) {
            (Self::Add, Element::Float(kind)) => {
                kind.encode(kind.decode(old) + kind.decode(operand))
            }
            (Self::Max, Element::Float(kind)) => {
                kind.encode(kind.decode(old).max(kind.decode(operand)))
            }
            (Self::Min, Element::Float(kind)) => {
                kind.encode(kind.decode(old).min(kind.decode(operand)))
            }
            (Self::And, _) => old & operand,
            (Self::Or, _) => old | operand,
            (Self::Xor, _) => old ^ operand,
            (Self::Add, _) => old.wrapping_add(operand),
            (Self::Max, _) => signed(old).max(signed(operand)) as u64,
            (Self::Min, _) => signed(old).min(signed(operand)) as u64,
            (Self::UnsignedMax, _) => old.max(operand),
            (Self::UnsignedMin, _) => old.min(operand),
            (Self::Increment, _) if old >= operand => 0,
            (Self::Increment, _) => old + 1,
            (Self::Decrement, _) if old == 0 || old > operand => operand,
            (Self::Decrement, _) => old - 1,
            (Self::Exchange, _) => operand,
        }
    }
}
