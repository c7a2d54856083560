//! The modules `chip`, `mmio` and `sim`, on a simulator that starts when the first of them is imported.

use std::cell::Cell;

use tintype_core::registers::{self, map::Map};
use tintype_core::{Native, Result, Rt, Str, Value};
use tintype_script::Interpreter;
use tintype_std::sim::{SIM, Simulator};
use tintype_std::svd::Device;

/// Scripts also read in long loops that do end, so their limit is far above a test's.
const POLL_LIMIT: u64 = 10_000_000;

#[derive(Native)]
struct Plan {
    map: Option<Map<'static>>,
    trace: bool,
    started: Cell<bool>,
}

/// Lets scripts import the three modules, for `map` or else the built-in chip.
pub fn offer<'r>(
    rt: Rt<'r>,
    interpreter: &Interpreter<'r>,
    map: Option<Map<'static>>,
    trace: bool,
) -> Result<()> {
    rt.init_state(Plan { map, trace, started: Cell::new(false) })?;
    interpreter.set_finder(find)
}

fn find<'r>(rt: Rt<'r>, name: &Str<'r>) -> Result<Option<Value<'r>>> {
    let module = match name.as_bytes() {
        b"chip" => registers::chip(),
        b"mmio" => registers::MMIO.instantiate(rt)?,
        b"sim" => SIM.instantiate(rt)?,
        _ => return Ok(None),
    };
    if let Some(plan) = rt.existing_state::<Plan>().filter(|plan| !plan.started.get()) {
        let sim = Simulator::new(plan.map.unwrap_or_else(|| Device::builtin().table().leak()));
        if plan.trace {
            sim.attach_tracing(rt)?;
        } else {
            sim.set_poll_limit(POLL_LIMIT);
            sim.attach(rt)?;
        }
        plan.started.set(true);
    }
    Ok(Some(module))
}
