//! What few objects need, kept apart from them by address: their weak references, and the classes that they
//! had before `__class__` was assigned.

use super::class::Type;
use super::header::{ANNOTATED, Object};
use super::raise::Result;
use super::runtime::Rt;
use super::storage::{Dict, List};
use super::trace::{Trace, Tracer};
use super::value::Value;
use super::weakref::{Callbacks, WeakRef};

/// The keys are small integers, so using it runs no other code, but for allocation.
#[derive(Default)]
pub(super) struct SideTable<'r>(Dict<'r>);

/// Which of an object's two entries.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// The address of its first weak reference.
    References,
    /// A list of its former classes.
    Classes,
}

/// An integer that is small enough to be its own hash. Constants are aligned to a word only.
fn key<'r>(object: Object<'r>, entry: Entry) -> Value<'r> {
    Value::word(object.address().addr() / size_of::<usize>() + entry as usize)
}

impl<'r> SideTable<'r> {
    fn position(&self, rt: Rt<'r>, object: Object<'r>, entry: Entry) -> Option<usize> {
        let key = key(object, entry);
        self.0.find(rt, &key, key.as_isize()? as usize).ok()?
    }

    pub fn get(&self, rt: Rt<'r>, object: Object<'r>, entry: Entry) -> Option<Value<'r>> {
        self.0.value_at(self.position(rt, object, entry)?)
    }

    /// Makes the entry, with what `make` gives, unless it exists.
    pub fn ensure(
        &self,
        rt: Rt<'r>,
        object: Object<'r>,
        entry: Entry,
        make: impl FnOnce() -> Result<Value<'r>>,
    ) -> Result<()> {
        let value = make()?;
        self.0.reserve(rt, 1)?;
        if self.position(rt, object, entry).is_none() {
            self.0.insert(rt, &key(object, entry), &value)?;
            if object.word() != 0 {
                // SAFETY: the object is on the heap.
                unsafe { object.set_word(object.word() | ANNOTATED) };
            }
        }
        Ok(())
    }

    /// Changes an entry that exists, or removes it for `None`.
    pub fn replace(&self, rt: Rt<'r>, object: Object<'r>, entry: Entry, value: Option<Value<'r>>) {
        match (self.position(rt, object, entry), value) {
            (Some(position), Some(value)) => drop(self.0.replace_at(position, value)),
            (Some(position), None) => drop(self.0.remove_at(position)),
            (None, _) => {}
        }
    }

    /// Keeps `class` alive for as long as `object` is.
    pub fn retire(&self, rt: Rt<'r>, object: Object<'r>, class: &Type<'r>) -> Result<()> {
        self.ensure(rt, object, Entry::Classes, || rt.new_list(Default::default()))?;
        let list = self.get(rt, object, Entry::Classes).unwrap_or_default();
        let (items, class) = (&list.extract::<&List>(rt)?.items, class.to_value(rt));
        if (0..items.len()).filter_map(|index| items.get(index)).any(|other| other.is(&class)) {
            return Ok(());
        }
        items.push(rt, class)
    }

    /// Traces the list of former classes, which the collector treats as the object's own.
    pub fn trace_former_classes(&self, rt: Rt<'r>, object: Object<'r>, tracer: &Tracer) {
        if let Some(list) =
            self.position(rt, object, Entry::Classes).and_then(|position| self.0.peek_at(position))
        {
            list.trace(tracer);
        }
    }

    /// Removes the entries of an object that has died, and calls the callbacks of its weak references.
    pub fn bury(&self, rt: Rt<'r>, object: Object<'r>) {
        let mut callbacks = Callbacks::default();
        WeakRef::clear_all(rt, object, &mut callbacks);
        callbacks.run(rt);
        self.replace(rt, object, Entry::Classes, None);
    }

    /// Clears the weak references from and to garbage, and says whether that ran any callback.
    pub fn forget_garbage(&self, rt: Rt<'r>) -> bool {
        if self.0.is_empty() {
            return false;
        }
        rt.each_garbage(&mut |value| _ = value.downcast::<WeakRef>().inspect(|reference| reference.detach()));
        let mut callbacks = Callbacks::default();
        rt.each_garbage(&mut |value| {
            if let Some(object) = value.heap_object().filter(|object| object.word() & ANNOTATED != 0) {
                WeakRef::clear_all(rt, object, &mut callbacks);
            }
        });
        callbacks.run(rt)
    }

    /// Gives the memory back, if no object is left that needs it.
    pub fn shrink(&self) {
        if self.0.is_empty() {
            self.0.clear();
        }
    }
}
