//! The simulator under a runtime: as the bus of `chip` and `mmio`, and as the `sim` module.

use std::cell::{Cell, OnceCell};

use tintype_core::registers::{self, Bus, Error, Width};
use tintype_core::{Args, CellVec, Field, Native, Raised, Result, Rt, Value, module, raise};

use super::Simulator;
use super::target::Target;
use super::trace::{Direction, Record};

/// The runtime's simulator.
#[derive(Native, Default)]
struct Attached<'r> {
    sim: OnceCell<Simulator>,
    prints: Cell<bool>,
    hooks: CellVec<'r, Value<'r>>,
}

#[derive(Native)]
struct Hook<'r> {
    target: Target,
    direction: Direction,
    /// Empty while it runs.
    function: Field<'r>,
}

impl Simulator {
    /// Makes this the runtime's chip, for [`registers::chip`], [`registers::MMIO`] and [`SIM`].
    ///
    /// Reaching the poll limit then raises `mmio.AccessError`, as an injected fault does.
    ///
    /// ```
    /// use tintype_core::{Options, Runtime, registers};
    /// use tintype_std::sim::Simulator;
    ///
    /// tintype_core::registers! { block Timer { 0 => CTRL: u32 { 0 => EN, 8..=15 => DIV } } }
    ///
    /// let sim = Simulator::new(tintype_core::chip_map! { TIMER: Timer = 0x4000_0000 });
    /// Runtime::new(&std::alloc::System, Options::default())?.run(|rt| {
    ///     sim.attach(rt)?;
    ///     registers::write(rt, "TIMER.CTRL.DIV", 3)
    /// })?;
    /// sim.expect(["R TIMER.CTRL", "W TIMER.CTRL 0x300"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attach(&self, rt: Rt<'_>) -> Result<()> {
        // The state comes first, so that a full heap leaves nothing half attached.
        let attached = rt.state::<Attached>()?;
        registers::attach_lent(rt, lend, self.map())?;
        attached.sim.get_or_init(|| self.clone());
        Ok(())
    }

    /// As [`attach`](Self::attach), and each access that the runtime makes is printed, in order with `print`.
    pub fn attach_tracing(&self, rt: Rt<'_>) -> Result<()> {
        self.attach(rt)?;
        rt.state::<Attached>().map(|attached| attached.prints.set(true))
    }
}

fn simulator<'r>(rt: Rt<'r>) -> Result<&'r Simulator> {
    rt.state::<Attached>()?.simulator(rt)
}

impl Attached<'_> {
    fn simulator(&self, rt: Rt<'_>) -> Result<&Simulator> {
        self.sim.get().ok_or_else(|| raise!(rt, RuntimeError, "no simulator is attached"))
    }
}

fn lend(rt: Rt<'_>, register: u32, operation: &mut dyn FnMut(&dyn Bus)) -> Result<()> {
    let attached: &Attached = rt.state()?;
    let bus = RuntimeBus { rt, sim: attached.simulator(rt)?, attached, register, raised: Field::empty() };
    operation(&bus);
    bus.raised.take().map_or(Ok(()), |exception| Err(rt.rethrow(exception)))
}

/// The simulator for one operation, with the script's hooks.
struct RuntimeBus<'r> {
    rt: Rt<'r>,
    sim: &'r Simulator,
    attached: &'r Attached<'r>,
    register: u32,
    /// What a hook has raised.
    raised: Field<'r>,
}

impl RuntimeBus<'_> {
    #[inline(always)]
    fn transfer(&self, record: Record) -> Result<u64, Error> {
        let (sim, Attached { prints, hooks, .. }) = (self.sim, self.attached);
        let mut record = Record { named: self.register, ..record };
        let mut observe = move |record: &mut Record| {
            let print = |record: &Record, direction| {
                if prints.get() && record.direction == direction {
                    self.rt.write(format!("{}\n", record.event(sim.map())).as_bytes());
                }
            };
            print(record, Direction::Write);
            if self.run_hooks(record).is_err() {
                self.raised.set(self.rt.take_exception());
            }
            print(record, Direction::Read);
        };
        let outcome = sim.transfer(&mut record, (prints.get() || !hooks.is_empty()).then_some(&mut observe));
        if self.raised.is_empty() { outcome } else { Err(Error::Fault) }
    }

    fn run_hooks(&self, record: &mut Record) -> Result<()> {
        let rt = self.rt;
        for hook in (0..).map_while(|index| self.attached.hooks.get(index)) {
            let hook = hook.downcast::<Hook>().filter(|hook| record.triggers(&hook.target, hook.direction));
            let Some((hook, function)) = hook.and_then(|hook| Some((hook, hook.function.take()?))) else {
                continue;
            };
            let (value, replace) = hook.target.within(record);
            let result = function.call(rt, (value,));
            hook.function.set(function);
            let result = result?;
            if hook.direction == Direction::Read && !result.is_none() {
                record.value = replace(hook.target.extract(bits(rt, &hook.target, &result)?));
            }
        }
        Ok(())
    }
}

impl Bus for RuntimeBus<'_> {
    fn read(&self, address: usize, width: Width) -> Result<u64, Error> {
        self.transfer(Record::new(Direction::Read, address, width, 0))
    }

    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        self.transfer(Record::new(Direction::Write, address, width, value)).map(drop)
    }
}

fn value_error(rt: Rt<'_>, message: String) -> Raised {
    raise!(rt, ValueError, "{}", *message)
}

/// The simulator, and what a path or an address names in it.
fn find<'r>(rt: Rt<'r>, path: &Value<'r>) -> Result<(&'r Simulator, Target)> {
    let sim = simulator(rt)?;
    let path =
        if path.is_int() { path.extract::<u64>(rt)?.to_string() } else { path.extract::<&str>(rt)?.into() };
    let target =
        Target::find(sim.map(), &path).map_err(|message| raise!(rt, AttributeError, "{}", *message))?;
    Ok((sim, target))
}

/// A number or an enumerated name, at the target's place in its register.
fn bits<'r>(rt: Rt<'r>, target: &Target, value: &Value<'r>) -> Result<u64> {
    let text = if value.as_str().is_some() { rt.str(value)? } else { rt.str(&rt.index(value)?)? };
    let text = text.to_str().unwrap_or_default();
    if value.as_str().is_none() && text.parse::<u64>().is_err() {
        return Err(raise!(rt, ValueError, "{} does not fit in a register", text));
    }
    target.parse(text).and_then(|number| target.insert(number)).map_err(|message| value_error(rt, message))
}

fn add_hook<'r>(rt: Rt<'r>, path: &Value<'r>, direction: Direction, function: &Value<'r>) -> Result<()> {
    if !rt.is_callable(function) {
        return Err(raise!(rt, TypeError, "'{t}' object is not callable", function));
    }
    let hook = Hook { target: find(rt, path)?.1, direction, function: Field::new(function.clone()) };
    rt.state::<Attached>()?.hooks.push(rt, rt.new_opaque(hook)?.into())
}

struct Sim;

/// The `sim` module: the methods of the runtime's [`Simulator`], as functions.
#[module(SIM, name = "sim")]
impl Sim {
    fn peek<'r>(rt: Rt<'r>, path: &Value<'r>) -> Result<u64> {
        find(rt, path).map(|(sim, target)| sim.lock().state.peek(&target))
    }

    fn poke<'r>(rt: Rt<'r>, path: &Value<'r>, value: &Value<'r>) -> Result<()> {
        let (sim, target) = find(rt, path)?;
        bits(rt, &target, value).map(|bits| sim.lock().state.poke(&target, bits))
    }

    fn queue_reads<'r>(rt: Rt<'r>, path: &Value<'r>, values: &Value<'r>) -> Result<()> {
        let (sim, target) = find(rt, path)?;
        let values =
            rt.collect_items(values)?.iter().map(|value| bits(rt, &target, value)).collect::<Result<_>>();
        values.map(|values| sim.lock().state.queue(target, values))
    }

    fn on_read<'r>(rt: Rt<'r>, path: &Value<'r>, function: &Value<'r>) -> Result<()> {
        add_hook(rt, path, Direction::Read, function)
    }

    fn on_write<'r>(rt: Rt<'r>, path: &Value<'r>, function: &Value<'r>) -> Result<()> {
        add_hook(rt, path, Direction::Write, function)
    }

    fn fail_next_read<'r>(rt: Rt<'r>, path: &Value<'r>) -> Result<()> {
        find(rt, path).map(|(sim, target)| sim.lock().state.inject_fault(target, Direction::Read))
    }

    fn fail_next_write<'r>(rt: Rt<'r>, path: &Value<'r>) -> Result<()> {
        find(rt, path).map(|(sim, target)| sim.lock().state.inject_fault(target, Direction::Write))
    }

    fn set_poll_limit(rt: Rt<'_>, reads: u64) -> Result<()> {
        simulator(rt).map(|sim| sim.set_poll_limit(reads))
    }

    fn reset(rt: Rt<'_>) -> Result<()> {
        simulator(rt).map(|sim| sim.reset())
    }

    fn take_trace(rt: Rt<'_>) -> Result<Value<'_>> {
        let lines = Vec::from_iter(simulator(rt)?.take_trace().iter().map(|event| format!("{event:#}")));
        rt.list_of(lines.iter().map(String::as_str))
    }

    fn expect<'r>(rt: Rt<'r>, steps: Args<'_, 'r>) -> Result<()> {
        let steps =
            steps.positional().iter().map(|step| step.extract::<&str>(rt)).collect::<Result<Vec<_>>>()?;
        match simulator(rt)?.difference(steps).map_err(|message| value_error(rt, message))? {
            Some(difference) => Err(raise!(rt, AssertionError, "{}", *difference)),
            None => Ok(()),
        }
    }
}
