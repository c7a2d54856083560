//! An STM32F405, as QEMU's `netduinoplus2` models it: USART1, and SysTick for the timer.

use tintype_core::registers::{Error, Window, map::Map};
use tintype_embedded::{Hardware, Uart};

use crate::processor::{Line, vectors};

const USART1: usize = 0x4001_1000;
const SYSTEM_CONTROL: usize = 0xE000_E000;
const USART1_LINE: Line = Line(37);
/// QEMU's fixed clock. On silicon, set up the clock tree and the pins first.
const CLOCK_HZ: u32 = 168_000_000;

// SAFETY: these are the registers of USART1 and the processor's own, and neither can write to memory.
const BUS: Hardware =
    unsafe { Hardware::new(Map::EMPTY, &[Window::new(USART1, 0x1C), Window::new(SYSTEM_CONTROL, 0x20)]) };

tintype_core::registers! {
    block Usart {
        0x00 => SR: u32 read_only { 5 => RXNE, 7 => TXE }
        0x04 => DR: u32 read_modifies_external,
        0x08 => BRR: u32,
        0x0C => CR1: u32 { 2 => RE, 3 => TE, 5 => RXNEIE, 13 => UE }
    }

    block SystemControl {
        0x08 => ACTLR: u32 { 1 => DISDEFWBUF }
        0x10 => SYST_CSR: u32 { 0 => ENABLE, 1 => TICKINT, 2 => CLKSOURCE }
        0x14 => SYST_RVR: u32,
        0x18 => SYST_CVR: u32,
    }
}

pub(crate) fn init() -> Result<(), Error> {
    // Without the write buffer, a store that faults does so at its own instruction.
    SystemControl::at(BUS, SYSTEM_CONTROL)?.actlr().modify(|w| w.disdefwbuf(true))?;
    let usart = Usart::at(BUS, USART1)?;
    usart.brr().write(CLOCK_HZ / 2 / 115_200)?;
    usart.cr1().write(|w| w.ue(true).te(true).re(true).rxneie(true))
}

pub(crate) fn tick_each_millisecond(enabled: bool) -> Result<(), Error> {
    let system = SystemControl::at(BUS, SYSTEM_CONTROL)?;
    system.syst_rvr().write(CLOCK_HZ / 1000 - 1)?;
    system.syst_cvr().write(0)?;
    system.syst_csr().write(|w| w.clksource(true).tickint(enabled).enable(enabled))
}

pub(crate) fn wakes_on_input() -> bool {
    true
}

/// The console's UART.
pub struct Port;

impl Uart for Port {
    fn receive(&self) -> Option<u8> {
        let usart = Usart::at(BUS, USART1).ok()?;
        if usart.sr().read().ok()?.rxne() { Some(usart.dr().read().ok()? as u8) } else { None }
    }

    fn send(&self, byte: u8) {
        let Ok(usart) = Usart::at(BUS, USART1) else { return };
        while usart.sr().read().is_ok_and(|status| !status.txe()) {}
        let _ = usart.dr().write(byte.into());
    }

    fn listen(&self, enabled: bool) {
        USART1_LINE.enable(enabled);
    }
}

extern "C" fn on_input() {
    crate::SERIAL.receive();
}

#[cortex_m_rt::exception]
fn SysTick() {
    crate::timer::tick();
}

#[unsafe(no_mangle)]
#[unsafe(link_section = ".vector_table.interrupts")]
static __INTERRUPTS: [extern "C" fn(); 82] = vectors(&[(USART1_LINE, on_input)]);
