//! The fast path: an integer or a bit field that one load or store of this machine reaches.

use super::CData;
use crate::Value;
use crate::ctypes::layout::{Bits, Scalar};
use core::ptr;

/// How to reach an integer in its record.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    // Invariant: `size` is 1, 2, 4 or that of `usize`, and `end` is at least `size`.
    end: usize,
    mask: usize,
    size: u8,
    shift: u8,
    signed: bool,
}

impl Word {
    /// Lies beyond the end of every object.
    pub const NONE: Word = Word { end: isize::MAX as usize + 1, mask: 0, size: 1, shift: 0, signed: false };

    /// [`NONE`](Self::NONE) unless it is an integer whose unit has this machine's byte order and at most its word size.
    pub fn new(offset: usize, size: usize, bits: Bits, scalar: Option<Scalar>) -> Word {
        let Some(signed) = scalar.filter(|scalar| scalar.is_integer()).map(Scalar::is_signed) else {
            return Self::NONE;
        };
        let native = bits.big_endian == cfg!(target_endian = "big");
        match offset.checked_add(size) {
            Some(end) if native && size.is_power_of_two() && size <= size_of::<usize>() => {
                let mask = usize::MAX.wrapping_shr(usize::BITS.wrapping_sub(bits.width.into()));
                Word { end, mask, size: size as u8, shift: bits.shift, signed }
            }
            _ => Self::NONE,
        }
    }

    /// The address just past the unit, in the record that starts `offset` bytes into `object`.
    #[inline(always)]
    fn reach(&self, object: &CData<'_>, offset: usize) -> Option<*mut u8> {
        let (mut root, mut end) = (object, offset.checked_add(self.end)?);
        if end > root.direct.get() {
            let start;
            (root, start) = object.locate();
            end = end.checked_add(start).filter(|&end| end <= root.direct.get())?;
        }
        Some(ptr::with_exposed_provenance_mut(root.address.get().wrapping_add(end)))
    }

    #[inline(always)]
    pub fn get<'r>(&self, object: &CData<'r>, offset: usize) -> Option<Value<'r>> {
        let end = self.reach(object, offset)?;
        // SAFETY: the `size` bytes before `end` lie in a root that allows plain loads.
        let unit = unsafe {
            if self.size == 4 {
                end.cast::<u32>().sub(1).read_unaligned() as usize
            } else if self.size == 1 {
                end.sub(1).read().into()
            } else if size_of::<usize>() == 4 || self.size == 2 {
                end.cast::<u16>().sub(1).read_unaligned().into()
            } else {
                end.cast::<usize>().sub(1).read_unaligned()
            }
        };
        let value = unit.wrapping_shr(self.shift.into()) & self.mask;
        Some(if self.signed && value > self.mask >> 1 {
            Value::int((value | !self.mask) as isize)
        } else {
            Value::word(value)
        })
    }

    /// Says whether the value was stored.
    #[inline(always)]
    pub fn set(&self, object: &CData<'_>, offset: usize, value: &Value<'_>) -> bool {
        let (Some((_, value)), Some(end)) = (value.as_parts(), self.reach(object, offset)) else {
            return false;
        };
        let shift = u32::from(self.shift);
        let merge = |old: usize| old ^ ((old.wrapping_shr(shift) ^ value) & self.mask).wrapping_shl(shift);
        macro_rules! update {
            ($unit:ty) => {{
                let unit = end.cast::<$unit>().sub(1);
                unit.write_unaligned(merge(unit.read_unaligned() as usize) as $unit)
            }};
        }
        // SAFETY: the `size` bytes before `end` lie in a root that allows plain loads and stores.
        unsafe {
            if self.size == 4 {
                update!(u32)
            } else if self.size == 1 {
                update!(u8)
            } else if size_of::<usize>() == 4 || self.size == 2 {
                update!(u16)
            } else {
                update!(usize)
            }
        }
        true
    }
}
