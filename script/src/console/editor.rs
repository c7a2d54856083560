//! The text being typed, and the keys that edit its last line.

use tintype_core::{Exc, Rt, Vec};

use super::terminal::{CTRL_A, CTRL_D, CTRL_E};

const ESCAPE: u8 = 0x1B;
const CTRL_K: u8 = 0x0B;
const CTRL_U: u8 = 0x15;

/// Source text on its way in.
pub struct Source<'r> {
    pub rt: Rt<'r>,
    pub text: Vec<'r, u8>,
    /// The heap could not hold it. The rest is still read, so that no part of it runs by itself.
    pub lost: bool,
}

impl<'r> Source<'r> {
    pub fn new(rt: Rt<'r>) -> Self {
        Source { rt, text: Vec::new(), lost: false }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.lost
    }

    pub fn insert(&mut self, index: usize, byte: u8) {
        // A small heap has no room for a vector's usual slack.
        let more = if self.text.len() < self.text.capacity() { 0 } else { 72 + self.text.len() / 16 };
        let mut store =
            || self.text.reserve_exact(self.rt, more).and_then(|()| self.text.insert(self.rt, index, byte));
        if !self.lost && store().is_err() {
            self.rt.catch(Exc::MemoryError);
            *self = Source { lost: true, ..Source::new(self.rt) };
        }
    }

    pub fn push(&mut self, byte: u8) {
        self.insert(usize::MAX, byte);
    }
}

/// How far an escape sequence has come.
#[derive(Clone, Copy)]
enum Sequence {
    None,
    Started,
    /// After `ESC [` or `ESC O`, with the parameter if it is one digit, or 0 before any.
    Parameters(u8),
}

/// Edits one line, at the end of a [`Source`], on a VT100 terminal.
pub struct Editor<'a, 'r> {
    pub source: &'a mut Source<'r>,
    prompt: &'static [u8],
    start: usize,
    cursor: usize,
    sequence: Sequence,
}

/// A key that the editor leaves to its caller.
pub enum Request {
    Complete,
    /// An older line, or a newer one.
    #[cfg(feature = "full")]
    Recall {
        older: bool,
    },
}

impl<'a, 'r> Editor<'a, 'r> {
    /// Shows the prompt.
    pub fn new(source: &'a mut Source<'r>, prompt: &'static [u8]) -> Self {
        source.rt.write(prompt);
        let start = source.text.len();
        Editor { source, prompt, start, cursor: start, sequence: Sequence::None }
    }

    pub fn line(&self) -> &[u8] {
        self.source.text.get(self.start..).unwrap_or_default()
    }

    pub fn before_cursor(&self) -> &[u8] {
        self.source.text.get(self.start..self.cursor).unwrap_or_default()
    }

    /// Acts on one byte of input.
    pub fn key(&mut self, byte: u8) -> Option<Request> {
        let sequence = core::mem::replace(&mut self.sequence, Sequence::None);
        let (end, at) = (self.source.text.len(), self.cursor);
        // The cursor's new place, and the end of what is deleted from there on.
        let (cursor, deleted) = match (sequence, byte) {
            (Sequence::Started, b'[' | b'O') => return self.expect(Sequence::Parameters(0)),
            (Sequence::Parameters(0), b'0'..=b'?') => return self.expect(Sequence::Parameters(byte)),
            (Sequence::Parameters(_), b'0'..=b'?') => return self.expect(Sequence::Parameters(b'?')),
            #[cfg(feature = "full")]
            (Sequence::Parameters(_), b'A' | b'B') => return Some(Request::Recall { older: byte == b'A' }),
            (Sequence::Parameters(_), b'C') => (self.next(), 0),
            (Sequence::Parameters(_), b'D') => (self.previous(), 0),
            (Sequence::Parameters(b'1'), b'~') | (Sequence::Parameters(_), b'H') | (_, CTRL_A) => {
                (self.start, 0)
            }
            (Sequence::Parameters(b'4'), b'~') | (Sequence::Parameters(_), b'F') | (_, CTRL_E) => (end, 0),
            (Sequence::Parameters(b'3'), b'~') | (_, CTRL_D) => (at, self.next()),
            (Sequence::Parameters(_), _) => return None,
            (_, 0x08 | 0x7F) => (self.previous(), at),
            (_, CTRL_K) => (at, end),
            (_, CTRL_U) => (self.start, at),
            (_, ESCAPE) => return self.expect(Sequence::Started),
            (_, b'\t') => return Some(Request::Complete),
            (_, ..b' ') => return None,
            _ => {
                self.insert(byte);
                return None;
            }
        };
        self.cursor = cursor;
        for _ in cursor..deleted {
            self.source.text.remove(cursor);
        }
        self.redraw();
        None
    }

    fn expect(&mut self, sequence: Sequence) -> Option<Request> {
        self.sequence = sequence;
        None
    }

    /// Adds a byte at the cursor.
    pub fn insert(&mut self, byte: u8) {
        let at_end = self.cursor >= self.source.text.len();
        self.source.insert(self.cursor, byte);
        self.cursor = self.cursor.wrapping_add(1);
        if at_end { self.source.rt.write(&[byte]) } else { self.redraw() }
    }

    /// Puts `line` in place of the line.
    #[cfg(feature = "full")]
    pub fn replace(&mut self, line: impl Iterator<Item = u8>) {
        self.source.text.truncate(self.start);
        line.for_each(|byte| self.source.push(byte));
        self.cursor = self.source.text.len();
        self.redraw();
    }

    /// Writes the line twice, the second time up to the cursor, which is right whatever its characters' widths.
    pub fn redraw(&self) {
        for part in [b"\r", self.prompt, self.line(), b"\x1b[K\r", self.prompt, self.before_cursor()] {
            self.source.rt.write(part);
        }
    }

    /// Where the character before the cursor starts.
    fn previous(&self) -> usize {
        self.start.wrapping_add(self.before_cursor().iter().rposition(starts_character).unwrap_or(0))
    }

    /// Where the character after the one at the cursor starts.
    fn next(&self) -> usize {
        let text = &self.source.text;
        (self.cursor.wrapping_add(1)..text.len())
            .find(|&at| text.get(at).is_some_and(starts_character))
            .unwrap_or(text.len())
    }
}

fn starts_character(byte: &u8) -> bool {
    byte & 0xC0 != 0x80
}
