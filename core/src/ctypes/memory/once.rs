//! A reference that is set at most once, and so can be borrowed.

use crate::{Trace, Tracer, Value};
use core::cell::OnceCell;

/// The collector never empties it, so every cycle through it needs some other link that can be cleared.
#[derive(Default)]
pub(in crate::ctypes) struct Once<'r>(OnceCell<Value<'r>>);

impl<'r> Once<'r> {
    #[inline(always)]
    pub fn new(value: Value<'r>) -> Self {
        Once(value.into())
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&Value<'r>> {
        self.0.get()
    }

    /// Keeps the first value, if there has been one.
    #[cfg(feature = "full")]
    pub fn set(&self, value: Value<'r>) {
        drop(self.0.set(value));
    }
}

// SAFETY: it reports the one reference that it owns.
unsafe impl Trace for Once<'_> {
    fn trace(&self, tracer: &Tracer) {
        if let Some(value) = self.get() {
            value.trace(tracer);
        }
    }
}
