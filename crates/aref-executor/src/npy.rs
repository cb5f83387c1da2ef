//! Arrays in numpy's `.npy` format.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};

use crate::array::{reserve, size_of};
use crate::value::Strided;
use crate::{Array, ArrayError, DataType};

impl Array {
    /// Reads a `.npy` file of either byte order, in C or Fortran order.
    pub fn read_npy(mut reader: impl Read) -> Result<Self, ArrayError> {
        let header = NpyHeader::from_reader(&mut reader).map_err(ArrayError::NotNpy)?;
        let unknown = || ArrayError::UnknownType(header.dtype().descr());
        let DType::Plain(described) = header.dtype() else {
            return Err(unknown());
        };
        let data_type = data_type_of(&described).ok_or_else(unknown)?;
        let shape: Vec<_> = header.shape().iter().map(|&size| size as usize).collect();

        let mut bytes = reserve(data_type, &shape)?;
        let mut data = reader.take(size_of(data_type, &shape)? as u64);
        data.read_to_end(&mut bytes).map_err(ArrayError::Read)?;
        if described.endianness() == Endianness::Big {
            bytes.chunks_mut(data_type.size()).for_each(<[u8]>::reverse);
        }
        let array = Self::from_bytes(data_type, &shape, bytes)?;
        match header.order() {
            Order::C => Ok(array),
            Order::Fortran => Self::from_bytes(data_type, &shape, in_row_major_order(&array)),
        }
    }

    /// Writes it as a `.npy` file. `bf16` and the 8-bit floats become unsigned integers of their width.
    pub fn write_npy(&self, mut writer: impl Write) -> io::Result<()> {
        let described = match self.data_type() {
            DataType::Bool => "|b1",
            DataType::I8 => "|i1",
            DataType::I16 => "<i2",
            DataType::I32 => "<i4",
            DataType::I64 => "<i8",
            DataType::U8 | DataType::F8E4M3FN | DataType::F8E5M2 => "|u1",
            DataType::U16 | DataType::BF16 => "<u2",
            DataType::U32 => "<u4",
            DataType::U64 => "<u8",
            DataType::F16 => "<f2",
            DataType::F32 => "<f4",
            DataType::F64 => "<f8",
        };
        let shape: Vec<_> = self.shape().iter().map(|&size| size as u64).collect();
        WriteOptions::new_header_only()
            .dtype(DType::Plain(described.parse().map_err(io::Error::other)?))
            .shape(&shape)
            .writer(&mut writer)
            .write_header_only()?;
        writer.write_all(self.bytes())
    }
}

/// numpy saves the floats of `ml_dtypes` as raw data.
fn data_type_of(described: &TypeStr) -> Option<DataType> {
    let name = match described.type_char() {
        TypeChar::Bool => return Some(DataType::Bool),
        TypeChar::Int => "int",
        TypeChar::Uint | TypeChar::RawData => "uint",
        TypeChar::Float => "float",
        _ => return None,
    };
    format!("{name}{}", described.size_field().checked_mul(8)?)
        .parse()
        .ok()
}

/// The bytes of an array whose first axis is the fastest.
fn in_row_major_order(array: &Array) -> Vec<u8> {
    let mut stored: Vec<_> = array.shape().iter().rev().copied().collect();
    stored.push(array.data_type().size());
    let mut map = Strided::dense(&stored);
    map.axes[..array.shape().len()].reverse();
    map.gather(array.bytes())
}
