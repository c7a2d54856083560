//! The firmware's parts, on the host: the console, the allocators, and sharing with interrupts.

mod allocators;
mod console;
mod port;
mod sharing;
