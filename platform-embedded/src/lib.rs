//! Tintype on microcontrollers: the hardware bus, a fixed heap, interrupts and a serial port.

#![no_std]
