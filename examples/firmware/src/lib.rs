//! What the example programs need of a board: start-up, memory, a serial port, a timer and the chip's map.

#![no_std]

#[cfg_attr(feature = "microbit", path = "boards/microbit.rs")]
#[cfg_attr(feature = "stm32f405", path = "boards/stm32f405.rs")]
#[cfg_attr(feature = "hifive1", path = "boards/hifive1.rs")]
mod board;
pub mod memory;
#[cfg_attr(target_arch = "arm", path = "processors/arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "processors/riscv.rs")]
mod processor;
pub mod timer;

use tintype_embedded::{Serial, Uart};

pub use processor::entry;

/// The console's port.
pub static SERIAL: Serial<board::Port, 64> = Serial::new(board::Port);

/// Sets up the heap and the UART.
///
/// # Safety
///
/// Call it once, first of all.
pub unsafe fn init() {
    // SAFETY: this runs once, and only the next step enables interrupts.
    unsafe { memory::init() };
    if board::init().is_err() {
        crash();
    }
}

/// Sleeps until there may be input or an event.
pub fn sleep() {
    // An interrupt that comes after the check stays pending, and so ends the wait.
    critical_section::with(|_| {
        if !SERIAL.receive() && timer::EVENTS.is_empty() && board::wakes_on_input() {
            processor::wait_for_interrupt();
        }
    });
}

/// Reports a defect of the firmware itself, and starts it again.
pub fn crash() -> ! {
    b"\r\nfirmware fault\r\n".iter().for_each(|&byte| board::Port.send(byte));
    processor::restart()
}

// Leaving the message unread keeps `core::fmt` and all panic text out of the image.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    crash()
}
