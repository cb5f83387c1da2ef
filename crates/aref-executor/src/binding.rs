//! How the arguments of a launch fit a kernel's parameters.

use aref_dialects::tt::{Pointer, TensorDesc};
use aref_ir::{Module, Op, Type, Value};

use crate::Launch;
use crate::error::{Result, Trap};
use crate::launch::Argument;
use crate::memory::{Descriptor, address_of};
use crate::value::{Contents, Data, Element, Strided, Tensor, sign_extend};

/// The value of one parameter, in a form that threads can share.
pub(crate) enum Bound {
    Scalar(Data),
    Descriptor(Descriptor),
}

impl Bound {
    fn int(value: i64) -> Self {
        Self::Scalar(Data::Int(vec![value]))
    }

    pub fn contents(&self) -> Contents {
        match self {
            Self::Scalar(data) => Tensor::from(data.clone()).into(),
            Self::Descriptor(descriptor) => descriptor.clone().into(),
        }
    }
}

/// A launch, as one kernel sees it.
pub(crate) struct Binding {
    /// One for each parameter.
    pub values: Vec<Bound>,
    /// What to call each array, and the type that the first parameter to point to it gives its elements.
    pub arrays: Vec<(String, Element)>,
}

/// A parameter that takes an argument, with the shape and stride parameters that it supplies.
struct Parameter<'m> {
    name: Option<&'m str>,
    ty: &'m Type,
    /// For a descriptor, its rank.
    rank: Option<usize>,
    supplied: Vec<Supplied>,
}

/// A parameter that a descriptor's array supplies.
#[derive(Clone, Copy)]
enum Supplied {
    Size(usize),
    Stride(usize),
    PadsWithNan,
    RoundsToTf32,
}

impl Launch {
    pub(crate) fn bind(&self, m: &Module, kernel: Op, parameters: &[Value]) -> Result<Binding> {
        let parameters = group_parameters(m, parameters);
        let explain = |trap: Trap| trap.at(kernel).with_note(None, signature(&parameters));
        if parameters.len() != self.arguments.len() {
            return Err(explain(Trap::launch(format_args!(
                "wrong arguments: the kernel takes {}, but the launch has {}",
                parameters.len(),
                self.arguments.len()
            ))));
        }
        let mut values = Vec::new();
        let mut arrays = vec![None; self.arrays.len()];
        for (position, (parameter, argument)) in parameters.iter().zip(&self.arguments).enumerate()
        {
            let name = match parameter.name {
                Some(name) => format!("argument {position} ({name})"),
                None => format!("argument {position}"),
            };
            let element = Element::of(pointee(parameter.ty).unwrap_or(parameter.ty));
            let element = element.map_err(|trap| trap.at(kernel))?;
            if let Err(problem) = self.bind_one(parameter, element, argument, &mut values) {
                return Err(explain(Trap::launch(format_args!(
                    "wrong arguments: {name} {problem}"
                ))));
            }
            if let Argument::Array(array, _) = argument {
                arrays[*array].get_or_insert((name, element));
            }
        }
        let describe = |(index, seen): (usize, Option<_>)| {
            seen.unwrap_or_else(|| {
                (
                    format!("array {index}"),
                    self.arrays[index].data_type().element(),
                )
            })
        };
        Ok(Binding {
            values,
            arrays: arrays.into_iter().enumerate().map(describe).collect(),
        })
    }

    /// Appends the values of `parameter`, or says what is wrong with `argument`.
    fn bind_one(
        &self,
        parameter: &Parameter,
        element: Element,
        argument: &Argument,
        values: &mut Vec<Bound>,
    ) -> std::result::Result<(), String> {
        let Some(pointee) = pointee(parameter.ty) else {
            if parameter.ty.shape().is_some() {
                return Err("is a tensor, which no launch can pass".into());
            }
            values.push(Bound::Scalar(scalar(parameter.ty, element, argument)?));
            return Ok(());
        };
        let Argument::Array(index, window) = argument else {
            return Err(format!("must be an array of {pointee}, not a number"));
        };
        let array = &self.arrays[*index];
        if !array.data_type().carries(element) {
            return Err(format!(
                "must be an array of {pointee}, not of {}",
                array.data_type()
            ));
        }
        let size = element.size();
        if window.offset > array.bytes().len() / size {
            return Err(format!(
                "starts at element {}, past the end of its array",
                window.offset
            ));
        }
        let base = address_of(*index) + (window.offset * size) as i64;
        let Some(rank) = parameter.rank else {
            values.push(Bound::int(base));
            return Ok(());
        };

        let own_axes = || {
            Strided::dense(array.shape())
                .axes
                .iter()
                .map(|axis| (axis.size, axis.stride))
                .collect()
        };
        let axes = window.axes.clone().unwrap_or_else(own_axes);
        if axes.len() != rank {
            return Err(format!("must have {rank} axes, not {}", axes.len()));
        }
        values.push(match TensorDesc::of(parameter.ty) {
            Some(_) => Bound::Descriptor(Descriptor {
                base,
                shape: axes.iter().map(|axis| axis.0 as i64).collect(),
                strides: axes
                    .iter()
                    .map(|axis| axis.1.wrapping_mul(size) as i64)
                    .collect(),
                pads_with_nan: window.pads_with_nan,
                offsets: Default::default(),
            }),
            None => Bound::int(base),
        });
        values.extend(parameter.supplied.iter().map(|&supplied| {
            Bound::int(match supplied {
                Supplied::Size(axis) => axes[axis].0 as i64,
                Supplied::Stride(axis) => axes[axis].1 as i64,
                Supplied::PadsWithNan => -i64::from(window.pads_with_nan),
                Supplied::RoundsToTf32 => 0,
            })
        }));
        Ok(())
    }
}

fn scalar(ty: &Type, element: Element, argument: &Argument) -> std::result::Result<Data, String> {
    match (element, argument) {
        (_, Argument::Array(..)) => Err(format!("must be a number of type {ty}, not an array")),
        (Element::Float(_), &Argument::Float(value)) => Ok(element.round(Data::F64(vec![value]))),
        (Element::Float(_), &Argument::Int(value)) => {
            Ok(element.round(Data::F64(vec![value as f64])))
        }
        (Element::Int(_), Argument::Float(value)) => {
            Err(format!("must be an integer, not {value:?}"))
        }
        // The IR does not say whether an integer is signed.
        (Element::Int(width), &Argument::Int(value))
            if (-(1 << (width - 1))..1 << width).contains(&value) =>
        {
            Ok(Data::Int(vec![sign_extend(value as u64, width)]))
        }
        (Element::Int(_), Argument::Int(value)) => {
            Err(format!("must fit {ty}, and {value} does not"))
        }
    }
}

/// The element type of the array that a parameter of type `ty` takes.
fn pointee(ty: &Type) -> Option<&Type> {
    let of_descriptor = || TensorDesc::of(ty).map(|descriptor| descriptor.element);
    Pointer::of(ty)
        .map(|pointer| pointer.pointee)
        .or_else(of_descriptor)
}

fn group_parameters<'m>(m: &'m Module, mut values: &[Value]) -> Vec<Parameter<'m>> {
    let mut parameters = Vec::new();
    while let [first, rest @ ..] = values {
        let (ty, name) = (m.ty(*first), m.name_in(m.value_loc(*first)));
        let widths =
            |values: &[Value]| Vec::from_iter(values.iter().map(|&value| m.ty(value).int_width()));
        let (rank, supplied) = match TensorDesc::of(ty).map(|descriptor| descriptor.shape.len()) {
            Some(rank) => {
                let following = widths(&rest[..rest.len().min(2 * rank)]);
                (Some(rank), supplied_by(rank, None, &following))
            }
            None => {
                let is_part = |&&value: &&Value| {
                    let own = m.name_in(m.value_loc(value));
                    name.is_some() && own.and_then(|own| own.split('.').next()) == name
                };
                let parts = widths(&rest[..rest.iter().take_while(is_part).count()]);
                let supplied = supplied_by(parts.len() / 4, Some(parts.len() % 4), &parts);
                ((!supplied.is_empty()).then_some(parts.len() / 4), supplied)
            }
        };
        values = &rest[supplied.len()..];
        parameters.push(Parameter {
            name,
            ty,
            rank,
            supplied,
        });
    }
    parameters
}

/// What the integer parameters of these `widths` are, if they are those that Triton puts after a descriptor.
///
/// For a GPU with no TMA, the descriptor itself becomes a pointer, sizes, strides and some `flags`.
fn supplied_by(rank: usize, flags: Option<usize>, widths: &[Option<u32>]) -> Vec<Supplied> {
    let extents = |size_width| {
        let sizes = (0..rank).map(move |axis| (Supplied::Size(axis), Some(size_width)));
        sizes.chain((0..rank).map(|axis| (Supplied::Stride(axis), Some(64))))
    };
    let mut expected = Vec::new();
    if let Some(flags) = flags {
        expected.extend(extents(64));
        expected.extend(
            [Supplied::PadsWithNan, Supplied::RoundsToTf32]
                .map(|flag| (flag, Some(1)))
                .into_iter()
                .take(flags),
        );
    }
    expected.extend(extents(32));
    let (supplied, expected): (Vec<_>, Vec<_>) = expected.into_iter().unzip();
    if rank > 0 && expected == widths {
        supplied
    } else {
        Vec::new()
    }
}

/// Such as `the kernel takes (a: f16 array of rank 2, n: i32)`.
fn signature(parameters: &[Parameter]) -> String {
    let describe = |Parameter { name, ty, rank, .. }: &Parameter| {
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        match (pointee(ty), rank) {
            (Some(pointee), Some(rank)) => format!("{name}{pointee} array of rank {rank}"),
            (Some(pointee), None) => format!("{name}{pointee} array"),
            (None, _) => format!("{name}{ty}"),
        }
    };
    let parameters: Vec<_> = parameters.iter().map(describe).collect();
    format!("the kernel takes ({})", parameters.join(", "))
}
