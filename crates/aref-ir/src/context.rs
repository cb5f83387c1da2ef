//! What a module is read against, and the maker of its types and attributes.

use std::sync::Arc;

use crate::attrs::wrap;
use crate::decl::{Registry, Version};
use crate::{
    Attr, AttrKind, Dictionary, FloatKind, Interner, Param, Parametric, Signedness, Type, TypeKind,
};

/// An [`Interner`] and the [`Registry`] of one version of some dialects. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Context {
    shared: Arc<Shared>,
    allows_unregistered: bool,
    is_multithreaded: bool,
    is_version_guessed: bool,
    checks_patterns: bool,
}

#[derive(Debug)]
struct Shared {
    interner: Interner,
    registry: Arc<Registry>,
    /// Held here because nearly every op needs one.
    i1: Type,
    i32: Type,
    i64: Type,
}

impl Default for Context {
    /// A context with a new interner and the builtin dialect alone.
    fn default() -> Self {
        Self::new(
            &Interner::default(),
            Arc::new(Registry::new(&[], Version::default())),
        )
    }
}

impl Context {
    /// A context that refuses dialects outside `registry`.
    pub fn new(interner: &Interner, registry: Arc<Registry>) -> Self {
        let int = |width| {
            Type(interner.types.intern(TypeKind::Int {
                width,
                signedness: Signedness::Signless,
            }))
        };
        let shared = Shared {
            interner: interner.clone(),
            registry,
            i1: int(1),
            i32: int(32),
            i64: int(64),
        };
        Self {
            shared: Arc::new(shared),
            allows_unregistered: false,
            is_multithreaded: true,
            is_version_guessed: false,
            checks_patterns: false,
        }
    }

    /// Whether to keep generic ops, types and attributes of dialects outside the registry.
    #[must_use]
    pub fn allowing_unregistered(self, allow: bool) -> Self {
        Self {
            allows_unregistered: allow,
            ..self
        }
    }

    /// See [`Context::allowing_unregistered`].
    pub fn allows_unregistered(&self) -> bool {
        self.allows_unregistered
    }

    /// Whether the functions of a large module may be verified, transformed and printed on several threads, as they are
    /// by default. The results are the same either way.
    #[must_use]
    pub fn multithreaded(self, is_multithreaded: bool) -> Self {
        Self {
            is_multithreaded,
            ..self
        }
    }

    /// See [`Context::multithreaded`].
    pub fn is_multithreaded(&self) -> bool {
        self.is_multithreaded
    }

    /// Whether every run of the greedy driver checks that patterns and folders report their changes truly. It is slow.
    #[must_use]
    pub fn checking_patterns(self, checks_patterns: bool) -> Self {
        Self {
            checks_patterns,
            ..self
        }
    }

    /// See [`Context::checking_patterns`].
    pub fn checks_patterns(&self) -> bool {
        self.checks_patterns
    }

    /// Marks its version as a guess from a text, which other versions may fit as well.
    #[must_use]
    pub fn with_guessed_version(self, is_version_guessed: bool) -> Self {
        Self {
            is_version_guessed,
            ..self
        }
    }

    /// See [`Context::with_guessed_version`].
    pub fn is_version_guessed(&self) -> bool {
        self.is_version_guessed
    }

    /// Where its types and attributes live.
    #[inline]
    pub fn interner(&self) -> &Interner {
        &self.shared.interner
    }

    /// Its dialects.
    #[inline]
    pub fn registry(&self) -> &Registry {
        &self.shared.registry
    }

    /// The version of its dialects.
    #[inline]
    pub fn version(&self) -> Version {
        self.registry().version()
    }
}

/// Types.
impl Context {
    /// Any type.
    pub fn ty(&self, kind: TypeKind) -> Type {
        Type(self.interner().types.intern(kind))
    }

    /// `i1`
    pub fn i1(&self) -> Type {
        self.shared.i1.clone()
    }

    /// `i32`
    pub fn i32(&self) -> Type {
        self.shared.i32.clone()
    }

    /// `i64`
    pub fn i64(&self) -> Type {
        self.shared.i64.clone()
    }

    /// The signless integer type of this width.
    pub fn int_type(&self, width: u32) -> Type {
        match width {
            1 => self.i1(),
            32 => self.i32(),
            64 => self.i64(),
            _ => self.ty(TypeKind::Int {
                width,
                signedness: Signedness::Signless,
            }),
        }
    }

    /// `index`
    pub fn index(&self) -> Type {
        self.ty(TypeKind::Index)
    }

    /// A floating-point type.
    pub fn float_type(&self, kind: FloatKind) -> Type {
        self.ty(TypeKind::Float(kind))
    }

    /// A ranked tensor type.
    pub fn tensor_type(&self, shape: &[i64], element: Type, encoding: Option<Attr>) -> Type {
        self.ty(TypeKind::Tensor {
            shape: shape.into(),
            element,
            encoding,
        })
    }

    /// A function type.
    pub fn function_type(
        &self,
        inputs: impl Into<Box<[Type]>>,
        results: impl Into<Box<[Type]>>,
    ) -> Type {
        self.ty(TypeKind::Function {
            inputs: inputs.into(),
            results: results.into(),
        })
    }

    /// A tensor or vector like `like` that holds `element`; `element` itself if `like` is a scalar.
    pub fn with_element(&self, like: &Type, element: Type) -> Type {
        match like.kind() {
            TypeKind::Tensor {
                shape, encoding, ..
            } => self.tensor_type(shape, element, encoding.clone()),
            TypeKind::Vector { shape, .. } => self.ty(TypeKind::Vector {
                shape: shape.clone(),
                element,
            }),
            TypeKind::ScalableVector {
                shape, scalable, ..
            } => self.ty(TypeKind::ScalableVector {
                shape: shape.clone(),
                scalable: scalable.clone(),
                element,
            }),
            TypeKind::UnrankedTensor(_) => self.ty(TypeKind::UnrankedTensor(element)),
            _ => element,
        }
    }

    /// The dialect type called `name`.
    ///
    /// # Panics
    /// If the registry has no such type.
    pub fn dialect_type(&self, name: &str, params: impl Into<Box<[Param]>>) -> Type {
        let decl = self
            .registry()
            .ty(name)
            .unwrap_or_else(|| panic!("the type '{name}' is not registered"));
        self.ty(TypeKind::Dialect(Parametric::new(decl, params)))
    }
}

/// Attributes.
impl Context {
    /// Any attribute. Integers wrap to their type, and a `dense` of equal elements becomes a splat.
    pub fn attr(&self, mut kind: AttrKind) -> Attr {
        let wrap_all = |values: &mut [i64], ty: &Type| {
            values
                .iter_mut()
                .for_each(|value| *value = wrap(i128::from(*value), ty) as i64);
        };
        match &mut kind {
            AttrKind::Int { value, ty } => *value = wrap(*value, ty),
            AttrKind::DenseArray { element, values } => wrap_all(values, element),
            AttrKind::Dense { ty, values } => {
                wrap_all(values, ty.element());
                collapse_splat(values);
            }
            AttrKind::DenseAttrs { elements, .. } => collapse_splat(elements),
            _ => {}
        }
        Attr(self.interner().attrs.intern(kind))
    }

    /// `unit`
    pub fn unit_attr(&self) -> Attr {
        self.attr(AttrKind::Unit)
    }

    /// `true` or `false`
    pub fn bool_attr(&self, value: bool) -> Attr {
        self.int_attr(value, self.i1())
    }

    /// An integer, wrapped to `ty`.
    pub fn int_attr(&self, value: impl Into<i128>, ty: Type) -> Attr {
        self.attr(AttrKind::Int {
            value: value.into(),
            ty,
        })
    }

    /// An `i32`.
    pub fn i32_attr(&self, value: i64) -> Attr {
        self.int_attr(value, self.i32())
    }

    /// The float of this format that is nearest to `value`.
    pub fn float_attr(&self, value: f64, kind: FloatKind) -> Attr {
        self.attr(AttrKind::Float {
            bits: kind.encode(value),
            ty: self.float_type(kind),
        })
    }

    /// A string.
    pub fn string_attr(&self, text: &str) -> Attr {
        self.attr(AttrKind::String(text.as_bytes().into()))
    }

    /// `@name`
    pub fn symbol_attr(&self, name: &str) -> Attr {
        self.attr(AttrKind::Symbol(Box::new([name.into()])))
    }

    /// A type as a constant.
    pub fn type_attr(&self, ty: Type) -> Attr {
        self.attr(AttrKind::Type(ty))
    }

    /// `[...]`
    pub fn array_attr(&self, elements: impl IntoIterator<Item = Attr>) -> Attr {
        self.attr(AttrKind::Array(elements.into_iter().collect()))
    }

    /// `array<i32: ...>`
    pub fn i32_array_attr(&self, values: impl IntoIterator<Item = i64>) -> Attr {
        self.attr(AttrKind::DenseArray {
            element: self.i32(),
            values: values.into_iter().collect(),
        })
    }

    /// `{...}`
    pub fn dictionary_attr(&self, dictionary: Dictionary) -> Attr {
        self.attr(AttrKind::Dictionary(dictionary))
    }

    /// The dialect attribute called `name`.
    ///
    /// # Panics
    /// If the registry has no such attribute.
    pub fn dialect_attr(&self, name: &str, params: impl Into<Box<[Param]>>) -> Attr {
        let decl = self
            .registry()
            .attr(name)
            .unwrap_or_else(|| panic!("the attribute '{name}' is not registered"));
        self.attr(AttrKind::Dialect(Parametric::new(decl, params)))
    }
}

fn collapse_splat<T: Clone + PartialEq>(elements: &mut Box<[T]>) {
    if elements.len() > 1 && elements.iter().all(|element| *element == elements[0]) {
        *elements = Box::new([elements[0].clone()]);
    }
}
