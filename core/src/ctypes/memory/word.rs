//! The fast path: an integer or a bit field that one load or store of this machine reaches.

use super::CData;
use crate::Value;
use crate::ctypes::layout::{Bits, Scalar};
use core::ptr;

/// Whether each access holds its own code for a unit of 32 bits, which is by far the most common.
const INLINES: bool = cfg!(target_pointer_width = "64");

/// How to reach an integer in its record.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    // Invariant: `size` is 1, 2, 4 or that of `usize`, `end` is at least `size`, and `shift` is less than its bits.
    end: usize,
    mask: usize,
    size: u8,
    shift: u8,
    signed: bool,
    /// It is unsigned and fills its unit.
    whole: bool,
}

impl Word {
    /// Lies beyond the end of every object.
    pub const NONE: Word =
        Word { end: isize::MAX as usize + 1, mask: 0, size: 1, shift: 0, signed: false, whole: false };

    /// [`NONE`](Self::NONE) unless it is an integer whose unit has this machine's byte order and at most its word size.
    pub fn new(offset: usize, size: usize, bits: Bits, scalar: Option<Scalar>) -> Word {
        let Some(signed) = scalar.filter(|scalar| scalar.is_integer()).map(Scalar::is_signed) else {
            return Self::NONE;
        };
        let native = bits.big_endian == cfg!(target_endian = "big");
        match offset.checked_add(size) {
            Some(end)
                if crate::ctypes::FAST_PATHS
                    && native
                    && size.is_power_of_two()
                    && size <= size_of::<usize>()
                    && usize::from(bits.shift) < size * 8 =>
            {
                let mask = usize::MAX.wrapping_shr(usize::BITS.wrapping_sub(bits.width.into()));
                Word {
                    end,
                    mask,
                    size: size as u8,
                    shift: bits.shift,
                    signed,
                    whole: !signed && usize::from(bits.width) == size * 8,
                }
            }
            _ => Self::NONE,
        }
    }

    /// Whether it is an unsigned integer, and not [`NONE`](Self::NONE).
    #[cfg(feature = "full")]
    pub fn is_unsigned(&self) -> bool {
        self.mask != 0 && !self.signed
    }

    /// Whether it is unsigned, in a unit of 32 bits.
    #[inline]
    pub fn is_unsigned_32(&self) -> bool {
        self.size == 4 && !self.signed
    }

    /// [`NONE`](Self::NONE) unless it is.
    pub fn if_unsigned_32(self) -> Word {
        if self.is_unsigned_32() { self } else { Self::NONE }
    }

    /// The unit in the record that starts `offset` bytes into `object`, if that is a root in RAM.
    ///
    /// # Safety
    /// The unit has 32 bits, or the word is `NONE`.
    #[inline(always)]
    unsafe fn reach_32(&self, object: &CData<'_>, offset: usize) -> Option<*mut u32> {
        let (end, wrapped) = offset.overflowing_add(self.end);
        if wrapped || end > object.direct.get() {
            return None;
        }
        // SAFETY: by the invariant. It spares each shift a mask.
        unsafe { core::hint::assert_unchecked(self.shift < 32) };
        Some(ptr::with_exposed_provenance_mut(object.address.get().wrapping_add(end).wrapping_sub(4)))
    }

    /// # Safety
    /// The word [is such](Self::is_unsigned_32), or is `NONE`.
    #[inline(always)]
    pub unsafe fn get_unsigned_32(&self, object: &CData<'_>, offset: usize) -> Option<u32> {
        // SAFETY: the unit lies in a root that allows plain loads.
        let unit = unsafe { self.reach_32(object, offset)?.read_unaligned() };
        Some(unit.wrapping_shr(self.shift.into()) & self.mask as u32)
    }

    /// Says whether the value was stored.
    ///
    /// # Safety
    /// As for `reach_32`.
    #[inline(always)]
    pub unsafe fn set_32(&self, object: &CData<'_>, offset: usize, value: usize) -> bool {
        // SAFETY: the unit lies in a root that allows plain loads and stores.
        unsafe {
            let Some(unit) = self.reach_32(object, offset) else { return false };
            unit.write_unaligned(if self.whole {
                value
            } else {
                self.merge(unit.read_unaligned() as usize, value)
            } as u32);
        }
        true
    }

    /// The address just past the unit, in the record that starts `offset` bytes into `object`.
    #[inline(always)]
    fn reach(&self, object: &CData<'_>, offset: usize) -> Option<*mut u8> {
        let (root, start) = object.locate();
        let end = start.saturating_add(offset).saturating_add(self.end);
        if end > root.direct.get() {
            None
        } else {
            Some(ptr::with_exposed_provenance_mut(root.address.get().wrapping_add(end)))
        }
    }

    #[inline(always)]
    fn extract<'r>(&self, unit: usize) -> Value<'r> {
        let value = unit.wrapping_shr(self.shift as u32) & self.mask;
        if self.signed && value > self.mask >> 1 {
            Value::int((value | !self.mask) as isize)
        } else {
            Value::word(value)
        }
    }

    #[inline(always)]
    fn merge(&self, unit: usize, value: usize) -> usize {
        unit ^ ((unit.wrapping_shr(self.shift as u32) ^ value) & self.mask).wrapping_shl(self.shift as u32)
    }

    #[inline(always)]
    pub fn get<'r>(&self, object: &CData<'r>, offset: usize) -> Option<Value<'r>> {
        // SAFETY: the unit has 32 bits, and lies in a root that allows plain loads.
        unsafe {
            match if INLINES && self.size == 4 { self.reach_32(object, offset) } else { None } {
                Some(unit) if self.whole => Some(Value::word(unit.read_unaligned() as usize)),
                Some(unit) => Some(self.extract(unit.read_unaligned() as usize)),
                None => self.get_any(object, offset),
            }
        }
    }

    /// Reads a whole integer with one load, as mapped hardware needs. It declines a misaligned one.
    ///
    /// # Safety
    /// The address can be read.
    #[cfg(all(feature = "full", target_pointer_width = "64"))]
    #[inline(always)]
    pub(super) unsafe fn get_raw<'r>(&self, address: usize) -> Option<Value<'r>> {
        if self.end != self.size.into() || address & (self.end - 1) != 0 {
            return None;
        }
        let start = ptr::with_exposed_provenance::<u8>(address);
        // SAFETY: by the contract, and the address is aligned for the size.
        Some(self.extract(unsafe {
            match self.size {
                4 => start.cast::<u32>().read_volatile() as usize,
                1 => start.read_volatile().into(),
                2 => start.cast::<u16>().read_volatile().into(),
                _ => start.cast::<usize>().read_volatile(),
            }
        }))
    }

    #[inline(never)]
    pub fn get_any<'r>(&self, object: &CData<'r>, offset: usize) -> Option<Value<'r>> {
        let end = self.reach(object, offset)?;
        // SAFETY: the `size` bytes before `end` lie in a root that allows plain loads.
        Some(self.extract(unsafe {
            match self.size {
                1 => end.sub(1).read().into(),
                2 => end.cast::<u16>().sub(1).read_unaligned().into(),
                8 if size_of::<usize>() == 8 => end.cast::<usize>().sub(1).read_unaligned(),
                _ => end.cast::<u32>().sub(1).read_unaligned() as usize,
            }
        }))
    }

    /// Says whether the value was stored.
    #[inline(always)]
    pub fn set(&self, object: &CData<'_>, offset: usize, value: &Value<'_>) -> bool {
        if let (true, 4, Some(bits)) = (INLINES, self.size, value.low_word()) {
            // SAFETY: the unit has 32 bits.
            if unsafe { self.set_32(object, offset, bits) } {
                return true;
            }
        }
        self.set_any(object, offset, value)
    }

    #[inline(never)]
    pub fn set_any(&self, object: &CData<'_>, offset: usize, value: &Value<'_>) -> bool {
        let (Some(value), Some(end)) = (value.low_word(), self.reach(object, offset)) else { return false };
        macro_rules! update {
            ($unit:ty) => {{
                let unit = end.cast::<$unit>().sub(1);
                unit.write_unaligned(self.merge(unit.read_unaligned() as usize, value) as $unit)
            }};
        }
        // SAFETY: the `size` bytes before `end` lie in a root that allows plain loads and stores.
        unsafe {
            match self.size {
                1 => update!(u8),
                2 => update!(u16),
                8 if size_of::<usize>() == 8 => update!(usize),
                _ => update!(u32),
            }
        }
        true
    }
}
