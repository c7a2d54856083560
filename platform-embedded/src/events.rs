//! Events that interrupt handlers post, and the script callbacks that they run later.

use core::cell::Cell;

use tintype_core::{CellVec, IntoValue, Native, Result, Rt, Value, raise};

use crate::Queue;

/// Carries up to `N` events from interrupt handlers to callbacks.
///
/// A handler must not enter the runtime that it may have interrupted, so it only [posts](Self::post).
/// [`dispatch`](Self::dispatch) belongs in `Host::poll`, which runs between a script's instructions.
///
/// ```
/// use tintype_core::{Options, Runtime, Vec};
/// use tintype_embedded::Events;
///
/// static EVENTS: Events<8> = Events::new();
/// const BUTTON: u8 = 0;
/// let handler = || EVENTS.post(BUTTON, 7);
///
/// Runtime::new(&std::alloc::System, Options::default())?.run(|rt| {
///     let presses = rt.new_list(Vec::new())?;
///     EVENTS.connect(rt, BUTTON, &presses.get(rt, "append")?)?;
///     assert!(handler());
///     EVENTS.dispatch(rt)?;
///     assert_eq!(rt.repr(&presses)?.to_str(), Some("[7]"));
///     Ok(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Events<const N: usize>(Queue<(u8, u32), N>);

/// A runtime's callbacks, by source.
#[derive(Native, Default)]
struct Callbacks<'r> {
    by_source: CellVec<'r, Value<'r>>,
    running: Cell<bool>,
}

impl<const N: usize> Events<N> {
    /// No events.
    pub const fn new() -> Self {
        Self(Queue::new())
    }

    /// Queues an event, whose callback will get `value`. Returns false, and drops it, if the queue is full.
    #[must_use]
    pub fn post(&self, source: u8, value: u32) -> bool {
        self.0.post((source, value))
    }

    /// Whether no event waits.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes `callback` the one for `source`; `None` leaves it without. Sources are numbered per runtime.
    pub fn connect<'r>(&self, rt: Rt<'r>, source: u8, callback: &Value<'r>) -> Result<()> {
        if !callback.is_none() && !rt.is_callable(callback) {
            return Err(raise!(rt, TypeError, "'{t}' object is not callable", callback));
        }
        let callbacks = &rt.state::<Callbacks>()?.by_source;
        while callbacks.replace(source.into(), callback.clone()).is_err() {
            callbacks.push(rt, Value::NONE)?;
        }
        Ok(())
    }

    /// Runs the callbacks of the events that wait now, in order. Events without a callback are dropped.
    ///
    /// One callback is never interrupted by another. One that raises is disconnected, so that it cannot
    /// flood a console, and its exception is returned.
    #[inline(never)]
    pub fn dispatch(&self, rt: Rt<'_>) -> Result<()> {
        let callbacks = rt.existing_state::<Callbacks>();
        if callbacks.is_some_and(|callbacks| callbacks.running.get()) {
            return Ok(());
        }
        for _ in 0..self.0.len() {
            if let (Some((source, value)), Some(callbacks)) = (self.0.take(), callbacks) {
                callbacks.run(rt, source.into(), value)?;
            }
        }
        Ok(())
    }
}

impl<'r> Callbacks<'r> {
    fn run(&self, rt: Rt<'r>, source: usize, value: u32) -> Result<()> {
        let Some(callback) = self.by_source.get(source).filter(|callback| !callback.is_none()) else {
            return Ok(());
        };
        let argument = value.into_value(rt)?;
        self.running.set(true);
        let outcome = rt.apply(&callback, &[&argument]).map(drop);
        self.running.set(false);
        outcome.inspect_err(|_| drop(self.by_source.replace(source, Value::NONE)))
    }
}
