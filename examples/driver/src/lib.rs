//! A driver for the nRF51's UART, generic over the bus. The micro:bit firmware runs its console on it, and
//! `tests/simulated.rs` tests it on the host.

#![no_std]
#![forbid(unsafe_code)]

use tintype_core::registers::{Bus, Error};

tintype_core::registers! {
    /// The registers that the driver uses.
    pub block Uart {
        /// Writing 1 starts the receiver.
        0x000 => TASKS_STARTRX: u32 write_only,
        /// Writing 1 starts the transmitter.
        0x008 => TASKS_STARTTX: u32 write_only,
        /// Becomes 1 when a byte has reached `RXD`.
        0x108 => EVENTS_RXDRDY: u32,
        /// Becomes 1 when the byte in `TXD` has left.
        0x11c => EVENTS_TXDRDY: u32,
        /// The events that raise an interrupt.
        0x304 => INTENSET: u32 one_to_set {
            2 => RXDRDY,
            7 => TXDRDY,
        }
        /// Gives the pins to the UART.
        0x500 => ENABLE: u32 {
            0..=2 => ENABLE as state { Disabled = 0, Enabled = 4 }
        }
        /// The pin to send on.
        0x50c => PSELTXD: u32 reset 0xffff_ffff,
        /// The pin to receive on.
        0x514 => PSELRXD: u32 reset 0xffff_ffff,
        /// The oldest byte received. Reading it takes it from the queue.
        0x518 => RXD: u32 read_only read_modifies_external {
            0..=7 => RXD as byte,
        }
        /// The next byte to send.
        0x51c => TXD: u32 write_only {
            0..=7 => TXD as byte,
        }
        /// The line's speed.
        0x524 => BAUDRATE: u32 {
            0..=31 => BAUDRATE as rate { Baud9600 = 0x0027_5000, Baud115200 = 0x01d7_e000 }
        }
    }
}

/// The address of the chip's one UART.
pub const UART0: usize = 0x4000_2000;

/// The driver. It has no state of its own, so an interrupt handler can make another.
pub struct NrfUart<B>(Uart<B>);

impl<B: Bus + Copy> NrfUart<B> {
    /// The UART at `address`. Nothing is accessed.
    #[inline]
    pub fn at(bus: B, address: usize) -> Result<Self, Error> {
        Uart::at(bus, address).map(Self)
    }

    /// Starts both directions at 115,200 baud, with an interrupt for each byte received.
    pub fn init(&self, tx_pin: u8, rx_pin: u8) -> Result<(), Error> {
        let uart = &self.0;
        uart.pseltxd().write(tx_pin.into())?;
        uart.pselrxd().write(rx_pin.into())?;
        uart.enable().write(|w| w.state(uart::enable::State::Enabled))?;
        uart.baudrate().write(|w| w.rate(uart::baudrate::Rate::Baud115200))?;
        uart.intenset().write(|w| w.rxdrdy(true))?;
        uart.tasks_starttx().write(1)?;
        uart.tasks_startrx().write(1)
    }

    /// Sends one byte, and waits until it has left.
    pub fn send(&self, byte: u8) -> Result<(), Error> {
        self.0.events_txdrdy().write(0)?;
        self.0.txd().write(|w| w.byte(byte))?;
        while self.0.events_txdrdy().read()? == 0 {}
        Ok(())
    }

    /// The next byte, if one has arrived.
    pub fn receive(&self) -> Result<Option<u8>, Error> {
        if self.0.events_rxdrdy().read()? == 0 {
            return Ok(None);
        }
        // Reading RXD raises the event again if more bytes wait, so the event is cleared first.
        self.0.events_rxdrdy().write(0)?;
        Ok(Some(self.0.rxd().read()?.byte()))
    }
}
