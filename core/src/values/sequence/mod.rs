//! What `tuple`, `list`, `str`, `bytes` and `bytearray` have in common, written once for all five.

mod compare;
mod derive;
mod iterator;
mod repr;

pub(super) use self::compare::contains;
#[cfg(feature = "full")]
pub(super) use self::compare::{count, index};
pub(super) use self::derive::repeated_len;
pub use self::iterator::SequenceIterator;
pub(super) use self::repr::guard_repr;

#[cfg(feature = "full")]
use super::ByteArray;
use super::slice::{Slice, position};
use super::text;
use crate::{Exc, List, Raised, Result, Rt, Slot, Str, Value, raise};

/// A built-in sequence, or an instance of a subclass.
#[derive(Clone, Copy)]
pub(super) enum Sequence<'a, 'r> {
    Tuple(&'a [Value<'r>]),
    List(&'a List<'r>),
    Str(&'a Str<'r>),
    Bytes(&'a [u8]),
    #[cfg(feature = "full")]
    ByteArray(&'a ByteArray<'r>),
}

impl<'a, 'r> Sequence<'a, 'r> {
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn of(value: &'a Value<'r>) -> Option<Self> {
        let found = value.downcast::<List>().map(|list| Sequence::List(list));
        let found = found.or_else(|| value.as_tuple().map(Sequence::Tuple));
        let found = found.or_else(|| value.as_str().map(Sequence::Str));
        #[cfg(feature = "full")]
        let found = found.or_else(|| value.downcast::<ByteArray>().map(|array| Sequence::ByteArray(array)));
        found.or_else(|| value.as_bytes().map(Sequence::Bytes))
    }

    /// Whether the items are any values, and not bytes or characters.
    #[inline(always)]
    pub fn holds_values(&self) -> bool {
        matches!(self, Sequence::Tuple(_) | Sequence::List(_))
    }

    /// How many items there are, counting the bytes of a `str`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn size(&self) -> usize {
        match self {
            Sequence::Tuple(items) => items.len(),
            Sequence::List(list) => list.items.len(),
            Sequence::Str(text) => text.len(),
            Sequence::Bytes(bytes) => bytes.len(),
            #[cfg(feature = "full")]
            Sequence::ByteArray(array) => array.len(),
        }
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn len(&self, rt: Rt<'r>) -> Result<usize> {
        if let Sequence::Str(string) = self { text::length(rt, string) } else { Ok(self.size()) }
    }

    /// The item at a position, of any sequence but a `str`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn get(&self, position: usize) -> Option<Value<'r>> {
        let byte = match self {
            Sequence::Tuple(items) => return items.get(position).map(Value::duplicate),
            Sequence::List(list) => return list.items.get(position),
            Sequence::Str(_) => None,
            Sequence::Bytes(bytes) => bytes.get(position).copied(),
            #[cfg(feature = "full")]
            Sequence::ByteArray(array) => array.get(position),
        };
        byte.map(|byte| Value::int(byte.into()))
    }

    /// Lends the items of a tuple or a list to `body`, which must not call, allocate or drop.
    #[inline(always)]
    pub fn with_values<R>(&self, body: impl FnOnce(&[Value<'r>]) -> R) -> R {
        match self {
            Sequence::List(list) => list.items.with(|items| body(items)),
            Sequence::Tuple(items) => body(items),
            _ => body(&[]),
        }
    }

    /// The bytes of a `str` or of `bytes`.
    #[inline]
    fn bytes(&self) -> &'a [u8] {
        match self {
            Sequence::Str(text) => text.as_bytes(),
            Sequence::Bytes(bytes) => bytes,
            _ => &[],
        }
    }
}

#[cfg_attr(target_pointer_width = "64", inline(always))]
fn receiver<'a, 'r>(rt: Rt<'r>, this: &'a Value<'r>, slot: Slot) -> Result<Sequence<'a, 'r>> {
    Sequence::of(this).ok_or_else(|| rt.unsupported_slot(this, slot))
}

/// The slots that take no argument: `Repr`, `Len` and `Iter`.
#[cfg_attr(target_pointer_width = "64", inline)]
pub(super) fn inspect<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
    let sequence = &receiver(rt, this, slot)?;
    match slot {
        Slot::Len => sequence.len(rt).map(Value::word),
        Slot::Iter => iterator::forwards(rt, this, sequence),
        _ => repr::repr(rt, this, sequence),
    }
}

/// The slots that take one: `Add`, `Mul`, `RMul`, the comparisons, `Contains` and `GetItem`.
#[inline(never)]
pub(super) fn combine<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
    let sequence = &receiver(rt, this, slot)?;
    match slot {
        Slot::GetItem => subscript(rt, this, sequence, other),
        Slot::Add => derive::concatenate(rt, this, sequence, other),
        Slot::Mul | Slot::RMul => derive::repeat(rt, this, sequence, other),
        Slot::Contains => contains(rt, this, sequence, other).map(Value::bool),
        _ => compare::compare(rt, this, sequence, other, slot),
    }
}

/// Converts a subscript that is not a slice.
#[inline]
pub(super) fn index_of<'r>(rt: Rt<'r>, key: &Value<'r>) -> Result<isize> {
    key.as_isize().map_or_else(|| rt.index_isize(key, Some(Exc::IndexError)), Ok)
}

#[cold]
pub(super) fn out_of_range<'r>(rt: Rt<'r>, this: &Value<'r>) -> Raised {
    raise!(rt, IndexError, "{t} index out of range", this)
}

#[inline(always)]
pub(super) fn slice<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    sequence: &Sequence<'_, 'r>,
    slice: &Slice<'r>,
) -> Result<Value<'r>> {
    let span = slice.bounds(rt)?.fit(sequence.len(rt)?);
    derive::select(rt, this, sequence, span)
}

#[inline]
pub(super) fn subscript<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    sequence: &Sequence<'_, 'r>,
    key: &Value<'r>,
) -> Result<Value<'r>> {
    if let Some(key) = key.downcast::<Slice>() {
        return slice(rt, this, sequence, key);
    }
    let index = index_of(rt, key)?;
    let position = if index < 0 { position(index, sequence.len(rt)?) } else { index as usize };
    let item = match sequence {
        Sequence::Str(string) => text::character_at(rt, string, &mut text::offset(rt, string, position)?)?,
        _ => sequence.get(position),
    };
    item.ok_or_else(|| out_of_range(rt, this))
}
