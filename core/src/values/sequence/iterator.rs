//! The iterators of sequences.

use super::Sequence;
use crate::values::{HOST, text};
use crate::{Field, Native, Result, Rt, StaticType, Value, class};
use core::cell::Cell;

/// The payload of the iterator of a `list`, a `tuple`, a `str`, `bytes` or a `bytearray`.
#[derive(Native)]
pub struct SequenceIterator<'r> {
    /// Empty once the end has been reached.
    source: Field<'r>,
    /// In a `str` it counts bytes.
    position: Cell<usize>,
    step: isize,
}

#[class(LIST_ITERATOR, name = "list_iterator")]
impl<'r> SequenceIterator<'r> {
    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    /// The next item.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[name = "__next__"]
    pub fn step(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        if HOST && let Some(item) = self.source.list_item(self.position.get()) {
            self.position.set(self.following());
            return Ok(Some(item));
        }
        self.step_any(rt)
    }
}

#[cfg(all(feature = "full", not(target_os = "none")))]
crate::values::twins! { LIST_ITERATOR:
    LIST_REVERSEITERATOR "list_reverseiterator",
    TUPLE_ITERATOR "tuple_iterator",
    STR_ITERATOR "str_iterator",
    STR_ASCII_ITERATOR "str_ascii_iterator",
    BYTES_ITERATOR "bytes_iterator",
    BYTEARRAY_ITERATOR "bytearray_iterator",
}

impl<'r> SequenceIterator<'r> {
    #[cfg_attr(target_pointer_width = "64", inline(never))]
    fn step_any(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        let Some(source) = &self.source.get() else { return Ok(None) };
        let mut position = self.position.get();
        let item = match &Sequence::of(source) {
            Some(Sequence::Str(string)) => text::character_at(rt, string, &mut position)?,
            Some(sequence) => sequence.get(core::mem::replace(&mut position, self.following())),
            None => None,
        };
        self.position.set(position);
        if item.is_none() {
            self.source.clear();
        }
        Ok(item)
    }

    #[inline(always)]
    fn following(&self) -> usize {
        self.position.get().wrapping_add_signed(self.step)
    }

    fn start(
        rt: Rt<'r>,
        class: &'static StaticType,
        this: &Value<'r>,
        first: usize,
        step: isize,
    ) -> Result<Value<'r>> {
        let iterator =
            SequenceIterator { source: Field::new(this.clone()), position: Cell::new(first), step };
        Ok(rt.new_object_of(class.get(), iterator)?.into())
    }

    /// An iterator over a list of `len` items, from the last.
    #[cfg(feature = "full")]
    pub(in crate::values) fn backwards(rt: Rt<'r>, list: &Value<'r>, len: usize) -> Result<Value<'r>> {
        let class = core::cfg_select! {
            target_os = "none" => &LIST_ITERATOR,
            _ => &LIST_REVERSEITERATOR,
        };
        Self::start(rt, class, list, len.wrapping_sub(1), -1)
    }
}

pub(super) fn forwards<'r>(rt: Rt<'r>, this: &Value<'r>, sequence: &Sequence<'_, 'r>) -> Result<Value<'r>> {
    let class = core::cfg_select! {
        all(feature = "full", not(target_os = "none")) => match sequence {
            Sequence::List(_) => &LIST_ITERATOR,
            Sequence::Tuple(_) => &TUPLE_ITERATOR,
            Sequence::Str(text) if text.is_ascii() => &STR_ASCII_ITERATOR,
            Sequence::Str(_) => &STR_ITERATOR,
            Sequence::Bytes(_) => &BYTES_ITERATOR,
            Sequence::ByteArray(_) => &BYTEARRAY_ITERATOR,
        },
        _ => (sequence, &LIST_ITERATOR).1,
    };
    SequenceIterator::start(rt, class, this, 0, 1)
}
