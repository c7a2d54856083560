//! Lets callbacks into a runtime, from any thread, only while the code that runs it is away in C.
//!
//! Foreign calls and callbacks nest like the frames of one stack, whichever threads they are on: a call
//! returns only after the callbacks that entered during it have. So one thread at a time uses the runtime.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// One runtime's gate.
#[derive(Default)]
pub struct Gate {
    /// Even: the thread that has the runtime. Odd: nobody has it, and this is the ticket of the innermost
    /// foreign call. Whoever swaps a ticket for their thread has the runtime.
    state: AtomicUsize,
    /// How many foreign calls are in progress, and the thread of the innermost. Only the thread that has
    /// the runtime touches these.
    calls: AtomicUsize,
    caller: AtomicUsize,
    /// How many threads are in [`Gate::wait`].
    sleepers: AtomicUsize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    /// How many callbacks have had to wait, and how many of those have entered.
    arrived: u64,
    admitted: u64,
    /// The tickets of the calls that are waiting to return. No more callbacks enter during them.
    returning: Vec<usize>,
    shut: bool,
}

/// A foreign call in progress. Dropping it takes the runtime back.
pub struct Opening<'a> {
    gate: &'a Gate,
    ticket: usize,
}

/// A callback in progress. Dropping it gives the runtime up.
pub struct Visit<'a> {
    gate: &'a Gate,
    ticket: usize,
    caller: usize,
}

/// An even number that no other living thread has.
#[inline]
fn this_thread() -> usize {
    thread_local!(static MARK: u16 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl Gate {
    /// Records that the runtime is on this thread now.
    ///
    /// # Safety
    /// The calling thread has the runtime.
    pub unsafe fn claim(&self) {
        self.state.store(this_thread(), SeqCst);
    }

    /// Whether it has ever been claimed. Until then there is no callback to let in.
    #[inline]
    pub fn is_in_use(&self) -> bool {
        self.state.load(Relaxed) != 0
    }

    /// Lets callbacks in.
    ///
    /// # Safety
    /// The calling thread has the runtime, and does not touch it until it has dropped the result.
    #[inline]
    pub unsafe fn open(&self) -> Opening<'_> {
        let calls = self.calls.load(Relaxed);
        self.calls.store(calls + 1, Relaxed);
        let ticket = 2 * calls + 1;
        self.release(ticket, this_thread());
        Opening { gate: self, ticket }
    }

    /// Runs the callbacks that are waiting now.
    ///
    /// # Safety
    /// The calling thread has the runtime.
    pub unsafe fn admit_waiting(&self) {
        if self.sleepers.load(Relaxed) != 0 {
            let arrived = self.lock().arrived;
            // SAFETY: by the contract.
            let _opening = unsafe { self.open() };
            self.wait(|queue| queue.admitted >= arrived);
        }
    }

    /// Takes the runtime for a callback, waiting while another thread has it. The error says why it never can.
    #[inline]
    pub fn enter(&self) -> Result<Visit<'_>, &'static str> {
        let at_once = if self.sleepers.load(Relaxed) == 0 { self.try_enter(&[]) } else { None };
        let ticket = at_once.map_or_else(|| self.queue_up(), Ok)?;
        Ok(Visit { gate: self, ticket, caller: self.caller.load(Relaxed) })
    }

    /// Turns away all callbacks, now and from now on. No foreign call is in progress.
    pub fn shut(&self) {
        self.lock().shut = true;
        self.changed.notify_all();
    }

    #[inline]
    fn take(&self, ticket: usize) -> bool {
        self.state.compare_exchange(ticket, this_thread(), SeqCst, SeqCst).is_ok()
    }

    #[inline]
    fn release(&self, ticket: usize, caller: usize) {
        self.caller.store(caller, Relaxed);
        self.state.store(ticket, SeqCst);
        if self.sleepers.load(SeqCst) != 0 {
            self.wake();
        }
    }

    #[inline]
    fn try_enter(&self, returning: &[usize]) -> Option<usize> {
        let state = self.state.load(SeqCst);
        (state % 2 == 1 && !returning.contains(&state) && self.take(state)).then_some(state)
    }

    #[cold]
    fn queue_up(&self) -> Result<usize, &'static str> {
        const GONE: &str = "its runtime is gone";
        // Only this thread could open the gate, so it would wait for ever.
        if self.state.load(SeqCst) == this_thread() {
            return Err(if self.lock().shut { GONE } else { "its runtime is not in a foreign call" });
        }
        self.lock().arrived += 1;
        let mut ticket = None;
        self.wait(|queue| {
            ticket = self.try_enter(&queue.returning);
            queue.admitted += u64::from(ticket.is_some());
            ticket.is_some() || queue.shut
        });
        ticket.ok_or(GONE)
    }

    #[cold]
    fn wait_to_return(&self, ticket: usize) {
        self.lock().returning.push(ticket);
        self.wait(|_| self.take(ticket));
        self.lock().returning.retain(|&other| other != ticket);
    }

    /// Sleeps until `done`. The count goes up before the test, and `release` reads it after its change, so
    /// one of the two sees the other.
    fn wait(&self, mut done: impl FnMut(&mut Queue) -> bool) {
        self.sleepers.fetch_add(1, SeqCst);
        drop(self.changed.wait_while(self.lock(), |queue| !done(queue)));
        self.sleepers.fetch_sub(1, SeqCst);
    }

    #[cold]
    fn wake(&self) {
        drop(self.lock());
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Opening<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.gate.take(self.ticket) {
            self.gate.wait_to_return(self.ticket);
        }
        self.gate.calls.store(self.ticket / 2, Relaxed);
    }
}

impl Visit<'_> {
    /// Whether this is another thread than the one whose foreign call let it in.
    #[inline]
    pub fn is_guest(&self) -> bool {
        self.caller != this_thread()
    }
}

impl Drop for Visit<'_> {
    #[inline]
    fn drop(&mut self) {
        self.gate.release(self.ticket, self.caller);
    }
}
