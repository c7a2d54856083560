//! A SiFive FE310, as QEMU's `sifive_e` models it: UART0, and the machine timer.

use riscv::register::mie;
use tintype_core::registers::{Error, Window, map::Map};
use tintype_embedded::{Hardware, Uart};

const UART0: usize = 0x1001_3000;
const CLINT: usize = 0x0200_0000;
const PLIC: usize = 0x0C00_0000;
const UART0_SOURCE: u32 = 3;
const MACHINE_TIMER: usize = 7;
/// QEMU's rate. On silicon the timer counts at 32,768 Hz.
const TIMER_HZ: u64 = 10_000_000;

// SAFETY: these are the registers of UART0 and of the interrupt controllers, and none can write to memory.
const BUS: Hardware = unsafe {
    Hardware::new(
        Map::EMPTY,
        &[Window::new(UART0, 0x1C), Window::new(CLINT, 0x1_0000), Window::new(PLIC, 0x20_0008)],
    )
};

tintype_core::registers! {
    block SifiveUart {
        0x00 => TXDATA: u32 { 0..=7 => DATA: write_only, 31 => FULL: read_only }
        0x04 => RXDATA: u32 read_only read_modifies_external { 0..=7 => DATA, 31 => EMPTY }
        0x08 => TXCTRL: u32 { 0 => TXEN }
        0x0C => RXCTRL: u32 { 0 => RXEN }
        0x10 => IE: u32 { 1 => RXWM }
    }

    block Clint {
        0x4000 => MTIMECMP: u32,
        0x4004 => MTIMECMPH: u32,
        0xBFF8 => MTIME: u32,
        0xBFFC => MTIMEH: u32,
    }

    block Plic {
        0x00_000C => UART0_PRIORITY: u32,
        0x00_2000 => ENABLE: u32 { 3 => UART0 }
        0x20_0000 => THRESHOLD: u32,
        0x20_0004 => CLAIM: u32 read_modifies_external,
    }
}

pub(crate) fn init() -> Result<(), Error> {
    let (uart, plic) = (SifiveUart::at(BUS, UART0)?, Plic::at(BUS, PLIC)?);
    uart.txctrl().write(|w| w.txen(true))?;
    uart.rxctrl().write(|w| w.rxen(true))?;
    uart.ie().write(|w| w.rxwm(true))?;
    plic.uart0_priority().write(1)?;
    plic.enable().write(|w| w.uart0(true))?;
    // SAFETY: this is not inside a critical section.
    unsafe { riscv::interrupt::enable() };
    Ok(())
}

pub(crate) fn tick_each_millisecond(enabled: bool) -> Result<(), Error> {
    // SAFETY: critical sections here mask all interrupts at once, never a single one.
    unsafe { mie::clear_mtimer() };
    if enabled {
        let clint = Clint::at(BUS, CLINT)?;
        // A carry between these reads gives a time in the past, and so one early tick.
        let now = (u64::from(clint.mtimeh().read()?) << 32) | u64::from(clint.mtime().read()?);
        let next = now.wrapping_add(TIMER_HZ / 1000);
        clint.mtimecmp().write(next as u32)?;
        clint.mtimecmph().write((next >> 32) as u32)?;
        // SAFETY: as above.
        unsafe { mie::set_mtimer() };
    }
    Ok(())
}

/// A script that sets the PLIC up for its own ends may shut the UART out, and the console then polls.
pub(crate) fn wakes_on_input() -> bool {
    let routed = |plic: Plic<_>| {
        Ok(plic.enable().read()?.uart0() && plic.uart0_priority().read()? > plic.threshold().read()?)
    };
    Plic::at(BUS, PLIC).and_then(routed) == Ok(true)
}

/// The console's UART.
pub struct Port;

impl Uart for Port {
    fn receive(&self) -> Option<u8> {
        let received = SifiveUart::at(BUS, UART0).ok()?.rxdata().read().ok()?;
        (!received.empty()).then(|| received.data())
    }

    fn send(&self, byte: u8) {
        let Ok(uart) = SifiveUart::at(BUS, UART0) else { return };
        while uart.txdata().read().is_ok_and(|status| status.full()) {}
        let _ = uart.txdata().write(|w| w.data(byte));
    }

    fn listen(&self, enabled: bool) {
        // SAFETY: critical sections here mask all interrupts at once, never a single one.
        unsafe { if enabled { mie::set_mext() } else { mie::clear_mext() } }
    }
}

#[unsafe(export_name = "_dispatch_core_interrupt")]
extern "C" fn on_interrupt(cause: usize) {
    if cause == MACHINE_TIMER {
        let _ = tick_each_millisecond(true);
        return crate::timer::tick();
    }
    // A source that a script enabled stays claimed, and so cannot interrupt without end.
    if let Ok(plic) = Plic::at(BUS, PLIC)
        && plic.claim().read() == Ok(UART0_SOURCE)
    {
        crate::SERIAL.receive();
        let _ = plic.claim().write(UART0_SOURCE);
    }
}
