//! The console firmware: scripts over the UART, with the chip's registers by name.

#![no_std]
#![no_main]

mod board_module;

use tintype_core::registers::{self, map::Map};
use tintype_core::{Result, Rt};
use tintype_embedded::Hardware;
use tintype_firmware::{SERIAL, entry, memory, timer};
use tintype_script::Interpreter;
use tintype_script::console::{Console, Device};

const CHIP: Map = tintype_core::include_map!();
// SAFETY: the map is this chip's, and whoever has the console is trusted with its DMA and flash controllers.
const HARDWARE: Hardware = unsafe { Hardware::new(CHIP, &[]) };

#[cfg(feature = "recorder")]
static BUS: tintype_embedded::Recorder<Hardware, 8> = tintype_embedded::Recorder::new(HARDWARE);
#[cfg(not(feature = "recorder"))]
static BUS: Hardware = HARDWARE;

struct Board;

impl Device for Board {
    fn start<'r>(&self, rt: Rt<'r>, interpreter: &Interpreter<'r>) -> Result<()> {
        registers::attach(rt, &BUS, CHIP)?;
        interpreter.set_finder(|rt, name| match name.as_bytes() {
            b"chip" => Ok(Some(registers::chip())),
            b"mmio" => registers::MMIO.instantiate(rt).map(Some),
            b"board" => board_module::BOARD.instantiate(rt).map(Some),
            _ => Ok(None),
        })?;
        board_module::reset();
        Ok(())
    }

    fn poll(&self, rt: Rt<'_>) -> Result<()> {
        timer::EVENTS.dispatch(rt)
    }

    fn sleep(&self) {
        tintype_firmware::sleep();
    }

    fn step_budget(&self) -> Option<u32> {
        board_module::step_budget()
    }
}

#[entry]
fn main() -> ! {
    // SAFETY: nothing has run before this.
    unsafe { tintype_firmware::init() };
    let _ = Console::new(&SERIAL, Board).run(&memory::HEAP, memory::runtime_options());
    tintype_firmware::crash()
}
