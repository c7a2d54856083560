//! The ordered hash table behind `dict`, and behind the attributes of instances and classes.

use super::Str;
use super::text::same_bytes;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::trace::Tracer;
use crate::object::value::Value;
use crate::object::vec::Vec;
use crate::{Native, Trace};
use core::cell::{Cell, UnsafeCell};
use core::mem;

/// Up to this many entries are searched in order, with no index.
const UNINDEXED: usize = 8;

/// An entry whose key is `UNSET` has been removed.
#[derive(Trace)]
struct Entry<'r> {
    // Entries are dropped last first, so `Table::drop` reverses them, and then the key goes before the value.
    key: Value<'r>,
    value: Value<'r>,
    hash: usize,
}

#[derive(Default)]
struct Table<'r> {
    entries: Vec<'r, Entry<'r>>,
    /// Open addressing over a power of two: an entry's position plus one, or zero. Above that are the entry's
    /// [`mark`]. Empty if there is no index.
    index: Vec<'r, u32>,
    live: usize,
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        self.entries.reverse();
    }
}

/// The positions of the entries that may have a given hash.
struct Probe {
    slot: usize,
    perturb: usize,
    /// How many slots of its group have been tried.
    steps: usize,
}

/// How many slots in one cache line are tried before a jump. A microcontroller has no cache.
const GROUP: usize = if cfg!(target_pointer_width = "64") { 8 } else { 1 };

/// Bits of a hash, where positions leave room for them. They spare a search the visits to most other entries.
#[inline(always)]
fn mark(hash: usize, slots: usize) -> u32 {
    if GROUP == 1 {
        0
    } else {
        ((hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32 & (slots as u32).wrapping_neg()
    }
}

impl<'r> Table<'r> {
    #[inline(always)]
    fn probe(&self, hash: usize) -> Probe {
        Probe { slot: if self.index.is_empty() { 0 } else { hash }, perturb: hash, steps: 0 }
    }

    /// The next live entry with this hash, and its position.
    #[inline(always)]
    fn candidate(&self, probe: &mut Probe, hash: usize) -> Option<(usize, &Entry<'r>)> {
        loop {
            let position = if self.index.is_empty() {
                probe.slot += 1;
                probe.slot - 1
            } else {
                let slots = self.index.len();
                let slot = *self.index.get(probe.advance(slots)).filter(|&&slot| slot != 0)?;
                match (slot ^ mark(hash, slots)) as usize {
                    position if GROUP == 1 || position < slots => position.wrapping_sub(1),
                    _ => continue,
                }
            };
            let entry = self.entries.get(position)?;
            if entry.hash == hash && !entry.key.is_unset() {
                return Some((position, entry));
            }
        }
    }

    fn add_to_index(index: &mut [u32], hash: usize, position: usize) {
        let mut probe = Probe { slot: hash, perturb: hash, steps: 0 };
        let marked = (position as u32 + 1) | mark(hash, index.len());
        while let Some(slot) = index.get_mut(probe.advance(index.len())) {
            if *slot == 0 {
                return *slot = marked;
            }
        }
    }

    /// Appends an entry, for which there is room.
    #[inline]
    fn append(&mut self, entry: Entry<'r>) {
        Self::add_to_index(&mut self.index, entry.hash, self.entries.len());
        self.live += 1;
        mem::forget(self.entries.push_within_capacity(entry));
    }
}

impl Probe {
    #[inline(always)]
    fn advance(&mut self, slots: usize) -> usize {
        let slot = (self.slot ^ if GROUP > 1 { self.steps } else { 0 }) & slots.wrapping_sub(1);
        self.steps = if GROUP > 1 && self.steps + 1 < GROUP { self.steps + 1 } else { 0 };
        if self.steps == 0 {
            self.perturb >>= 5;
            self.slot = self.slot.wrapping_mul(5).wrapping_add(self.perturb).wrapping_add(1);
        }
        slot
    }
}

#[derive(Default)]
struct Shared<'r> {
    table: UnsafeCell<Table<'r>>,
    generation: Cell<usize>,
}

// SAFETY: it owns the keys and values of its entries, and tracing runs no other code.
unsafe impl Trace for Shared<'_> {
    fn trace(&self, tracer: &Tracer) {
        if tracer.is_clearing() {
            return drop(self.take());
        }
        // SAFETY: as above.
        unsafe { (*self.table.get()).entries.trace(tracer) }
    }
}

impl<'r> Shared<'r> {
    fn take(&self) -> Table<'r> {
        self.generation.set(self.generation.get().wrapping_add(1));
        // SAFETY: no borrow of the table lasts across other code.
        unsafe { self.table.get().replace(Table::default()) }
    }
}

/// A table from keys to values, in order of insertion: the payload of a `dict`.
///
/// A key's `__hash__` or `__eq__`, or any finalizer, may change it at any time. The methods that take a
/// [`Str`] run no other code while they search, and match by text alone.
#[derive(Native, Default)]
pub struct Dict<'r>(Shared<'r>);

impl<'r> Dict<'r> {
    /// Lends the table to `body`.
    ///
    /// Invariant: every `body` in this file neither calls, allocates, nor drops a counted value.
    #[inline(always)]
    fn with<R>(&self, body: impl FnOnce(&mut Table<'r>) -> R) -> R {
        // SAFETY: by the invariant, no other borrow can begin.
        body(unsafe { &mut *self.0.table.get() })
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.with(|table| table.live)
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A number that changes whenever a key comes or goes, or entries move. While it stays, so do positions.
    #[inline(always)]
    pub fn generation(&self) -> usize {
        self.0.generation.get()
    }

    fn changed(&self) {
        self.0.generation.set(self.generation().wrapping_add(1));
    }

    /// The position of `key`, whose hash is given.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn find(&self, rt: Rt<'r>, key: &Value<'r>, hash: usize) -> Result<Option<usize>> {
        if cfg!(target_pointer_width = "64") {
            // Nearly always the first candidate decides, and is the very same object.
            match self.with(
                #[inline(always)]
                |table| {
                    table.candidate(&mut table.probe(hash), hash).map(|(at, entry)| (at, entry.key.is(key)))
                },
            ) {
                None => return Ok(None),
                Some((position, true)) => return Ok(Some(position)),
                Some((position, false)) if self.has_text_at(position, key) => return Ok(Some(position)),
                Some(_) => {}
            }
        }
        self.find_by_equality(rt, key, hash)
    }

    #[inline(never)]
    fn has_text_at(&self, position: usize, key: &Value<'r>) -> bool {
        self.with(|table| {
            let text = table.entries.get(position).and_then(|entry| entry.key.as_exact_str());
            text.is_some_and(|text| {
                key.as_exact_str().is_some_and(|key| same_bytes(text.as_bytes(), key.as_bytes()))
            })
        })
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    fn find_by_equality(&self, rt: Rt<'r>, key: &Value<'r>, hash: usize) -> Result<Option<usize>> {
        let mut probe = self.with(|table| table.probe(hash));
        loop {
            let found = self.with(|table| {
                let (position, entry) = table.candidate(&mut probe, hash)?;
                Some((position, entry.key.equals_plainly(key).ok_or_else(|| entry.key.clone())))
            });
            match found {
                None => return Ok(None),
                Some((position, Ok(true))) => return Ok(Some(position)),
                Some((_, Ok(false))) => {}
                Some((position, Err(other))) => {
                    let generation = self.generation();
                    let equal = rt.equal(&other, key)?;
                    drop(other);
                    if generation != self.generation() {
                        rt.tick()?;
                        probe = self.with(|table| table.probe(hash));
                    } else if equal {
                        return Ok(Some(position));
                    }
                }
            }
        }
    }

    /// The position of the key whose text is `name`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn find_str(&self, name: &Str<'r>) -> Option<usize> {
        let hash = name.hash();
        self.with(|table| {
            let mut probe = table.probe(hash);
            loop {
                let (position, entry) = table.candidate(&mut probe, hash)?;
                if entry.key.as_str() == Some(name) {
                    return Some(position);
                }
            }
        })
    }

    /// The value at `position`, if its key is this very string object, or with no `name` if it has a key. The
    /// pointer is good until other code runs.
    #[inline(always)]
    pub(crate) fn place(&self, position: usize, name: Option<&Str<'r>>) -> Option<*mut Value<'r>> {
        // SAFETY: no borrow of the table lasts across other code.
        let entry = unsafe { &mut *self.0.table.get() }.entries.get_mut(position)?;
        let found = match name {
            Some(name) => name.is(&entry.key),
            None => !entry.key.is_unset(),
        };
        if found { Some(&raw mut entry.value) } else { None }
    }

    /// An alias of the value at `position`, for the collector, which must not change its count.
    #[cfg(feature = "full")]
    pub(in crate::object) fn peek_at(&self, position: usize) -> Option<mem::ManuallyDrop<Value<'r>>> {
        // SAFETY: the collector runs no other code while it uses the alias.
        self.with(|table| table.entries.get(position).map(|entry| unsafe { entry.value.alias() }))
    }

    /// A `list` of the keys.
    pub fn keys_as_list(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let mut keys = Vec::new();
        self.entries().try_for_each(|[key, _]| keys.push(rt, key))?;
        rt.new_list(keys)
    }

    /// The value at `position`, if an entry is there.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn value_at(&self, position: usize) -> Option<Value<'r>> {
        self.value_at_inline(position)
    }

    /// [`value_at`](Self::value_at), inlined on every target.
    #[inline(always)]
    pub fn value_at_inline(&self, position: usize) -> Option<Value<'r>> {
        // SAFETY: counting a reference runs no other code.
        Some(unsafe { &*self.place(position, None)? }.duplicate())
    }

    /// The key at `position`, if an entry is there.
    #[inline]
    pub fn key_at(&self, position: usize) -> Option<Value<'r>> {
        self.with(|table| table.entries.get(position)?.key.clone().into_option())
    }

    /// Stores `value` at `position` and returns the old one, or hands `value` back if no entry is there.
    #[inline(always)]
    pub fn replace_at(&self, position: usize, value: Value<'r>) -> Result<Value<'r>, Value<'r>> {
        self.with(|table| match table.entries.get_mut(position) {
            Some(entry) if !entry.key.is_unset() => Ok(mem::replace(&mut entry.value, value)),
            _ => Err(value),
        })
    }

    /// Removes the entry at `position`, and returns its key and value.
    pub fn remove_at(&self, position: usize) -> Option<[Value<'r>; 2]> {
        let pair = self.with(|table| {
            let entry = table.entries.get_mut(position).filter(|entry| !entry.key.is_unset())?;
            table.live -= 1;
            Some([mem::replace(&mut entry.key, Value::UNSET), mem::take(&mut entry.value)])
        })?;
        self.changed();
        Some(pair)
    }

    /// One more than the last position, for walking backwards.
    #[inline]
    pub fn end(&self) -> usize {
        self.with(|table| table.entries.len())
    }

    /// The key and the value of the first entry at or after `position`, which then moves past it.
    pub fn next_entry(&self, position: &mut usize) -> Option<[Value<'r>; 2]> {
        self.with(|table| {
            loop {
                let entry = table.entries.get(*position)?;
                *position += 1;
                if !entry.key.is_unset() {
                    return Some([entry.key.clone(), entry.value.clone()]);
                }
            }
        })
    }

    /// The keys and values. Changes made meanwhile may make it skip or repeat some.
    pub fn entries(&self) -> impl Iterator<Item = [Value<'r>; 2]> {
        let mut position = 0;
        core::iter::from_fn(move || self.next_entry(&mut position))
    }

    /// The value for `key`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn get(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Option<Value<'r>>> {
        Ok(self.find(rt, key, rt.hash(key)? as usize)?.and_then(|position| self.value_at(position)))
    }

    /// The value for the key whose text is `name`.
    pub fn get_str(&self, name: &Str<'r>) -> Option<Value<'r>> {
        self.value_at(self.find_str(name)?)
    }

    /// Stores a value for `key`.
    pub fn insert(&self, rt: Rt<'r>, key: &Value<'r>, value: &Value<'r>) -> Result<()> {
        let hash = rt.hash(key)? as usize;
        self.store(rt, key, hash, value, &|| self.find(rt, key, hash)).map(Value::discard)
    }

    /// Stores a value for the key whose text is `name`.
    pub fn insert_str(&self, rt: Rt<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        self.replace_str(rt, name, value).map(drop)
    }

    /// As [`insert_str`](Self::insert_str), and returns the old value or `UNSET`. No other code runs between
    /// the change and the return.
    #[inline(never)]
    pub(in crate::object) fn replace_str(
        &self,
        rt: Rt<'r>,
        name: &Str<'r>,
        value: &Value<'r>,
    ) -> Result<Value<'r>> {
        self.store(rt, &name.to_value(rt), name.hash(), value, &|| Ok(self.find_str(name)))
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn store(
        &self,
        rt: Rt<'r>,
        key: &Value<'r>,
        hash: usize,
        value: &Value<'r>,
        find: &dyn Fn() -> Result<Option<usize>>,
    ) -> Result<Value<'r>> {
        loop {
            if let Some(position) = find()? {
                return Ok(self.replace_at(position, value.clone()).unwrap_or(Value::UNSET));
            }
            if self.with(|table| table.entries.len() < table.entries.capacity()) || self.rebuild(rt, 1)? {
                self.with(|table| table.append(Entry { key: key.clone(), value: value.clone(), hash }));
                self.changed();
                return Ok(Value::UNSET);
            }
        }
    }

    /// Makes room for `extra` more entries.
    pub fn reserve(&self, rt: Rt<'r>, extra: usize) -> Result<()> {
        while self.with(|table| table.entries.capacity() - table.entries.len() < extra) {
            self.rebuild(rt, extra)?;
        }
        Ok(())
    }

    /// Moves the live entries to a table with room for `extra` more. It gives up, and says so, if a
    /// finalizer changes the dictionary meanwhile.
    #[inline(never)]
    fn rebuild(&self, rt: Rt<'r>, extra: usize) -> Result<bool> {
        let (live, generation) = (self.len(), self.generation());
        let slack = if size_of::<usize>() == 8 { live.max(4) } else { (live / 2).max(2) };
        let capacity = live.saturating_add(if extra > 1 { extra.max(live / 2) } else { slack });
        if capacity > (u32::MAX / 4) as usize {
            return Err(rt.out_of_memory());
        }
        let mut fresh = Table::default();
        fresh.entries.reserve_exact(rt, capacity)?;
        if capacity > UNINDEXED {
            fresh.index.resize_with(rt, (capacity + capacity / 2).next_power_of_two(), || 0)?;
        }
        if generation != self.generation() {
            return Ok(false);
        }
        let mut old = self.0.take();
        old.entries.reverse();
        while let Some(entry) = old.entries.pop() {
            if !entry.key.is_unset() {
                fresh.append(entry);
            }
        }
        // What it replaces is the empty table that `take` has left.
        self.with(|table| mem::forget(mem::replace(table, fresh)));
        Ok(true)
    }

    /// Removes `key`, and returns its value.
    pub fn remove(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Option<Value<'r>>> {
        let position = self.find(rt, key, rt.hash(key)? as usize)?;
        Ok(position.and_then(|position| self.remove_at(position)).map(|[_, value]| value))
    }

    /// Removes the key whose text is `name`, and returns its value.
    pub fn remove_str(&self, name: &Str<'r>) -> Option<Value<'r>> {
        self.remove_at(self.find_str(name)?).map(|[_, value]| value)
    }

    /// Removes every entry.
    pub fn clear(&self) {
        drop(self.0.take());
    }

    /// Takes the entries of `other` in place of its own.
    #[cfg(feature = "values")]
    pub(crate) fn adopt(&self, other: &Self) {
        let mut entries = other.0.take();
        self.changed();
        self.with(|table| mem::swap(table, &mut entries));
    }

    /// A copy with room for `extra` more entries. It hashes and compares nothing.
    pub fn copy(&self, rt: Rt<'r>, extra: usize) -> Result<Self> {
        let copy = Dict::default();
        while copy.with(|table| table.entries.capacity()) < self.len().saturating_add(extra) {
            copy.rebuild(rt, self.len().saturating_add(extra))?;
        }
        self.with(|from| {
            for Entry { key, value, hash } in from.entries.iter().filter(|entry| !entry.key.is_unset()) {
                copy.with(|to| to.append(Entry { key: key.clone(), value: value.clone(), hash: *hash }));
            }
        });
        Ok(copy)
    }
}

impl<'r> Rt<'r> {
    /// Makes an empty `dict`.
    pub fn new_dict(self) -> Result<crate::Obj<'r, Dict<'r>>> {
        self.new_object(Dict::default())
    }
}
