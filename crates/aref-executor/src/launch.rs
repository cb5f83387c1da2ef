//! The grid and the arguments of a launch, and how they fit a kernel's parameters.

use aref_dialects::tt::{Pointer, TensorDesc};
use aref_ir::{Module, Op, Type, Value};

use crate::Array;
use crate::error::{Result, Trap};
use crate::memory::{Descriptor, address_of};
use crate::value::{Contents, Data, Element, Strided, Tensor, sign_extend};

/// A grid, the arguments of a kernel in order, and the arrays that they point to. A run changes the arrays.
#[derive(Clone, Debug)]
pub struct Launch {
    pub(crate) grid: [u32; 3],
    arguments: Vec<Argument>,
    pub(crate) arrays: Vec<Array>,
}

#[derive(Clone, Debug)]
enum Argument {
    Int(i128),
    Float(f64),
    Array(usize, Window),
}

/// The part of an array that an argument stands for. The default is all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// How many elements into the array it starts.
    pub offset: usize,
    /// For a tensor descriptor, the size and the stride in elements of each axis, in place of the array's own.
    pub axes: Option<Vec<(usize, usize)>>,
    /// Whether a tensor descriptor reads NaN outside its shape, not 0.
    pub pads_with_nan: bool,
}

impl Launch {
    /// A launch of `grid[0] * grid[1] * grid[2]` programs, with no arguments yet.
    pub fn new(grid: [u32; 3]) -> Self {
        Self {
            grid,
            arguments: Vec::new(),
            arrays: Vec::new(),
        }
    }

    /// Adds a scalar for a parameter of an integer or a float type.
    pub fn push_int(&mut self, value: impl Into<i128>) {
        self.arguments.push(Argument::Int(value.into()));
    }

    /// Adds a scalar for a parameter of a float type.
    pub fn push_float(&mut self, value: f64) {
        self.arguments.push(Argument::Float(value));
    }

    /// Adds an array for a pointer or a tensor descriptor, and returns its index in [`Launch::arrays`].
    ///
    /// For a descriptor it also supplies the shape and stride parameters that follow.
    pub fn push_array(&mut self, array: Array) -> usize {
        let index = self.add_array(array);
        self.push_window(index, Window::default());
        index
    }

    /// Adds an array to global memory without making it an argument, and returns its index.
    ///
    /// The array with index `i` lies at the address `(i + 1) << 40`.
    pub fn add_array(&mut self, array: Array) -> usize {
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    /// Adds a part of the array with this index as an argument. Several arguments may share an array.
    ///
    /// # Panics
    /// If there is no such array.
    pub fn push_window(&mut self, array: usize, window: Window) {
        assert!(array < self.arrays.len(), "the launch has no array {array}");
        self.arguments.push(Argument::Array(array, window));
    }

    /// The arrays, in the order that they were added.
    pub fn arrays(&self) -> &[Array] {
        &self.arrays
    }
}

/// The value of one parameter, in a form that threads can share.
pub(crate) enum Bound {
    Scalar(Data),
    Descriptor(Descriptor),
}

impl Bound {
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
    has_extents: bool,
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
        let Some(block) = TensorDesc::of(parameter.ty) else {
            values.push(Bound::Scalar(Data::Int(vec![base])));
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
        if axes.len() != block.shape.len() {
            return Err(format!(
                "must have {} axes, not {}",
                block.shape.len(),
                axes.len()
            ));
        }
        let (shape, strides): (Vec<_>, Vec<_>) = axes
            .iter()
            .map(|&(size, stride)| (size as i64, stride as i64))
            .unzip();
        values.push(Bound::Descriptor(Descriptor {
            base,
            shape: shape[..].into(),
            strides: strides
                .iter()
                .map(|stride| stride.wrapping_mul(size as i64))
                .collect(),
            pads_with_nan: window.pads_with_nan,
            offsets: Default::default(),
        }));
        if parameter.has_extents {
            values.extend(
                shape
                    .into_iter()
                    .chain(strides)
                    .map(|extent| Bound::Scalar(Data::Int(vec![extent]))),
            );
        }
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

/// Triton follows a descriptor of rank n with n sizes of type `i32` and n strides of type `i64`.
fn group_parameters<'m>(m: &'m Module, mut values: &[Value]) -> Vec<Parameter<'m>> {
    let mut parameters = Vec::new();
    while let [first, rest @ ..] = values {
        let rank = TensorDesc::of(m.ty(*first)).map_or(0, |descriptor| descriptor.shape.len());
        let is_extent = |(index, &value): (usize, &Value)| {
            m.ty(value).is_int(if index < rank { 32 } else { 64 })
        };
        let has_extents = rest
            .get(..2 * rank)
            .is_some_and(|extents| extents.iter().enumerate().all(is_extent));
        parameters.push(Parameter {
            name: m.name_in(m.value_loc(*first)),
            ty: m.ty(*first),
            has_extents,
        });
        values = &rest[if has_extents { 2 * rank } else { 0 }..];
    }
    parameters
}

/// Such as `the kernel takes (a: f16 array of rank 2, n: i32)`.
fn signature(parameters: &[Parameter]) -> String {
    let describe = |Parameter { name, ty, .. }: &Parameter| {
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        match (TensorDesc::of(ty), pointee(ty)) {
            (Some(block), _) => format!(
                "{name}{} array of rank {}",
                block.element,
                block.shape.len()
            ),
            (_, Some(pointee)) => format!("{name}{pointee} array"),
            _ => format!("{name}{ty}"),
        }
    };
    let parameters: Vec<_> = parameters.iter().map(describe).collect();
    format!("the kernel takes ({})", parameters.join(", "))
}
