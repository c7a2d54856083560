//! Registers by name: the objects of the `chip` and `mmio` modules, and the same access from Rust.

#[cfg(target_pointer_width = "64")]
mod cache;
mod chip;
#[cfg(feature = "values")]
mod classes;
#[cfg(feature = "full")]
mod declared;
#[cfg(feature = "values")]
mod flags;
mod mapped;
#[cfg(feature = "values")]
mod mmio;
#[cfg(all(feature = "full", not(target_os = "none")))]
mod path;
#[cfg(feature = "values")]
mod plan;
#[cfg(feature = "full")]
mod record;
mod site;
#[cfg(feature = "values")]
mod structure;
#[cfg(feature = "full")]
mod suggest;
mod views;

pub use chip::{chip, peripheral};
pub use mapped::{read, write};
#[cfg(feature = "values")]
pub use {chip::structure_type, mmio::MMIO};

use super::Bus;
use super::map::Map;
use crate::{Exc, Native, Result, Rt, class, raise};

#[expect(dead_code, reason = "it only names the table")]
struct AccessError;

/// `mmio.AccessError`: an access that the register rules or the bus refuse.
#[class(ACCESS_ERROR, module = "mmio", base = *Exc::Exception.class(), subclass)]
impl AccessError {}

/// Lends a bus to its last argument for one operation, or raises.
///
/// The number is the [`id`](super::map::Register::id) of the register that was named, or else 0.
#[cfg(feature = "full")]
pub type LendBus = for<'r> fn(Rt<'r>, u32, &mut dyn FnMut(&dyn Bus)) -> Result<()>;

#[derive(Clone, Copy)]
enum Source {
    Static(&'static (dyn Bus + Sync)),
    #[cfg(feature = "full")]
    Lent(LendBus),
}

/// A runtime's chip.
#[derive(Native)]
struct Attachment {
    source: Source,
    map: Map<'static>,
}

/// Gives the runtime its chip: the bus that all its register accesses go to, and the map that names them.
///
/// A runtime has one chip, so a second call raises `RuntimeError`. The map stays where it is, in flash.
///
/// ```
/// use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
/// use tintype_core::registers::{self, Bus, Error, Width};
/// # struct Latch(AtomicU64);
/// # impl Bus for Latch {
/// #     fn read(&self, _: usize, _: Width) -> Result<u64, Error> { Ok(self.0.load(Relaxed)) }
/// #     fn write(&self, _: usize, _: Width, value: u64) -> Result<(), Error> { Ok(self.0.store(value, Relaxed)) }
/// # }
/// # static BUS: Latch = Latch(AtomicU64::new(0));
///
/// tintype_core::registers! { block Timer { 0 => CTRL: u32 { 0 => EN, 8..=15 => DIV } } }
///
/// # tintype_core::Runtime::new(&std::alloc::System, Default::default()).unwrap().run(|rt| {
/// registers::attach(rt, &BUS, tintype_core::chip_map! { TIMER: Timer = 0x4000_0000 })?;
///
/// registers::write(rt, "TIMER.CTRL.DIV", 3)?;
/// let ctrl = registers::peripheral(rt, "TIMER")?.attr(rt, "CTRL")?;
/// ctrl.set(rt, "EN", true)?;
/// assert_eq!(registers::read(rt, "TIMER.CTRL")?, 0x301);
/// # Ok(()) }).unwrap();
/// ```
pub fn attach(rt: Rt<'_>, bus: &'static (dyn Bus + Sync), map: Map<'static>) -> Result<()> {
    Attachment { source: Source::Static(bus), map }.install(rt)
}

/// As [`attach`], for a bus that is no `static` or that needs the runtime, as a simulator's hooks do.
#[cfg(feature = "full")]
pub fn attach_lent(rt: Rt<'_>, lend: LendBus, map: Map<'static>) -> Result<()> {
    Attachment { source: Source::Lent(lend), map }.install(rt)
}

impl Attachment {
    fn install(self, rt: Rt<'_>) -> Result<()> {
        if rt.existing_state::<Self>().is_some() {
            return Err(raise!(rt, RuntimeError, "a chip is attached already"));
        }
        rt.init_state(self).map(drop)
    }
}

/// The runtime's map, which is empty until a chip is attached.
#[inline(never)]
fn map(rt: Rt<'_>) -> Map<'static> {
    rt.existing_state::<Attachment>().map_or(Map::EMPTY, |attachment| attachment.map)
}

/// Calls `operation` with the runtime's bus, if it has one.
fn with_bus(rt: Rt<'_>, _register: u32, operation: &mut dyn FnMut(&dyn Bus)) -> Result<()> {
    match rt.existing_state::<Attachment>().map(|attachment| attachment.source) {
        Some(Source::Static(bus)) => operation(bus),
        #[cfg(feature = "full")]
        Some(Source::Lent(lend)) => return lend(rt, _register, operation),
        None => {}
    }
    Ok(())
}
