//! What [`Rt`]'s methods of like names do, with no method call for the built-in containers on a host.

use super::dict::DictIterator;
use super::sequence::{self, Sequence};
use super::slice::{Slice, position};
use super::text;
use super::{HOST, RangeIterator, SequenceIterator};
use crate::{Bytes, Dict, List, Result, Rt, Tuple, Value};
use core::cmp::Ordering;

/// The value as a sequence whose methods no script can have replaced.
#[inline(always)]
fn plain<'a, 'r>(value: &'a Value<'r>) -> Option<Sequence<'a, 'r>> {
    if HOST && !value.class().is_heap() { Sequence::of(value) } else { None }
}

/// [`Rt::len`].
#[inline]
pub fn len<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<usize> {
    match if HOST { value.plain_len() } else { None } {
        Some(len) => Ok(len),
        None => plain(value).map_or_else(|| rt.len(value), |sequence| sequence.len(rt)),
    }
}

/// `sequence[index]`, for a plain list or tuple that has that item, and on a host for `bytes` and ASCII text. The
/// index is asked for only then.
#[inline(always)]
pub fn plain_element<'r>(sequence: &Value<'r>, index: impl FnOnce() -> Option<isize>) -> Option<Value<'r>> {
    if let Some(list) = sequence.downcast_exact::<List>() {
        list.items.get(position(index()?, list.items.len()))
    } else if let Some(tuple) = sequence.downcast_exact::<Tuple>() {
        Some(tuple.items().get(position(index()?, tuple.items().len()))?.duplicate())
    } else if !HOST {
        None
    } else if let Some(text) = sequence.as_exact_str() {
        let bytes = text.is_ascii().then(|| text.as_bytes())?;
        text::single(*bytes.get(position(index()?, bytes.len()))?)
    } else {
        let bytes = sequence.downcast_exact::<Bytes>()?.items();
        Some(Value::int((*bytes.get(position(index()?, bytes.len()))?).into()))
    }
}

/// [`Rt::getitem`].
#[inline]
pub fn getitem<'r>(rt: Rt<'r>, container: &Value<'r>, key: &Value<'r>) -> Result<Value<'r>> {
    match &plain(container) {
        Some(sequence) => sequence::subscript(rt, container, sequence, key),
        None => rt.getitem(container, key),
    }
}

/// `container[slice]` with no object for the slice, or `None` unless the container is a built-in sequence.
#[inline(always)]
pub fn plain_slice<'r>(rt: Rt<'r>, container: &Value<'r>, slice: &Slice<'r>) -> Option<Result<Value<'r>>> {
    plain(container).map(|sequence| sequence::slice(rt, container, &sequence, slice))
}

/// [`Rt::contains`].
#[inline]
pub fn contains<'r>(rt: Rt<'r>, container: &Value<'r>, item: &Value<'r>) -> Result<bool> {
    if HOST && let Some(dict) = container.downcast_exact::<Dict>() {
        return dict.__contains__(rt, item);
    }
    match &plain(container) {
        Some(sequence) => sequence::contains(rt, container, sequence, item),
        None => rt.contains(container, item),
    }
}

/// [`Rt::next`].
#[inline]
pub fn next_item<'r>(rt: Rt<'r>, iterator: &Value<'r>) -> Result<Option<Value<'r>>> {
    if HOST && let Some(iterator) = iterator.downcast::<SequenceIterator>() {
        rt.tick()?;
        return iterator.step(rt);
    }
    next_of_other(rt, iterator)
}

#[cfg_attr(target_pointer_width = "64", inline(never))]
#[cfg_attr(not(target_pointer_width = "64"), inline(always))]
fn next_of_other<'r>(rt: Rt<'r>, iterator: &Value<'r>) -> Result<Option<Value<'r>>> {
    if HOST && let Some(iterator) = iterator.downcast::<RangeIterator>() {
        rt.tick()?;
        return Ok(iterator.step().map(Value::int));
    }
    if HOST && let Some(iterator) = iterator.downcast::<DictIterator>() {
        rt.tick()?;
        return iterator.__next__(rt);
    }
    rt.next(iterator)
}

/// The next key and value with no tuple for them, or `None` unless this iterates over a dictionary's items.
#[inline(always)]
pub fn next_entry<'r>(rt: Rt<'r>, iterator: &Value<'r>) -> Option<Result<Option<[Value<'r>; 2]>>> {
    iterator
        .downcast::<DictIterator>()
        .filter(|entries| entries.gives_items())
        .map(|entries| entries.step(rt))
}

#[inline(always)]
fn scalar_order<'r>(a: &Value<'r>, b: &Value<'r>) -> Option<Ordering> {
    if let (Some(a), Some(b)) = (a.as_isize(), b.as_isize()) {
        return Some(a.cmp(&b));
    }
    if let (Some(a), Some(b)) = (a.as_exact_float(), b.as_exact_float()) {
        return a.partial_cmp(&b);
    }
    let (a, b) = (a.as_exact_str()?.as_bytes(), b.as_exact_str()?.as_bytes());
    Some(a.first().cmp(&b.first()).then_with(|| a.cmp(b)))
}

/// The order of two integers, floats or strings, or of two tuples of them. `None` leaves it to [`Rt::compare`].
#[inline(always)]
pub fn plain_order<'r>(a: &Value<'r>, b: &Value<'r>) -> Option<Ordering> {
    match (a.downcast_exact::<Tuple>(), b.downcast_exact::<Tuple>()) {
        _ if !HOST => None,
        (Some(a), Some(b)) => tuple_order(a.items(), b.items()),
        _ => scalar_order(a, b),
    }
}

#[inline]
fn tuple_order<'r>(a: &[Value<'r>], b: &[Value<'r>]) -> Option<Ordering> {
    let mut orders = a.iter().zip(b).map(|(a, b)| scalar_order(a, b));
    orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
}
