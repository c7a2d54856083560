//! Reads and writes integers and bit fields in a unit of bytes.

/// Up to 64 adjacent bits of a storage unit.
///
/// A unit may have any length, so a packed 64-bit field can span nine bytes.
///
/// ```
/// use tintype_core::ctypes::layout::Bits;
///
/// let bits = Bits { shift: 3, width: 9, big_endian: false };
/// let mut unit = [0b101, 0];
/// bits.write(&mut unit, 511);
/// assert_eq!(unit, [0xfd, 0x0f]);
/// assert_eq!(bits.sign_extend(bits.read(&unit)), -1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// The position of the lowest bit, counted from the unit's least significant one.
    pub shift: u8,
    /// How many bits there are, from 1 to 64.
    pub width: u8,
    /// Whether the unit's most significant byte comes first.
    pub big_endian: bool,
}

impl Bits {
    /// All the bits of a unit of up to eight bytes.
    pub const fn whole(size: usize, big_endian: bool) -> Bits {
        Bits { shift: 0, width: (size as u8).wrapping_mul(8), big_endian }
    }

    /// The largest unsigned value that fits.
    pub const fn mask(self) -> u64 {
        u64::MAX.wrapping_shr(64u32.wrapping_sub(self.width as u32))
    }

    /// Takes the highest bit of a value from [`read`](Self::read) as its sign.
    pub const fn sign_extend(self, value: u64) -> i64 {
        let unused = 64u32.wrapping_sub(self.width as u32);
        (value.wrapping_shl(unused) as i64).wrapping_shr(unused)
    }

    /// The value of these bits, unsigned.
    pub fn read(self, unit: &[u8]) -> u64 {
        let mut value = 0;
        for (index, &byte) in unit.iter().enumerate() {
            value |= shift_left(byte.into(), self.position(index, unit.len()));
        }
        value & self.mask()
    }

    /// Stores as much of `value` as fits, and leaves the unit's other bits alone.
    pub fn write(self, unit: &mut [u8], value: u64) {
        let (length, mask) = (unit.len(), self.mask());
        for (index, byte) in unit.iter_mut().enumerate() {
            let down = self.position(index, length).wrapping_neg();
            *byte ^= (*byte ^ shift_left(value, down) as u8) & shift_left(mask, down) as u8;
        }
    }

    /// Where the lowest bit of a byte of the unit falls in the value.
    fn position(self, index: usize, length: usize) -> i32 {
        let significance = if self.big_endian { length - 1 - index } else { index };
        (significance as i32).wrapping_mul(8).wrapping_sub(self.shift.into())
    }
}

/// A negative count shifts right.
fn shift_left(value: u64, count: i32) -> u64 {
    if count < 0 { value.unbounded_shr(count.unsigned_abs()) } else { value.unbounded_shl(count as u32) }
}
