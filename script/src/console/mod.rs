//! An interactive console over any `embedded-io` port, with the raw REPL that `mpremote` speaks.

mod complete;
mod editor;
#[cfg(feature = "full")]
mod history;
mod session;
mod terminal;

use core::alloc::GlobalAlloc;

use embedded_io::{Read, ReadReady, Write};
use tintype_core::{Host, Options, OutOfMemory, Result, Rt, Runtime};

use crate::Interpreter;
pub use complete::completions;
use session::{Memory, Session};
use terminal::Terminal;

/// What the firmware adds to its [`Console`]. Every method is optional, and `()` adds nothing.
pub trait Device {
    /// Gives a new interpreter its modules and names, at the start and after each soft reset.
    fn start<'r>(&self, rt: Rt<'r>, interpreter: &Interpreter<'r>) -> Result<()> {
        let _ = (rt, interpreter);
        Ok(())
    }

    /// Runs script callbacks for the events that wait. It is called between a script's instructions, which
    /// an exception from here stops, and while the console waits for input.
    fn poll(&self, rt: Rt<'_>) -> Result<()> {
        let _ = rt;
        Ok(())
    }

    /// Waits until there may be input or an event. Without this the console polls.
    fn sleep(&self) {}

    /// How many steps each statement, script or idle callback may take: see [`Rt::set_step_budget`].
    fn step_budget(&self) -> Option<u32> {
        None
    }
}

impl Device for () {}

/// A console with line editing, blocks, tab completion, Ctrl-C, soft reset and the raw REPL.
///
/// ```
/// # use embedded_io::{ErrorType, Read, ReadReady, Write};
/// # struct Port<'a>(&'a [u8], &'a mut Vec<u8>);
/// # impl ErrorType for Port<'_> { type Error = core::convert::Infallible; }
/// # impl ReadReady for Port<'_> { fn read_ready(&mut self) -> Result<bool, Self::Error> { Ok(true) } }
/// # impl Read for Port<'_> { fn read(&mut self, to: &mut [u8]) -> Result<usize, Self::Error> { self.0.read(to) } }
/// # impl Write for Port<'_> {
/// #     fn write(&mut self, bytes: &[u8]) -> Result<usize, Self::Error> { self.1.extend(bytes); Ok(bytes.len()) }
/// #     fn flush(&mut self) -> Result<(), Self::Error> { Ok(()) }
/// # }
/// # let (heap, mut output) = (std::alloc::System, Vec::new());
/// use tintype_script::console::Console;
///
/// let port = Port(b"6 * 7\r", &mut output);
/// Console::new(port, ()).run(&heap, tintype_core::Options::default())?;
/// assert!(output.ends_with(b">>> 6 * 7\r\n42\r\n>>> "));
/// # Ok::<(), tintype_core::OutOfMemory>(())
/// ```
pub struct Console<P, D> {
    terminal: Terminal<P, D>,
    memory: Memory,
}

impl<P: Read + ReadReady + Write, D: Device> Console<P, D> {
    /// A console on `port`.
    pub const fn new(port: P, device: D) -> Self {
        Console { terminal: Terminal::new(port, device), memory: Memory::new() }
    }

    /// Serves the port until its input ends, which a UART's never does. Each soft reset makes a new runtime
    /// in `heap`. Fails if the heap cannot hold an interpreter.
    pub fn run(&mut self, heap: &(dyn GlobalAlloc + Sync), options: Options) -> Result<(), OutOfMemory> {
        loop {
            let mut runtime = Runtime::new(heap, options)?;
            let served = runtime.enter(|rt| {
                rt.with_host(&self.terminal, || {
                    let interpreter = Interpreter::new(rt).map_err(|_| OutOfMemory)?;
                    Session { rt, interpreter, terminal: &self.terminal, memory: &mut self.memory }.serve();
                    Ok(())
                })
            });
            runtime.close(&self.terminal);
            served?;
            if self.terminal.closed.get() {
                return Ok(());
            }
            self.terminal.write(b"soft reboot\n");
        }
    }
}
