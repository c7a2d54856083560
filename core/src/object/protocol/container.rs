//! Length, subscripts, membership and iteration, plain and asynchronous.

use crate::object::args::Args;
use crate::object::exception::Exc;
use crate::object::field::Field;
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::value::Value;
use crate::object::vec::Vec;
use crate::{Native, class, raise};
use core::cell::Cell;

impl<'r> Rt<'r> {
    /// Raises the `TypeError` for an object that lacks a special method.
    #[cold]
    pub fn unsupported_slot(self, value: &Value<'r>, slot: Slot) -> Raised {
        let lack = match slot {
            Slot::Len => "has no len()",
            Slot::Iter | Slot::Contains => "is not iterable",
            Slot::Next => "is not an iterator",
            Slot::GetItem => "is not subscriptable",
            // In CPython a class that defines one of these two has a slot for both.
            Slot::SetItem | Slot::DelItem
                if cfg!(feature = "full")
                    && value.class().is_heap()
                    && [Slot::SetItem, Slot::DelItem]
                        .iter()
                        .any(|slot| value.class().find(self, slot.name()).is_counted()) =>
            {
                return self.no_attribute(value, slot.name());
            }
            _ => return raise!(self, TypeError, "'{t}' object does not support {}", value, slot.name()),
        };
        raise!(self, TypeError, "'{t}' object {}", value, lack)
    }

    /// Calls a special method that `this` must have, or else raises `TypeError`. With `Slot::Await`,
    /// `Slot::AIter` and `Slot::ANext` this is how a VM reaches the asynchronous suite.
    #[inline(never)]
    pub fn require_slot(self, this: &Value<'r>, slot: Slot, args: Args<'_, 'r>) -> Result<Value<'r>> {
        self.call_slot(this, slot, args)?.into_option().ok_or_else(|| self.unsupported_slot(this, slot))
    }

    /// `len(value)`.
    pub fn len(self, value: &Value<'r>) -> Result<usize> {
        self.len_if_any(value)?.ok_or_else(|| self.unsupported_slot(value, Slot::Len))
    }

    pub(super) fn len_if_any(self, value: &Value<'r>) -> Result<Option<usize>> {
        let Some(len) = self.call_slot(value, Slot::Len, Args::NONE)?.into_option() else { return Ok(None) };
        let len = if len.as_isize().is_some() { len } else { self.index(&len)? };
        if self.index_isize(&len, None)? < 0 {
            return Err(raise!(self, ValueError, "__len__() should return >= 0"));
        }
        Ok(Some(self.index_isize(&len, Some(Exc::OverflowError))? as usize))
    }

    /// `container[key]`.
    pub fn getitem(self, container: &Value<'r>, key: &Value<'r>) -> Result<Value<'r>> {
        if let Some(item) = self.call_slot(container, Slot::GetItem, Args::one(key))?.into_option() {
            return Ok(item);
        }
        #[cfg(feature = "full")]
        if container.as_type().is_some()
            && let Some(hook) = self.getattr_if_any(container, crate::name!("__class_getitem__"))?
        {
            return self.call(&hook, Args::one(key));
        }
        Err(self.unsupported_slot(container, Slot::GetItem))
    }

    /// `container[key] = value`.
    pub fn setitem(self, container: &Value<'r>, key: &Value<'r>, value: &Value<'r>) -> Result<()> {
        super::call::with_pair(key, Some(value), |args| self.require_slot(container, Slot::SetItem, args))
            .map(drop)
    }

    /// `del container[key]`.
    pub fn delitem(self, container: &Value<'r>, key: &Value<'r>) -> Result<()> {
        self.require_slot(container, Slot::DelItem, Args::one(key)).map(drop)
    }

    /// `item in container`.
    pub fn contains(self, container: &Value<'r>, item: &Value<'r>) -> Result<bool> {
        if let Some(answer) = self.call_slot(container, Slot::Contains, Args::one(item))?.into_option() {
            return self.truth(&answer);
        }
        let iterator = self.iter(container)?;
        while let Some(candidate) = self.next(&iterator)? {
            if self.equal(&candidate, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `iter(value)`.
    pub fn iter(self, value: &Value<'r>) -> Result<Value<'r>> {
        let has = |value: &Value<'r>, slot: Slot| value.class().lookup(self, slot.name()).is_some();
        match self.call_slot(value, Slot::Iter, Args::NONE)?.into_option() {
            Some(iterator) if has(&iterator, Slot::Next) => Ok(iterator),
            Some(other) => Err(self.wrong_result(Slot::Iter, &other)),
            None if has(value, Slot::GetItem) => self.iter_by_index(value),
            None => Err(self.unsupported_slot(value, Slot::Iter)),
        }
    }

    /// An iterator over `sequence[0]`, `sequence[1]` and so on, until `IndexError`.
    pub fn iter_by_index(self, sequence: &Value<'r>) -> Result<Value<'r>> {
        Ok(self
            .new_object(IndexIterator { sequence: Field::new(sequence.clone()), index: Cell::new(0) })?
            .into())
    }

    /// `next(iterator)`, or `None` at the end. It counts as a [tick](Self::tick).
    pub fn next(self, iterator: &Value<'r>) -> Result<Option<Value<'r>>> {
        self.tick()?;
        match self.require_slot(iterator, Slot::Next, Args::NONE) {
            Err(_) if self.catch(Exc::StopIteration) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Calls `visit` with each item of `iterable`.
    pub fn for_each(
        self,
        iterable: &Value<'r>,
        visit: &mut dyn FnMut(Value<'r>) -> Result<()>,
    ) -> Result<()> {
        if let Some(tuple) = iterable.downcast_exact::<crate::object::storage::Tuple>() {
            return tuple.items().iter().try_for_each(|item| visit(item.clone()));
        }
        let iterator = self.iter(iterable)?;
        while let Some(item) = self.next(&iterator)? {
            visit(item)?;
        }
        Ok(())
    }

    /// The items of `iterable`.
    pub fn collect_items(self, iterable: &Value<'r>) -> Result<Vec<'r, Value<'r>>> {
        let mut items = Vec::new();
        self.for_each(iterable, &mut |item| items.push(self, item))?;
        Ok(items)
    }
}

#[derive(Native)]
struct IndexIterator<'r> {
    /// Empty once the end has been reached.
    sequence: Field<'r>,
    index: Cell<usize>,
}

#[class(INDEX_ITERATOR, name = "iterator")]
impl<'r> IndexIterator<'r> {
    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        let Some(sequence) = self.sequence.get() else { return Ok(None) };
        let item = rt.getitem(&sequence, &Value::word(self.index.get()));
        if item.is_err() && (rt.catch(Exc::IndexError) || rt.catch(Exc::StopIteration)) {
            self.sequence.clear();
            return Ok(None);
        }
        self.index.set(self.index.get().wrapping_add(usize::from(item.is_ok())));
        item.map(Some)
    }
}
