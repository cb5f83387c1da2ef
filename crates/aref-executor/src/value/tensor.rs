//! The values of tensors and scalars. They know neither their shape nor their layout: types say those.

use std::borrow::Cow;
use std::rc::Rc;

use aref_ir::Op;

use super::{Element, Strided};
use crate::error::{Result, Trap};

/// Elements in row-major order.
///
/// An integer is sign-extended from its width, so true is -1. A float of at most 32 bits is held as the `f32` that
/// equals it.
#[derive(Clone, Debug)]
pub enum Data {
    Int(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates `$body` on the elements of `$data`, whatever their type, for data of the same type.
macro_rules! map_elements {
    ($data:expr, |$values:ident| $body:expr) => {
        match $data {
            Data::Int($values) => Data::Int($body),
            Data::F32($values) => Data::F32($body),
            Data::F64($values) => Data::F64($body),
        }
    };
}

impl Data {
    pub fn len(&self) -> usize {
        match self {
            Self::Int(values) => values.len(),
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
        }
    }

    /// The elements as `f64`s, which hold any float exactly.
    pub fn to_f64(&self) -> Vec<f64> {
        match self {
            Self::Int(values) => values.iter().map(|&value| value as f64).collect(),
            Self::F32(values) => values.iter().map(|&value| value.into()).collect(),
            Self::F64(values) => values.clone(),
        }
    }
}

/// A type in which [`Data`] holds elements.
pub trait Number: Copy + Default {
    /// The elements of `data`, if they are of this type.
    fn slice(data: &Data) -> Option<&[Self]>;
    fn data(values: Vec<Self>) -> Data;
}

macro_rules! number {
    ($($ty:ty => $variant:ident),*) => {$(
        impl Number for $ty {
            fn slice(data: &Data) -> Option<&[Self]> {
                match data {
                    Data::$variant(values) => Some(values),
                    _ => None,
                }
            }

            fn data(values: Vec<Self>) -> Data {
                Data::$variant(values)
            }
        }
    )*};
}

number!(i64 => Int, f32 => F32, f64 => F64);

/// Where undefined elements come from.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    /// The op `read` read bytes of the buffer of `allocation` that nothing had written.
    NeverWritten { read: Op, allocation: Op },
    /// This async product was used before a wait had covered it.
    NotAwaited(Op),
    /// This op gave a poison value, or one that its operands leave undefined.
    Poison(Op),
}

impl Cause {
    /// The fault of letting such an element reach `sink`, such as "a store".
    pub fn reaches(self, sink: &str) -> Trap {
        match self {
            Self::NeverWritten { read, allocation } => {
                Trap::fault(format_args!("never-written memory reaches {sink}"))
                    .with_note(read, "it is read here, before any write to it has landed")
                    .with_note(allocation, "it is allocated here")
            }
            Self::NotAwaited(product) => Trap::fault(format_args!(
                "the result of an async MMA reaches {sink} with no wait for it"
            ))
            .with_note(product, "the MMA is issued here"),
            Self::Poison(op) => Trap::fault(format_args!("an undefined value reaches {sink}"))
                .with_note(op, "it is made here"),
        }
    }
}

/// The elements of a tensor that may hold anything on a GPU. They spread to all that is computed from them.
#[derive(Debug)]
pub struct Undefined {
    /// One flag for each element of the data. At least one is set.
    pub mask: Vec<bool>,
    pub cause: Cause,
}

/// A tensor or a scalar. Data of one element stands for any number of equal ones, so a splat costs nothing.
#[derive(Clone, Debug)]
pub struct Tensor {
    data: Rc<Data>,
    undefined: Option<Rc<Undefined>>,
}

impl From<Data> for Tensor {
    fn from(data: Data) -> Self {
        Self {
            data: Rc::new(data),
            undefined: None,
        }
    }
}

impl<T: Number> From<Vec<T>> for Tensor {
    fn from(values: Vec<T>) -> Self {
        T::data(values).into()
    }
}

impl Tensor {
    pub fn int(value: i64) -> Self {
        vec![value].into()
    }

    pub fn bool(value: bool) -> Self {
        Self::int(-i64::from(value))
    }

    pub fn zero(element: Element) -> Self {
        element.values_of([0].into_iter()).into()
    }

    /// A splat that is undefined throughout.
    pub fn poison(element: Element, cause: Cause) -> Self {
        Self::zero(element).with_undefined(vec![true], cause)
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Its data, which is copied only if another tensor shares it.
    pub fn into_data(self) -> Data {
        Rc::unwrap_or_clone(self.data)
    }

    /// How many elements are held: 1 for a splat.
    pub fn len(&self) -> usize {
        self.data.len()
    }

    /// The bytes that it takes here.
    pub fn footprint(&self) -> usize {
        self.len() * if self.holds::<f32>() { 4 } else { 8 }
    }

    pub fn holds<T: Number>(&self) -> bool {
        T::slice(&self.data).is_some()
    }

    /// Its `len` elements.
    pub fn values<T: Number>(&self, len: usize) -> Cow<'_, [T]> {
        match T::slice(&self.data).expect("the verifier has checked the element type") {
            &[splat] if len != 1 => vec![splat; len].into(),
            values => values.into(),
        }
    }

    /// The same tensor with all of its `len` elements held.
    pub fn expanded(&self, len: usize) -> Self {
        if self.len() == len {
            return self.clone();
        }
        self.rearranged(&Strided::new(0, [(len, 0)]))
    }

    /// The elements that `map` picks. A splat stays one.
    pub fn gather(&self, map: &Strided) -> Self {
        if self.len() == 1 {
            return self.clone();
        }
        self.rearranged(map)
    }

    fn rearranged(&self, map: &Strided) -> Self {
        let picked = Self::from(map_elements!(self.data(), |values| map.gather(values)));
        match self.undefined() {
            Some(Undefined { mask, cause }) => picked.with_undefined(map.gather(mask), *cause),
            None => picked,
        }
    }

    /// The elements at `places`. A splat stays one.
    pub fn pick(&self, places: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], places: &[usize]) -> Vec<T> {
            places.iter().map(|&place| values[place]).collect()
        }
        if self.len() == 1 {
            return self.clone();
        }
        let picked = Self::from(map_elements!(self.data(), |values| pick(values, places)));
        match self.undefined() {
            Some(Undefined { mask, cause }) => picked.with_undefined(pick(mask, places), *cause),
            None => picked,
        }
    }

    /// The elements of `parts`, one after the other. There is at least one part, and each has `len` elements.
    pub fn concat(parts: &[Self], len: usize) -> Self {
        fn concat<T: Number>(_: &[T], parts: &[Tensor], len: usize) -> Vec<T> {
            let mut all = Vec::with_capacity(parts.len() * len);
            for part in parts {
                all.extend_from_slice(&part.values(len));
            }
            all
        }
        let all = Self::from(map_elements!(parts[0].data(), |first| concat(
            first, parts, len
        )));
        let Some(cause) = parts.iter().find_map(Self::cause) else {
            return all;
        };
        let flags = parts
            .iter()
            .flat_map(|part| (0..len).map(|i| part.is_undefined(i)));
        all.with_undefined(flags.collect(), cause)
    }

    /// For each element of `condition`, that of `yes` or that of `no`.
    pub fn select(condition: &Self, yes: &Self, no: &Self) -> Self {
        fn select<T: Number>(_: &[T], flags: &[i64], yes: &Tensor, no: &Tensor) -> Vec<T> {
            let (yes, no) = (yes.values::<T>(flags.len()), no.values::<T>(flags.len()));
            let choices = flags.iter().zip(yes.iter().zip(no.iter()));
            choices
                .map(|(&flag, (&yes, &no))| if flag != 0 { yes } else { no })
                .collect()
        }
        let flags = condition.values::<i64>(Self::common_len(&[condition, yes, no]));
        let chosen = Self::from(map_elements!(yes.data(), |values| select(
            values, &flags, yes, no
        )));
        let Some(cause) = [condition, yes, no].into_iter().find_map(Self::cause) else {
            return chosen;
        };
        let is_undefined = |i: usize| {
            condition.is_undefined(i) || if flags[i] != 0 { yes } else { no }.is_undefined(i)
        };
        chosen.with_undefined((0..flags.len()).map(is_undefined).collect(), cause)
    }

    /// `function` of each element. Like [`Tensor::zip`], it does not carry over which are undefined.
    pub fn map<T: Number, U: Number>(&self, function: impl Fn(T) -> U) -> Self {
        Vec::from_iter(self.values(self.len()).iter().map(|&value| function(value))).into()
    }

    /// `function` of each pair of elements.
    pub fn zip<T: Number, U: Number>(
        a: &Self,
        b: &Self,
        mut function: impl FnMut(T, T) -> U,
    ) -> Self {
        let len = Self::common_len(&[a, b]);
        let (a, b) = (a.values(len), b.values(len));
        Vec::from_iter(a.iter().zip(b.iter()).map(|(&a, &b)| function(a, b))).into()
    }

    /// How many elements an elementwise op on `operands` has to compute.
    pub fn common_len(operands: &[&Self]) -> usize {
        let mut lens = operands.iter().map(|operand| operand.len());
        lens.find(|&len| len != 1).unwrap_or(1)
    }
}

/// Undefined elements.
impl Tensor {
    pub fn undefined(&self) -> Option<&Undefined> {
        self.undefined.as_deref()
    }

    /// Why some of its elements are undefined, if any are.
    pub fn cause(&self) -> Option<Cause> {
        self.undefined().map(|undefined| undefined.cause)
    }

    pub fn is_undefined(&self, index: usize) -> bool {
        self.undefined()
            .is_some_and(|Undefined { mask, .. }| mask[index.min(mask.len() - 1)])
    }

    /// Says which elements are undefined, with one flag for each that is held.
    pub fn with_undefined(mut self, mask: Vec<bool>, cause: Cause) -> Self {
        self.undefined = mask
            .contains(&true)
            .then(|| Rc::new(Undefined { mask, cause }));
        self
    }

    /// Makes each element undefined whose counterpart in any of `operands` is.
    pub fn tainted_by(self, operands: &[&Self]) -> Self {
        let Some(cause) = operands.iter().find_map(|operand| operand.cause()) else {
            return self;
        };
        let len = Self::common_len(operands).max(self.len());
        let is_undefined =
            |i| self.is_undefined(i) || operands.iter().any(|operand| operand.is_undefined(i));
        self.expanded(len)
            .with_undefined((0..len).map(is_undefined).collect(), cause)
    }

    /// Fails if an element is undefined, unless `mask` leaves it out. `sink` is what it would reach.
    pub fn check_defined(&self, mask: Option<&[i64]>, sink: &str) -> Result {
        let Some(cause) = self.cause() else {
            return Ok(());
        };
        let is_used = |mask: &[i64]| (0..mask.len()).any(|i| mask[i] != 0 && self.is_undefined(i));
        if mask.is_none_or(is_used) {
            return Err(cause.reaches(sink));
        }
        Ok(())
    }
}
