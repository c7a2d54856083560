//! A UART as an `embedded-io` port, with input received under interrupt.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};

use crate::Queue;

/// What [`Serial`] needs of a UART's driver.
pub trait Uart {
    /// Takes a byte from the receiver, if it has one.
    fn receive(&self) -> Option<u8>;

    /// Sends a byte, waiting for the transmitter as needed.
    fn send(&self, byte: u8);

    /// Enables or masks the interrupt whose handler calls [`Serial::receive`]. A polled UART has none.
    fn listen(&self, _enabled: bool) {}
}

/// A serial port that buffers up to `N` bytes of input. A `&Serial` is an `embedded-io` port.
///
/// When the buffer is full, further input stays in the UART, where flow control holds the sender back.
///
/// ```
/// use embedded_io::{Read, Write};
/// use tintype_embedded::{Queue, Serial, Uart};
///
/// struct Loopback(Queue<u8, 8>);
///
/// impl Uart for Loopback {
///     fn receive(&self) -> Option<u8> { self.0.take() }
///     fn send(&self, byte: u8) { assert!(self.0.post(byte)) }
/// }
///
/// static SERIAL: Serial<Loopback, 2> = Serial::new(Loopback(Queue::new()));
///
/// (&SERIAL).write_all(b"hello").unwrap();
/// let mut text = [0; 5];
/// (&SERIAL).read_exact(&mut text).unwrap();
/// assert_eq!(&text, b"hello");
/// ```
pub struct Serial<U, const N: usize> {
    uart: U,
    input: Queue<u8, N>,
}

impl<U: Uart, const N: usize> Serial<U, N> {
    /// A port on `uart`.
    pub const fn new(uart: U) -> Self {
        Self { uart, input: Queue::new() }
    }

    /// Moves input from the UART into the buffer, and returns whether any waits there.
    /// The UART's interrupt handler calls this.
    #[inline(never)]
    pub fn receive(&self) -> bool {
        critical_section::with(|_| {
            let mut waiting = self.input.len();
            while waiting < N && self.uart.receive().is_some_and(|byte| self.input.post(byte)) {
                waiting += 1;
            }
            self.uart.listen(waiting < N);
            waiting > 0
        })
    }
}

impl<U, const N: usize> ErrorType for &Serial<U, N> {
    type Error = Infallible;
}

impl<U: Uart, const N: usize> ReadReady for &Serial<U, N> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(self.receive())
    }
}

impl<U: Uart, const N: usize> Read for &Serial<U, N> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        loop {
            let byte = self.input.take();
            // Taking a byte makes room, so the interrupt can be enabled again.
            self.receive();
            if let Some(byte) = byte {
                *first = byte;
                return Ok(1);
            }
        }
    }
}

impl<U: Uart, const N: usize> Write for &Serial<U, N> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().for_each(|&byte| self.uart.send(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
