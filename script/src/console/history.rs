//! The latest lines, in a fixed ring that outlasts a soft reset.

use heapless::Deque;

const BYTES: usize = 128;

/// Each line, newest first, with a line feed after it.
pub struct History(Deque<u8, BYTES>);

impl History {
    pub const fn new() -> Self {
        History(Deque::new())
    }

    /// Keeps `line`, unless it is empty, too long, or the same as the latest.
    pub fn add(&mut self, line: &[u8]) {
        if line.is_empty() || line.len() >= BYTES || self.line(1).eq(line.iter().copied()) {
            return;
        }
        for &byte in b"\n".iter().chain(line.iter().rev()) {
            if self.0.is_full() {
                // A line goes whole, so that no part of one is ever offered.
                while self.0.pop_back().is_some() && self.0.back().is_some_and(|&last| last != b'\n') {}
            }
            let _ = self.0.push_front(byte);
        }
    }

    /// The line of this age: 1 is the latest. It is empty for 0, and past the oldest.
    pub fn line(&self, age: usize) -> impl Iterator<Item = u8> {
        let mut current = 1;
        self.0.iter().copied().filter(move |&byte| {
            current += usize::from(byte == b'\n');
            current == age && byte != b'\n'
        })
    }
}
