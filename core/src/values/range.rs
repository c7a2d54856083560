//! `range`, over integers of any size, and its iterator over words.

use super::int;
use crate::{Exc, Native, Obj, Result, Rt, Slot, Value, class, raise, text};
use core::cell::Cell;

/// The payload of a `range`.
#[derive(Native)]
pub struct Range<'r> {
    // All four are exact integers.
    start: Value<'r>,
    stop: Value<'r>,
    step: Value<'r>,
    len: Value<'r>,
}

/// `operator.index(value)`, never of a subclass.
pub(super) fn exact<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
    if super::HOST
        && let Some(number) = value.as_isize()
    {
        return Ok(Value::int(number));
    }
    int::binary(rt, Slot::Add, &rt.index(value)?, &Value::int(0))
}

pub(super) fn is_less<'r>(rt: Rt<'r>, a: &Value<'r>, b: &Value<'r>) -> Result<bool> {
    super::plain_order(a, b).map_or_else(|| rt.satisfies(Slot::Lt, a, b), |order| Ok(order.is_lt()))
}

impl<'r> Range<'r> {
    /// The number of items from `start` to `stop`, or `None` for a step of zero.
    #[inline]
    pub fn count(start: isize, stop: isize, step: isize) -> Option<usize> {
        let distance = if (start < stop) == (step > 0) { start.abs_diff(stop) } else { 0 };
        match step.unsigned_abs() {
            0 => None,
            1 => Some(distance),
            stride => Some(distance.div_ceil(stride)),
        }
    }

    fn new(rt: Rt<'r>, start: Value<'r>, stop: Value<'r>, step: Value<'r>) -> Result<Self> {
        let mut range = Range { start, stop, step, len: Value::int(0) };
        let Range { start, stop, step, len } = &mut range;
        if step.is(len) {
            return Err(raise!(rt, ValueError, "step cannot be zero"));
        }
        if super::HOST
            && let (Some(start), Some(stop), Some(step)) =
                (start.as_isize(), stop.as_isize(), step.as_isize())
        {
            *len = Value::word(Self::count(start, stop, step).unwrap_or(0));
        } else {
            let negated = int::binary(rt, Slot::FloorDiv, &int::binary(rt, Slot::Sub, start, stop)?, step)?;
            if is_less(rt, &negated, len)? {
                *len = int::binary(rt, Slot::Sub, len, &negated)?;
            }
        }
        Ok(range)
    }

    /// The start, the step and the number of items, if the bounds fit in a word. A VM can loop over these
    /// with no iterator.
    #[inline]
    pub fn words(&self) -> Option<(isize, isize, usize)> {
        self.stop.as_isize()?;
        Some((self.start.as_isize()?, self.step.as_isize()?, self.len.as_parts()?.1))
    }

    fn item(&self, rt: Rt<'r>, index: &Value<'r>) -> Result<Value<'r>> {
        int::binary(rt, Slot::Add, &self.start, &int::binary(rt, Slot::Mul, index, &self.step)?)
    }

    #[cfg(feature = "full")]
    fn slice(&self, rt: Rt<'r>, slice: &super::Slice<'r>) -> Result<Value<'r>> {
        let [start, stop, step] = &slice.resolve(rt, &self.len)?;
        let step = int::binary(rt, Slot::Mul, step, &self.step)?;
        Value::new(rt, Range::new(rt, self.item(rt, start)?, self.item(rt, stop)?, step)?)
    }

    /// A tuple that is equal for ranges with the same items.
    fn identity(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let mut parts = [self.len.clone(), self.start.clone(), self.step.clone()];
        if let Some(len @ 0..2) = self.len.as_isize() {
            parts.iter_mut().skip(1 + len as usize).for_each(|part| *part = Value::NONE);
        }
        rt.new_tuple(&parts)
    }
}

#[class(RANGE, name = "range")]
impl<'r> Range<'r> {
    fn __new__(
        rt: Rt<'r>,
        first: &Value<'r>,
        stop: Option<&Value<'r>>,
        step: Option<&Value<'r>>,
    ) -> Result<Self> {
        let (zero, one) = const { (&Value::int(0), &Value::int(1)) };
        let (start, stop) = stop.map_or((zero, first), |stop| (first, stop));
        Range::new(rt, exact(rt, start)?, exact(rt, stop)?, exact(rt, step.unwrap_or(one))?)
    }

    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        match self.step.as_isize() {
            Some(1) => text!(rt, "range({}, {})", self.start, self.stop),
            _ => text!(rt, "range({}, {}, {})", self.start, self.stop, self.step),
        }
    }

    fn __len__(&self, rt: Rt<'r>) -> Result<isize> {
        rt.index_isize(&self.len, Some(Exc::OverflowError))
    }

    #[cfg(feature = "full")]
    fn __bool__(&self) -> bool {
        self.len.as_isize() != Some(0)
    }

    fn __iter__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        let Some((start, step, count)) = this.words() else { return rt.iter_by_index(this.as_value()) };
        Value::new(rt, RangeIterator { next: Cell::new(start), step, remaining: Cell::new(count) })
    }

    fn __getitem__(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Value<'r>> {
        #[cfg(feature = "full")]
        if let Some(slice) = key.downcast::<super::Slice>() {
            return self.slice(rt, slice);
        }
        let (zero, mut index) = (const { &Value::int(0) }, exact(rt, key)?);
        if is_less(rt, &index, zero)? {
            index = int::binary(rt, Slot::Add, &index, &self.len)?;
        }
        if is_less(rt, &index, zero)? || !is_less(rt, &index, &self.len)? {
            return Err(raise!(rt, IndexError, "range object index out of range"));
        }
        self.item(rt, &index)
    }

    #[cfg(feature = "full")]
    fn __reversed__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.iter(&self.slice(rt, &super::Slice { step: Value::int(-1), ..Default::default() })?)
    }

    #[cfg(feature = "full")]
    fn __contains__(rt: Rt<'r>, this: &Obj<'r, Self>, item: &Value<'r>) -> Result<bool> {
        if !item.is_int() || item.class().is_heap() {
            return rt.contains(&Self::__iter__(rt, this)?, item);
        }
        let (zero, offset) = (const { &Value::int(0) }, &int::binary(rt, Slot::Sub, item, &this.start)?);
        let index = &int::binary(rt, Slot::FloorDiv, offset, &this.step)?;
        let on_step = int::binary(rt, Slot::Mod, offset, &this.step)?.is(zero);
        Ok(on_step && !is_less(rt, index, zero)? && is_less(rt, index, &this.len)?)
    }

    #[slots(Eq..=Ne)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let Some(other) = other.downcast::<Self>() else { return Ok(Value::NOT_IMPLEMENTED) };
        rt.compare(slot, &self.identity(rt)?, &other.identity(rt)?)
    }

    fn __hash__(&self, rt: Rt<'r>) -> Result<isize> {
        rt.hash(&self.identity(rt)?)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn start(&self) -> &Value<'r> {
        &self.start
    }

    #[cfg(feature = "full")]
    #[getter]
    fn stop(&self) -> &Value<'r> {
        &self.stop
    }

    #[cfg(feature = "full")]
    #[getter]
    fn step(&self) -> &Value<'r> {
        &self.step
    }
}

/// The payload of the iterator of a `range` whose bounds fit in a word.
#[derive(Native)]
pub struct RangeIterator {
    next: Cell<isize>,
    step: isize,
    remaining: Cell<usize>,
}

#[class(RANGE_ITERATOR, name = "range_iterator")]
impl RangeIterator {
    fn __iter__(this: Value<'_>) -> Value<'_> {
        this
    }

    /// The next item.
    #[inline(always)]
    #[name = "__next__"]
    pub fn step(&self) -> Option<isize> {
        self.remaining.set(self.remaining.get().checked_sub(1)?);
        Some(self.next.replace(self.next.get().wrapping_add(self.step)))
    }
}
