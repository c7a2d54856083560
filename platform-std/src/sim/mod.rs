//! A simulated chip for host tests, which takes its reset values and side effects from a map.

mod cell;
mod expect;
mod script;
mod state;
mod target;
mod trace;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tintype_core::registers::map::Map;
use tintype_core::registers::{Bus, Error, Width, Window};

use crate::svd;
use expect::Step;
pub use script::SIM;
use state::{State, TRACE_LIMIT};
use target::Target;
use trace::Record;
pub use trace::{Direction, Event};

/// A chip's registers, on a [`Bus`] that records each access.
///
/// ```
/// use tintype_std::sim::Simulator;
///
/// tintype_core::registers! {
///     block Timer {
///         0x0 => CTRL: u32 { 0 => START, 4 => DONE: one_to_clear }
///     }
/// }
///
/// let sim = Simulator::new(tintype_core::chip_map! { TIMER: Timer = 0x4000_0000 });
/// sim.queue_reads("TIMER.CTRL.DONE", [0, 0, 1]);
///
/// let timer = Timer::at(&sim, 0x4000_0000)?;
/// timer.ctrl().write(|w| w.start(true))?;
/// while !timer.ctrl().read()?.done() {}
///
/// sim.expect(["W TIMER.CTRL START=1", "R+ TIMER.CTRL DONE=0", "R TIMER.CTRL DONE=1"]);
/// # Ok::<(), tintype_core::registers::Error>(())
/// ```
///
/// A path names a register or a field, as `DMA.CH[1].MODE.P0` does, or a 32-bit word by its address.
/// Simulators share nothing, so tests run in parallel. A clone is another handle to the same chip.
///
/// # Panics
///
/// It is made for tests, so a mistake fails the test: each method panics on a path that names nothing or a
/// value that does not fit, and a read panics when it reaches the [poll limit](Self::set_poll_limit).
#[derive(Clone)]
pub struct Simulator(Arc<Mutex<Shared>>);

struct Shared {
    state: State,
    hooks: Vec<Hook>,
}

/// Takes the value of a hook's target, and gives the value that a read is to see.
type Callback = Box<dyn FnMut(&Simulator, u64) -> u64 + Send>;

struct Hook {
    target: Target,
    direction: Direction,
    /// None while it runs.
    callback: Option<Callback>,
}

#[track_caller]
fn or_fail<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}

impl Simulator {
    /// The chip of a map, just after a reset.
    pub fn new(map: Map<'static>) -> Self {
        Self(Arc::new(Mutex::new(Shared { state: State::new(map, 100_000), hooks: Vec::new() })))
    }

    /// The chip of an SVD file or a patch. Its map is never freed, so to make many simulators of one
    /// large chip, give [`map`](Self::map) to [`new`](Self::new).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, svd::Error> {
        Ok(Self::new(svd::Device::open(path)?.table().leak()))
    }

    /// The map that it simulates.
    pub fn map(&self) -> Map<'static> {
        self.lock().state.map
    }

    #[inline(always)]
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[track_caller]
    fn target(&self, path: &str) -> Target {
        or_fail(Target::find(self.map(), path))
    }

    /// What a register or field holds. This is no access, and has no side effect.
    #[track_caller]
    pub fn peek(&self, path: &str) -> u64 {
        let target = self.target(path);
        self.lock().state.peek(&target)
    }

    /// Stores a value, as the hardware itself would: even in a read-only field, and with no side effect.
    #[track_caller]
    pub fn poke(&self, path: &str, value: u64) {
        let target = self.target(path);
        let bits = or_fail(target.insert(value));
        self.lock().state.poke(&target, bits);
    }

    /// Pokes one of these values before each of the next reads. The last one then stays.
    #[track_caller]
    pub fn queue_reads(&self, path: &str, values: impl IntoIterator<Item = u64>) {
        let target = self.target(path);
        let values = or_fail(values.into_iter().map(|value| target.insert(value)).collect());
        self.lock().state.queue(target, values);
    }

    /// Calls `hook` on each read, with the value that is stored. The read gives what the hook returns.
    ///
    /// A hook can use the simulator. It is not called for accesses that are made while it runs.
    #[track_caller]
    pub fn on_read(&self, path: &str, hook: impl FnMut(&Simulator, u64) -> u64 + Send + 'static) {
        let hook =
            Hook { target: self.target(path), direction: Direction::Read, callback: Some(Box::new(hook)) };
        self.lock().hooks.push(hook);
    }

    /// Calls `hook` after each write has had its effect, with the value that was written.
    #[track_caller]
    pub fn on_write(&self, path: &str, mut hook: impl FnMut(&Simulator, u64) + Send + 'static) {
        let callback: Callback = Box::new(move |sim, value| {
            hook(sim, value);
            value
        });
        let hook = Hook { target: self.target(path), direction: Direction::Write, callback: Some(callback) };
        self.lock().hooks.push(hook);
    }

    /// Makes the next read of a register fail with [`Error::Fault`], and have no effect.
    #[track_caller]
    pub fn fail_next_read(&self, path: &str) {
        let target = self.target(path);
        self.lock().state.inject_fault(target, Direction::Read);
    }

    /// Makes the next write of a register fail with [`Error::Fault`], and have no effect.
    #[track_caller]
    pub fn fail_next_write(&self, path: &str) {
        let target = self.target(path);
        self.lock().state.inject_fault(target, Direction::Write);
    }

    /// Sets how many reads in a row may show nothing new, with no write among them, before the code counts
    /// as polling for ever. The default is 100,000.
    pub fn set_poll_limit(&self, reads: u64) {
        self.lock().state.poll_limit = reads;
    }

    /// Adds addresses that the map does not cover. They behave as RAM that starts at zero.
    pub fn grant(&self, window: Window) {
        self.lock().state.grant(window);
    }

    /// Puts each register back to its reset value. Hooks, queues and the trace stay.
    pub fn reset(&self) {
        self.lock().state.reset();
    }

    /// Takes the accesses made since the trace was last taken, or the latest million of them.
    pub fn take_trace(&self) -> Vec<Event> {
        let (map, records, _) = self.take_records();
        records.iter().map(|record| record.event(map)).collect()
    }

    fn take_records(&self) -> (Map<'static>, Vec<Record>, u64) {
        let state = &mut self.lock().state;
        (state.map, std::mem::take(&mut state.trace).into(), std::mem::take(&mut state.dropped))
    }

    /// Takes the trace, and panics with the difference unless it is exactly these steps.
    ///
    /// | Step | Matches |
    /// |---|---|
    /// | `R UART.STATUS` | One read, of any value |
    /// | `W UART.CTRL 0x301` | One write of this value |
    /// | `W UART.CTRL EN=1 PARITY=Odd` | One write in which these fields have these values |
    /// | `R+ UART.STATUS BUSY=1` | One or more such reads; likewise `W+` |
    #[track_caller]
    pub fn expect<'a>(&self, steps: impl IntoIterator<Item = &'a str>) {
        if let Some(difference) = or_fail(self.difference(steps)) {
            panic!("{difference}");
        }
    }

    fn difference<'a>(&self, steps: impl IntoIterator<Item = &'a str>) -> Result<Option<String>, String> {
        let steps =
            steps.into_iter().map(|step| Step::parse(self.map(), step)).collect::<Result<Vec<_>, _>>()?;
        Ok(match self.take_records() {
            (map, records, 0) => expect::difference(map, &steps, &records),
            (.., dropped) => Some(format!("the trace keeps {TRACE_LIMIT} accesses, and has lost {dropped}")),
        })
    }

    /// Makes one access. `observe` sees it after the hooks, unless it is refused, and may change its value.
    #[inline(always)]
    fn transfer(
        &self,
        record: &mut Record,
        observe: Option<&mut dyn FnMut(&mut Record)>,
    ) -> Result<u64, Error> {
        let mut shared = self.lock();
        shared.state.access(record)?;
        if shared.hooks.is_empty() && observe.is_none() {
            return shared.state.log(*record);
        }
        let mut observed = *record;
        let outcome = self.finish_observed(shared, &mut observed, observe);
        *record = observed;
        outcome
    }

    #[inline(never)]
    fn finish_observed<'a>(
        &'a self,
        mut shared: MutexGuard<'a, Shared>,
        record: &mut Record,
        observe: Option<&mut dyn FnMut(&mut Record)>,
    ) -> Result<u64, Error> {
        // A write comes before what its hooks do, and a read after.
        let written = (record.direction == Direction::Write).then(|| shared.state.log(*record));
        for index in 0..shared.hooks.len() {
            let Hook { target, direction, callback } = &mut shared.hooks[index];
            let target = *target;
            if let Some(mut callback) = callback.take_if(|_| record.triggers(&target, *direction)) {
                drop(shared);
                let (value, replace) = target.within(record);
                let result = callback(self, value);
                or_fail(target.insert(result));
                record.value = replace(result);
                shared = self.lock();
                shared.hooks[index].callback = Some(callback);
            }
        }
        if let Some(observe) = observe {
            drop(shared);
            observe(record);
            shared = self.lock();
        }
        written.unwrap_or_else(|| shared.state.log(*record))
    }
}

impl Bus for Simulator {
    fn read(&self, address: usize, width: Width) -> Result<u64, Error> {
        let mut record = Record::new(Direction::Read, address, width, 0);
        let result = self.transfer(&mut record, None);
        if result == Err(Error::Stuck) {
            let event = record.event(self.map());
            let limit = self.lock().state.poll_limit;
            panic!(
                "{} {}: {limit} reads in a row showed nothing new\n  {event:#}",
                event.register,
                Error::Stuck.message()
            );
        }
        result
    }

    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        self.transfer(&mut Record::new(Direction::Write, address, width, value), None).map(drop)
    }
}
