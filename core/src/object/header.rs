//! What every object starts with, and where its parts lie.
//!
//! ```text
//! header | item count | payload | items | slots | __dict__
//! ```
//! The count and the items exist in variable-size layouts only; the class says how many fields follow. An instance
//! with neither payload nor slots has the shape that `inline` describes.

use super::QUICK;
use super::base::Plain;
use super::class::{StaticType, Type};
use super::field::Field;
use super::inline::DICT_OFFSET;
use super::native::Native;
use super::raise::{Raised, Result};
use super::runtime::{Brand, Rt};
use super::trace::{Trace, Tracer};
use super::value::Value;
use crate::memory::GRANULE;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};
use core::slice;

/// The object is complete and may hold references, so the collector looks at it.
pub(super) const TRACKED: usize = 1;
/// Its `__del__` has run.
pub(super) const FINALIZED: usize = 2;
/// It has entries in the runtime's side table: weak references, or classes that it once had.
pub(super) const ANNOTATED: usize = 4;
/// The collector has found it reachable.
pub(super) const REACHED: usize = 8;
/// The collector has found it unreachable.
pub(super) const GARBAGE: usize = 16;
/// Its count has overflowed, so it is never freed.
pub(super) const PINNED: usize = 32;
/// One reference. The count lies above the flags.
pub(super) const ONE: usize = 64;

#[repr(C)]
pub(super) struct Header {
    /// The count and the flags; zero in a constant.
    pub word: usize,
    /// The class, which the object keeps alive.
    pub class: *const Header,
}

/// A pointer to an object.
///
/// Invariant: the object is alive whenever a method is called, and belongs to the runtime `'r` or is a
/// constant. Constants are in flash, so no reference to a header is ever made.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Object<'r>(NonNull<Header>, Brand<'r>);

impl<'r> Object<'r> {
    /// # Safety
    /// The caller upholds the type's invariant.
    #[inline(always)]
    pub unsafe fn at<T>(address: *const T) -> Self {
        // SAFETY: a live object is not at address zero.
        unsafe {
            // Without this, each `Option<Object>` tests the address.
            core::hint::assert_unchecked(!address.is_null());
            Object(NonNull::new_unchecked(address.cast_mut().cast()), PhantomData)
        }
    }

    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.0.as_ptr().cast()
    }

    #[inline(always)]
    pub fn word(self) -> usize {
        // SAFETY: the object is alive.
        unsafe { (*self.0.as_ptr()).word }
    }

    /// # Safety
    /// The object is on the heap, and the word is right for it.
    #[inline(always)]
    pub unsafe fn set_word(self, word: usize) {
        // SAFETY: by the contract.
        unsafe { (*self.0.as_ptr()).word = word }
    }

    /// Counts one more reference.
    ///
    /// # Safety
    /// The object is on the heap.
    #[inline(always)]
    pub unsafe fn retain(self) {
        // `mem::forget` can overflow a 32-bit count in seconds, and a 64-bit one in centuries.
        let (word, overflowed) = self.word().overflowing_add(ONE);
        let mut pin = 0;
        if overflowed && size_of::<usize>() < 8 {
            core::hint::cold_path();
            pin = PINNED;
        }
        // SAFETY: by the contract.
        unsafe { self.set_word(word | pin) }
    }

    /// The class. It lives as long as the object, even if `__class__` is assigned: see `side_table`.
    #[inline(always)]
    pub fn class<'a>(self) -> &'a Type<'r> {
        // SAFETY: the object is alive and keeps its class alive.
        unsafe {
            let class = (*self.0.as_ptr()).class;
            core::hint::assert_unchecked(!class.is_null());
            Type::at(class)
        }
    }

    /// The number of items. The layout must have a variable size.
    #[inline(always)]
    pub unsafe fn item_count(self) -> usize {
        // SAFETY: in such a layout the count follows the header.
        unsafe { self.0.add(1).cast::<usize>().read() }
    }

    /// Where the fields are, and how large the object is.
    ///
    /// # Safety
    /// The object is on the heap.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub unsafe fn extent(self) -> Extent {
        let (class, layout) = (self.class(), self.class().layout());
        if class.has_inline_attributes() {
            // SAFETY: the class has the flag.
            let (used, places) = unsafe { self.inline_places() };
            return Extent { offset: DICT_OFFSET, fields: 1 + used, size: Self::inline_size(places) };
        }
        let offset = match layout.item_size {
            0 => layout.size,
            // SAFETY: the layout has a variable size.
            size => layout.end_of_items(unsafe { self.item_count() } * size),
        };
        Extent {
            offset,
            fields: class.field_count(),
            size: offset + class.field_count() * size_of::<Field>(),
        }
    }

    /// The slots, then the instance dictionary, then the attributes that are inline.
    ///
    /// # Safety
    /// The object is on the heap, and outlives `'a`.
    #[inline(always)]
    pub unsafe fn fields<'a>(self) -> &'a [Field<'r>] {
        // SAFETY: the object was allocated with that many fields there, and a class that replaces its
        // class has the same shape.
        unsafe {
            let Extent { offset, fields, .. } = self.extent();
            slice::from_raw_parts(self.address().add(offset).cast(), fields)
        }
    }

    /// # Safety
    /// The layout is `T`'s, the object outlives `'a`, and no `Fresh` handle has lent the payload out.
    #[inline(always)]
    pub unsafe fn payload<'a, T: Native<'r>>(self) -> &'a T {
        // SAFETY: by the contract.
        unsafe { &*self.address().add(Layout::payload_offset::<T>()).cast() }
    }

    /// # Safety
    /// The layout is `T`'s.
    #[inline(always)]
    pub unsafe fn items<T: Native<'r>>(self) -> *mut [T::Item] {
        // SAFETY: a layout with items has a variable size.
        let count = if size_of::<T::Item>() == 0 { 0 } else { unsafe { self.item_count() } };
        ptr::slice_from_raw_parts_mut(self.address().wrapping_add(Layout::items_offset::<T>()).cast(), count)
    }
}

/// The part of an object that follows its payload and items.
pub(super) struct Extent {
    /// Of the first field.
    pub offset: usize,
    /// How many are initialised.
    pub fields: usize,
    /// Of the whole object.
    pub size: usize,
}

/// The shape of one payload type. Its address identifies the type.
#[doc(hidden)]
pub struct Layout {
    /// The bytes before the items, or before the fields if there are no items.
    pub(crate) size: usize,
    pub(super) item_size: usize,
    pub(super) drop: Option<unsafe fn(*mut u8)>,
    pub(super) trace: Option<unsafe fn(*mut u8, &Tracer)>,
}

impl Layout {
    #[doc(hidden)]
    pub const fn of<T: Native<'static>>() -> Layout {
        assert!(
            align_of::<T>() <= GRANULE && align_of::<T::Item>() <= GRANULE,
            "the payload is over-aligned"
        );
        let item_size = size_of::<T::Item>();
        let size = Self::items_offset::<T>();
        let needs_drop = core::mem::needs_drop::<T>() || core::mem::needs_drop::<T::Item>();
        Layout {
            size: if item_size == 0 { size.next_multiple_of(size_of::<usize>()) } else { size },
            item_size,
            drop: if needs_drop { Some(drop_payload::<T>) } else { None },
            trace: if T::HOLDS_VALUES || T::Item::HOLDS_VALUES { Some(trace_payload::<T>) } else { None },
        }
    }

    pub(super) const fn payload_offset<'r, T: Native<'r>>() -> usize {
        let count = if size_of::<T::Item>() == 0 { 0 } else { size_of::<usize>() };
        (size_of::<Header>() + count).next_multiple_of(align_of::<T>())
    }

    pub(super) const fn items_offset<'r, T: Native<'r>>() -> usize {
        (Self::payload_offset::<T>() + size_of::<T>()).next_multiple_of(align_of::<T::Item>())
    }

    /// Where the fields start, after `bytes` of items. Single-byte items end with a NUL, for C's sake.
    #[inline(always)]
    pub(super) fn end_of_items(&self, bytes: usize) -> usize {
        const WORD: usize = size_of::<usize>();
        (self.size + bytes + usize::from(self.item_size == 1) + (WORD - 1)) & !(WORD - 1)
    }
}

unsafe fn drop_payload<T: Native<'static>>(address: *mut u8) {
    // SAFETY: the caller passes a dead object whose layout is `T`'s, once. Items go last first, as in CPython.
    unsafe {
        address.add(Layout::payload_offset::<T>()).cast::<T>().drop_in_place();
        (*Object::at(address).items::<T>()).iter_mut().rev().for_each(|item| ptr::drop_in_place(item));
    }
}

unsafe fn trace_payload<T: Native<'static>>(address: *mut u8, tracer: &Tracer) {
    // SAFETY: the caller passes a live, complete object whose layout is `T`'s.
    let (payload, items) =
        unsafe { (Object::at(address).payload::<T>(), &*Object::at(address).items::<T>()) };
    payload.trace(tracer);
    items.trace(tracer);
}

/// # Safety
/// There is room for `count` fields from `first` on.
#[inline(always)]
unsafe fn empty_fields(first: NonNull<Field<'_>>, mut count: usize) {
    if cfg!(target_pointer_width = "64") && count == 1 {
        // SAFETY: by the contract. It spares a lone `__dict__` the start of an unrolled loop.
        return unsafe { first.write(Field::empty()) };
    }
    while count != 0 {
        count -= 1;
        // SAFETY: by the contract. The fence emits nothing, but keeps this short loop from being vectorised, which
        // makes it several times slower.
        unsafe { first.add(count).write(Field::empty()) };
        core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::Release);
    }
}

impl<'r> Rt<'r> {
    /// Allocates an untracked object with one reference and empty fields. The caller writes the payload
    /// and the items before anything else can allocate or drop.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(super) fn allocate_object(
        self,
        class: &Type<'r>,
        layout: &Layout,
        items: usize,
    ) -> Option<Object<'r>> {
        if !ptr::eq(class.layout(), layout) {
            self.cannot_create(class);
            return None;
        }
        let fields_offset = match layout.item_size {
            0 => layout.size,
            // A size that overflows becomes one that no allocator grants.
            size => layout.end_of_items(items.saturating_mul(size).min(isize::MAX as usize)),
        };
        let fields = class.field_count();
        let block = self.allocate(fields_offset + fields * size_of::<Field>())?;
        // SAFETY: the block is large enough for all that is written, and aligned for a header.
        unsafe {
            block.cast().write(Header { word: ONE, class: class.object().address().cast() });
            if class.is_heap() {
                class.object().retain();
            }
            if layout.item_size != 0 {
                // The last word of the items holds their NUL, unless the count overwrites it.
                block.add(fields_offset).cast::<usize>().sub(1).write(0);
                block.add(size_of::<Header>()).cast().write(items);
            }
            empty_fields(block.add(fields_offset).cast(), fields);
            Some(Object::at(block.as_ptr()))
        }
    }

    /// Makes an instance that has no payload.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(super) fn allocate_plain(self, class: &Type<'r>) -> Result<Value<'r>> {
        let Some(numbering) = class.numbering().filter(|_| QUICK && ptr::eq(class.layout(), Plain::LAYOUT))
        else {
            return self.allocate_any_plain(class);
        };
        let is_inline = class.has_inline_attributes();
        let count = if is_inline { numbering.places() } else { class.field_count() };
        let size = if is_inline {
            Object::inline_size(count)
        } else {
            size_of::<Header>() + count * size_of::<Field>()
        };
        let block = self.allocate(size).ok_or(Raised::already())?;
        // SAFETY: the block has the size for those places or fields. The class is on the heap, as it has a numbering.
        unsafe {
            block.cast().write(Header { word: ONE | TRACKED, class: class.object().address().cast() });
            class.object().retain();
            let object = Object::at(block.as_ptr());
            if is_inline {
                object.start_inline(count)
            } else {
                empty_fields(block.add(size_of::<Header>()).cast(), count)
            }
            Ok(Value::adopt(self, object))
        }
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    fn allocate_any_plain(self, class: &Type<'r>) -> Result<Value<'r>> {
        Ok(self.new_object_of(class, Plain)?.into())
    }

    #[cold]
    fn cannot_create(self, class: &Type<'r>) {
        let _ = crate::raise!(self, TypeError, "cannot create '{}' instances", class);
    }
}

/// The header of a constant whose class is `class`.
pub(super) const fn constant_header(class: *const StaticType) -> Header {
    Header { word: 0, class: class.cast() }
}
