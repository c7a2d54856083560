//! The views of a dictionary, and the iterators of it and of them.

#[cfg(feature = "full")]
use crate::Slot;
use crate::values::twins;
use crate::{Dict, Field, Native, Obj, Result, Rt, Value, class, raise};
use core::cell::Cell;

/// What is wanted of each entry.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Keys,
    Values,
    Items,
}

pub(super) fn check_size(rt: Rt<'_>, dict: &Dict<'_>, expected: usize) -> Result<()> {
    if dict.len() == expected {
        Ok(())
    } else {
        Err(raise!(rt, RuntimeError, "dictionary changed during iteration"))
    }
}

#[derive(Native)]
pub(super) struct DictIterator<'r> {
    /// Empty once the end has been reached.
    dict: Field<'r>,
    position: Cell<usize>,
    /// The size that the dictionary must keep. Once it has not, one that none can have.
    size: Cell<usize>,
    remaining: Cell<usize>,
    part: Part,
    backwards: bool,
}

#[cfg(feature = "full")]
twins! { DICT_KEYITERATOR: DICT_VALUEITERATOR "dict_valueiterator", DICT_ITEMITERATOR "dict_itemiterator", }

impl<'r> DictIterator<'r> {
    pub fn start(rt: Rt<'r>, dict: &Obj<'r, Dict<'r>>, part: Part, backwards: bool) -> Result<Value<'r>> {
        let class = match part {
            #[cfg(feature = "full")]
            Part::Values => &DICT_VALUEITERATOR,
            #[cfg(feature = "full")]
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
            position = (0..position).rfind(|&position| dict.value_at(position).is_some())?;
            self.position.set(position);
            return dict.next_entry(&mut position);
        }
        let entry = dict.next_entry(&mut position);
        self.position.set(position);
        entry
    }
}

#[class(DICT_KEYITERATOR, name = "dict_keyiterator")]
impl<'r> DictIterator<'r> {
    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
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
        Ok(Some(match (self.part, entry) {
            (Part::Keys, [item, _]) | (Part::Values, [_, item]) => item,
            (Part::Items, entry) => rt.new_tuple(&entry)?,
        }))
    }
}

#[derive(Native)]
struct View<'r> {
    dict: Obj<'r, Dict<'r>>,
    part: Part,
}

twins! { DICT_KEYS: DICT_VALUES "dict_values", DICT_ITEMS "dict_items", }

pub(super) fn view<'r>(rt: Rt<'r>, dict: &Obj<'r, Dict<'r>>, part: Part) -> Result<Value<'r>> {
    let class = match part {
        Part::Keys => &DICT_KEYS,
        Part::Values => &DICT_VALUES,
        Part::Items => &DICT_ITEMS,
    };
    Ok(rt.new_object_of(class.get(), View { dict: dict.clone(), part })?.into())
}

#[class(DICT_KEYS, name = "dict_keys")]
impl<'r> View<'r> {
    fn __len__(&self) -> usize {
        self.dict.len()
    }

    fn __iter__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        DictIterator::start(rt, &self.dict, self.part, false)
    }

    #[cfg(feature = "full")]
    fn __reversed__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        DictIterator::start(rt, &self.dict, self.part, true)
    }

    fn __repr__(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let mut is_outermost = false;
        let inside = crate::values::sequence::guard_repr(rt, this, *b"()", &mut |out| {
            is_outermost = true;
            crate::write_text!(rt, out, "{r}", rt.new_list(crate::values::list::items_of(rt, this, false)?)?)
        })?;
        if is_outermost { crate::text!(rt, "{t}{}", this, inside) } else { rt.new_str("...") }
    }

    #[cfg(feature = "full")]
    fn __contains__(&self, rt: Rt<'r>, item: &Value<'r>) -> Result<bool> {
        match (self.part, item.as_tuple()) {
            (Part::Keys, _) => self.dict.__contains__(rt, item),
            (Part::Values, _) => rt.contains(&self.__iter__(rt)?, item),
            (Part::Items, Some([key, value])) => self.dict.has_entry(rt, key, value),
            (Part::Items, _) => Ok(false),
        }
    }

    /// Keys and items compare as sets do.
    #[cfg(feature = "full")]
    #[slots(Lt..=Ge)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let other =
            other.downcast::<Self>().filter(|other| self.part != Part::Values && other.part != Part::Values);
        let Some(other) = other else { return Ok(Value::NOT_IMPLEMENTED) };
        let order = self.dict.len().cmp(&other.dict.len());
        let (small, large) = if order.is_gt() { (&**other, self) } else { (self, &**other) };
        let mut holds = if slot == Slot::Ne { Slot::Eq } else { slot }.accepts(order);
        let items = &small.__iter__(rt)?;
        while holds && let Some(item) = &rt.next(items)? {
            holds = large.__contains__(rt, item)?;
        }
        Ok(Value::bool(holds != (slot == Slot::Ne)))
    }

    #[cfg(feature = "full")]
    fn __hash__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<usize> {
        match this.part {
            Part::Values => Ok(this.as_value().id() >> 3),
            _ => Err(raise!(rt, TypeError, "unhashable type: '{t}'", this)),
        }
    }
}
