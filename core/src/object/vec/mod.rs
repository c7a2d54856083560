//! Growable arrays on a runtime's heap.

mod cell;

pub use cell::CellVec;

use super::raise::Result;
use super::runtime::{Brand, Rt};
use crate::memory::{GRANULE, LARGEST_SMALL};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::{self, NonNull};
use core::{mem, slice};

/// What precedes the elements in their block.
#[repr(C)]
#[cfg_attr(target_pointer_width = "64", repr(align(16)))]
#[cfg_attr(target_pointer_width = "32", repr(align(8)))]
struct Prefix {
    /// Doubled, so that the collector does not take the block for a tracked object.
    twice_capacity: usize,
    runtime: usize,
}

static EMPTY: Prefix = Prefix { twice_capacity: 0, runtime: 0 };

/// The part of a vector that does not depend on its element type.
///
/// Invariant: `data` follows a `Prefix`, which is `EMPTY` or starts a block that the vector owns, and the
/// first `len` elements are initialised.
struct Raw {
    data: NonNull<u8>,
    len: usize,
}

impl Raw {
    const fn new() -> Self {
        // SAFETY: one past the end of a static is a valid address.
        Raw { data: unsafe { NonNull::new_unchecked((&raw const EMPTY).add(1).cast_mut().cast()) }, len: 0 }
    }

    /// # Safety
    /// The block is new, and has room for a prefix and `capacity` elements, which is not zero.
    unsafe fn in_block(rt: Rt<'_>, block: NonNull<u8>, capacity: usize) -> Self {
        // SAFETY: by the contract.
        unsafe {
            block.cast().write(Prefix { twice_capacity: capacity * 2, runtime: rt.address() });
            Raw { data: block.add(GRANULE), len: 0 }
        }
    }

    #[inline(always)]
    fn prefix(&self) -> &Prefix {
        // SAFETY: by the invariant.
        unsafe { self.data.cast::<Prefix>().sub(1).as_ref() }
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        self.prefix().twice_capacity / 2
    }

    /// Makes room for `extra` more elements of `size` bytes: exactly, or so that repeated growth is linear.
    ///
    /// # Safety
    /// `this` is valid, with elements of that size. A finalizer may change it while this allocates.
    #[inline(never)]
    unsafe fn grow(this: *mut Raw, rt: Rt<'_>, extra: usize, size: usize, exact: bool) -> Result<()> {
        // SAFETY: by the contract; no reference to `*this` lasts across the allocation.
        unsafe {
            while (*this).capacity() - (*this).len < extra {
                let len = (*this).len;
                let slack = match size_of::<usize>() {
                    _ if exact => 0,
                    8 => len.max(64 / size.max(1)),
                    _ => (len / 2).max(32 / size.max(2)),
                };
                let capacity = len.saturating_add(extra.max(slack)).min(isize::MAX as usize);
                let block = rt.allocate(capacity.saturating_mul(size).saturating_add(GRANULE));
                let mut spare = Raw::in_block(rt, block.ok_or(super::raise::Raised::already())?, capacity);
                spare.len = (*this).len;
                if spare.len <= capacity {
                    ptr::copy_nonoverlapping((*this).data.as_ptr(), spare.data.as_ptr(), spare.len * size);
                    spare = this.replace(spare);
                }
                spare.free(size);
            }
        }
        Ok(())
    }

    /// Moves the elements to a block that just holds them, if one is to be had without collecting.
    ///
    /// # Safety
    /// The elements have `size` bytes.
    #[inline(never)]
    unsafe fn shrink(&mut self, rt: Rt<'_>, size: usize) {
        if self.len > 0
            && self.len < self.capacity()
            && let Some(block) = rt.inner().heap.take(self.len * size + GRANULE)
        {
            // SAFETY: the block has room for a prefix and the elements, which move to it.
            unsafe {
                let exact = Raw { len: self.len, ..Raw::in_block(rt, block, self.len) };
                ptr::copy_nonoverlapping(self.data.as_ptr(), exact.data.as_ptr(), self.len * size);
                mem::replace(self, exact).free(size);
            }
        }
    }

    /// # Safety
    /// The elements have `size` bytes and have been dropped or moved, and `self` is not used again.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    unsafe fn free(&self, size: usize) {
        if self.capacity() != 0 {
            // SAFETY: the block came from that runtime with that size.
            unsafe {
                let (rt, bytes) = (Rt::at(self.prefix().runtime), self.capacity() * size + GRANULE);
                rt.inner().heap.give(self.data.sub(GRANULE), bytes);
            }
        }
    }
}

/// A vector whose memory comes from a runtime, so that growing it can raise `MemoryError`.
///
/// It drops its elements last first, as a Python list does.
pub struct Vec<'r, T> {
    raw: Raw,
    marker: PhantomData<(T, Brand<'r>)>,
}

impl<'r, T> Vec<'r, T> {
    /// An empty vector, which needs no memory.
    #[inline(always)]
    pub const fn new() -> Self {
        const { assert!(align_of::<T>() <= GRANULE, "the elements are over-aligned") };
        Vec { raw: Raw::new(), marker: PhantomData }
    }

    /// An empty vector with room for exactly `capacity` elements.
    #[inline]
    pub fn with_capacity(rt: Rt<'r>, capacity: usize) -> Result<Self> {
        let mut vec = Self::new();
        if cfg!(target_pointer_width = "64")
            && (1..=LARGEST_SMALL).contains(&capacity)
            && let Some(block) = rt.inner().heap.reuse(capacity * size_of::<T>() + GRANULE)
        {
            // SAFETY: the block is new, and has that room.
            vec.raw = unsafe { Raw::in_block(rt, block, capacity) };
            return Ok(vec);
        }
        vec.reserve_exact(rt, capacity)?;
        Ok(vec)
    }

    /// Gives back the room that the elements do not need, if the heap can spare a smaller block.
    #[inline]
    pub fn shrink_to_fit(&mut self, rt: Rt<'r>) {
        // SAFETY: that is the elements' size.
        unsafe { self.raw.shrink(rt, size_of::<T>()) }
    }

    /// A vector of `len` elements, or an empty one if there is no room. It neither collects nor raises.
    pub(super) fn filled_quietly(rt: Rt<'r>, len: usize, fill: impl Fn() -> T) -> Self {
        let mut vec = Self::new();
        if let Some(block) = rt.inner().heap.take(len.saturating_mul(size_of::<T>()).saturating_add(GRANULE))
        {
            // SAFETY: the block has room for a prefix and `len` elements, and callers ask for at least one.
            unsafe {
                vec.raw = Raw::in_block(rt, block, len);
                (0..len).for_each(|_| vec.push_unchecked(fill()));
            }
        }
        vec
    }

    /// How many elements fit without growing.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.raw.capacity()
    }

    /// Makes room for at least `extra` more elements.
    #[inline]
    pub fn reserve(&mut self, rt: Rt<'r>, extra: usize) -> Result<()> {
        if cfg!(target_pointer_width = "64") && self.capacity() - self.raw.len >= extra {
            return Ok(());
        }
        // SAFETY: the elements are `T`s.
        unsafe { Raw::grow(&mut self.raw, rt, extra, size_of::<T>(), false) }
    }

    /// Makes room for `extra` more elements, and no more than that.
    #[inline]
    pub fn reserve_exact(&mut self, rt: Rt<'r>, extra: usize) -> Result<()> {
        // SAFETY: the elements are `T`s.
        unsafe { Raw::grow(&mut self.raw, rt, extra, size_of::<T>(), true) }
    }

    /// Appends an element.
    #[inline]
    pub fn push(&mut self, rt: Rt<'r>, element: T) -> Result<()> {
        if size_of::<usize>() < 8 || self.raw.len == self.capacity() {
            self.reserve(rt, 1)?;
        }
        // SAFETY: there is room.
        unsafe { self.push_unchecked(element) };
        Ok(())
    }

    /// Appends an element if there is room, and otherwise hands it back.
    #[inline]
    pub fn push_within_capacity(&mut self, element: T) -> Result<(), T> {
        if self.raw.len == self.capacity() {
            return Err(element);
        }
        // SAFETY: there is room.
        unsafe { self.push_unchecked(element) };
        Ok(())
    }

    #[inline(always)]
    unsafe fn push_unchecked(&mut self, element: T) {
        // SAFETY: the caller has made room.
        unsafe { self.raw.data.cast::<T>().add(self.raw.len).write(element) };
        self.raw.len += 1;
    }

    /// Removes the last element.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.raw.len = self.raw.len.checked_sub(1)?;
        // SAFETY: that element was initialised, and is now outside the length.
        Some(unsafe { self.raw.data.cast::<T>().add(self.raw.len).read() })
    }

    /// Inserts an element before `index`, or at the end if that is past it.
    pub fn insert(&mut self, rt: Rt<'r>, index: usize, element: T) -> Result<()> {
        self.reserve(rt, 1)?;
        let index = index.min(self.raw.len);
        // SAFETY: there is room to move the tail up by one, and the gap is filled at once.
        unsafe {
            let place = self.raw.data.cast::<T>().add(index);
            place.copy_to(place.add(1), self.raw.len - index);
            place.write(element);
        }
        self.raw.len += 1;
        Ok(())
    }

    /// Removes the element at `index`, if there is one.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        let after = self.raw.len.checked_sub(index)?.checked_sub(1)?;
        self.raw.len -= 1;
        // SAFETY: the element is initialised, and the tail moves down over it.
        unsafe {
            let place = self.raw.data.cast::<T>().add(index);
            let element = place.read();
            place.copy_from(place.add(1), after);
            Some(element)
        }
    }

    /// Drops the elements from `len` on.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if mem::needs_drop::<T>() { self.drop_from(len) } else { self.raw.len = self.raw.len.min(len) }
    }

    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn drop_from(&mut self, len: usize) {
        while self.raw.len > len {
            self.raw.len -= 1;
            // SAFETY: that element was initialised, and is now outside the length.
            unsafe { self.raw.data.cast::<T>().add(self.raw.len).drop_in_place() };
        }
    }

    /// Drops every element, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Makes the length `len`, by dropping elements or appending what `fill` returns.
    #[inline]
    pub fn resize_with(&mut self, rt: Rt<'r>, len: usize, mut fill: impl FnMut() -> T) -> Result<()> {
        self.truncate(len);
        self.reserve(rt, len - self.raw.len)?;
        // SAFETY: there is room for that many.
        (self.raw.len..len).for_each(|_| unsafe { self.push_unchecked(fill()) });
        Ok(())
    }

    /// Appends a clone of each element.
    pub fn extend_from_slice(&mut self, rt: Rt<'r>, elements: &[T]) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(rt, elements.len())?;
        // SAFETY: there is room for them all. A panic in `clone` only leaks.
        let spare = unsafe { self.raw.data.cast::<T>().add(self.raw.len) };
        // SAFETY: as above.
        elements
            .iter()
            .enumerate()
            .for_each(|(index, element)| unsafe { spare.add(index).write(element.clone()) });
        self.raw.len += elements.len();
        Ok(())
    }

    /// The elements.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: by `Raw`'s invariant.
        unsafe { slice::from_raw_parts(self.raw.data.cast().as_ptr(), self.raw.len) }
    }
}

impl<T> Deref for Vec<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> DerefMut for Vec<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: by `Raw`'s invariant.
        unsafe { slice::from_raw_parts_mut(self.raw.data.cast().as_ptr(), self.raw.len) }
    }
}

impl<T> Default for Vec<'_, T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for Vec<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if mem::needs_drop::<T>() {
            self.drop_from(0);
        }
        // SAFETY: the elements are `T`s, and are gone.
        unsafe { self.raw.free(size_of::<T>()) }
    }
}
