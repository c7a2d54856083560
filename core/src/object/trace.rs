//! How the collector finds and clears the references that an object holds.

use super::header::Object;
use super::native::Obj;
use super::runtime::Rt;
use super::value::Value;
use core::cell::{Cell, RefCell};

/// Data that can live inside an object. Use `#[derive(Trace)]` or `#[derive(Native)]`.
///
/// # Safety
/// `trace` reports no reference twice and none that `self` does not own. Unless the tracer is clearing, it
/// runs no other code, and reports the same references each time. The type borrows nothing for less than
/// `'static`, and would be `Send` but for the handles in it.
pub unsafe trait Trace {
    /// Whether there can be anything to report.
    const HOLDS_VALUES: bool = true;

    /// Reports each reference, or drops those that can be dropped if the tracer is clearing.
    fn trace(&self, tracer: &Tracer);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Subtract,
    Mark,
    Restore,
    Clear,
}

/// One pass of the collector over an object's references.
pub struct Tracer {
    pub(super) pass: Pass,
    /// The objects that are reachable and yet to be traced, linked through their headers.
    pub(super) work: Cell<*mut u8>,
}

impl Tracer {
    pub(super) fn new(pass: Pass) -> Self {
        Tracer { pass, work: Cell::new(core::ptr::null_mut()) }
    }

    #[inline(always)]
    pub(super) fn is_clearing(&self) -> bool {
        self.pass == Pass::Clear
    }

    /// Drops what references can be dropped from an object.
    pub(super) fn clear(value: &Value<'_>) {
        if let Some(object) = value.heap_object() {
            // SAFETY: the object is complete, and `value` keeps it alive.
            unsafe { Tracer::new(Pass::Clear).trace_object(object) }
        }
    }

    /// Traces the class, the fields and the payload.
    ///
    /// # Safety
    /// The object is on the heap, complete, and alive throughout.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(super) unsafe fn trace_object(&self, object: Object<'_>) {
        let class = object.class();
        if class.is_heap() {
            self.visit(class.object());
        }
        // SAFETY: by the contract; the function comes from the object's own layout.
        unsafe {
            object.fields().trace(self);
            if let Some(trace) = class.layout().trace {
                trace(object.address(), self);
            }
        }
    }
}

// SAFETY: a counted value owns exactly the reference that it reports.
unsafe impl Trace for Value<'_> {
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn trace(&self, tracer: &Tracer) {
        if let Some(object) = self.heap_object() {
            tracer.visit(object);
        }
    }
}

// SAFETY: it is a `Value`.
unsafe impl<T> Trace for Obj<'_, T> {
    #[inline]
    fn trace(&self, tracer: &Tracer) {
        self.as_value().trace(tracer);
    }
}

// SAFETY: each element is traced once.
unsafe impl<T: Trace> Trace for [T] {
    const HOLDS_VALUES: bool = T::HOLDS_VALUES;

    fn trace(&self, tracer: &Tracer) {
        if T::HOLDS_VALUES {
            self.iter().for_each(|item| item.trace(tracer));
        }
    }
}

macro_rules! trace_as_slice {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        // SAFETY: it owns exactly the elements of its slice.
        unsafe impl<$($generics)*> Trace for $type {
            const HOLDS_VALUES: bool = T::HOLDS_VALUES;

            #[inline]
            fn trace(&self, tracer: &Tracer) {
                self.as_slice().trace(tracer);
            }
        }
    )*};
}
trace_as_slice!([T: Trace] Option<T>, [T: Trace, const N: usize] [T; N], [T: Trace] super::vec::Vec<'_, T>);

// SAFETY: each part is traced once.
unsafe impl<A: Trace, B: Trace> Trace for (A, B) {
    const HOLDS_VALUES: bool = A::HOLDS_VALUES || B::HOLDS_VALUES;

    fn trace(&self, tracer: &Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

// SAFETY: a cell that is borrowed stays so for the whole analysis, and what it holds then counts as
// reachable from outside.
unsafe impl<T: Trace + Default> Trace for RefCell<T> {
    const HOLDS_VALUES: bool = T::HOLDS_VALUES;

    fn trace(&self, tracer: &Tracer) {
        if !T::HOLDS_VALUES {
        } else if tracer.is_clearing() {
            drop(self.try_borrow_mut().map(|mut contents| core::mem::take(&mut *contents)));
        } else if let Ok(contents) = self.try_borrow() {
            contents.trace(tracer);
        }
    }
}

// SAFETY: a `Cell` lends no reference, and tracing runs no code that could set it.
unsafe impl<T: Trace + Default> Trace for Cell<T> {
    const HOLDS_VALUES: bool = T::HOLDS_VALUES;

    fn trace(&self, tracer: &Tracer) {
        if !T::HOLDS_VALUES {
        } else if tracer.is_clearing() {
            drop(self.take());
        } else {
            // SAFETY: as above.
            unsafe { (*self.as_ptr()).trace(tracer) }
        }
    }
}

macro_rules! trace_nothing {
    ($($type:ty),*) => {$(
        // SAFETY: it owns no reference.
        unsafe impl Trace for $type {
            const HOLDS_VALUES: bool = false;

            #[inline]
            fn trace(&self, _: &Tracer) {}
        }
    )*};
}
trace_nothing!((), bool, char, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, Rt<'_>);
trace_nothing!(super::runtime::Brand<'_>);

// SAFETY: it owns no reference, and is `Send`.
unsafe impl<T: Sync + ?Sized> Trace for &'static T {
    const HOLDS_VALUES: bool = false;

    #[inline]
    fn trace(&self, _: &Tracer) {}
}

/// Lets the derive macros accept a member that is `Trace`, or else `Send + 'static`, and nothing else.
pub struct Probe<'a, T>(pub &'a T);

impl<T: Trace> Probe<'_, T> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn trace_member(&self, tracer: &Tracer) {
        self.0.trace(tracer);
    }
}

/// What [`Probe`] falls back on.
pub trait PlainMember {
    #[doc(hidden)]
    #[inline(always)]
    fn trace_member(&self, _: &Tracer) {}
}

impl<T: Send + 'static> PlainMember for Probe<'_, T> {}
