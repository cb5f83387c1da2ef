//! Types.

use aref_ir::syntax::ReaderExt;
use aref_ir::{
    Attr, AttrKind, DYNAMIC, FloatKind, MemRefType, Result, Signedness, Type, TypeKind,
    WideFloatKind,
};

use super::Parser;
use super::aliases::Aliased;

/// How far to look for the end of a type or a dictionary that may have been read before.
pub(super) const LONGEST_REMEMBERED: usize = 4096;
/// MLIR's own limit.
const WIDEST_INTEGER: u32 = (1 << 24) - 1;

impl<'a> Parser<'a> {
    pub(super) fn peek_type(&self) -> bool {
        match self.peek_keyword() {
            Some(word) => {
                scalar(word).is_some()
                    || matches!(word, "tensor" | "vector" | "memref" | "complex" | "tuple")
            }
            None => matches!(self.byte(), b'!' | b'('),
        }
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        match self.byte() {
            b'i' if self.eat("i32") => Ok(self.context().i32()),
            b'!' | b't' | b'm' => self.remembering_type(Self::fresh_type),
            _ => self.fresh_type(),
        }
    }

    /// Looks the type at the cursor up by its text, and calls `read` only if that is new.
    #[inline]
    pub(super) fn remembering_type(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let Some(text) = self.bracketed_text() else {
            return read(self);
        };
        if let Some(known) = self.known_types.get(text) {
            let ty = known.value.clone();
            self.charge(known.cost)?;
            self.advance(text.len());
            return Ok(ty);
        }
        let end = self.offset + text.len();
        let measured = self.measured(read)?;
        let ty = measured.value.clone();
        // Brackets in a string or a comment may have misled the guess.
        if self.previous_end == end {
            self.known_types.insert(text, measured);
        }
        Ok(ty)
    }

    /// A guess at the text of the `name<...>` at the cursor, from its brackets alone.
    #[inline]
    fn bracketed_text(&self) -> Option<&'a str> {
        let open = match self.byte() {
            b'<' => self.offset,
            _ => self.end_of_run(self.offset + 1, super::cursor::is_suffix_byte),
        };
        if self.byte_at(open) != b'<' || !self.aliases.is_outermost() {
            return None;
        }
        let window = &self.text.as_bytes()[open..self.text.len().min(open + LONGEST_REMEMBERED)];
        let mut depth = 0;
        let close = memchr::memchr2_iter(b'<', b'>', window).find(|&at| {
            depth += if window[at] == b'<' { 1 } else { -1 };
            depth == 0
        })?;
        Some(&self.text[self.offset..=open + close])
    }

    fn fresh_type(&mut self) -> Result<Type> {
        if self.byte() == b'!'
            && let Some(Aliased::Type(ty)) = self.alias_use()?
        {
            return Ok(ty);
        }
        let kind = self.nested(|parser| match parser.byte() {
            b'!' => parser.dialect_type_kind(),
            b'(' => parser.function_type(),
            _ => parser.builtin_type(),
        })?;
        Ok(self.context().ty(kind))
    }

    fn function_type(&mut self) -> Result<TypeKind> {
        let inputs = self.delimited("(", ")", Self::ty)?.into();
        self.expect("->")?;
        Ok(TypeKind::Function {
            inputs,
            results: self.result_types()?.into(),
        })
    }

    fn builtin_type(&mut self) -> Result<TypeKind> {
        if !self.peek_type() {
            return Err(self.expected("a type"));
        }
        let word = self.keyword("a type")?;
        if let Some(kind) = scalar(word) {
            return Ok(kind);
        }
        if word == "tuple" {
            return Ok(TypeKind::Tuple(self.delimited("<", ">", Self::ty)?.into()));
        }
        self.expect("<")?;
        let kind = match word {
            "complex" => TypeKind::Complex(self.element_type()?),
            "tensor" if self.eat("*") => {
                self.expect_x()?;
                TypeKind::UnrankedTensor(self.element_type()?)
            }
            "tensor" => TypeKind::Tensor {
                shape: self.dimensions()?.into(),
                element: self.element_type()?,
                encoding: self.further_attr()?,
            },
            "memref" => self.memref()?.kind().clone(),
            _ => self.vector()?,
        };
        self.expect(">").map(|()| kind)
    }

    /// `, attribute`, if it comes next.
    fn further_attr(&mut self) -> Result<Option<Attr>> {
        if self.eat(",") {
            self.attr().map(Some)
        } else {
            Ok(None)
        }
    }

    /// What stands inside `vector<...>`.
    fn vector(&mut self) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while matches!(self.byte(), b'0'..=b'9' | b'?' | b'[') {
            let (start, is_scalable) = (self.offset, self.eat("["));
            match self.dimension()? {
                size @ 1.. => shape.push(size),
                _ => {
                    return Err(
                        self.error_at(start, "vector types must have positive constant sizes")
                    );
                }
            }
            if is_scalable {
                self.expect("]")?;
            }
            scalable.push(is_scalable);
            self.expect_x()?;
        }
        let (shape, element) = (shape.into(), self.element_type()?);
        Ok(if scalable.contains(&true) {
            TypeKind::ScalableVector {
                shape,
                scalable: scalable.into(),
                element,
            }
        } else {
            TypeKind::Vector { shape, element }
        })
    }

    /// What stands inside `memref<...>`.
    fn memref(&mut self) -> Result<Type> {
        let mut shape = None;
        if self.eat("*") {
            self.expect_x()?;
        } else {
            shape = Some(self.dimensions()?);
        }
        let element = self.element_type()?;
        let start = self.offset;
        let (layout, memory_space) = match (self.further_attr()?, self.further_attr()?) {
            (Some(only), None) if layout_rank(&only).is_none() => (None, Some(only)),
            both => both,
        };
        let memref = MemRefType {
            shape: shape.as_deref(),
            element: &element,
            layout: layout.as_ref(),
            memory_space: memory_space.as_ref(),
        };
        match layout_fault(memref) {
            Some(fault) => Err(self.error_at(start, fault)),
            None => Ok(self.context().memref_type(memref)),
        }
    }

    fn element_type(&mut self) -> Result<Type> {
        let start = self.offset;
        let element = self.ty()?;
        match element.kind() {
            TypeKind::Tensor { .. }
            | TypeKind::UnrankedTensor(_)
            | TypeKind::Function { .. }
            | TypeKind::Tuple(_)
            | TypeKind::None => {
                Err(self.error_at(start, format_args!("invalid element type '{element}'")))
            }
            _ => Ok(element),
        }
    }

    pub(super) fn dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        while matches!(self.byte(), b'0'..=b'9' | b'?') {
            shape.push(self.dimension()?);
            self.expect_x()?;
        }
        Ok(shape)
    }

    pub(super) fn shape(&mut self) -> Result<Vec<i64>> {
        let mut shape = vec![self.dimension()?];
        while self.byte() == b'x' {
            self.advance(1);
            shape.push(self.dimension()?);
        }
        Ok(shape)
    }

    fn dimension(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let end = self.end_of_run(self.offset, |byte| byte.is_ascii_digit());
        let size = self.text[self.offset..end]
            .parse()
            .map_err(|_| self.expected("a dimension that fits 63 bits"))?;
        self.advance_to(end);
        Ok(size)
    }

    /// An `x` that runs into what follows, as in `4xf32`.
    fn expect_x(&mut self) -> Result {
        if self.byte() != b'x' {
            return Err(self.expected("'x' in dimension list"));
        }
        self.advance(1);
        Ok(())
    }
}

/// How many dimensions a builtin layout is for.
fn layout_rank(attr: &Attr) -> Option<usize> {
    match attr.kind() {
        AttrKind::AffineMap(map) => Some(map.dimensions),
        AttrKind::Strided { strides, .. } => Some(strides.len()),
        _ => None,
    }
}

fn layout_fault(memref: MemRefType<'_>) -> Option<String> {
    let layout = memref.layout?;
    let is_of_dialect = matches!(
        layout.kind(),
        AttrKind::Dialect(_) | AttrKind::Opaque { .. } | AttrKind::OpaqueParts { .. }
    );
    match (memref.rank(), layout_rank(layout)) {
        (None, _) => Some("an unranked memref cannot have a layout".into()),
        (Some(rank), Some(other)) if rank != other => Some(format!(
            "the memref has rank {rank}, but its layout is for rank {other}"
        )),
        _ if memref.memory_space.and_then(layout_rank).is_some()
            || layout_rank(layout).is_none() && !is_of_dialect =>
        {
            Some("expected a layout and then a memory space".into())
        }
        _ => None,
    }
}

fn scalar(word: &str) -> Option<TypeKind> {
    let (signedness, digits) = match word.as_bytes() {
        b"index" => return Some(TypeKind::Index),
        b"none" => return Some(TypeKind::None),
        b"f80" => return Some(TypeKind::WideFloat(WideFloatKind::F80)),
        b"f128" => return Some(TypeKind::WideFloat(WideFloatKind::F128)),
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return FloatKind::from_name(word).map(TypeKind::Float),
    };
    digits
        .parse()
        .ok()
        .filter(|&width| width <= WIDEST_INTEGER)
        .map(|width| TypeKind::Int { width, signedness })
}
