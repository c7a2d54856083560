//! Magnitudes to and from digits.

use super::basic::{BITS, bits_at, scale, split_mut, trim};
use super::divide::Divisor;
use super::{HOST, Limb};

/// The number of decimal digits that always fit a limb.
pub(crate) const DECIMAL_DIGITS: usize = Limb::MAX.ilog10() as usize;

/// Ten to the power of [`DECIMAL_DIGITS`].
pub(crate) const DECIMAL_BASE: Limb = Limb::pow(10, DECIMAL_DIGITS as u32);

/// Fills `out` with the lowest decimal digits of one limb.
#[inline]
pub(crate) fn write_word(mut out: &mut [u8], mut word: Limb) {
    while HOST && out.len() >= 2 {
        let (digits, pair);
        ((out, digits), pair, word) = (split_mut(out, out.len() - 2), (word % 100) as u8, word / 100);
        digits.iter_mut().zip([pair / 10, pair % 10]).for_each(|(digit, value)| *digit = b'0' + value);
    }
    for digit in out.iter_mut().rev() {
        (*digit, word) = (b'0' + (word % 10) as u8, word / 10);
    }
}

/// Fills `out` with the lowest decimal digits of `a`, which is used up.
pub(crate) fn write_decimal(mut out: &mut [u8], mut a: &mut [Limb]) {
    const BASE: Divisor = Divisor::new(DECIMAL_BASE);
    while !out.is_empty() {
        a = split_mut(a, trim(a).len()).0;
        let (rest, digits) = split_mut(out, out.len().saturating_sub(DECIMAL_DIGITS));
        write_word(digits, BASE.divide(a));
        out = rest;
    }
}

/// Fills `out` with the lowest digits of `a` in base two to the `width`, which is at most four.
pub(crate) fn write_binary(out: &mut [u8], a: &[Limb], width: usize) {
    let Some(per_limb @ 1..) = BITS.checked_div(width) else { return };
    for (index, digits) in out.rchunks_mut(per_limb).enumerate() {
        let mut word = bits_at(a, index * per_limb * width);
        for digit in digits.iter_mut().rev() {
            (*digit, word) =
                (b"0123456789abcdef"[(word & !(Limb::MAX << width) & 15) as usize], word >> width);
        }
    }
}

/// The value of a digit in any base up to 36, or more than that for another character.
#[inline]
pub(crate) fn digit_value(character: u8) -> u8 {
    // A table spares the branch that mixed digits and letters would mispredict.
    static VALUES: [u8; 256] = {
        let (mut values, mut index) = ([0; 256], 0);
        while index < values.len() {
            values[index] = compute_digit_value(index as u8);
            index += 1;
        }
        values
    };
    if HOST { VALUES[usize::from(character)] } else { compute_digit_value(character) }
}

const fn compute_digit_value(character: u8) -> u8 {
    match character {
        b'0'..=b'9' => character - b'0',
        _ => (character | 0x20).wrapping_sub(b'a').saturating_add(10),
    }
}

/// Reads the digits of `text` into `out`, which holds zero and has room for them; skips other characters.
pub(crate) fn read_digits(out: &mut [Limb], text: &[u8], base: u8) {
    let digits = text.iter().map(|&character| digit_value(character)).filter(|&digit| digit < base);
    if HOST && base.is_power_of_two() {
        let width = base.trailing_zeros() as usize;
        let (mut out, mut word, mut filled) = (out.iter_mut(), 0, 0);
        for digit in digits.rev().map(Limb::from) {
            (word, filled) = (word | digit << filled, filled + width);
            if filled >= BITS
                && let Some(limb) = out.next()
            {
                filled -= BITS;
                (*limb, word) = (word, digit >> (width - filled));
            }
            filled %= BITS;
        }
        if let Some(limb) = out.next() {
            *limb = word;
        }
        return;
    }
    let (mut used, mut group, mut factor): (usize, Limb, Limb) = (0, 0, 1);
    for digit in digits {
        if factor > Limb::MAX / 36 {
            used += 1;
            scale(split_mut(out, used).0, factor, group);
            (group, factor) = (0, 1);
        }
        (group, factor) = (group * Limb::from(base) + Limb::from(digit), factor * Limb::from(base));
    }
    scale(out, factor, group);
}
