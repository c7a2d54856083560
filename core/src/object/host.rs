//! The runtime's way out to its embedder: output, and a chance to interrupt long work.

use super::raise::Result;
use super::runtime::Rt;
use super::value::Value;
use core::cell::Cell;

/// What the embedder provides. Without one, output is discarded and nothing is interrupted.
pub trait Host {
    /// Takes the UTF-8 that `print` writes.
    fn write(&self, text: &[u8]);

    /// Is called every [`Rt::TICKS_PER_POLL`] ticks. It may call into the runtime, and stops the running code
    /// by raising.
    fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
        let _ = rt;
        Ok(())
    }

    /// Is told of an exception that has no caller to go to, such as one from `__del__`.
    fn unraisable<'r>(&self, rt: Rt<'r>, exception: &Value<'r>) {
        let _ = (rt, exception);
    }
}

struct Nobody;

impl Host for Nobody {
    fn write(&self, _: &[u8]) {}
}

/// Invariant: `host` is valid.
pub(super) struct HostLink {
    ticks: Cell<u32>,
    /// The steps that are left after `ticks`.
    budget: Cell<Option<u32>>,
    host: Cell<*const (dyn Host + 'static)>,
}

impl HostLink {
    pub fn new() -> Self {
        HostLink { ticks: Cell::new(Rt::TICKS_PER_POLL), budget: Cell::new(None), host: Cell::new(&Nobody) }
    }

    /// Returns the old host.
    ///
    /// # Safety
    /// `host` outlives the runtime, or is replaced before it ends.
    pub unsafe fn connect(&self, host: *const (dyn Host + '_)) -> *const (dyn Host + 'static) {
        // SAFETY: only the lifetime changes, which the caller answers for.
        self.host.replace(unsafe {
            core::mem::transmute::<*const (dyn Host + '_), *const (dyn Host + 'static)>(host)
        })
    }

    fn get(&self) -> &dyn Host {
        // SAFETY: by the invariant. Callers keep the reference for one call, and a host that is replaced
        // during that call was borrowed by a frame above it.
        unsafe { &*self.host.get() }
    }
}

impl<'r> Rt<'r> {
    /// How many ticks pass between two calls of [`Host::poll`].
    pub const TICKS_PER_POLL: u32 = 256;

    /// Runs `body` with `host` in place of the runtime's own.
    #[inline]
    pub fn with_host<R>(self, host: &dyn Host, body: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a HostLink, *const (dyn Host + 'static));
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.host.set(self.1);
            }
        }
        // SAFETY: the guard replaces the host on every way out.
        let _restore = Restore(&self.inner().host, unsafe { self.inner().host.connect(host) });
        body()
    }

    /// Sends UTF-8 to [`Host::write`].
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn write(self, text: &[u8]) {
        self.inner().host.get().write(text);
    }

    /// Counts one step of work that may be long: a loop's turn, a call, an item of an iteration.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn tick(self) -> Result<()> {
        self.tick_inline()
    }

    /// [`tick`](Self::tick), always inlined, for a VM's hot loop.
    #[inline(always)]
    pub fn tick_inline(self) -> Result<()> {
        let ticks = &self.inner().host.ticks;
        ticks.set(ticks.get().wrapping_sub(1));
        if ticks.get() == 0 { self.poll() } else { Ok(()) }
    }

    /// Allows this many more [ticks](Self::tick), or with `None` any number. Once they are spent, every
    /// tick raises `RuntimeError`, so code that catches it still comes to an end.
    ///
    /// ```
    /// # use tintype_core::*;
    /// # Runtime::new(&std::alloc::System, Options::default()).unwrap().enter(|rt| {
    /// rt.set_step_budget(Some(1000));
    /// assert_eq!((0..5000).filter(|_| rt.tick().is_ok()).count(), 1000);
    /// assert_eq!(rt.take_error().as_str(), "RuntimeError: step budget exhausted");
    /// # });
    /// ```
    #[inline(never)]
    pub fn set_step_budget(self, steps: Option<u32>) {
        let link = &self.inner().host;
        // The tick that brings the count to zero is paid for in `poll`.
        let free = steps.unwrap_or(u32::MAX).min(Self::TICKS_PER_POLL - 1);
        link.ticks.set(free + 1);
        link.budget.set(steps.map(|steps| steps - free));
    }

    /// Takes one step, and calls [`Host::poll`] now.
    #[cold]
    #[inline(never)]
    pub fn poll(self) -> Result<()> {
        let link = &self.inner().host;
        let left = link.budget.get().map(|steps| steps.saturating_add(link.ticks.get().saturating_sub(1)));
        self.set_step_budget(left.map(|steps| steps.saturating_sub(1)));
        if left == Some(0) {
            return Err(crate::raise!(self, RuntimeError, "step budget exhausted"));
        }
        link.get().poll(self)
    }

    /// Hands the pending exception to [`Host::unraisable`].
    pub fn report_unraisable(self) {
        self.inner().host.get().unraisable(self, &self.take_exception());
        self.inner().pending.clear();
    }
}
