//! The BBC micro:bit's nRF51822: UART0, through the driver that a host test also runs, and TIMER2.

use tintype_core::registers::{Error, Window, map::Map};
use tintype_embedded::{Hardware, Uart};
use tintype_example_driver::{NrfUart, UART0};

use crate::processor::{Line, vectors};

const TIMER2: usize = 0x4000_A000;
const UART0_LINE: Line = Line(2);
const TIMER2_LINE: Line = Line(10);
/// The pins that lead to the board's USB interface.
const PINS: (u8, u8) = (24, 25);

// SAFETY: these are the registers of UART0 and TIMER2, and neither can write to memory.
const BUS: Hardware =
    unsafe { Hardware::new(Map::EMPTY, &[Window::new(UART0, 0x1000), Window::new(TIMER2, 0x1000)]) };

tintype_core::registers! {
    block Timer {
        0x000 => TASKS_START: u32 write_only,
        0x004 => TASKS_STOP: u32 write_only,
        0x00C => TASKS_CLEAR: u32 write_only,
        0x140 => EVENTS_COMPARE0: u32,
        0x200 => SHORTS: u32 { 0 => COMPARE0_CLEAR }
        0x304 => INTENSET: u32 one_to_set { 16 => COMPARE0 }
        0x510 => PRESCALER: u32,
        0x540 => CC0: u32,
    }
}

pub(crate) fn init() -> Result<(), Error> {
    NrfUart::at(BUS, UART0)?.init(PINS.0, PINS.1)
}

pub(crate) fn tick_each_millisecond(enabled: bool) -> Result<(), Error> {
    let timer = Timer::at(BUS, TIMER2)?;
    TIMER2_LINE.enable(enabled);
    timer.tasks_stop().write(1)?;
    if enabled {
        timer.tasks_clear().write(1)?;
        // 16 MHz, divided by 2 to the power of 4.
        timer.prescaler().write(4)?;
        timer.cc0().write(1000)?;
        timer.shorts().write(|w| w.compare0_clear(true))?;
        timer.intenset().write(|w| w.compare0(true))?;
        timer.tasks_start().write(1)?;
    }
    Ok(())
}

pub(crate) fn wakes_on_input() -> bool {
    true
}

/// The console's UART.
pub struct Port;

impl Uart for Port {
    fn receive(&self) -> Option<u8> {
        NrfUart::at(BUS, UART0).ok()?.receive().ok()?
    }

    fn send(&self, byte: u8) {
        let _ = NrfUart::at(BUS, UART0).and_then(|uart| uart.send(byte));
    }

    fn listen(&self, enabled: bool) {
        UART0_LINE.enable(enabled);
    }
}

extern "C" fn on_input() {
    crate::SERIAL.receive();
}

extern "C" fn on_timer() {
    let _ = Timer::at(BUS, TIMER2).and_then(|timer| timer.events_compare0().write(0));
    crate::timer::tick();
}

#[unsafe(no_mangle)]
#[unsafe(link_section = ".vector_table.interrupts")]
static __INTERRUPTS: [extern "C" fn(); 26] = vectors(&[(UART0_LINE, on_input), (TIMER2_LINE, on_timer)]);
