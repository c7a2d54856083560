//! `list`.

#[cfg(feature = "full")]
mod merge_sort;
#[cfg(feature = "full")]
mod sort;

use super::next_item;
use super::sequence::{self, Sequence, index_of, out_of_range};
use super::slice::{Slice, position};
use crate::{Args, Exc, List, Obj, Result, Rt, Slot, Value, Vec, class};
use core::mem;

/// The items of an iterable. With `ask_length`, room is first made for as many as its `__len__` says.
pub(super) fn items_of<'r>(rt: Rt<'r>, iterable: &Value<'r>, ask_length: bool) -> Result<Vec<'r, Value<'r>>> {
    let list = List::default();
    list.absorb(rt, iterable, ask_length)?;
    Ok(list.items.take())
}

/// Moves the last `count` items to the front.
fn rotate(items: &mut [Value<'_>], count: usize) {
    if super::HOST {
        return items.rotate_right(count.min(items.len()));
    }
    items.reverse();
    if let Some((front, back)) = items.split_at_mut_checked(count) {
        front.reverse();
        back.reverse();
    }
}

impl<'r> List<'r> {
    fn absorb(&self, rt: Rt<'r>, iterable: &Value<'r>, ask_length: bool) -> Result<()> {
        let plain = |source: &Sequence<'_, 'r>| match source {
            Sequence::List(list) if core::ptr::eq(*list, self) => true,
            _ => source.holds_values() && !iterable.class().is_heap(),
        };
        if let Some(source) = &Sequence::of(iterable).filter(plain) {
            return self.append_cycle(rt, source, source.size());
        }
        let iterator = &rt.iter(iterable)?;
        if super::HOST && ask_length && iterable.class().lookup(rt, Slot::Len.name()).is_some() {
            match rt.len(iterable) {
                Err(_) if rt.catch(Exc::TypeError) => {}
                len => self.items.reserve(rt, len?)?,
            }
        }
        while let Some(item) = next_item(rt, iterator)? {
            self.items.push(rt, item)?;
        }
        Ok(())
    }

    /// Appends the first `count` items of `source`, which may be this list as it grows.
    fn append_cycle(&self, rt: Rt<'r>, source: &Sequence<'_, 'r>, count: usize) -> Result<()> {
        self.items.reserve(rt, count)?;
        if super::HOST && !matches!(source, Sequence::List(list) if core::ptr::eq(*list, self)) {
            return self.items.with(|items| source.copy_items(rt, super::Span::first(count), items));
        }
        (0..count).map_while(|index| source.get(index)).try_for_each(|item| self.items.push(rt, item))
    }

    /// `self[slice] = iterable`, or `del self[slice]` for `None`.
    #[inline(never)]
    pub fn splice(&self, rt: Rt<'r>, slice: &Slice<'r>, iterable: Option<&Value<'r>>) -> Result<()> {
        let bounds = slice.bounds(rt)?;
        if super::HOST
            && let Some(source) = iterable.and_then(Value::downcast_exact::<List>)
            && self.overwrite(bounds.fit(self.items.len()), source)
        {
            return Ok(());
        }
        // It brings the new items in and takes the old ones out, to be dropped when the list is whole again.
        let mut moving = iterable.map_or(Ok(Vec::new()), |iterable| items_of(rt, iterable, true))?;
        let count = moving.len();
        let span = loop {
            let len = self.items.len();
            let span = bounds.fit(len);
            if iterable.is_some() {
                span.admit(rt, count)?;
            }
            moving.resize_with(rt, count.max(span.len), Value::default)?;
            self.items.reserve(rt, count.saturating_sub(span.len))?;
            if len == self.items.len() {
                break span;
            }
        };
        self.items.with(|items| {
            for (at, item) in span.indices().zip(moving.iter_mut()) {
                items.get_mut(at).into_iter().for_each(|place| mem::swap(place, item));
            }
            let (kept, total) = (count.min(span.len), items.len());
            let surplus = super::Span { start: span.at(kept), len: span.len - kept, ..span };
            if super::HOST && span.step == 1 {
                items.get_mut(surplus.start..).unwrap_or_default().rotate_left(surplus.len);
            } else {
                surplus.close_gaps(total, &mut |from, to| {
                    if let Ok([from, to]) = items.get_disjoint_mut([from, to]) {
                        mem::swap(from, to);
                    }
                });
            }
            items.truncate(total - surplus.len);
            for item in moving.iter_mut().take(count).skip(kept) {
                mem::forget(items.push_within_capacity(mem::take(item)));
            }
            if count > kept {
                rotate(items.get_mut(surplus.start..).unwrap_or_default(), count - kept);
            }
        });
        Ok(())
    }

    /// Copies another list over as many items, and says whether it did. It declines if that would drop any object.
    fn overwrite(&self, span: super::Span, source: &Self) -> bool {
        !core::ptr::eq(self, source)
            && span.step == 1
            && span.len == source.items.len()
            && self.items.with(|items| {
                let places = items.get_mut(span.start..span.start + span.len).unwrap_or_default();
                let is_plain = !places.iter().any(Value::is_counted);
                if is_plain {
                    source.items.with(|new| {
                        places.iter_mut().zip(new.iter()).for_each(|(to, from)| to.assign(from.duplicate()))
                    });
                }
                is_plain
            })
    }

    #[inline(never)]
    fn remove_at(&self, position: usize) -> Option<Value<'r>> {
        self.items.with(|items| items.remove(position))
    }

    /// Removes the item at `index`.
    #[inline]
    fn take(rt: Rt<'r>, this: &Obj<'r, Self>, index: isize) -> Result<Value<'r>> {
        let item = match index {
            -1 if super::HOST => this.items.pop(),
            _ => this.remove_at(position(index, this.items.len())),
        };
        item.ok_or_else(|| out_of_range(rt, this.as_value()))
    }
}

#[class(LIST, name = "list", subclass, sequence)]
impl<'r> List<'r> {
    /// Adds an item at the end.
    #[inline]
    pub fn append(&self, rt: Rt<'r>, item: Value<'r>) -> Result<()> {
        self.items.push(rt, item)
    }

    #[keywords]
    fn __new__(_args: Args<'_, 'r>) -> Self {
        List::default()
    }

    fn __init__(&self, rt: Rt<'r>, iterable: Option<&Value<'r>>) -> Result<()> {
        self.clear();
        iterable.map_or(Ok(()), |iterable| self.extend(rt, iterable))
    }

    const __hash__: () = ();

    #[slots(Repr, Len..=Iter)]
    fn inspect(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::inspect(rt, this, slot)
    }

    #[slots(Add, Mul..=RMul, Lt..=Ge, Contains..=GetItem)]
    fn combine(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::combine(rt, this, other, slot)
    }

    #[slots(SetItem..=DelItem)]
    fn change(rt: Rt<'r>, this: &Obj<'r, Self>, key: &Value<'r>, value: Option<&Value<'r>>) -> Result<()> {
        if let Some(slice) = key.downcast::<Slice>() {
            return this.splice(rt, slice, value);
        }
        let index = index_of(rt, key)?;
        let Some(value) = value else { return Self::take(rt, this, index).map(drop) };
        let old = this.items.replace(position(index, this.items.len()), value.clone());
        old.map(drop).map_err(|_| out_of_range(rt, this.as_value()))
    }

    fn __iadd__<'a>(rt: Rt<'r>, this: &'a Obj<'r, Self>, iterable: &Value<'r>) -> Result<&'a Value<'r>> {
        this.extend(rt, iterable).map(|()| this.as_value())
    }

    fn __imul__<'a>(rt: Rt<'r>, this: &'a Obj<'r, Self>, count: isize) -> Result<&'a Value<'r>> {
        let size = this.items.len();
        match sequence::repeated_len(size, count).checked_sub(size) {
            Some(extra) => this.append_cycle(rt, &Sequence::List(this), extra)?,
            None => this.clear(),
        }
        Ok(this.as_value())
    }

    /// Adds the items of an iterable at the end.
    pub fn extend(&self, rt: Rt<'r>, iterable: &Value<'r>) -> Result<()> {
        self.absorb(rt, iterable, true)
    }

    fn pop(rt: Rt<'r>, this: &Obj<'r, Self>, index: Option<&Value<'r>>) -> Result<Value<'r>> {
        Self::take(rt, this, index.map_or(Ok(-1), |index| index.extract(rt))?)
    }

    /// Removes every item.
    pub fn clear(&self) {
        drop(self.items.take());
    }

    /// Adds an item before `index`, which counts from the end if it is negative.
    #[cfg(feature = "full")]
    pub fn insert(&self, rt: Rt<'r>, index: isize, item: Value<'r>) -> Result<()> {
        self.items.reserve(rt, 1)?;
        self.items.with(|items| items.insert(rt, super::slice::clamp(index, items.len()), item))
    }

    #[cfg(feature = "full")]
    fn remove(&self, rt: Rt<'r>, item: &Value<'r>) -> Result<()> {
        drop(self.remove_at(self.index(rt, item, None, None)?));
        Ok(())
    }

    #[cfg(feature = "full")]
    fn index(
        &self,
        rt: Rt<'r>,
        item: &Value<'r>,
        start: Option<&Value<'r>>,
        stop: Option<&Value<'r>>,
    ) -> Result<usize> {
        sequence::index(rt, &Sequence::List(self), item, [start, stop])
    }

    #[cfg(feature = "full")]
    fn count(&self, rt: Rt<'r>, item: &Value<'r>) -> Result<usize> {
        sequence::count(rt, &Sequence::List(self), item)
    }

    #[cfg(feature = "full")]
    fn reverse(&self) {
        self.items.with(|items| items.reverse());
    }

    #[cfg(feature = "full")]
    fn copy(&self, rt: Rt<'r>) -> Result<Self> {
        let copy = List::default();
        copy.append_cycle(rt, &Sequence::List(self), self.items.len()).map(|()| copy)
    }

    /// Sorts stably, by `key(item)` if there is a key. The list looks empty meanwhile, and adding to it then
    /// raises `ValueError`.
    #[cfg(feature = "full")]
    #[keywords(keyword_only = 2)]
    pub fn sort(&self, rt: Rt<'r>, key: Option<&Value<'r>>, reverse: Option<bool>) -> Result<()> {
        let mut items = self.items.take();
        let outcome = sort::sort(rt, &mut items, key.filter(|key| !key.is_none()), reverse == Some(true));
        let added = self.items.swap(items);
        if outcome.is_ok() && added.capacity() != 0 {
            return Err(crate::raise!(rt, ValueError, "list modified during sort"));
        }
        outcome
    }

    #[cfg(feature = "full")]
    fn __reversed__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        sequence::SequenceIterator::backwards(rt, this.as_value(), this.items.len())
    }
}
