//! The one kind of record that a table is made of, and how it is written and read.
//!
//! A number takes seven bits a byte, high bits first, with the top bit set on all but the last byte.
//! A record is a reference to its name, one byte that says which [`Attribute`]s follow, and those
//! attributes; one that is absent is 0. A list is a count, then its records. A text is a length, then
//! its UTF-8. A reference counts bytes from the *end* of the table and always points past itself, so any
//! tail of a table is self-contained, a handle is one slice, and no walk can loop.

/// The numbers that a record can hold.
#[derive(Clone, Copy)]
pub enum Attribute {
    /// An address, a byte offset, a field's lowest bit, or an enumerated value.
    Offset,
    /// A block's bytes; for a register or a field, its bits relative to the usual width.
    Size,
    /// The kind of member, the access and the side effects.
    Flags,
    /// A reference to the list of members, fields or enumerated values.
    Children,
    /// A register's reset value.
    Reset,
    /// The length of an array.
    Count,
    /// The bytes from one element of an array to the next.
    Stride,
    /// A reference to a text.
    Description,
}

/// Up to one record's worth of encoded bytes.
pub struct Encoded {
    bytes: [u8; 96],
    len: usize,
}

impl Encoded {
    /// One number.
    pub const fn number(value: u64) -> Self {
        let mut encoded = Self { bytes: [0; 96], len: 0 };
        encoded.push(value);
        encoded
    }

    /// A record, with `attributes` in the order of [`Attribute`].
    pub const fn record(name: u64, attributes: [u64; 8]) -> Self {
        let mut encoded = Self::number(name);
        let present = encoded.len;
        encoded.len += 1;
        let mut index = 0;
        while index < attributes.len() {
            if attributes[index] != 0 {
                encoded.bytes[present] |= 1 << index;
                encoded.push(attributes[index]);
            }
            index += 1;
        }
        encoded
    }

    /// The bytes, in table order.
    pub const fn as_bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len).0
    }

    const fn push(&mut self, value: u64) {
        let mut group = (value | 1).ilog2() / 7 + 1;
        while group > 0 {
            group -= 1;
            self.bytes[self.len] = (value >> (7 * group)) as u8 & 0x7f | if group > 0 { 0x80 } else { 0 };
            self.len += 1;
        }
    }
}

/// The tail of a table, from some record, list or text on. A truncated table reads as zeros.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline(never)]
    fn number(&mut self) -> u64 {
        let mut value = 0;
        loop {
            let byte = self.byte();
            value = value << 7 | u64::from(byte & 0x7f);
            if byte < 0x80 {
                return value;
            }
        }
    }

    /// Reads this record up to the attribute at `index`; with 8, it skips the record.
    #[inline(never)]
    fn seek(&mut self, index: u8) -> u64 {
        let mut bytes = self.0.iter();
        while let Some(0x80..) = bytes.next() {}
        let present = bytes.next().map_or(0, |&present| u32::from(present));
        let mut earlier = present & !(u32::MAX << index);
        while earlier != 0 {
            while let Some(0x80..) = bytes.next() {}
            earlier &= earlier - 1;
        }
        self.0 = bytes.as_slice();
        if present >> index & 1 != 0 { self.number() } else { 0 }
    }

    pub(super) fn get(mut self, attribute: Attribute) -> u64 {
        self.seek(attribute as u8)
    }

    /// The count and the contents of the list or text that `reference` points at.
    #[inline(never)]
    fn follow(self, reference: u64) -> List<'a> {
        let start = self.0.len().wrapping_sub(reference as usize);
        let mut next = Cursor(self.0.get(start..).unwrap_or_default());
        List { left: next.number() as usize, next }
    }

    fn text(self, reference: u64) -> &'a [u8] {
        let List { left, next } = self.follow(reference);
        next.0.get(..left).unwrap_or_default()
    }

    #[inline(never)]
    pub(super) fn name(mut self) -> &'a [u8] {
        let reference = self.number();
        self.text(reference)
    }

    pub(super) fn description(mut self) -> &'a [u8] {
        let reference = self.seek(Attribute::Description as u8);
        self.text(reference)
    }

    #[inline(never)]
    pub(super) fn children(mut self) -> List<'a> {
        let reference = self.seek(Attribute::Children as u8);
        self.follow(reference)
    }

    #[inline(never)]
    pub(super) fn child(self, name: &[u8]) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }
}

/// The records of a list that have not been visited.
#[derive(Clone)]
pub(super) struct List<'a> {
    left: usize,
    next: Cursor<'a>,
}

impl List<'_> {
    pub(super) fn address(&self) -> usize {
        self.next.0.as_ptr().addr()
    }
}

impl<'a> Iterator for List<'a> {
    type Item = Cursor<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Cursor<'a>> {
        self.left = self.left.min(self.next.0.len()).checked_sub(1)?;
        let record = self.next;
        self.next.seek(8);
        Some(record)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for List<'_> {}
