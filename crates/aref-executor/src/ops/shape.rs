//! Ops that make tensors or rearrange their elements.

use aref_dialects::tt;
use aref_ir::{Attr, AttrKind, Value};

use super::Interpreter;
use crate::error::Result;
use crate::value::{Cause, Contents, Data, Element, Strided, Tensor};

impl Interpreter<'_, '_> {
    /// For an op that changes only the type.
    pub(super) fn pass_on(&mut self, source: Value) -> Result {
        self.give(self.contents(source))
    }

    pub(super) fn constant(&mut self, value: &Attr) -> Result {
        let element = self.element(self.result())?;
        self.give(Tensor::from(match value.kind() {
            AttrKind::Int { value, .. } => element.values_of([*value as u64].into_iter()),
            AttrKind::Float { bits, .. } => element.values_of([*bits].into_iter()),
            AttrKind::Dense { values, .. } => {
                element.values_of(values.iter().map(|&bits| bits as u64))
            }
            _ => return Err(self.unsupported()),
        }))
    }

    /// Leaves all results undefined.
    pub(super) fn poison(&mut self) -> Result {
        let (m, cause) = (self.m, Cause::Poison(self.op()));
        let poison = |result| match Element::of(m.ty(result)) {
            Ok(element) => Tensor::poison(element, cause).into(),
            Err(_) => Contents::Invalid(cause.reaches("an op that uses it")),
        };
        self.give_all(m.results(self.op()).map(poison))
    }

    pub(super) fn broadcast(&mut self, op: tt::Broadcast) -> Result {
        let source = op.src(self.m);
        let mut map = Strided::dense(&self.shape(source));
        for (axis, size) in map.axes.iter_mut().zip(self.shape(self.result())) {
            if axis.size != size {
                (axis.size, axis.stride) = (size, 0);
            }
        }
        self.give(self.tensor(source)?.gather(&map))
    }

    pub(super) fn transpose(&mut self, op: tt::Trans) -> Result {
        let source = op.src(self.m);
        let map = Strided::dense(&self.shape(source)).permuted(op.order(self.m));
        self.give(self.tensor(source)?.gather(&map))
    }

    pub(super) fn cat(&mut self, op: tt::Cat) -> Result {
        let (halves, len) = (
            self.tensors(&[op.lhs(self.m), op.rhs(self.m)])?,
            self.len(op.lhs(self.m)),
        );
        if self.len(self.result()) != 2 * len {
            return Err(self.unsupported());
        }
        self.give(Tensor::concat(&halves, len))
    }

    pub(super) fn join_pairs(&mut self, op: tt::Join) -> Result {
        let (halves, len) = (
            self.tensors(&[op.lhs(self.m), op.rhs(self.m)])?,
            self.len(op.lhs(self.m)),
        );
        self.give(Tensor::concat(&halves, len).gather(&Strided::new(0, [(len, 1), (2, len)])))
    }

    pub(super) fn split_pairs(&mut self, op: tt::Split) -> Result {
        let (pairs, len) = (self.tensor(op.src(self.m))?, self.len(self.result()));
        self.give_all([0, 1].map(|half| pairs.gather(&Strided::new(half, [(len, 2)]))))
    }

    /// An index that is out of range picks an undefined element.
    pub(super) fn gather(&mut self, op: tt::Gather) -> Result {
        let m = self.m;
        let indices = self.tensor(op.indices(m))?;
        let places = places_along(
            &self.shape(op.src(m)),
            &indices,
            &self.shape(op.indices(m)),
            op.axis(m) as usize,
        );
        let inside: Vec<_> = places.iter().map(|place| place.unwrap_or(0)).collect();
        let mut picked = self.tensor(op.src(m))?.pick(&inside);
        if places.contains(&None) {
            let is_outside = places.iter().map(Option::is_none).collect();
            let outside = indices
                .expanded(places.len())
                .with_undefined(is_outside, Cause::Poison(self.op()));
            picked = picked.tainted_by(&[&outside]);
        }
        self.give(picked.tainted_by(&[&indices]))
    }

    /// Values that fit no bin are not counted.
    pub(super) fn histogram(&mut self, op: tt::Histogram) -> Result {
        let m = self.m;
        let (values, len) = (self.tensor(op.src(m))?, self.len(op.src(m)));
        let mask = self
            .optional_tensor(op.mask(m))?
            .unwrap_or_else(|| Tensor::bool(true));
        let counted = Tensor::select(&mask, &values, &Tensor::int(-1));
        let element = self.element(self.result())?;
        if let Some(cause) = counted.cause() {
            return self.give(Tensor::poison(element, cause));
        }
        let mut bins = vec![0i64; self.len(self.result())];
        for &value in counted.values::<i64>(len).iter() {
            if let Some(bin) = usize::try_from(value)
                .ok()
                .and_then(|bin| bins.get_mut(bin))
            {
                *bin += 1;
            }
        }
        self.give(Tensor::from(element.round(Data::Int(bins))))
    }
}

/// For each of `indices`, the place in a tile of shape `source` that has its coordinates, but that index along `axis`.
pub(super) fn places_along(
    source: &[usize],
    indices: &Tensor,
    shape: &[usize],
    axis: usize,
) -> Vec<Option<usize>> {
    let mut map = Strided::dense(source);
    let along = map.axes[axis];
    (map.axes[axis].size, map.axes[axis].stride) = (shape[axis], 0);
    let place = |(start, &index): (usize, &i64)| {
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < along.size)?;
        Some(start + index * along.stride)
    };
    map.places()
        .into_iter()
        .zip(indices.values::<i64>(map.len()).iter())
        .map(place)
        .collect()
}
