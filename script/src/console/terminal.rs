//! The console's port: its output, and the input that arrives while a script runs.

use core::cell::{Cell, RefCell};

use embedded_io::{Read, ReadReady, Write};
use heapless::Deque;
use tintype_core::{CellVec, Exc, Host, Native, Result, Rt, Value, raise};

use super::Device;

pub const CTRL_A: u8 = 1;
pub const CTRL_B: u8 = 2;
pub const CTRL_C: u8 = 3;
pub const CTRL_D: u8 = 4;
pub const CTRL_E: u8 = 5;

/// Input that overflows the fixed buffer is read at one byte in this many polls. An endless loop then
/// still meets its Ctrl-C, and a long paste does not take the heap from a script that will end by itself.
const POLLS_PER_OVERFLOW: u8 = 4;

/// A port and the device around it, as the runtime's [`Host`].
pub struct Terminal<P, D> {
    port: RefCell<P>,
    pub device: D,
    /// Input that was read in search of a Ctrl-C. It needs no heap, and outlasts a soft reset.
    typed_ahead: RefCell<Deque<u8, 32>>,
    polls: Cell<u8>,
    interrupted: Cell<bool>,
    pub closed: Cell<bool>,
}

/// What follows a full `typed_ahead`. It never holds input from after a Ctrl-D, which may reset the runtime.
#[derive(Native, Default)]
struct Overflow<'r> {
    bytes: CellVec<'r, u8>,
}

impl<P: Read + ReadReady + Write, D: Device> Terminal<P, D> {
    pub const fn new(port: P, device: D) -> Self {
        Terminal {
            port: RefCell::new(port),
            device,
            typed_ahead: RefCell::new(Deque::new()),
            polls: Cell::new(0),
            interrupted: Cell::new(false),
            closed: Cell::new(false),
        }
    }

    /// Gives the next piece of script a whole step budget, and forgets earlier Ctrl-Cs.
    pub fn allow_running(&self, rt: Rt<'_>) {
        self.interrupted.set(false);
        rt.set_step_budget(self.device.step_budget());
    }

    /// The next byte of input, if there is one yet. A receive error reads as Ctrl-C, so that a damaged line
    /// is not run.
    pub fn take(&self, rt: Rt<'_>) -> Option<u8> {
        let overflow = || rt.existing_state::<Overflow>()?.bytes.with(|bytes| bytes.remove(0));
        let mut typed_ahead = self.typed_ahead.try_borrow_mut().ok()?;
        let Some(byte) = typed_ahead.pop_front() else { return self.receive() };
        if let Some(next) = overflow() {
            let _ = typed_ahead.push_back(next);
        }
        Some(byte)
    }

    #[inline(never)]
    fn receive(&self) -> Option<u8> {
        let mut port = self.port.try_borrow_mut().ok()?;
        let mut byte = [CTRL_C];
        if port.read_ready().unwrap_or(true) {
            let count = port.read(&mut byte).unwrap_or(1);
            self.closed.set(count == 0);
            return (count != 0).then_some(byte[0]);
        }
        None
    }

    /// Reads ahead, and says whether it met a Ctrl-C.
    fn find_ctrl_c(&self, rt: Rt<'_>) -> bool {
        let Ok(mut typed_ahead) = self.typed_ahead.try_borrow_mut() else { return false };
        while !typed_ahead.is_full() {
            match self.receive() {
                Some(CTRL_C) => return true,
                Some(byte) => drop(typed_ahead.push_back(byte)),
                None => return false,
            }
        }
        self.polls.set(self.polls.get().wrapping_add(1));
        if !self.polls.get().is_multiple_of(POLLS_PER_OVERFLOW)
            || typed_ahead.iter().any(|&byte| byte == CTRL_D)
        {
            return false;
        }
        let room = rt
            .state::<Overflow>()
            .and_then(|overflow| overflow.bytes.reserve(rt, 1).map(|()| &overflow.bytes));
        let Ok(overflow) = room else { return !rt.catch(Exc::MemoryError) };
        overflow.with(|bytes| {
            let byte = if bytes.last() == Some(&CTRL_D) { None } else { self.receive() };
            byte.is_some_and(|byte| byte == CTRL_C || bytes.push_within_capacity(byte).is_err())
        })
    }
}

impl<P: Read + ReadReady + Write, D: Device> Host for Terminal<P, D> {
    /// A port that fails to send loses that output, since there is nowhere to report it.
    #[inline(never)]
    fn write(&self, text: &[u8]) {
        let Ok(mut port) = self.port.try_borrow_mut() else { return };
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let _ = match line.split_last() {
                Some((b'\n', line)) => port.write_all(line).and_then(|()| port.write_all(b"\r\n")),
                _ => port.write_all(line),
            };
        }
        let _ = port.flush();
    }

    fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
        if self.find_ctrl_c(rt) {
            // A script can catch the first Ctrl-C, but gets no further step after the second.
            if self.interrupted.replace(true) {
                rt.set_step_budget(Some(0));
            }
            return Err(raise!(rt, KeyboardInterrupt));
        }
        self.device.poll(rt)
    }

    fn unraisable<'r>(&self, rt: Rt<'r>, exception: &Value<'r>) {
        self.write(b"Exception ignored:\n");
        crate::write_traceback(rt, exception, &mut |text| self.write(text));
    }
}
