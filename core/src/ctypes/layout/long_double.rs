//! Converts between `f64` and each format of `long double`.

use super::Bits;

/// A format of `long double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongDouble {
    /// The same as `double`.
    Double,
    /// The x87's 80 bits, padded to 12 or 16 bytes.
    Extended,
    /// IEEE 754 binary128.
    Quad,
    /// IBM's sum of two doubles.
    DoublePair,
}

/// What the two wide formats add to the exponent of a number between 1 and 2.
const BIAS: i32 = 16383;
/// Their exponent for infinities and NaNs.
const SPECIAL: i32 = 0x7fff;
/// The bit before the binary point of a 64-bit significand.
const ONE: u64 = 1 << 63;

impl LongDouble {
    /// Stores `value`, exactly, in the zeroed bytes of one `long double`.
    pub fn encode(self, value: f64, bytes: &mut [u8], big_endian: bool) {
        let raw = value.to_bits();
        let field = |shift, width| Bits { shift, width, big_endian };
        if matches!(self, Self::Double | Self::DoublePair) {
            return field(0, 64).write(bytes.get_mut(..8).unwrap_or_default(), raw);
        }
        let fraction = raw << 12 >> 1;
        let (exponent, significand) = match (raw >> 52) as i32 & 0x7ff {
            0 if fraction == 0 => (0, 0),
            0 => (BIAS - 1022 - fraction.leading_zeros() as i32, fraction << fraction.leading_zeros()),
            0x7ff => (SPECIAL, ONE | fraction),
            exponent => (exponent - 1023 + BIAS, ONE | fraction),
        };
        let (low, high) = self.significand_bits();
        field(low, high - low).write(bytes, significand);
        field(high, 16).write(bytes, (raw >> 63 << 15) | exponent as u64);
    }

    /// The `f64` nearest to the `long double` in `bytes`.
    pub fn decode(self, bytes: &[u8], big_endian: bool) -> f64 {
        let field = |shift, width| Bits { shift, width, big_endian };
        if matches!(self, Self::Double | Self::DoublePair) {
            let (first, second) = bytes.split_at(bytes.len().min(8));
            let [first, second] = [first, second].map(|half| f64::from_bits(field(0, 64).read(half)));
            return if second == 0.0 { first } else { first + second };
        }
        let (low, high) = self.significand_bits();
        let top = field(high, 16).read(bytes);
        // Bits too low to keep still break a tie.
        let sticky = low != 0 && field(0, low).read(bytes) != 0;
        let significand = ONE | field(low, high - low).read(bytes) | u64::from(sticky);
        let exponent = top as i32 & SPECIAL;
        let magnitude = match exponent - BIAS + 1023 {
            _ if exponent == SPECIAL && significand != ONE => f64::NAN.to_bits(),
            0x7ff.. => f64::INFINITY.to_bits(),
            ..-52 => 0,
            biased => {
                let dropped = 11 + (1 - biased).max(0) as u32;
                let (kept, rest) = (significand.unbounded_shr(dropped), significand << (64 - dropped));
                let round_up = rest > ONE || (rest == ONE && kept & 1 == 1);
                // The leading one, and any carry from rounding, add themselves to the exponent.
                (((biased - 1).max(0) as u64) << 52) + kept + u64::from(round_up)
            }
        };
        f64::from_bits((top >> 15 << 63) | magnitude)
    }

    /// Where the top of the significand is stored. Binary128 leaves out the leading one.
    fn significand_bits(self) -> (u8, u8) {
        if self == Self::Quad { (49, 112) } else { (0, 64) }
    }
}
