//! Feeds bytes to the console, starting in the raw REPL. Ctrl-B among them leads to the line editor.
#![no_main]

use std::convert::Infallible;
use std::io::Read as _;

use embedded_io::{ErrorType, Read, ReadReady, Write};
use tintype_core::{Result, Rt};
use tintype_fuzz::{OPTIONS, STEPS, find_module};
use tintype_script::Interpreter;
use tintype_script::console::{Console, Device};
use tintype_test_support::Ledger;

/// Small, as on a board, so that input often meets a full heap.
const HEAP: usize = 24 << 10;

struct Port<'a>(std::io::Chain<&'a [u8], &'a [u8]>);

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
        Ok(self.0.read(buffer).unwrap())
    }
}

impl Write for Port<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

struct Board;

impl Device for Board {
    fn start<'r>(&self, _: Rt<'r>, interpreter: &Interpreter<'r>) -> Result<()> {
        interpreter.set_finder(find_module)
    }

    fn step_budget(&self) -> Option<u32> {
        Some(STEPS)
    }
}

libfuzzer_sys::fuzz_target!(|keys: &[u8]| {
    Console::new(Port(b"\x01".chain(keys)), Board).run(&Ledger::with_limit(HEAP), OPTIONS).unwrap();
});
