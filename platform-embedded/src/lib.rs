//! Tintype on microcontrollers: the hardware bus, a fixed heap, interrupts and a serial port.

#![no_std]

mod events;
mod hardware;
mod heap;
mod queue;
mod recorder;
mod serial;
mod shared;

pub use events::Events;
pub use hardware::Hardware;
pub use heap::{Heap, Usage};
pub use queue::Queue;
pub use recorder::{Record, Recorder};
pub use serial::{Serial, Uart};
pub use shared::{Busy, Shared};
