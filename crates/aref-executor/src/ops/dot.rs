//! Matrix products. Each is computed in `f32`, or in `f64` for doubles and integers, and rounded once.

use aref_dialects::tt::{self, ScaledFormat};
use aref_ir::scalar::Cast;
use aref_ir::{FloatKind, Op, Value};

use super::Interpreter;
use super::cast::{convert, unpack_fp4};
use crate::error::{Result, Trap};
use crate::memory::View;
use crate::value::{Data, Element, Number, Shape, Strided, Tensor};

/// A factor of a product, or a batch of them.
pub(super) struct Matrix {
    values: Tensor,
    element: Element,
    /// It may have an axis for the batch in front.
    shape: Shape,
    /// Whether `values` lists it column by column.
    is_transposed: bool,
}

impl Matrix {
    /// A transposed view is read in the order of its memory, which is much faster.
    pub fn load(view: &View, read: Op) -> Self {
        let transposed = view.dense_transpose();
        Self {
            values: transposed.as_ref().unwrap_or(view).load(read),
            element: view.element,
            shape: view.shape(),
            is_transposed: transposed.is_some(),
        }
    }

    /// The size of the batch, and the rows and columns of each matrix.
    fn sizes(&self) -> [usize; 3] {
        match self.shape[..] {
            [rows, columns] => [1, rows, columns],
            [batch, rows, columns] => [batch, rows, columns],
            _ => [0; 3],
        }
    }

    /// From one row to the next, and from one column to the next.
    fn strides(&self) -> [usize; 2] {
        let [_, rows, columns] = self.sizes();
        if self.is_transposed {
            [1, rows]
        } else {
            [columns, 1]
        }
    }

    fn in_row_major_order(&self) -> Tensor {
        let ([batch, rows, columns], [down, across]) = (self.sizes(), self.strides());
        self.values.gather(&Strided::new(
            0,
            [(batch, rows * columns), (rows, down), (columns, across)],
        ))
    }

    /// The same numbers, with integers read as unsigned.
    pub fn unsigned(self) -> Self {
        let Element::Int(width) = self.element else {
            return self;
        };
        let element = Element::Int((width + 1).min(64));
        Self {
            values: convert(Cast::Unsigned, &self.values, self.element, element),
            element,
            ..self
        }
    }

    /// The numbers that its elements stand for in `format`. Those of 4 bits are packed along the rows or the columns.
    pub fn decoded(self, format: ScaledFormat, packs_columns: bool) -> Result<Self> {
        let (values, mut shape) = (self.in_row_major_order(), self.shape);
        let element = Element::Float(match format {
            ScaledFormat::E4m3 => FloatKind::F8E4M3FN,
            ScaledFormat::E5m2 => FloatKind::F8E5M2,
            ScaledFormat::E2m3 => FloatKind::F6E2M3FN,
            ScaledFormat::E3m2 => FloatKind::F6E3M2FN,
            ScaledFormat::E2m1 => FloatKind::F4E2M1FN,
            ScaledFormat::Bf16 => FloatKind::BF16,
            ScaledFormat::Fp16 => FloatKind::F16,
            _ => return Err(Trap::unsupported("this format of a scaled factor")),
        });
        let values = match self.element {
            Element::Int(_) if format == ScaledFormat::E2m1 && shape.len() >= 2 => {
                let axis = shape.len() - 2 + usize::from(packs_columns);
                let unpacked = unpack_fp4(&values, &shape, axis);
                shape[axis] *= 2;
                unpacked
            }
            from => convert(Cast::Bits, &values, from, element),
        };
        Ok(Self {
            values,
            element: Element::Float(FloatKind::F32),
            shape,
            is_transposed: false,
        })
    }

    /// Multiplies each group of elements along K by its scale. `scales` has a row for each row of the left factor, or
    /// for each column of the right one. The factor has been [decoded](Self::decoded).
    pub fn scaled(self, scales: &Self, is_left: bool) -> Result<Self> {
        let ([batch, rows, columns], [scale_batch, count, groups]) = (self.sizes(), scales.sizes());
        let (outer, k) = if is_left {
            (rows, columns)
        } else {
            (columns, rows)
        };
        if batch == 0 || (batch, outer) != (scale_batch, count) || k % groups != 0 {
            return Err(Trap::unsupported(
                "a product whose scales do not fit its factor",
            ));
        }
        // A scale of an integer type is an exponent.
        let (cast, format) = match scales.element {
            Element::Int(_) => (Cast::Bits, FloatKind::F8E8M0FNU),
            Element::Float(_) => (Cast::Signed, FloatKind::F32),
        };
        let factors = convert(
            cast,
            &scales.in_row_major_order(),
            scales.element,
            Element::Float(format),
        );
        let mut map = Strided::dense(&[batch, outer, groups, 1]);
        (map.axes[3].size, map.axes[3].stride) = (k / groups, 0);
        let spread = factors.gather(&if is_left {
            map
        } else {
            map.permuted(&[0, 2, 3, 1])
        });
        let values = Tensor::zip(&self.values, &spread, |value: f32, scale: f32| {
            value * scale
        });
        Ok(Self {
            values: values.tainted_by(&[&self.values, &spread]),
            ..self
        })
    }

    /// For each row, or each column, of each matrix, whether it has an undefined element.
    fn undefined_lines(&self, by_rows: bool) -> Vec<bool> {
        let ([batch, rows, columns], values) = (self.sizes(), self.in_row_major_order());
        let mut lines = vec![false; batch * if by_rows { rows } else { columns }];
        for index in (0..batch * rows * columns).filter(|&index| values.is_undefined(index)) {
            let column = index / (rows * columns) * columns + index % columns;
            lines[if by_rows { index / columns } else { column }] = true;
        }
        lines
    }
}

/// `a` times `b`, plus any `addend`, as a tile of this shape and element type.
pub(super) fn product(
    a: &Matrix,
    b: &Matrix,
    addend: Option<Tensor>,
    shape: &[usize],
    element: Element,
) -> Result<Tensor> {
    let ([batch, m, k], [b_batch, b_k, n]) = (a.sizes(), b.sizes());
    let len = batch * m * n;
    if (batch, k) != (b_batch, b_k)
        || !shape.ends_with(&[m, n])
        || shape.iter().product::<usize>() != len
    {
        return Err(Trap::unsupported("a product whose shapes do not fit"));
    }
    let addend = addend.unwrap_or_else(|| Tensor::zero(element));
    // An addend that is defined is used up, so that its memory can hold the sums.
    let taint = addend.cause().map(|_| addend.clone());
    let sums = if addend.len() == len {
        addend
    } else {
        addend.expanded(len)
    };
    let data = match (a.element, b.element, sums.into_data()) {
        (.., Data::F32(sums)) if a.values.holds::<f32>() && b.values.holds::<f32>() => {
            Data::F32(multiply(a, b, sums))
        }
        (Element::Float(_), Element::Float(_), sums @ (Data::F32(_) | Data::F64(_))) => {
            Data::F64(multiply(&widened(a), &widened(b), sums.to_f64()))
        }
        // The sums of products of such integers are exact in `f64`.
        (Element::Int(..=17), Element::Int(..=17), Data::Int(sums)) => {
            let products = multiply::<f64>(&widened(a), &widened(b), vec![0.0; len]);
            let add = |(sum, product): (i64, f64)| sum.wrapping_add(product as i64);
            Data::Int(sums.into_iter().zip(products).map(add).collect())
        }
        _ => return Err(Trap::unsupported("a product of these element types")),
    };
    let mut result = Tensor::from(element.round(data));
    if let Some(cause) = a.values.cause().or(b.values.cause()) {
        let (rows, columns) = (a.undefined_lines(true), b.undefined_lines(false));
        let is_undefined =
            |index: usize| rows[index / n] || columns[index / (m * n) * n + index % n];
        result = result.with_undefined((0..len).map(is_undefined).collect(), cause);
    }
    Ok(result.tainted_by(taint.as_ref().as_slice()))
}

fn widened(matrix: &Matrix) -> Matrix {
    Matrix {
        values: matrix.values.data().to_f64().into(),
        element: Element::Float(FloatKind::F64),
        shape: matrix.shape.clone(),
        is_transposed: matrix.is_transposed,
    }
}

/// The signature of BLAS's general matrix product, with a stride for rows and one for columns.
type Gemm<T> = unsafe fn(
    usize,
    usize,
    usize,
    T,
    *const T,
    isize,
    isize,
    *const T,
    isize,
    isize,
    T,
    *mut T,
    isize,
    isize,
);

trait Multiplied: Number + From<u8> {
    const GEMM: Gemm<Self>;
}

impl Multiplied for f32 {
    const GEMM: Gemm<Self> = matrixmultiply::sgemm;
}

impl Multiplied for f64 {
    const GEMM: Gemm<Self> = matrixmultiply::dgemm;
}

/// Adds the product of each pair in the batch to `sums`.
#[expect(
    unsafe_code,
    reason = "matrixmultiply takes raw pointers, and most of a kernel's time is spent in it"
)]
fn multiply<T: Multiplied>(a: &Matrix, b: &Matrix, mut sums: Vec<T>) -> Vec<T> {
    let ([batch, m, k], [.., n]) = (a.sizes(), b.sizes());
    assert_eq!(b.sizes(), [batch, k, n]);
    let [[a_down, a_across], [b_down, b_across]] =
        [a, b].map(|factor| factor.strides().map(|stride| stride as isize));
    let (a, b, one) = (
        a.values.values::<T>(batch * m * k),
        b.values.values::<T>(batch * k * n),
        T::from(1),
    );
    for ((a, b), c) in a
        .chunks_exact(m * k)
        .zip(b.chunks_exact(k * n))
        .zip(sums.chunks_exact_mut(m * n))
    {
        let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
        // SAFETY: The chunks have m x k, k x n and m x n elements, and the strides are those of dense matrices of
        // these sizes, by rows or by columns. `c` comes from a unique borrow.
        unsafe {
            T::GEMM(
                m, k, n, one, a, a_down, a_across, b, b_down, b_across, one, c, n as isize, 1,
            )
        };
    }
    sums
}

impl Interpreter<'_, '_> {
    /// A factor in registers.
    pub(super) fn matrix(&self, value: Value) -> Result<Matrix> {
        Ok(Matrix {
            values: self.tensor(value)?,
            element: self.element(value)?,
            shape: self.shape(value),
            is_transposed: false,
        })
    }

    pub(super) fn dot(&mut self, op: tt::Dot) -> Result {
        let m = self.m;
        self.give_product(&self.matrix(op.a(m))?, &self.matrix(op.b(m))?, op.c(m))
    }

    pub(super) fn dot_scaled(&mut self, op: tt::DotScaled) -> Result {
        let m = self.m;
        let mut a = self
            .matrix(op.a(m))?
            .decoded(op.a_elem_type(m), op.lhs_k_pack(m))?;
        let mut b = self
            .matrix(op.b(m))?
            .decoded(op.b_elem_type(m), !op.rhs_k_pack(m))?;
        if let Some(scales) = op.a_scale(m) {
            a = a.scaled(&self.matrix(scales)?, true)?;
        }
        if let Some(scales) = op.b_scale(m) {
            b = b.scaled(&self.matrix(scales)?, false)?;
        }
        self.give_product(&a, &b, op.c(m))
    }

    fn give_product(&mut self, a: &Matrix, b: &Matrix, addend: Value) -> Result {
        self.give(product(
            a,
            b,
            Some(self.tensor(addend)?),
            &self.shape(addend),
            self.element(addend)?,
        )?)
    }
}
