//! Ops that apply a region to elements.
//!
//! A region of plain arithmetic is run on many elements at once, since those ops never look at their types' shapes.

use aref_dialects::{arith, tt};
use aref_ir::decl::Traits;
use aref_ir::{Block, Region};

use super::Interpreter;
use crate::error::Result;
use crate::plan::Kind;
use crate::value::{Strided, Tensor, split_at_axis};

/// A region that takes scalars and gives scalars.
#[derive(Clone, Copy)]
struct Function {
    entry: Block,
    is_elementwise: bool,
}

impl Interpreter<'_, '_> {
    /// Neighbours are combined pair by pair, so the order of the elements is kept.
    pub(super) fn reduce(&mut self, op: tt::Reduce) -> Result {
        let m = self.m;
        let (combiner, mut inputs) = (
            self.function(op.combine_op_region(m))?,
            self.tensors(op.srcs(m))?.into_vec(),
        );
        let [outer, mut length, inner] =
            split_at_axis(&self.shape(op.srcs(m)[0]), op.axis(m) as usize);
        while length % 2 == 0 {
            length /= 2;
            let half = |first| {
                gather_all(
                    &inputs,
                    &Strided::new(first * inner, [(outer * length, 2 * inner), (inner, 1)]),
                )
            };
            inputs = self.map(
                combiner,
                [half(0), half(1)].concat(),
                outer * length * inner,
            )?;
        }
        let slice = |index| {
            gather_all(
                &inputs,
                &Strided::new(index * inner, [(outer, length * inner), (inner, 1)]),
            )
        };
        let mut totals = slice(0);
        for index in 1..length {
            totals = self.map(combiner, [totals, slice(index)].concat(), outer * inner)?;
        }
        self.give_all(totals)
    }

    pub(super) fn scan(&mut self, op: tt::Scan) -> Result {
        let m = self.m;
        let (combiner, inputs) = (
            self.function(op.combine_op_region(m))?,
            self.tensors(op.srcs(m))?,
        );
        let [outer, length, inner] = split_at_axis(&self.shape(op.srcs(m)[0]), op.axis(m) as usize);
        let mut prefixes: Vec<Vec<Tensor>> = Vec::with_capacity(length);
        for step in 0..length {
            let index = if op.reverse(m) {
                length - 1 - step
            } else {
                step
            };
            let slice = gather_all(
                &inputs,
                &Strided::new(index * inner, [(outer, length * inner), (inner, 1)]),
            );
            prefixes.push(match prefixes.last() {
                Some(prefix) => {
                    self.map(combiner, [prefix.clone(), slice].concat(), outer * inner)?
                }
                None => slice,
            });
        }
        if op.reverse(m) {
            prefixes.reverse();
        }
        let interleave = Strided::new(0, [(outer, inner), (length, outer * inner), (inner, 1)]);
        self.give_all(gather_all(
            &concat_each(&prefixes, outer * inner),
            &interleave,
        ))
    }

    /// The region takes `pack` neighbours of each input, and gives as many of each result.
    pub(super) fn map_elementwise(&mut self, op: tt::MapElementwise) -> Result {
        let m = self.m;
        let (function, inputs) = (
            self.function(op.scalar_op_region(m))?,
            self.tensors(op.srcs(m))?,
        );
        let (len, pack) = (self.len(op.srcs(m)[0]), op.pack(m) as usize);
        if len % pack != 0 {
            return Err(self.unsupported());
        }
        let packs = len / pack;
        let members = |input: Tensor| {
            (0..pack).map(move |member| input.gather(&Strided::new(member, [(packs, pack)])))
        };
        let outputs = self.map(
            function,
            inputs.into_iter().flat_map(members).collect(),
            packs,
        )?;
        let interleave = Strided::new(0, [(packs, 1), (pack, packs)]);
        self.give_all(
            outputs
                .chunks(pack)
                .map(|members| Tensor::concat(members, packs).gather(&interleave)),
        )
    }

    fn function(&self, region: Region) -> Result<Function> {
        let m = self.m;
        let entry = m.entry(region).ok_or_else(|| self.unsupported())?;
        let is_elementwise = |op| match self.plan.ops[op].kind {
            _ if m.results(op).any(|result| m.ty(result).is_tensor()) => false,
            Kind::Arith(arith::AnyOp::Constant(_)) => true,
            _ => m.has(op, Traits::ELEMENTWISE) || m.has(op, Traits::RETURN_LIKE),
        };
        Ok(Function {
            entry,
            is_elementwise: m.ops(entry).all(is_elementwise),
        })
    }

    /// Applies `function` to each of the `len` elements of `arguments`.
    fn map(
        &mut self,
        function: Function,
        arguments: Vec<Tensor>,
        len: usize,
    ) -> Result<Vec<Tensor>> {
        if function.is_elementwise {
            return self.apply(function.entry, arguments);
        }
        let apply = |index| {
            self.apply(
                function.entry,
                arguments.iter().map(|argument| argument.pick(&[index])),
            )
        };
        Ok(concat_each(
            &(0..len).map(apply).collect::<Result<Vec<_>>>()?,
            1,
        ))
    }
}

fn gather_all(tensors: &[Tensor], map: &Strided) -> Vec<Tensor> {
    tensors.iter().map(|tensor| tensor.gather(map)).collect()
}

/// Joins the first tensors of all `rows`, then the second ones, and so on. Each has `len` elements.
fn concat_each(rows: &[Vec<Tensor>], len: usize) -> Vec<Tensor> {
    let column = |index: usize| {
        Tensor::concat(
            &Vec::from_iter(rows.iter().map(|row| row[index].clone())),
            len,
        )
    };
    (0..rows[0].len()).map(column).collect()
}
