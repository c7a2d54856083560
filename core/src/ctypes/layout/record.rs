//! The layout routine for structures and unions.

use super::{Abi, Bits};

/// The room that a type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The size in bytes.
    pub size: usize,
    /// The alignment: a power of two.
    pub align: usize,
    /// The part of the alignment that was asked for explicitly, which MSVC's packing leaves alone.
    pinned_align: usize,
}

impl Shape {
    /// A shape with no explicit alignment.
    pub const fn new(size: usize, align: usize) -> Shape {
        Shape { size, align, pinned_align: 1 }
    }

    /// The shape of an array of these, or `None` if it is too large for the target.
    pub const fn array(self, length: usize, abi: &Abi) -> Option<Shape> {
        match self.size.checked_mul(length) {
            Some(size) if size <= abi.max_size() => Some(Shape { size, ..self }),
            _ => None,
        }
    }
}

/// A compiler's way of laying out records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// GCC and clang: a bit field takes the next free bits that keep it inside one aligned unit of its
    /// type, or simply the next free bits once the record is packed.
    Gcc,
    /// `_layout_ = "ms"` on other targets: bit fields share a unit only if their types have one size.
    Ms,
    /// Microsoft's compiler. As `Ms`, but bit fields do not align a union, and packing does not lower an
    /// explicit alignment.
    Msvc,
}

/// Where a member lies in its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The offset of the member, or of a bit field's storage unit.
    pub offset: usize,
    /// The size of the member or the unit.
    pub size: usize,
    /// How many bits of the unit are allocated before a bit field.
    pub skip: u8,
    /// The width of a bit field; 0 for any other member.
    pub width: u8,
}

impl Place {
    /// The same member in a record of this final size.
    ///
    /// A record can end inside the unit of its last bit fields; such a unit shrinks to the bytes in use.
    pub const fn within(self, record_size: usize) -> Place {
        if self.width != 0 && self.offset.saturating_add(self.size) > record_size {
            self.tight()
        } else {
            self
        }
    }

    const fn tight(self) -> Place {
        let skip = self.skip % 8;
        let size = (skip as usize + self.width as usize).div_ceil(8);
        Place { offset: self.offset.saturating_add(self.skip as usize / 8), size, skip, width: self.width }
    }

    /// The bits of the unit that hold a bit field or an integer. Big-endian units fill from the top.
    pub const fn bits(self, big_endian: bool) -> Bits {
        let unit = (self.size as u8).wrapping_mul(8);
        let width = if self.width == 0 { unit } else { self.width };
        let shift = if big_endian { unit.wrapping_sub(width).wrapping_sub(self.skip) } else { self.skip };
        Bits { shift, width, big_endian }
    }
}

/// A structure or union whose members are being placed. See the [module](super) for an example.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    rules: Rules,
    union: bool,
    pack: usize,
    aligned: bool,
    max_size: usize,
    /// What the members so far take, without tail padding.
    shape: Shape,
    /// How many bits just before `shape.size` a bit field may still use.
    free_bits: u8,
    /// The size of the type of the last member, if it was a bit field.
    open_unit: usize,
}

impl Record {
    /// An empty structure.
    pub const fn structure(abi: &Abi) -> Record {
        Record {
            rules: abi.rules,
            union: false,
            pack: 0,
            aligned: false,
            max_size: abi.max_size(),
            shape: Shape::new(0, 1),
            free_bits: 0,
            open_unit: 0,
        }
    }

    /// An empty union.
    pub const fn union(abi: &Abi) -> Record {
        Record { union: true, ..Self::structure(abi) }
    }

    /// Follows other rules than the target's own.
    pub const fn rules(self, rules: Rules) -> Record {
        Record { rules, ..self }
    }

    /// Caps the alignment of members at a power of two, as `#pragma pack` does; 0 for no cap.
    pub const fn pack(self, pack: usize) -> Record {
        Record { pack, ..self }
    }

    /// Raises the alignment to a power of two, as the `aligned` attribute does; 0 for no attribute.
    pub const fn align(mut self, align: usize) -> Record {
        self.aligned = align != 0;
        self.shape.align = max(self.shape.align, align);
        self
    }

    /// Starts with the members of a base record, whose alignment packing does not lower.
    pub const fn extend(mut self, base: Shape) -> Record {
        self.shape = Shape { align: max(self.shape.align, base.align), ..base };
        self
    }

    /// Adds a member; `width` is a bit field's, or 0.
    ///
    /// Returns `None` if the record grows too large for the target, or the width exceeds the type.
    pub const fn place(&mut self, member: Shape, width: u8) -> Option<Place> {
        if member.size > self.max_size
            || (width != 0 && (member.size > 8 || width as usize > member.size * 8))
        {
            return None;
        }
        let msvc = matches!(self.rules, Rules::Msvc);
        let mut align = if self.pack != 0 && self.pack < member.align { self.pack } else { member.align };
        if msvc {
            align = max(align, member.pinned_align);
            self.shape.pinned_align = max(self.shape.pinned_align, member.pinned_align);
        }
        if !(msvc && self.union && width != 0) {
            self.shape.align = max(self.shape.align, align);
        }

        // `end` and `member.size` are at most `isize::MAX`, so their sum cannot wrap.
        let (end, free) = if self.union { (0, 0) } else { (self.shape.size, self.free_bits) };
        let Some(fresh) = self.round_up(end, align) else { return None };
        let mut place = Place { offset: fresh, size: member.size, skip: 0, width };
        let mut taken = member.size;
        if width != 0 {
            let unit_bits = member.size as u8 * 8;
            if matches!(self.rules, Rules::Gcc) {
                let first_free_byte = end - (free != 0) as usize;
                let offset = first_free_byte & !(member.align.wrapping_sub(1) & 7);
                let skip = (end - offset) as u8 * 8 - free;
                if skip + width <= unit_bits {
                    place = Place { offset, skip, ..place };
                } else if self.pack != 0 {
                    place = Place { offset, skip, ..place }.tight();
                    place.size = max(place.size, member.size);
                }
                taken = (place.skip + width).div_ceil(8) as usize;
            } else if self.open_unit == member.size && width <= free {
                place = Place { offset: end - member.size, skip: unit_bits - free, ..place };
            }
        }
        self.free_bits = if width == 0 { 0 } else { taken as u8 * 8 - place.skip - width };
        self.open_unit = if width == 0 { 0 } else { member.size };
        if place.offset + taken > self.max_size {
            return None;
        }
        self.shape.size = max(self.shape.size, place.offset + taken);
        Some(place)
    }

    /// The shape of the whole record, or `None` if it is too large for the target.
    pub const fn finish(&self) -> Option<Shape> {
        let Shape { size, align, pinned_align } = self.shape;
        let Some(size) = self.round_up(size, align) else { return None };
        Some(Shape { size, align, pinned_align: if self.aligned { align } else { pinned_align } })
    }

    const fn round_up(&self, size: usize, align: usize) -> Option<usize> {
        let mask = align.saturating_sub(1);
        let rounded = size.saturating_add(mask) & !mask;
        if rounded <= self.max_size { Some(rounded) } else { None }
    }
}

const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
