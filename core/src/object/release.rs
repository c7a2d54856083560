//! What happens when the last reference to an object goes.

use super::QUICK;
use super::args::Args;
use super::class::flag;
use super::field::Field;
use super::header::{ANNOTATED, Extent, FINALIZED, Layout, ONE, Object, PINNED, TRACKED};
use super::native::Class;
use super::runtime::Rt;
use super::slot::Slot;
use super::storage::Tuple;
use super::value::Value;
use core::cell::Cell;
use core::ptr::{self, NonNull};

/// Keeps nested releases off the native stack.
pub(super) struct Releases {
    /// How many more releases may nest.
    room: Cell<u8>,
    limit: u8,
    finalizers: Cell<bool>,
    /// Dead objects that wait for the outermost release, linked through their headers.
    deferred: Cell<*mut u8>,
}

impl Releases {
    pub fn new(stack: usize) -> Self {
        let limit = (stack / 1024).clamp(6, 50) as u8;
        Releases {
            room: Cell::new(limit),
            limit,
            finalizers: Cell::new(true),
            deferred: Cell::new(ptr::null_mut()),
        }
    }

    /// From now on no `__del__` or callback runs.
    pub fn stop_finalizers(&self) {
        self.finalizers.set(false);
    }
}

/// Whether it is C data that refers to no object. Only a host has the flash to ask.
///
/// # Safety
/// The object is on the heap.
#[inline(always)]
unsafe fn is_plain_data(object: Object<'_>) -> bool {
    use crate::{Native, ctypes::CData};
    cfg!(target_pointer_width = "64")
        && ptr::eq(object.class().layout(), CData::LAYOUT)
        // SAFETY: the layout is that of `CData`.
        && unsafe { object.payload::<CData>() }.refers_to_nothing()
}

/// The size of an object that has nothing to run or to release, and whose class outlives it.
///
/// # Safety
/// The object is on the heap.
#[inline(always)]
unsafe fn size_if_inert(object: Object<'_>) -> Option<usize> {
    let (class, layout) = (object.class(), object.class().layout());
    if object.word() & (ANNOTATED | PINNED) != 0 {
        return None;
    }
    // SAFETY: by the contract.
    let drops_nothing = || layout.drop.is_none() || unsafe { is_plain_data(object) };
    let Extent { offset, fields, size } = if ptr::addr_eq(class, Tuple::CLASS) {
        // SAFETY: a tuple has a variable size.
        let (offset, fields) = (Layout::items_offset::<Tuple>(), unsafe { object.item_count() });
        Extent { offset, fields, size: offset + fields * size_of::<Field>() }
    } else if drops_nothing()
        && !class.has(flag::FINALIZER)
        && class.object().word().wrapping_sub(1) >= 2 * ONE - 1
    {
        // SAFETY: by the contract.
        unsafe { object.extent() }
    } else {
        return None;
    };
    let (mut at, end) = (offset, offset + fields * size_of::<Field>());
    while at != end {
        // SAFETY: a field or a tuple's item is there, and a `Value` is a valid `Field`. No other code runs.
        if matches!(unsafe { (*object.address().add(at).cast::<Field>()).peek() }, Some(value) if value.is_counted())
        {
            return None;
        }
        at += size_of::<Field>();
    }
    Some(size)
}

impl<'r> Rt<'r> {
    /// # Safety
    /// The object is on the heap, and its count has just reached zero.
    #[cfg_attr(
        any(target_pointer_width = "64", all(feature = "full", target_has_atomic = "ptr")),
        inline(never)
    )]
    pub(super) unsafe fn release(self, object: Object<'r>) {
        // SAFETY: an object that has nothing to run or to release only needs its block freed. Its class
        // stays alive, with one reference fewer.
        unsafe {
            if QUICK && let Some(size) = size_if_inert(object) {
                let class = object.class();
                if class.is_heap() {
                    class.object().set_word(class.object().word() - ONE);
                }
                return self.inner().heap.give(NonNull::new_unchecked(object.address()), size);
            }
            self.release_all(object)
        }
    }

    /// # Safety
    /// As for `release`.
    #[inline(never)]
    unsafe fn release_all(self, object: Object<'r>) {
        // SAFETY: nothing refers to the object unless `survives` says so. A dead object's word is not
        // zero, since its block is in use, and not `TRACKED`, so that the collector leaves it alone.
        unsafe {
            let special = object.word() & (ANNOTATED | PINNED) != 0 || object.class().has(flag::FINALIZER);
            if special && self.survives(object) {
                return;
            }
            let releases = &self.inner().releases;
            let room = releases.room.get();
            if room == 0 || room != releases.limit && self.stack_is_spent() {
                return object
                    .set_word(releases.deferred.replace(object.address()).expose_provenance() | FINALIZED);
            }
            object.set_word(FINALIZED);
            releases.room.set(room - 1);
            let mut object = object;
            loop {
                self.destroy(object);
                if releases.deferred.get().is_null() || room != releases.limit {
                    break;
                }
                object = Object::at(releases.deferred.get());
                releases.deferred.set(ptr::with_exposed_provenance_mut(object.word() - FINALIZED));
            }
            releases.room.set(room);
        }
    }

    /// Drops the fields, the payload and the class, and frees the block.
    ///
    /// # Safety
    /// The object is dead.
    #[inline(always)]
    unsafe fn destroy(self, object: Object<'r>) {
        let class = object.class();
        let layout = class.layout();
        // SAFETY: each part is dropped once, and the size is the one that the object was allocated with.
        unsafe {
            let Extent { offset, fields, size } = object.extent();
            ptr::slice_from_raw_parts_mut(object.address().add(offset).cast::<Field>(), fields)
                .drop_in_place();
            if let Some(drop) = layout.drop {
                drop(object.address());
            }
            self.inner().heap.give(NonNull::new_unchecked(object.address()), size);
            if class.is_heap() {
                drop(Value::adopt(self, class.object()));
            }
        }
    }

    /// Runs the finalizer, then the callbacks of weak references, unless the object is brought back.
    ///
    /// # Safety
    /// As for `release`.
    #[cold]
    unsafe fn survives(self, object: Object<'r>) -> bool {
        // SAFETY: the object has a reference while its finalizer runs.
        unsafe {
            if object.word() & PINNED != 0 {
                return true;
            }
            object.retain();
            let value = core::mem::ManuallyDrop::new(Value::adopt(self, object));
            self.finalize(&value);
            object.set_word(object.word().wrapping_sub(ONE));
            if object.word() & (!(ONE - 1) | PINNED) != 0 {
                return true;
            }
            let annotated = object.word() & ANNOTATED != 0;
            object.set_word(object.word() & !TRACKED | FINALIZED);
            #[cfg(feature = "full")]
            if annotated {
                self.inner().side_table.bury(self, object);
            }
            let _ = annotated;
            false
        }
    }

    /// Calls `__del__`, once in an object's life, and says whether it did.
    pub(super) fn finalize(self, value: &Value<'r>) -> bool {
        let Some(object) = value.heap_object() else { return false };
        if object.word() & FINALIZED != 0 || !object.class().has(flag::FINALIZER) {
            return false;
        }
        // SAFETY: the object is on the heap.
        unsafe { object.set_word(object.word() | FINALIZED) };
        self.aside(&|| self.call_slot(value, Slot::Del, Args::NONE));
        true
    }

    /// Runs code that nobody asked for here: it keeps the pending exception, and reports its own.
    pub(super) fn aside(self, body: &dyn Fn() -> super::raise::Result<Value<'r>>) {
        let state = self.inner();
        if !state.releases.finalizers.get() {
            return;
        }
        let (pending, room) = (state.pending.take(), state.releases.room.replace(state.releases.limit));
        if body().is_err() {
            self.report_unraisable();
        }
        drop(state.pending.replace(pending));
        state.releases.room.set(room);
    }
}
