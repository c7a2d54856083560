//! A serial port whose input is known in advance.

use std::alloc::GlobalAlloc;
use std::convert::Infallible;
use std::thread;

use embedded_io::{ErrorType, Read, ReadReady, Write};
use tintype_core::Options;
use tintype_script::console::{Console, Device};

/// The frames of a debug build are large.
const STACK: usize = 16 << 20;

struct Port<'a> {
    input: &'a [u8],
    output: &'a mut Vec<u8>,
}

impl ErrorType for Port<'_> {
    type Error = Infallible;
}

impl ReadReady for Port<'_> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(true)
    }
}

impl Read for Port<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        self.input.read(buffer)
    }
}

impl Write for Port<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.output.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// All that a console sends after its first prompt, given this input.
pub fn converse(heap: &(dyn GlobalAlloc + Sync), device: impl Device + Send, input: &[u8]) -> String {
    let mut output = Vec::new();
    let mut console = Console::new(Port { input, output: &mut output }, device);
    let serve = move || console.run(heap, Options { stack: STACK / 2, ..Options::default() }).unwrap();
    thread::scope(|scope| drop(thread::Builder::new().stack_size(STACK).spawn_scoped(scope, serve).unwrap()));
    String::from_utf8_lossy(&output).split_once(">>> ").expect("a prompt").1.into()
}
