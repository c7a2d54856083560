//! The simulated chip behind the lock: its cells, what a test has arranged, and the trace.

use std::collections::{BTreeMap, VecDeque};

use tintype_core::registers::map::Map;
use tintype_core::registers::{Error, Width, Window};

use super::cell::{CELL, Cell};
use super::target::Target;
use super::trace::{Direction, Record};

/// The most accesses that a trace keeps.
pub const TRACE_LIMIT: usize = 1_000_000;

const RECENT: usize = 32;

/// Where an access lies in its cell: the cell's address, the shift, and the mask.
fn place(address: usize, width: Width) -> (usize, u32, u64) {
    let shift = (address % CELL) as u32 * 8;
    (address - address % CELL, shift, width.mask() << shift)
}

/// A cell that has been touched.
struct Touched {
    cell: Cell,
    /// The bits that lie in a window.
    mapped: u64,
    /// What reads have last seen, and which bits they have seen since the last write.
    seen: u64,
    seen_mask: u64,
    seen_after: u64,
}

pub struct State {
    pub map: Map<'static>,
    cells: Vec<Touched>,
    /// The position in `cells` for each address, and some pairs that were used lately.
    positions: BTreeMap<usize, usize>,
    recent: [Option<(usize, usize)>; RECENT],
    granted: Vec<Window>,
    /// The values that wait for reads, already at their place in the register.
    queues: Vec<(Target, VecDeque<u64>)>,
    faults: Vec<(Target, Direction)>,
    pub trace: VecDeque<Record>,
    /// How many accesses have left the front of the trace.
    pub dropped: u64,
    pub poll_limit: u64,
    /// The reads in a row that have shown nothing new.
    idle_reads: u64,
    writes: u64,
}

impl Target {
    /// Whether an access reaches any of its bits.
    pub fn is_hit_by(&self, address: usize, width: Width) -> bool {
        let ((base, shift, _), (other, _, mask)) = (place(self.address, self.width), place(address, width));
        base == other && self.mask() << shift & mask != 0
    }

    /// Its value within the word of an access, and that word with another value put in.
    pub fn within(&self, record: &Record) -> (u64, impl Fn(u64) -> u64 + use<>) {
        let ((_, own, _), (_, shift, mask)) =
            (place(self.address, self.width), place(record.address, record.width));
        let (word, bits) = (record.value << shift, self.mask() << own);
        let replace =
            move |value: u64| ((word & !bits | value << bits.trailing_zeros() & bits) & mask) >> shift;
        (self.extract(word >> own), replace)
    }
}

impl State {
    pub fn new(map: Map<'static>, poll_limit: u64) -> Self {
        let (cells, positions, recent, granted, queues, faults, trace) = Default::default();
        Self {
            map,
            cells,
            positions,
            recent,
            granted,
            queues,
            faults,
            trace,
            dropped: 0,
            poll_limit,
            idle_reads: 0,
            writes: 0,
        }
    }

    /// Puts every register back to its reset value.
    pub fn reset(&mut self) {
        (self.cells, self.positions, self.recent) = Default::default();
        self.idle_reads = 0;
    }

    pub fn grant(&mut self, window: Window) {
        self.granted.push(window);
        for (&base, &position) in &self.positions {
            self.cells[position].mapped |= bytes_where(base, |address| window.contains(address, 1));
        }
    }

    #[inline(always)]
    fn touch(&mut self, base: usize) -> &mut Touched {
        let position = match self.recent[base / CELL % RECENT] {
            Some((known, position)) if known == base => position,
            _ => self.locate(base),
        };
        &mut self.cells[position]
    }

    #[cold]
    fn locate(&mut self, base: usize) -> usize {
        let position = *self.positions.entry(base).or_insert_with(|| {
            let cell = Cell::new(self.map, base);
            let in_window = |address: usize| {
                self.map.covers(address as u64, 1) || self.granted.iter().any(|it| it.contains(address, 1))
            };
            let mapped = cell.described | bytes_where(base, in_window);
            self.cells.push(Touched { mapped, cell, seen: 0, seen_mask: 0, seen_after: 0 });
            self.cells.len() - 1
        });
        self.recent[base / CELL % RECENT] = Some((base, position));
        position
    }

    pub fn peek(&mut self, target: &Target) -> u64 {
        let (base, shift, _) = place(target.address, target.width);
        target.extract(self.touch(base).cell.peek(target.is_readable()) >> shift)
    }

    /// `bits` are at their place in the register.
    pub fn poke(&mut self, target: &Target, bits: u64) {
        let (base, shift, _) = place(target.address, target.width);
        self.touch(base).cell.poke(target.is_readable(), target.mask() << shift, bits << shift);
    }

    pub fn queue(&mut self, target: Target, values: Vec<u64>) {
        let is_same = |other: &Target| (other.address, other.mask()) == (target.address, target.mask());
        match self.queues.iter_mut().find(|(other, _)| is_same(other)) {
            Some((_, queue)) => queue.extend(values),
            None => self.queues.push((target, values.into())),
        }
    }

    pub fn inject_fault(&mut self, target: Target, direction: Direction) {
        self.faults.push((target, direction));
    }

    /// Makes the access, or lets it fault, and fills the record in. An error is a refusal.
    #[inline(always)]
    pub fn access(&mut self, record: &mut Record) -> Result<(), Error> {
        let Record { direction, address, width, .. } = *record;
        let (base, shift, mask) = place(address, width);
        if !width.aligns(address) {
            return Err(Error::Misaligned);
        }
        if self.touch(base).mapped & mask != mask {
            return Err(Error::Unmapped);
        }
        let fault = self
            .faults
            .iter()
            .position(|(target, way)| *way == direction && target.is_hit_by(address, width));
        if let Some(index) = fault {
            self.faults.remove(index);
            record.faulted = true;
        } else if direction == Direction::Write {
            self.touch(base).cell.write(mask, record.value << shift);
        } else {
            if !self.queues.is_empty() {
                self.take_queued(address, width);
            }
            record.value = self.touch(base).cell.read(mask) >> shift;
        }
        Ok(())
    }

    #[cold]
    fn take_queued(&mut self, address: usize, width: Width) {
        let mut queues = std::mem::take(&mut self.queues);
        for (target, queue) in queues.iter_mut().filter(|(target, _)| target.is_hit_by(address, width)) {
            if let Some(bits) = queue.pop_front() {
                self.poke(target, bits);
                self.idle_reads = 0;
            }
        }
        queues.retain(|(_, queue)| !queue.is_empty());
        self.queues = queues;
    }

    /// Adds a finished access to the trace, and gives its outcome.
    #[inline(always)]
    pub fn log(&mut self, record: Record) -> Result<u64, Error> {
        if self.trace.len() == TRACE_LIMIT {
            self.trace.pop_front();
            self.dropped += 1;
        }
        self.trace.push_back(record);
        if record.faulted {
            return Err(Error::Fault);
        }
        if record.direction == Direction::Write {
            self.writes += 1;
        } else if !self.is_news(&record) {
            self.idle_reads += 1;
            if self.idle_reads < self.poll_limit {
                return Ok(record.value);
            }
            self.idle_reads = 0;
            return Err(Error::Stuck);
        }
        self.idle_reads = 0;
        Ok(record.value)
    }

    /// Whether a read shows anything that no read has shown since the last write.
    #[inline(always)]
    fn is_news(&mut self, record: &Record) -> bool {
        let ((base, shift, mask), writes) = (place(record.address, record.width), self.writes);
        let touched = self.touch(base);
        if std::mem::replace(&mut touched.seen_after, writes) != writes {
            touched.seen_mask = 0;
        }
        let is_news = touched.seen_mask & mask != mask || touched.seen & mask != record.value << shift;
        touched.seen = touched.seen & !mask | record.value << shift;
        touched.seen_mask |= mask;
        is_news
    }
}

/// The mask of the bytes of the cell at `base` whose address passes `test`.
fn bytes_where(base: usize, test: impl Fn(usize) -> bool) -> u64 {
    (0..CELL).filter(|byte| test(base + byte)).fold(0, |mask, byte| mask | 0xff << (8 * byte))
}
