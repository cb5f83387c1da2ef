//! Arrays in global memory.

use std::fmt;
use std::str::FromStr;

use aref_ir::FloatKind;

use crate::value::{Data, Element, zero_extend};

/// How many elements are converted at a time, so that no second copy of an array is needed.
pub(crate) const BATCH: usize = 1 << 14;

/// The type of an [`Array`]'s elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F8E4M3FN,
    F8E5M2,
    BF16,
    F16,
    F32,
    F64,
}

impl DataType {
    /// Each type, with its names here and in numpy, and what a kernel sees. In the order of the variants.
    const ALL: [(Self, &str, &str, Element); 15] = [
        (Self::Bool, "i1", "bool", Element::Int(1)),
        (Self::I8, "i8", "int8", Element::Int(8)),
        (Self::I16, "i16", "int16", Element::Int(16)),
        (Self::I32, "i32", "int32", Element::Int(32)),
        (Self::I64, "i64", "int64", Element::Int(64)),
        (Self::U8, "u8", "uint8", Element::Int(8)),
        (Self::U16, "u16", "uint16", Element::Int(16)),
        (Self::U32, "u32", "uint32", Element::Int(32)),
        (Self::U64, "u64", "uint64", Element::Int(64)),
        (
            Self::F8E4M3FN,
            "f8E4M3FN",
            "float8_e4m3fn",
            Element::Float(FloatKind::F8E4M3FN),
        ),
        (
            Self::F8E5M2,
            "f8E5M2",
            "float8_e5m2",
            Element::Float(FloatKind::F8E5M2),
        ),
        (
            Self::BF16,
            "bf16",
            "bfloat16",
            Element::Float(FloatKind::BF16),
        ),
        (Self::F16, "f16", "float16", Element::Float(FloatKind::F16)),
        (Self::F32, "f32", "float32", Element::Float(FloatKind::F32)),
        (Self::F64, "f64", "float64", Element::Float(FloatKind::F64)),
    ];

    /// The bytes that one element takes.
    pub fn size(self) -> usize {
        self.element().size()
    }

    pub(crate) fn element(self) -> Element {
        Self::ALL[self as usize].3
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(
            self,
            Self::Bool | Self::U8 | Self::U16 | Self::U32 | Self::U64
        )
    }

    /// Whether a kernel may see an array of this type as one of `element`s.
    ///
    /// The floats that `.npy` lacks travel as unsigned integers, and Triton passes some booleans as bytes.
    pub(crate) fn carries(self, element: Element) -> bool {
        match (self.element(), element) {
            (own, _) if own == element => true,
            (_, Element::Float(FloatKind::F16 | FloatKind::F32 | FloatKind::F64)) => false,
            (_, Element::Float(_)) => {
                self.is_unsigned() && self != Self::Bool && self.size() == element.size()
            }
            (Element::Int(1 | 8), Element::Int(1 | 8)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL[*self as usize].1)
    }
}

/// Reads a name such as `f16` or `float16`.
impl FromStr for DataType {
    type Err = ArrayError;

    fn from_str(text: &str) -> Result<Self, ArrayError> {
        let mut types = Self::ALL.iter();
        match types
            .find(|(_, name, in_numpy, _)| name.eq_ignore_ascii_case(text) || *in_numpy == text)
        {
            Some(&(data_type, ..)) => Ok(data_type),
            None => Err(ArrayError::UnknownType(text.into())),
        }
    }
}

/// Why an [`Array`] could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArrayError {
    /// No [`DataType`] has this name.
    #[error("the element type {0} is none of {names}", names = DataType::ALL.map(|row| row.1).join(", "))]
    UnknownType(String),
    /// Its memory cannot be had.
    #[error("an array of shape {0:?} is too large")]
    TooLarge(Vec<usize>),
    /// The data is not as long as the shape says.
    #[error("its shape needs {needed} bytes, but there are {found}")]
    WrongSize {
        /// What the shape and the type make.
        needed: usize,
        /// What was given.
        found: usize,
    },
    /// The header of a `.npy` file cannot be read.
    #[error("it is not a .npy file: {0}")]
    NotNpy(std::io::Error),
    /// The data of a `.npy` file cannot be read.
    #[error(transparent)]
    Read(std::io::Error),
}

/// An array in row-major order.
#[derive(Clone, PartialEq, Eq)]
pub struct Array {
    data_type: DataType,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// An array with these little-endian bytes.
    pub fn from_bytes(
        data_type: DataType,
        shape: &[usize],
        bytes: Vec<u8>,
    ) -> Result<Self, ArrayError> {
        let (needed, found) = (size_of(data_type, shape)?, bytes.len());
        if needed != found {
            return Err(ArrayError::WrongSize { needed, found });
        }
        Ok(Self {
            data_type,
            shape: shape.into(),
            bytes,
        })
    }

    /// An array with these values, rounded to the type.
    pub fn from_values(
        data_type: DataType,
        shape: &[usize],
        values: impl IntoIterator<Item = f64>,
    ) -> Result<Self, ArrayError> {
        let (mut bytes, mut values) = (reserve(data_type, shape)?, values.into_iter().peekable());
        let element = data_type.element();
        while values.peek().is_some() {
            let batch = values.by_ref().take(BATCH);
            bytes.extend(element.encode(&match element {
                Element::Int(_) => Data::Int(batch.map(|value| value as i128 as i64).collect()),
                Element::Float(_) => Data::F64(batch.collect()),
            }));
        }
        Self::from_bytes(data_type, shape, bytes)
    }

    /// An array of zeros.
    pub fn zeros(data_type: DataType, shape: &[usize]) -> Result<Self, ArrayError> {
        let mut bytes = reserve(data_type, shape)?;
        bytes.resize(size_of(data_type, shape)?, 0);
        Self::from_bytes(data_type, shape, bytes)
    }

    /// An array that depends only on `seed`. Floats are standard normal, and integers uniform from 0 to 99.
    pub fn random(data_type: DataType, shape: &[usize], seed: u64) -> Result<Self, ArrayError> {
        let mut random = fastrand::Rng::with_seed(seed);
        let next = |_| match data_type.element() {
            Element::Int(_) => random.u8(0..100).into(),
            Element::Float(_) => {
                let radius = (-2.0 * libm::log(1.0 - random.f64())).sqrt();
                radius * libm::cos(std::f64::consts::TAU * random.f64())
            }
        };
        let len = size_of(data_type, shape)? / data_type.size();
        Self::from_values(data_type, shape, (0..len).map(next))
    }

    /// The type of its elements.
    pub fn data_type(&self) -> DataType {
        self.data_type
    }

    /// The sizes of its axes.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its elements, little-endian.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// Its elements. Only integers beyond 2^53 are rounded.
    pub fn to_values(&self) -> Vec<f64> {
        let element = self.data_type.element();
        match element.decode(&self.bytes) {
            Data::Int(values) if self.data_type.is_unsigned() => values
                .iter()
                .map(|&value| zero_extend(value, element.width()) as f64)
                .collect(),
            data => data.to_f64(),
        }
    }
}

/// Such as `f16[256, 448]`.
impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.data_type, self.shape)
    }
}

pub(crate) fn size_of(data_type: DataType, shape: &[usize]) -> Result<usize, ArrayError> {
    // An empty array's strides must fit too.
    let bound = shape.iter().try_fold(data_type.size(), |size, &axis| {
        size.checked_mul(axis.max(1))
    });
    match bound.filter(|&bound| (bound as u64) < crate::memory::MAX_ARRAY_SIZE) {
        Some(_) => Ok(data_type.size() * shape.iter().product::<usize>()),
        None => Err(ArrayError::TooLarge(shape.into())),
    }
}

/// Room for the bytes of an array.
pub(crate) fn reserve(data_type: DataType, shape: &[usize]) -> Result<Vec<u8>, ArrayError> {
    let mut bytes = Vec::new();
    match bytes.try_reserve_exact(size_of(data_type, shape)?) {
        Ok(()) => Ok(bytes),
        Err(_) => Err(ArrayError::TooLarge(shape.into())),
    }
}
