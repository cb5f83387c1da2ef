//! Prints, assertions and assumptions.

use std::fmt::Write;

use aref_dialects::tt::{self, Pointer};
use aref_ir::Value;

use super::Interpreter;
use crate::error::{Result, Trap};
use crate::value::{Data, coordinates};

impl Interpreter<'_, '_> {
    pub(super) fn assert(&mut self, condition: Value, message: &str) -> Result {
        let flags = self.tensor(condition)?;
        flags.check_defined(None, "an assertion")?;
        let Some(index) = flags
            .values::<i64>(flags.len())
            .iter()
            .position(|&flag| flag == 0)
        else {
            return Ok(());
        };
        let trap = Trap::fault(format_args!("assertion failed: {message}"));
        Err(match &self.shape(condition)[..] {
            [] => trap,
            shape => trap.with_note(
                None,
                format_args!("first at element {:?}", coordinates(index, shape)),
            ),
        })
    }

    /// The compiler may have made anything of a kernel whose assumption is false.
    pub(super) fn assume(&mut self, condition: Value) -> Result {
        if self.holds(condition)? {
            return Ok(());
        }
        Err(Trap::fault("an assumption does not hold"))
    }

    /// One line for each element, as on a GPU.
    pub(super) fn print(&mut self, op: tt::Print) -> Result {
        let (m, [x, y, z]) = (self.m, self.cta.ids);
        let prefix = op.prefix(m).replace(
            |it: char| it.is_control() && !matches!(it, '\t' | '\n'),
            "\u{fffd}",
        );
        let mut lines = String::new();
        if op.args(m).is_empty() {
            _ = writeln!(lines, "pid ({x}, {y}, {z}){prefix}");
        }
        for (position, &argument) in op.args(m).iter().enumerate() {
            let is_signed = op.is_signed(m).get(position).is_some_and(|&flag| flag != 0);
            let label = if op.args(m).len() > 1 {
                format!("(operand {position}) ")
            } else {
                String::new()
            };
            let shape = self.shape(argument);
            let padded = |(at, size): (usize, &usize)| {
                format!("{at:width$}", width = (size - 1).to_string().len())
            };
            for (index, text) in self
                .spell(argument, op.hex(m), is_signed)?
                .into_iter()
                .enumerate()
            {
                let at: Vec<_> = coordinates(index, &shape)
                    .into_iter()
                    .zip(&shape)
                    .map(padded)
                    .collect();
                _ = writeln!(
                    lines,
                    "pid ({x}, {y}, {z}) idx ({}){prefix}{label}{text}",
                    at.join(", ")
                );
            }
        }
        self.cta.grid.observer.print(&lines);
        Ok(())
    }

    /// The text of each element.
    fn spell(&self, value: Value, is_hex: bool, is_signed: bool) -> Result<Vec<String>> {
        let (tensor, element) = (
            self.tensor(value)?.expanded(self.len(value)),
            self.element(value)?,
        );
        let (bits, digits) = (
            element.bits_of(tensor.data()),
            element.width().div_ceil(4) as usize,
        );
        let is_pointer = Pointer::of(self.m.ty(value).element()).is_some();
        let spell = |index: usize| match tensor.data() {
            _ if tensor.is_undefined(index) => "undefined".into(),
            _ if is_pointer => format!("{:#x}", bits[index]),
            _ if is_hex => format!("0x{:0digits$x}", bits[index]),
            Data::Int(values) if is_signed => values[index].to_string(),
            Data::Int(_) => bits[index].to_string(),
            Data::F32(values) => format!("{:.6}", values[index]).to_lowercase(),
            Data::F64(values) => format!("{:.6}", values[index]).to_lowercase(),
        };
        Ok((0..tensor.len()).map(spell).collect())
    }
}
