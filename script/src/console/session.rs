//! The console from one soft reset to the next: the ordinary prompt, paste mode and the raw REPL.

use embedded_io::{Read, ReadReady, Write};
use tintype_core::{Exc, Result, Rt, Vec};

use super::editor::{Editor, Request, Source};
use super::terminal::{CTRL_A, CTRL_B, CTRL_C, CTRL_D, CTRL_E, Terminal};
use super::{Device, complete};
use crate::{Interpreter, Mode, needs_more_lines, write_traceback};

const BANNER: &str = concat!("Tintype ", env!("CARGO_PKG_VERSION"), "\n");
const RAW_BANNER: &[u8] = b"raw REPL; CTRL-B to exit\n";
/// The heap that is kept from a running script, so that one which fills the heap leaves room to type `del x`.
/// The raw REPL keeps none, since its hosts start with a soft reset.
const RESERVE: usize = 256 * size_of::<usize>();

/// What outlasts a soft reset.
pub struct Memory {
    raw: bool,
    after_return: bool,
    #[cfg(feature = "full")]
    history: super::history::History,
}

impl Memory {
    pub const fn new() -> Self {
        Memory {
            raw: false,
            after_return: false,
            #[cfg(feature = "full")]
            history: super::history::History::new(),
        }
    }
}

/// What ended the input of some source.
enum Ending {
    Run(Mode),
    Discard,
    /// Go to the raw REPL, or to the ordinary prompt.
    Switch {
        raw: bool,
    },
    Reset,
}

pub struct Session<'a, 'r, P, D> {
    pub rt: Rt<'r>,
    pub interpreter: Interpreter<'r>,
    pub terminal: &'a Terminal<P, D>,
    pub memory: &'a mut Memory,
}

impl<'r, P: Read + ReadReady + Write, D: Device> Session<'_, 'r, P, D> {
    /// Returns at a soft reset, or at the end of the input.
    pub fn serve(mut self) {
        self.report(self.terminal.device.start(self.rt, &self.interpreter));
        self.greet();
        loop {
            let mut source = Source::new(self.rt);
            let ending =
                if self.memory.raw { self.read_raw(&mut source) } else { self.read_statement(&mut source) };
            match ending {
                Some(Ending::Run(mode)) => self.run(source, mode),
                Some(Ending::Discard) => self.rt.write(b"\nKeyboardInterrupt\n"),
                Some(Ending::Switch { raw }) => {
                    self.memory.raw = raw;
                    self.rt.write(b"\n");
                    self.greet();
                }
                Some(Ending::Reset) => return self.rt.write(b"\n"),
                None => return,
            }
        }
    }

    fn greet(&self) {
        self.rt.write(if self.memory.raw { RAW_BANNER } else { BANNER.as_bytes() });
    }

    /// Waits for a byte, and runs callbacks meanwhile. `None` is the end of the input.
    fn next_byte(&self) -> Option<u8> {
        loop {
            self.terminal.allow_running(self.rt);
            self.report(self.terminal.device.poll(self.rt));
            let byte = self.terminal.take(self.rt);
            if byte.is_some() || self.terminal.closed.get() {
                return byte;
            }
            self.terminal.device.sleep();
        }
    }

    /// As `next_byte`, with CR, LF and CR LF each made one LF.
    fn next_key(&mut self) -> Option<u8> {
        loop {
            let byte = self.next_byte()?;
            let after_return = core::mem::replace(&mut self.memory.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\r' => return Some(b'\n'),
                _ => return Some(byte),
            }
        }
    }

    fn read_raw(&mut self, source: &mut Source<'r>) -> Option<Ending> {
        self.rt.write(b">");
        loop {
            match self.next_byte()? {
                // The host asks for raw paste, and is declined.
                CTRL_A if *source.text == [CTRL_E, b'A'] => self.rt.write(b"R\0"),
                byte @ (CTRL_A | CTRL_B) => return Some(Ending::Switch { raw: byte == CTRL_A }),
                CTRL_C => {}
                CTRL_D => {
                    self.rt.write(b"OK");
                    return Some(if source.is_blank() { Ending::Reset } else { Ending::Run(Mode::File) });
                }
                byte => {
                    source.push(byte);
                    continue;
                }
            }
            *source = Source::new(self.rt);
        }
    }

    fn read_statement(&mut self, source: &mut Source<'r>) -> Option<Ending> {
        let mut prompt = b">>> ";
        loop {
            let mut editor = Editor::new(source, prompt);
            #[cfg(feature = "full")]
            let mut age = 0_usize;
            let mut typed = false;
            loop {
                let key = self.next_key()?;
                match key {
                    b'\n' => break,
                    CTRL_C => return Some(Ending::Discard),
                    CTRL_A | CTRL_B if editor.line().is_empty() => {
                        return Some(Ending::Switch { raw: key == CTRL_A });
                    }
                    CTRL_D if editor.source.is_blank() => return Some(Ending::Reset),
                    CTRL_E if editor.source.is_blank() => return self.read_paste(source),
                    _ => typed = true,
                }
                match editor.key(key) {
                    Some(Request::Complete) => complete::at_cursor(self.rt, &self.interpreter, &mut editor),
                    #[cfg(feature = "full")]
                    Some(Request::Recall { older }) => {
                        let further = self.memory.history.line(age + 1).next().is_some();
                        age = if older { age + usize::from(further) } else { age.saturating_sub(1) };
                        editor.replace(self.memory.history.line(age));
                    }
                    _ => {}
                }
            }
            #[cfg(feature = "full")]
            self.memory.history.add(editor.line());
            self.rt.write(b"\n");
            source.push(b'\n');
            // Lost text may have opened a block, so it takes an empty line to end it.
            if !if source.lost { typed } else { needs_more_lines(&source.text) } {
                return Some(Ending::Run(Mode::Interactive));
            }
            prompt = b"... ";
        }
    }

    fn read_paste(&mut self, source: &mut Source<'r>) -> Option<Ending> {
        self.rt.write(b"\npaste mode; Ctrl-C to cancel, Ctrl-D to finish\n");
        loop {
            match self.next_key()? {
                CTRL_C => return Some(Ending::Discard),
                CTRL_D => break,
                byte => {
                    source.push(byte);
                    self.rt.write(&[byte]);
                }
            }
        }
        self.rt.write(b"\n");
        Some(Ending::Run(Mode::File))
    }

    /// In the raw REPL, a Ctrl-D follows the output and another the error text.
    fn run(&self, source: Source<'r>, mode: Mode) {
        let end_of_part: &[u8] = if self.memory.raw { &[CTRL_D] } else { &[] };
        let outcome = self.execute(source, mode);
        self.rt.write(end_of_part);
        self.report(outcome);
        self.rt.write(end_of_part);
    }

    fn execute(&self, source: Source<'r>, mode: Mode) -> Result<()> {
        if source.lost {
            return Err(self.rt.out_of_memory());
        }
        let code = self.interpreter.compile(&source.text, "<stdin>", mode)?;
        drop(source);
        let reserve = Vec::<u8>::with_capacity(self.rt, if self.memory.raw { 0 } else { RESERVE });
        if reserve.is_err() {
            self.rt.catch(Exc::MemoryError);
        }
        self.rt.apply(&code, &[]).map(drop)
    }

    #[inline(never)]
    fn report(&self, outcome: Result<()>) {
        if outcome.is_err() {
            let exception = self.rt.take_exception();
            self.terminal.allow_running(self.rt);
            write_traceback(self.rt, &exception, &mut |text| self.rt.write(text));
        }
    }
}
