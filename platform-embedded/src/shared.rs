//! Sharing a value, a runtime above all, with interrupt handlers and other cores.

use spin::mutex::{SpinMutex, SpinMutexGuard};

/// A value that the main program, interrupt handlers and other cores take turns to use.
///
/// No method waits for the value, so a handler cannot deadlock against the code that it interrupted:
/// it gets [`Busy`], and can post to a [`Queue`](crate::Queue) instead.
///
/// ```
/// use tintype_embedded::{Busy, Shared};
///
/// static COUNT: Shared<u32> = Shared::new(0);
/// let handler = || COUNT.with(|count| *count += 1);
///
/// assert_eq!(handler(), Ok(()));
/// assert_eq!(COUNT.with(|_| handler()), Ok(Err(Busy)));
/// assert_eq!(COUNT.with_interrupts_masked(|count| *count), Ok(1));
/// ```
pub struct Shared<T>(SpinMutex<T>);

/// A [`Shared`] value is in use, by interrupted code or by another core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Busy;

impl<T> Shared<T> {
    /// Shares `value`.
    pub const fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    /// Lends the value to `work`. Interrupts stay enabled, so this suits long work such as a script.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> Result<R, Busy> {
        self.try_lock().map(|mut value| work(&mut value)).ok_or(Busy)
    }

    #[inline(never)]
    fn try_lock(&self) -> Option<SpinMutexGuard<'_, T>> {
        self.0.try_lock()
    }

    /// Lends the value to `work` inside a critical section, which suits short work.
    ///
    /// If all its users call this method, the value is [`Busy`] only to `work` itself.
    #[inline]
    pub fn with_interrupts_masked<R>(&self, work: impl FnOnce(&mut T) -> R) -> Result<R, Busy> {
        critical_section::with(|_| self.with(work))
    }

    /// Gives the value back.
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}
