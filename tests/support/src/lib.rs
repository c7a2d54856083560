//! An allocator that keeps accounts and fails on request, and runtimes that must leave it at zero.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tintype_core::{Error, Options, Result, Rt, Runtime};

/// The system allocator, with accounts. Dropping it checks that all its memory has come back.
pub struct Ledger {
    balance: AtomicUsize,
    requests: AtomicUsize,
    /// The requests in this range fail.
    failing: [AtomicUsize; 2],
    limit: usize,
}

impl Default for Ledger {
    fn default() -> Self {
        Ledger::with_limit(usize::MAX)
    }
}

impl Ledger {
    /// A ledger that lends at most `limit` bytes at a time.
    pub fn with_limit(limit: usize) -> Self {
        Ledger { balance: 0.into(), requests: 0.into(), failing: Default::default(), limit }
    }

    /// The bytes that are lent now.
    pub fn balance(&self) -> usize {
        self.balance.load(Relaxed)
    }

    /// How many allocations have been asked for.
    pub fn requests(&self) -> usize {
        self.requests.load(Relaxed)
    }

    /// Grants the next `skip` requests, then refuses `count`. A runtime asks again after collecting, so it
    /// takes two refusals to make one `MemoryError`.
    pub fn fail(&self, skip: usize, count: usize) {
        self.failing[0].store(self.requests() + skip, Relaxed);
        self.failing[1].store((self.requests() + skip).saturating_add(count), Relaxed);
    }

    /// A runtime without pages, so that each object is a request, and a sanitizer sees it.
    pub fn runtime(&self) -> Runtime<'_> {
        Runtime::new(self, Options { pages: false, ..Options::default() }).expect("room for a runtime")
    }
}

// SAFETY: it passes requests on to the system allocator, or refuses them.
unsafe impl GlobalAlloc for Ledger {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let failing = self.failing[0].load(Relaxed)..self.failing[1].load(Relaxed);
        if failing.contains(&self.requests.fetch_add(1, Relaxed))
            || layout.size() > self.limit - self.balance()
        {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's contract is the same.
        let block = unsafe { System.alloc(layout) };
        self.balance.fetch_add(if block.is_null() { 0 } else { layout.size() }, Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.balance.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        assert!(self.balance() == 0 || std::thread::panicking(), "{} bytes have leaked", self.balance());
    }
}

/// Runs `body` in a new runtime, and fails the test if it raises or leaks.
#[track_caller]
pub fn check<R>(body: impl for<'r> FnOnce(Rt<'r>) -> Result<R>) -> R {
    Ledger::default().runtime().run(body).unwrap()
}

/// The `Class: message` of what `result` has raised.
#[track_caller]
pub fn raised<T>(rt: Rt<'_>, result: Result<T>) -> String {
    assert!(result.is_err(), "nothing was raised");
    rt.take_error().to_string()
}

/// Runs `body` once for each of its allocations, with that one failing, and returns how many there were.
/// Every run must end in success or `MemoryError`, leave a runtime that works, and leak nothing.
pub fn fail_each_allocation(body: impl for<'r> Fn(Rt<'r>) -> Result<()>) -> usize {
    for skip in 0.. {
        let ledger = Ledger::default();
        let mut runtime = ledger.runtime();
        let start = ledger.requests();
        ledger.fail(skip, 2);
        let outcome: Result<(), Error> = runtime.run(&body);
        if ledger.requests() - start <= skip {
            outcome.unwrap();
            return skip;
        }
        if let Err(error) = outcome {
            assert_eq!(error.as_str(), "MemoryError", "with allocation {skip} failing");
        }
        ledger.fail(0, 0);
        runtime.run(&body).unwrap_or_else(|error| panic!("{error}, after allocation {skip} had failed"));
    }
    unreachable!()
}
