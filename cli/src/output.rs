//! Takes a script's output to stdout, and its exceptions to stderr.

use std::cell::{Cell, RefCell};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use tintype_core::{Host, Result, Rt, Value, raise};
use tintype_script::write_traceback;

/// How many polls a script's output may wait in the buffer: some milliseconds.
const POLLS_PER_FLUSH: u32 = 4096;

/// Stdout, buffered unless it is a terminal.
pub struct Output {
    stdout: RefCell<BufWriter<Stdout>>,
    is_terminal: bool,
    polls: Cell<u32>,
    failure: RefCell<Option<io::Error>>,
}

impl Output {
    pub fn new() -> Self {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        Self {
            stdout: RefCell::new(BufWriter::new(stdout)),
            is_terminal,
            polls: Cell::new(0),
            failure: RefCell::default(),
        }
    }

    fn record(&self, result: io::Result<()>) {
        if let Err(error) = result {
            self.failure.borrow_mut().get_or_insert(error);
        }
    }

    pub fn flush(&self) {
        self.record(self.stdout.borrow_mut().flush());
    }

    /// Flushes, and gives the first error of any write.
    pub fn finish(self) -> io::Result<()> {
        self.flush();
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Writes a traceback to stderr, after what the script has printed.
    pub fn report<'r>(&self, rt: Rt<'r>, heading: &str, exception: &Value<'r>) {
        let mut report = heading.as_bytes().to_vec();
        write_traceback(rt, exception, &mut |text| report.extend_from_slice(text));
        self.flush();
        // There is nowhere left to report a failure of stderr.
        let _ = io::stderr().write_all(&report);
    }
}

impl Host for Output {
    fn write(&self, text: &[u8]) {
        self.record(self.stdout.borrow_mut().write_all(text));
        if self.is_terminal {
            self.flush();
        }
    }

    fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
        tintype_std::ffi::run_waiting_callbacks(rt);
        self.polls.update(|polls| polls.wrapping_add(1));
        if self.polls.get().is_multiple_of(POLLS_PER_FLUSH) {
            self.flush();
        }
        let failed = self.failure.borrow().is_some();
        if failed { Err(raise!(rt, OSError, "cannot write to stdout")) } else { Ok(()) }
    }

    fn unraisable<'r>(&self, rt: Rt<'r>, exception: &Value<'r>) {
        self.report(rt, "Exception ignored in a finalizer or callback:\n", exception);
    }
}
