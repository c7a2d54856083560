//! Magnitudes beside binary floating point, and the hash that both share.

use core::cmp::Ordering;

use super::Limb;
use super::basic::{BITS, any_below, bit_length, bits_at};

/// The magnitude of a 64-bit word, with leading zeros.
pub(crate) fn from_u64(word: u64) -> [Limb; 64 / BITS] {
    let mut limbs = [0; 64 / BITS];
    for (index, limb) in limbs.iter_mut().enumerate() {
        *limb = (word >> (index * BITS)) as Limb;
    }
    limbs
}

/// 64 bits of `a`, from bit `at` upwards.
#[inline]
pub(crate) fn u64_at(a: &[Limb], at: usize) -> u64 {
    (0..64 / BITS).fold(0, |word, index| word | (bits_at(a, at + index * BITS) as u64) << (index * BITS))
}

/// An integer that orders as `x` does, unless that is NaN. Both zeros give zero.
///
/// Comparing these keeps five soft-float routines out of a firmware.
#[inline]
pub(crate) fn rank(x: f64) -> i64 {
    let size = x.abs().to_bits() as i64;
    if x.is_sign_negative() { -size } else { size }
}

/// The number `mantissa * 2 ** exponent`.
#[derive(Clone, Copy)]
pub(crate) struct Binary {
    pub(crate) mantissa: u64,
    pub(crate) exponent: isize,
}

impl Binary {
    /// The exponent of the smallest float.
    pub(crate) const LEAST: isize = -1074;

    /// The magnitude of a finite float, with a mantissa of 53 bits unless it is subnormal.
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub(crate) fn of_float(x: f64) -> Binary {
        let bits = x.abs().to_bits();
        let steps = (bits >> 52).saturating_sub(1);
        Binary { mantissa: bits - (steps << 52), exponent: Binary::LEAST + steps as isize }
    }

    /// The top 64 bits of `a`. The lowest also records whether any bit below it is set, which is all that
    /// rounding to a float, or comparing with one, needs to know.
    pub(crate) fn of_limbs(a: &[Limb]) -> Binary {
        let dropped = bit_length(a).saturating_sub(64);
        Binary { mantissa: u64_at(a, dropped) | u64::from(any_below(a, dropped)), exponent: dropped as isize }
    }

    /// The same number with the mantissa's top bit set; zero gets an exponent below every other.
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub(crate) fn normal(self) -> Binary {
        match self.mantissa.leading_zeros() {
            64 => Binary { mantissa: 0, exponent: isize::MIN / 2 },
            zeros => Binary { mantissa: self.mantissa << zeros, exponent: self.exponent - zeros as isize },
        }
    }

    pub(crate) fn compare(self, other: Binary) -> Ordering {
        let (a, b) = (self.normal(), other.normal());
        (a.exponent, a.mantissa).cmp(&(b.exponent, b.mantissa))
    }

    /// The nearest float, with ties to even; infinity if the number is too large.
    pub(crate) fn round(self) -> f64 {
        let Binary { mantissa, exponent } = self.normal();
        let unit = (exponent + 11).max(Binary::LEAST);
        let (dropped, steps) = (unit - exponent, unit - Binary::LEAST);
        if dropped > 64 {
            return 0.0;
        }
        if steps > 2045 {
            return f64::INFINITY;
        }
        let (kept, rest) = (mantissa >> 1 >> (dropped - 1), mantissa << (64 - dropped));
        // The leading bit, and a carry out of the mantissa, add to the exponent field.
        f64::from_bits(((steps as u64) << 52) + kept + u64::from(rest | kept & 1 > 1 << 63))
    }
}

/// Numbers hash to their residue modulo `2 ** HASH_BITS - 1`, a prime.
const HASH_BITS: usize = if BITS == 64 { 61 } else { BITS - 1 };

/// The residue of `a * 2 ** exponent`.
pub(crate) fn residue(a: &[Limb], exponent: isize) -> Limb {
    const PRIME: Limb = (1 << HASH_BITS) - 1;
    let rotate = |x: Limb, by: usize| (x << by) & PRIME | x >> (HASH_BITS - by);
    let mut sum = 0;
    for limb in a.iter().rev() {
        sum = rotate(sum, BITS - HASH_BITS);
        for part in [limb & PRIME, limb >> HASH_BITS] {
            sum += part;
            if sum >= PRIME {
                sum -= PRIME;
            }
        }
    }
    rotate(sum, exponent.rem_euclid(HASH_BITS as isize) as usize)
}
