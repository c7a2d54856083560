//! Firmware on `tintype-core` alone, with no features: it makes a class with slots, and drives a register
//! block by name. It needs the timer TIM2, and so the stm32f405.

#![no_std]
#![no_main]

use embedded_io::Write;
use tintype_core::registers::{self, map::Map};
use tintype_core::{Result, Rt, Runtime};
use tintype_embedded::Hardware;
use tintype_firmware::{SERIAL, entry, memory};

const CHIP: Map = tintype_core::include_map!();
// SAFETY: the map is this chip's, and only a timer is used.
static BUS: Hardware = unsafe { Hardware::new(CHIP, &[]) };

/// Keeps a timer and its period in an object, starts the timer, and says whether it counts.
fn timer_counts(rt: Rt<'_>) -> Result<bool> {
    registers::attach(rt, &BUS, CHIP)?;
    let stopwatch = rt.class("Stopwatch").slots(&["timer", "period"]).build()?.call(rt, ())?;
    stopwatch.set(rt, "timer", registers::peripheral(rt, "TIM2")?)?;
    stopwatch.set(rt, "period", u32::MAX)?;

    let timer = stopwatch.attr(rt, "timer")?;
    timer.set(rt, "ARR", stopwatch.attr(rt, "period")?)?;
    timer.attr(rt, "CR1")?.set(rt, "CEN", 1_u32)?;
    let count = || timer.attr(rt, "CNT")?.get::<u32>(rt, "CNT_L");
    Ok(count()? != count()?)
}

#[entry]
fn main() -> ! {
    // SAFETY: nothing has run before this.
    unsafe { tintype_firmware::init() };
    let runtime = Runtime::new(&memory::HEAP, memory::runtime_options());
    let counts = runtime.is_ok_and(|mut runtime| runtime.enter(timer_counts) == Ok(true));
    let _ = (&SERIAL).write_all(if counts { b"TIM2 counts\r\n" } else { b"TIM2 failed\r\n" });
    loop {
        tintype_firmware::sleep();
    }
}
