//! Finding a name along a class's MRO, through a cache that version tags guard.

use super::record::{Kind, StaticType, Type};
use crate::object::native::Class;
use crate::object::runtime::Rt;
use crate::object::storage::{Str, StrHead};
use crate::object::value::Value;
use crate::object::vec::{CellVec, Vec};
use core::cell::Cell;
use core::mem::ManuallyDrop;
use core::ptr;

/// The cache doubles, from nothing, each time it has missed once per entry.
const MOST_ENTRIES: usize = if cfg!(target_pointer_width = "64") { 2048 } else { 32 };

/// Invariant: if `name` is not null the entry owns a reference to that exact `str`, and `value` is `UNSET`
/// or belongs to a dictionary that the version tag stands for.
struct Entry<'r> {
    version: usize,
    name: *const Str<'r>,
    value: ManuallyDrop<Value<'r>>,
    /// What a call site's cache has worked out from the value, or zero.
    #[cfg(target_pointer_width = "64")]
    note: Cell<u32>,
}

impl<'r> Entry<'r> {
    fn new(version: usize, name: *const Str<'r>, value: ManuallyDrop<Value<'r>>) -> Self {
        Entry {
            version,
            name,
            value,
            #[cfg(target_pointer_width = "64")]
            note: Cell::new(0),
        }
    }
}

pub(in crate::object) struct LookupCache<'r> {
    /// None, or a power of two.
    entries: CellVec<'r, Entry<'r>>,
    misses: Cell<usize>,
}

impl<'r> LookupCache<'r> {
    pub fn new() -> Self {
        LookupCache { entries: CellVec::new(), misses: Cell::new(0) }
    }

    /// # Safety
    /// No other code runs while the entry is in use.
    #[allow(clippy::mut_from_ref)]
    #[inline(always)]
    unsafe fn entry(&self, version: usize, name: &Str<'r>) -> Option<&mut Entry<'r>> {
        // SAFETY: by the contract.
        let entries = unsafe { self.entries.peek() };
        // Tags and the addresses of names both come in runs, which would cancel out unless one is scattered.
        let index =
            (version >> 1 ^ version >> 6 ^ ptr::from_ref(name).addr().wrapping_mul(0x61c8_8647) >> 19)
                & entries.len().wrapping_sub(1);
        entries.get_mut(index)
    }

    /// Gives back the names and the memory.
    pub fn flush(&self, rt: Rt<'r>) {
        self.misses.set(0);
        self.entries.take().iter().for_each(|entry| release_name(rt, entry));
    }

    fn remember(&self, rt: Rt<'r>, version: usize, name: &Str<'r>, value: &Value<'r>) {
        let len = self.entries.len();
        self.misses.set(self.misses.get().wrapping_add(1));
        if self.misses.get() > len.max(8) && len < MOST_ENTRIES {
            self.flush(rt);
            let empty = || Entry::new(0, ptr::null(), ManuallyDrop::new(Value::UNSET));
            self.entries.swap(Vec::filled_quietly(rt, (len * 2).max(16), empty));
        }
        // SAFETY: freeing an exact `str` runs no other code, and the version tag guards the alias.
        unsafe {
            let Some(entry) = self.entry(version, name) else { return };
            core::mem::forget(name.to_value(rt));
            release_name(rt, &core::mem::replace(entry, Entry::new(version, name, value.alias())));
        }
    }
}

fn release_name<'r>(rt: Rt<'r>, entry: &Entry<'r>) {
    // SAFETY: the entry owns a reference, and callers do not use it again.
    unsafe { drop(entry.name.as_ref().and_then(Str::object).map(|object| Value::adopt(rt, object))) }
}

impl StaticType {
    /// The member of this type's own table.
    pub(in crate::object) fn member<'r>(&self, name: &Str<'r>) -> Option<Value<'r>> {
        let hash = name.hash();
        self.members().iter().find_map(|member| {
            let index =
                member.names().iter().position(|other| other.get().hash() == hash && other.get() == name)?;
            Some(member.value(index))
        })
    }
}

impl<'r> Type<'r> {
    /// The attribute that the first class of the MRO to have one defines, as it is stored.
    #[inline]
    pub fn lookup(&self, rt: Rt<'r>, name: &Str<'r>) -> Option<Value<'r>> {
        self.find(rt, name).into_option()
    }

    /// As [`lookup`](Self::lookup), with `UNSET` for none.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(in crate::object) fn find(&self, rt: Rt<'r>, name: &Str<'r>) -> Value<'r> {
        // SAFETY: counting a reference runs no other code. An entry in use never has version zero.
        match unsafe { rt.inner().lookups.entry(self.version(), name) } {
            Some(entry) if entry.version == self.version() && ptr::eq(entry.name, name) => {
                entry.value.duplicate()
            }
            _ => self.find_slowly(rt, name),
        }
    }

    /// What [`find`](Self::find) gives, if that is in the cache and is a native method.
    #[inline(always)]
    pub(in crate::object) fn cached_native_method(
        &self,
        rt: Rt<'r>,
        name: &Str<'r>,
    ) -> Option<crate::object::member::NativeRef> {
        // SAFETY: as in `find`.
        let entry = unsafe { rt.inner().lookups.entry(self.version(), name) }?;
        (entry.version == self.version() && ptr::eq(entry.name, name))
            .then(|| entry.value.as_native_method())?
    }

    /// The cached attribute, and its note.
    ///
    /// # Safety
    /// Nothing is looked up, and no other code runs, while the result is in use.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub(crate) unsafe fn noted(&self, rt: Rt<'r>, name: &Str<'r>) -> Option<(&'r Value<'r>, &'r Cell<u32>)> {
        // SAFETY: by the contract.
        let entry = unsafe { rt.inner().lookups.entry(self.version(), name) }?;
        (entry.version == self.version() && ptr::eq(entry.name, name)).then_some((&entry.value, &entry.note))
    }

    #[inline(never)]
    fn find_slowly(&self, rt: Rt<'r>, name: &Str<'r>) -> Value<'r> {
        let value = self.lookup_after(None, name).unwrap_or(Value::UNSET);
        let version = self.cache_tag(rt);
        #[cfg(target_pointer_width = "64")]
        if self.variable(name).is_some() {
            return value;
        }
        if version != 0 && name.object().is_none_or(|object| object.class() == StrHead::class()) {
            rt.inner().lookups.remember(rt, version, name, &value);
        }
        value
    }

    /// As [`lookup`](Self::lookup), uncached, among the classes that follow `start` in the MRO.
    pub fn lookup_after(&self, mut start: Option<&Self>, name: &Str<'r>) -> Option<Value<'r>> {
        let mut found = None;
        self.any_in_mro(&mut |class| {
            match start {
                None => core::mem::forget(core::mem::replace(&mut found, class.own_attribute(name))),
                Some(other) if other == class => start = None,
                Some(_) => {}
            }
            found.is_some()
        });
        found
    }

    /// The attribute that the class itself defines, as it is stored.
    pub fn own_attribute(&self, name: &Str<'r>) -> Option<Value<'r>> {
        match self.kind() {
            Kind::Static(class) => class.member(name),
            Kind::Heap(heap) => heap.dict.get_str(name),
        }
    }

    /// Whether `test`, which runs no other code, holds for a class of the MRO.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(super) fn any_in_mro(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        // SAFETY: `test` runs no other code.
        unsafe {
            match self.heap() {
                Some(heap) => heap.peek_mro().any(test),
                None => core::iter::successors(Some(self), |class| class.peek_base()).any(test),
            }
        }
    }

    /// Whether `other` is this class or in its MRO. [`Rt::issubclass`] also asks the metaclass.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn is_subclass(&self, other: &Self) -> bool {
        let mut class = self;
        // SAFETY: no other code runs.
        unsafe {
            while class != other {
                // A type that has no MRO yet is what its base is.
                if let Some(mut mro) = class.heap().map(|heap| heap.peek_mro())
                    && mro.len() != 0
                {
                    return mro.any(|class| class == other);
                }
                let Some(base) = class.peek_base() else { return false };
                class = base;
            }
        }
        true
    }
}
