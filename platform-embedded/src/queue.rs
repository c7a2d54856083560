//! A fixed queue between interrupt handlers and the main program.

use heapless::Deque;

use crate::Shared;

/// A queue of up to `N` items that any handler or core can post to and take from.
///
/// ```
/// static READINGS: tintype_embedded::Queue<u16, 2> = tintype_embedded::Queue::new();
///
/// assert_eq!([1, 2, 3].map(|reading| READINGS.post(reading)), [true, true, false]);
/// assert_eq!(READINGS.take(), Some(1));
/// ```
pub struct Queue<T, const N: usize>(Shared<Deque<T, N>>);

impl<T, const N: usize> Queue<T, N> {
    /// An empty queue.
    pub const fn new() -> Self {
        Self(Shared::new(Deque::new()))
    }

    /// Adds `item` at the back. Returns false, and drops it, if the queue is full.
    #[must_use]
    #[inline(never)]
    pub fn post(&self, item: T) -> bool {
        self.0.with_interrupts_masked(|items| items.push_back(item).is_ok()) == Ok(true)
    }

    /// Removes the oldest item.
    #[inline(never)]
    pub fn take(&self) -> Option<T> {
        self.0.with_interrupts_masked(Deque::pop_front).ok().flatten()
    }

    /// How many items wait.
    #[inline(never)]
    pub fn len(&self) -> usize {
        self.0.with_interrupts_masked(|items| items.len()).unwrap_or(0)
    }

    /// Whether no item waits.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T, const N: usize> Default for Queue<T, N> {
    fn default() -> Self {
        Self::new()
    }
}
