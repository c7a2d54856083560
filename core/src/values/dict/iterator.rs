//! The iterators of a dictionary and of its views.

use crate::{Dict, Field, Native, Obj, Result, Rt, Value, class, raise};
use core::cell::Cell;

/// What is wanted of each entry.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "full"), allow(dead_code))]
pub(super) enum Part {
    Keys,
    Values,
    Items,
}

#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(super) fn check_size(rt: Rt<'_>, dict: &Dict<'_>, expected: usize) -> Result<()> {
    if dict.len() == expected {
        Ok(())
    } else {
        Err(raise!(rt, RuntimeError, "dictionary changed during iteration"))
    }
}

#[derive(Native)]
pub(in crate::values) struct DictIterator<'r> {
    /// Empty once the end has been reached.
    dict: Field<'r>,
    position: Cell<usize>,
    /// The size that the dictionary must keep. Once it has not, one that none can have.
    size: Cell<usize>,
    remaining: Cell<usize>,
    part: Part,
    backwards: bool,
}

#[cfg(all(feature = "full", not(target_os = "none")))]
crate::values::twins! { DICT_KEYITERATOR: DICT_VALUEITERATOR "dict_valueiterator", DICT_ITEMITERATOR "dict_itemiterator", }

impl<'r> DictIterator<'r> {
    pub(super) fn start(
        rt: Rt<'r>,
        dict: &Obj<'r, Dict<'r>>,
        part: Part,
        backwards: bool,
    ) -> Result<Value<'r>> {
        let class = match part {
            #[cfg(all(feature = "full", not(target_os = "none")))]
            Part::Values => &DICT_VALUEITERATOR,
            #[cfg(all(feature = "full", not(target_os = "none")))]
            Part::Items => &DICT_ITEMITERATOR,
            _ => &DICT_KEYITERATOR,
        };
        let (position, size) = (Cell::new(if backwards { dict.end() } else { 0 }), Cell::new(dict.len()));
        let (dict, remaining) = (Field::new(dict.as_value().clone()), size.clone());
        Ok(rt
            .new_object_of(class.get(), DictIterator { dict, position, size, remaining, part, backwards })?
            .into())
    }

    #[inline]
    fn next_entry(&self, dict: &Dict<'r>) -> Option<[Value<'r>; 2]> {
        let mut position = self.position.get();
        if cfg!(feature = "full") && self.backwards {
            position = position.checked_sub(1)?;
            while dict.key_at(position).is_none() {
                position = position.checked_sub(1)?;
            }
            self.position.set(position);
        }
        let entry = dict.next_entry(&mut position);
        if !self.backwards {
            self.position.set(position);
        }
        entry
    }

    #[inline(always)]
    pub(in crate::values) fn gives_items(&self) -> bool {
        self.part == Part::Items
    }

    /// The next key and value.
    #[inline(always)]
    pub(in crate::values) fn step(&self, rt: Rt<'r>) -> Result<Option<[Value<'r>; 2]>> {
        let source = self.dict.get();
        let Some(dict) = source.as_ref().and_then(Value::downcast::<Dict>) else { return Ok(None) };
        let size = self.size.replace(usize::MAX);
        check_size(rt, dict, size)?;
        let Some(entry) = self.next_entry(dict) else {
            self.dict.clear();
            return Ok(None);
        };
        // More entries than there were at the start: some have been replaced.
        let Some(remaining) = self.remaining.get().checked_sub(1) else {
            return check_size(rt, dict, usize::MAX).map(|()| None);
        };
        self.size.set(size);
        self.remaining.set(remaining);
        Ok(Some(entry))
    }
}

#[class(DICT_KEYITERATOR, name = "dict_keyiterator")]
impl<'r> DictIterator<'r> {
    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    #[cfg_attr(target_pointer_width = "64", inline)]
    pub(in crate::values) fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        let Some(entry) = self.step(rt)? else { return Ok(None) };
        Ok(Some(match (if cfg!(feature = "full") { self.part } else { Part::Keys }, entry) {
            (Part::Keys, [item, _]) | (Part::Values, [_, item]) => item,
            (Part::Items, entry) => rt.new_pair(entry)?,
        }))
    }
}
