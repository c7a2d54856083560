//! `slice`, and the arithmetic that turns one into positions.

#[cfg(feature = "full")]
use crate::{Args, Slot};
use crate::{Native, Result, Rt, Value, class, raise};

/// The payload of a `slice`. A part that was left out is `None`.
///
/// ```
/// # use tintype_core::{*, values::Slice};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let slice = Slice { start: Value::int(-2), stop: Value::NONE, step: Value::int(-3) };
/// assert!(slice.bounds(rt)?.fit(10).indices().eq([8, 5, 2]));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Native, Default)]
pub struct Slice<'r> {
    /// The first index.
    pub start: Value<'r>,
    /// The index that ends the slice and is not in it.
    pub stop: Value<'r>,
    /// The distance between indices.
    pub step: Value<'r>,
}

/// The parts of a [`Slice`] as words. Reading them can run `__index__`, so take the length after that.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    start: isize,
    stop: isize,
    /// Neither zero nor `isize::MIN`.
    step: isize,
}

/// The positions that a slice selects in a sequence of some length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The first position. If there is none and the step is positive, where items would be inserted.
    pub start: usize,
    /// The distance between positions.
    pub step: isize,
    /// How many positions there are.
    pub len: usize,
}

/// An index that may be `None`, clamped to a word.
#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(super) fn bound<'r>(rt: Rt<'r>, value: &Value<'r>, default: isize) -> Result<isize> {
    match value.as_isize() {
        Some(index) if super::HOST => Ok(index),
        _ if value.is_none() => Ok(default),
        _ => rt.index_isize(value, None),
    }
}

/// Where `index` falls in `0..=len`, counting from the end if it is negative.
#[inline]
pub(super) fn clamp(index: isize, len: usize) -> usize {
    if index < 0 { len.saturating_add_signed(index) } else { len.min(index as usize) }
}

/// The position of the item at `index`, which is `len` or more if there is none.
#[inline(always)]
pub(super) fn position(index: isize, len: usize) -> usize {
    (index as usize).wrapping_add(if index < 0 { len } else { 0 })
}

impl<'r> Slice<'r> {
    /// Converts the parts. A step of zero raises `ValueError`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn bounds(&self, rt: Rt<'r>) -> Result<Bounds> {
        let step = bound(rt, &self.step, 1)?.max(-isize::MAX);
        if step == 0 {
            return Err(raise!(rt, ValueError, "step cannot be zero"));
        }
        let first = if step < 0 { isize::MAX } else { isize::MIN };
        Ok(Bounds { start: bound(rt, &self.start, first)?, stop: bound(rt, &self.stop, !first)?, step })
    }

    /// `slice.indices`, for a length of any size.
    #[cfg(feature = "full")]
    pub(super) fn resolve(&self, rt: Rt<'r>, len: &Value<'r>) -> Result<[Value<'r>; 3]> {
        use super::range::{exact, is_less};
        let zero = &Value::int(0);
        let step = if self.step.is_none() { Value::int(1) } else { exact(rt, &self.step)? };
        if step.is(zero) {
            return Err(raise!(rt, ValueError, "step cannot be zero"));
        }
        let backwards = is_less(rt, &step, zero)?;
        let low = &Value::int(-isize::from(backwards));
        let high = &rt.binary(Slot::Add, len, low)?;
        let fit = |part: &Value<'r>, is_high: bool| {
            if part.is_none() {
                return Ok(if is_high { high } else { low }.clone());
            }
            let index = exact(rt, part)?;
            let index = &rt.binary(Slot::Add, &index, if is_less(rt, &index, zero)? { len } else { zero })?;
            let index = if is_less(rt, index, low)? { low } else { index };
            Ok(if is_less(rt, high, index)? { high } else { index }.clone())
        };
        Ok([fit(&self.start, backwards)?, fit(&self.stop, !backwards)?, step])
    }

    #[cfg(feature = "full")]
    fn parts(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.new_tuple(&[self.start.clone(), self.stop.clone(), self.step.clone()])
    }
}

impl Bounds {
    /// The positions within a sequence of `len` items.
    pub fn fit(self, len: usize) -> Span {
        // Going backwards, each bound stands for the gap after its item.
        let gap = |index: isize| match index {
            _ if self.step > 0 => clamp(index, len),
            -1 => len,
            _ => clamp(index.saturating_add(1), len),
        };
        let (start, stop) = (gap(self.start), gap(self.stop));
        let (start, distance) = if self.step > 0 {
            (start, stop.saturating_sub(start))
        } else {
            (start.saturating_sub(1), start.saturating_sub(stop))
        };
        let len = if self.step == 1 { distance } else { distance.div_ceil(self.step.unsigned_abs().max(1)) };
        Span { start, step: self.step, len }
    }
}

impl Span {
    /// The first `len` positions.
    #[inline]
    pub(super) fn first(len: usize) -> Self {
        Span { start: 0, step: 1, len }
    }

    /// The position of the selected item at `index`.
    #[inline]
    pub fn at(self, index: usize) -> usize {
        self.start.wrapping_add(index.wrapping_mul(self.step as usize))
    }

    /// The positions, in the slice's order.
    #[inline]
    pub fn indices(self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len).map(move |index| self.at(index))
    }

    /// Calls `shift(from, to)` for each later item of a sequence of `total` items, so that moving them so
    /// removes the selected ones.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(super) fn close_gaps(self, total: usize, shift: &mut dyn FnMut(usize, usize)) {
        let Some(last) = self.len.checked_sub(1) else { return };
        let first = self.start.min(self.at(last));
        let (mut next, mut removed) = (first, 0);
        for from in first..total {
            if from == next && removed < self.len {
                (next, removed) = (next.wrapping_add(self.step.unsigned_abs()), removed + 1);
            } else {
                shift(from, from - removed);
            }
        }
    }

    /// Checks that `count` items can replace the selected ones.
    pub(super) fn admit(self, rt: Rt<'_>, count: usize) -> Result<()> {
        if self.step == 1 || count == self.len {
            return Ok(());
        }
        Err(raise!(
            rt,
            ValueError,
            "attempt to assign {} items to extended slice of size {}",
            count,
            self.len
        ))
    }
}

#[class(SLICE, name = "slice")]
impl<'r> Slice<'r> {
    fn __new__(first: &Value<'r>, stop: Option<&Value<'r>>, step: Option<&Value<'r>>) -> Self {
        let (start, stop) = stop.map_or((Value::none(), first), |stop| (first, stop));
        Slice { start: start.clone(), stop: stop.clone(), step: step.unwrap_or(Value::none()).clone() }
    }

    #[cfg(feature = "full")]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "slice({r}, {r}, {r})", self.start, self.stop, self.step)
    }

    #[getter]
    fn start(&self) -> &Value<'r> {
        &self.start
    }

    #[getter]
    fn stop(&self) -> &Value<'r> {
        &self.stop
    }

    #[getter]
    fn step(&self) -> &Value<'r> {
        &self.step
    }

    #[cfg(feature = "full")]
    #[slots(Lt..=Ge)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let Some(other) = other.downcast::<Self>() else { return Ok(Value::NOT_IMPLEMENTED) };
        rt.call_slot(&self.parts(rt)?, slot, Args::one(&other.parts(rt)?))
    }

    #[cfg(feature = "full")]
    fn __hash__(&self, rt: Rt<'r>) -> Result<isize> {
        rt.hash(&self.parts(rt)?)
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    fn indices(&self, rt: Rt<'r>, len: &Value<'r>) -> Result<Value<'r>> {
        let len = super::range::exact(rt, len)?;
        if rt.index_isize(&len, None)? < 0 {
            return Err(raise!(rt, ValueError, "negative count"));
        }
        rt.new_tuple(&self.resolve(rt, &len)?)
    }
}
