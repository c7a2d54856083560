//! A vector that other code may change at any time.

use super::{Raw, Vec};
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::trace::{Trace, Tracer};
use crate::object::value::Value;
use core::cell::Cell;
use core::mem;

/// A vector that is changed through `&self` and never lends a reference, so that code which an element
/// runs, such as `__del__` or `__eq__`, may change it at any time.
pub struct CellVec<'r, T>(Cell<Vec<'r, T>>);

impl<'r, T> CellVec<'r, T> {
    /// An empty vector, which needs no memory.
    #[inline]
    pub const fn new() -> Self {
        CellVec(Cell::new(Vec::new()))
    }

    /// Borrows the vector.
    ///
    /// # Safety
    /// Nothing else uses it during the borrow. Any call, drop or allocation may.
    #[allow(clippy::mut_from_ref)]
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> &mut Vec<'r, T> {
        // SAFETY: by the contract.
        unsafe { &mut *self.0.as_ptr() }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        // SAFETY: the borrow ends at once.
        unsafe { self.peek() }.len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many elements fit without growing.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        // SAFETY: the borrow ends at once.
        unsafe { self.peek() }.capacity()
    }

    /// Makes room for `extra` more elements. It is there on return, even if a finalizer has added some.
    #[inline]
    pub fn reserve(&self, rt: Rt<'r>, extra: usize) -> Result<()> {
        if cfg!(target_pointer_width = "64") && self.capacity() - self.len() >= extra {
            return Ok(());
        }
        // SAFETY: the elements are `T`s, and `grow` allows for changes while it allocates.
        unsafe { Raw::grow(&raw mut (*self.0.as_ptr()).raw, rt, extra, size_of::<T>(), false) }
    }

    /// Appends an element.
    #[inline]
    pub fn push(&self, rt: Rt<'r>, element: T) -> Result<()> {
        self.push_inline(rt, element)
    }

    /// [`push`](Self::push), always inlined, for a VM's hot loop.
    #[inline(always)]
    pub fn push_inline(&self, rt: Rt<'r>, element: T) -> Result<()> {
        if self.len() == self.capacity() {
            self.reserve(rt, 1)?;
        }
        // SAFETY: there is room, and the borrow ends at once.
        unsafe { self.peek().push_unchecked(element) };
        Ok(())
    }

    /// Removes the last element.
    #[inline]
    pub fn pop(&self) -> Option<T> {
        // SAFETY: the borrow ends at once.
        unsafe { self.peek() }.pop()
    }

    /// Stores `element` at `index` and returns the old one, or hands `element` back if there is none.
    #[inline]
    pub fn replace(&self, index: usize, element: T) -> Result<T, T> {
        // SAFETY: nothing is dropped during the borrow.
        match unsafe { self.peek() }.get_mut(index) {
            Some(place) => Ok(mem::replace(place, element)),
            None => Err(element),
        }
    }

    /// Takes the elements, leaving none.
    #[inline]
    pub fn take(&self) -> Vec<'r, T> {
        self.0.take()
    }

    /// Stores a vector and returns the old one.
    #[inline]
    pub fn swap(&self, elements: Vec<'r, T>) -> Vec<'r, T> {
        self.0.replace(elements)
    }

    /// Lends the elements to `body`. Meanwhile the vector looks empty, and what is added to it is lost, so
    /// `body` should not call, drop or allocate: [`reserve`](Self::reserve) first, and drop afterwards.
    #[inline]
    pub fn with<R>(&self, body: impl FnOnce(&mut Vec<'r, T>) -> R) -> R {
        let mut elements = self.take();
        let result = body(&mut elements);
        let added = self.swap(elements);
        if added.capacity() == 0 {
            mem::forget(added);
        }
        result
    }

    /// A copy of the element at `index`.
    #[inline]
    pub fn copied(&self, index: usize) -> Option<T>
    where
        T: Copy,
    {
        // SAFETY: the borrow ends at once.
        unsafe { self.peek() }.get(index).copied()
    }
}

impl<'r> CellVec<'r, Value<'r>> {
    /// The value at `index`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value<'r>> {
        // SAFETY: counting a reference runs no other code.
        Some(unsafe { self.peek() }.get(index)?.duplicate())
    }
}

impl<'r, T> From<Vec<'r, T>> for CellVec<'r, T> {
    fn from(elements: Vec<'r, T>) -> Self {
        CellVec(Cell::new(elements))
    }
}

impl<T> Default for CellVec<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

// SAFETY: it is a `Cell` of a vector.
unsafe impl<T: Trace> Trace for CellVec<'_, T> {
    const HOLDS_VALUES: bool = T::HOLDS_VALUES;

    fn trace(&self, tracer: &Tracer) {
        self.0.trace(tracer);
    }
}
