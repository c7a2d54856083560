//! Tintype on microcontrollers: the hardware bus, a fixed heap, interrupts and a serial port.

#![no_std]

mod heap;
mod queue;
mod serial;
mod shared;

pub use heap::{Heap, Usage};
pub use queue::Queue;
pub use serial::{Serial, Uart};
pub use shared::{Busy, Shared};
