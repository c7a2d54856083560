//! A plain constant description of a block, and its conversion to a table at compile time.

use super::record::Encoded;
use crate::registers::{Behavior, Width};

/// Widths are stored exclusive-or these, so that the usual width takes no room.
pub(super) const USUAL_REGISTER_BYTES: u8 = 4;
pub(super) const USUAL_FIELD_BITS: u8 = 1;

/// The flags are a packed [`Behavior`], and this bit for a block.
pub(super) const BLOCK_FLAG: u16 = 1 << Behavior::PACKED_BITS;

/// A block, register, field or enumerated value, for [`const_map!`](crate::const_map) to encode.
/// It starts as read-write, with no side effects and a reset value of 0.
#[derive(Clone, Copy)]
pub struct Spec<'a> {
    name: &'a str,
    description: &'a str,
    offset: u64,
    size: u64,
    flags: u16,
    reset: u64,
    count: u32,
    stride: u64,
    children: &'a [Spec<'a>],
}

impl<'a> Spec<'a> {
    const fn new(name: &'a str, offset: u64, size: u64, flags: u16) -> Self {
        Self { name, description: "", offset, size, flags, reset: 0, count: 0, stride: 0, children: &[] }
    }

    /// A block that spans `bytes`. Its children are registers and blocks.
    pub const fn block(name: &'a str, offset: u64, bytes: u64) -> Self {
        Self::new(name, offset, bytes, BLOCK_FLAG)
    }

    /// A register. Its children are fields.
    pub const fn register(name: &'a str, offset: u64, width: Width) -> Self {
        Self::new(name, offset, (width as u8 ^ USUAL_REGISTER_BYTES) as u64, 0)
    }

    /// A field. Its children are enumerated values.
    pub const fn field(name: &'a str, lsb: u8, width: u8) -> Self {
        Self::new(name, lsb as u64, (width ^ USUAL_FIELD_BITS) as u64, 0)
    }

    /// An enumerated value.
    pub const fn value(name: &'a str, value: u64) -> Self {
        Self::new(name, value, 0, 0)
    }

    /// The same block or register under another name and at another offset.
    pub const fn placed(self, name: &'a str, offset: u64) -> Self {
        Self { name, offset, ..self }
    }

    /// Sets the description.
    pub const fn description(self, description: &'a str) -> Self {
        Self { description, ..self }
    }

    /// Sets the access and side effects, which nothing inherits. The access of an enumerated value says
    /// whether it names what is read, what is written, or both.
    pub const fn behavior(self, behavior: Behavior) -> Self {
        Self { flags: self.flags & BLOCK_FLAG | behavior.pack(), ..self }
    }

    /// Sets a register's reset value.
    pub const fn reset(self, reset: u64) -> Self {
        Self { reset, ..self }
    }

    /// Makes a block or register an array of `count` elements, `stride` bytes apart.
    pub const fn array(self, count: u32, stride: u64) -> Self {
        Self { count, stride, ..self }
    }

    /// Sets the members, fields or enumerated values.
    pub const fn children(self, children: &'a [Spec<'a>]) -> Self {
        Self { children, ..self }
    }

    /// The record, given the references to its name, its children and its description.
    #[doc(hidden)]
    pub const fn record(&self, name: u64, children: u64, description: u64) -> Encoded {
        let Self { offset, size, flags, reset, count, stride, .. } = *self;
        Encoded::record(
            name,
            [offset, size, flags as u64, children, reset, count as u64, stride, description],
        )
    }

    /// Enough room for a [`Draft`] of it.
    #[doc(hidden)]
    pub const fn draft_size(&self) -> usize {
        let mut size = 2 * size_of::<Encoded>() + self.name.len() + self.description.len();
        let mut index = 0;
        while index < self.children.len() {
            size += self.children[index].draft_size();
            index += 1;
        }
        size
    }
}

/// A table being made at compile time. It grows down from the end of `bytes`, while the records of
/// unfinished lists wait at the start.
pub struct Draft<const N: usize> {
    bytes: [u8; N],
    waiting: usize,
    table: usize,
}

impl<const N: usize> Draft<N> {
    /// Encodes `root`, with no windows.
    pub const fn new(root: &Spec) -> Self {
        let mut draft = Self { bytes: [0; N], waiting: 0, table: 0 };
        let record = draft.record(root);
        draft.prepend(record.as_bytes());
        draft.prepend(&0u32.to_le_bytes());
        draft
    }

    /// The table.
    pub const fn table(&self) -> &[u8] {
        self.bytes.split_at(N - self.table).1
    }

    const fn prepend(&mut self, bytes: &[u8]) -> u64 {
        self.table += bytes.len();
        self.bytes.split_at_mut(N - self.table).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        self.table as u64
    }

    /// Completes a text or a list of `count` items, whose `contents` come next, and gives its reference.
    const fn counted(&mut self, count: usize, contents: &[u8]) -> u64 {
        if count == 0 {
            return 0;
        }
        self.prepend(contents);
        self.prepend(Encoded::number(count as u64).as_bytes())
    }

    const fn record(&mut self, spec: &Spec) -> Encoded {
        let name = self.counted(spec.name.len(), spec.name.as_bytes());
        let description = self.counted(spec.description.len(), spec.description.as_bytes());
        let (start, mut index) = (self.waiting, 0);
        while index < spec.children.len() {
            let record = self.record(&spec.children[index]);
            let record = record.as_bytes();
            self.bytes.split_at_mut(self.waiting).1.split_at_mut(record.len()).0.copy_from_slice(record);
            self.waiting += record.len();
            index += 1;
        }
        while self.waiting > start {
            self.waiting -= 1;
            self.table += 1;
            self.bytes[N - self.table] = self.bytes[self.waiting];
        }
        spec.record(name, self.counted(spec.children.len(), &[]), description)
    }
}

/// Encodes a constant [`Spec`](crate::registers::map::Spec) at compile time, as a `Map<'static>` whose
/// root is that block. The map has no windows.
#[macro_export]
macro_rules! const_map {
    ($root:expr) => {{
        use $crate::registers::map::{Draft, Map, Spec};
        const MAP_ROOT: Spec<'static> = $root;
        const MAP_DRAFT: &[u8] = Draft::<{ MAP_ROOT.draft_size() }>::new(&MAP_ROOT).table();
        static MAP_TABLE: [u8; MAP_DRAFT.len()] = *MAP_DRAFT.first_chunk().unwrap();
        Map::new(&MAP_TABLE)
    }};
}
