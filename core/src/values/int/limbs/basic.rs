//! The operations that take one pass over a magnitude.

use core::cmp::Ordering;

use super::{HOST, Limb};

/// The width of a limb.
pub(crate) const BITS: usize = Limb::BITS as usize;

/// Splits at `at`, or at the end if that comes first.
#[inline]
pub(crate) fn split<T>(items: &[T], at: usize) -> (&[T], &[T]) {
    items.split_at_checked(at).unwrap_or((items, &[]))
}

/// Splits at `at`, or at the end if that comes first.
#[inline]
pub(crate) fn split_mut<T>(items: &mut [T], at: usize) -> (&mut [T], &mut [T]) {
    let at = at.min(items.len());
    items.split_at_mut_checked(at).unwrap_or_default()
}

/// The limb at `index`, which is zero past the end.
#[inline]
pub(crate) fn limb_at(a: &[Limb], index: usize) -> Limb {
    a.get(index).copied().unwrap_or(0)
}

/// Drops leading zeros.
#[inline]
pub(crate) fn trim(mut a: &[Limb]) -> &[Limb] {
    while let [rest @ .., 0] = a {
        a = rest;
    }
    a
}

/// The position of the highest set bit, counting from one.
pub(crate) fn bit_length(a: &[Limb]) -> usize {
    let a = trim(a);
    a.last().map_or(0, |top| a.len().saturating_mul(BITS) - top.leading_zeros() as usize)
}

/// Orders two magnitudes, with or without leading zeros.
#[inline]
pub(crate) fn compare(a: &[Limb], b: &[Limb]) -> Ordering {
    let (a, b) = (trim(a), trim(b));
    if a.len() != b.len() {
        return a.len().cmp(&b.len());
    }
    a.iter().zip(b).rfind(|(x, y)| x != y).map_or(Ordering::Equal, |(x, y)| x.cmp(y))
}

/// `out = a`, truncated or extended with zeros.
#[inline]
pub(crate) fn copy(out: &mut [Limb], a: &[Limb]) {
    let (low, high) = split_mut(out, a.len());
    for (limb, &x) in low.iter_mut().zip(a) {
        *limb = x;
    }
    for limb in high {
        *limb = 0;
    }
}

/// Applies `step` along `out` and `a`, then along the rest of `out` for as long as it carries.
#[inline(always)]
fn ripple(out: &mut [Limb], mut a: &[Limb], step: impl Fn(Limb, Limb, bool) -> (Limb, bool)) -> bool {
    let (mut low, high) = split_mut(out, a.len());
    let mut carry = false;
    if HOST {
        // Within a block the carry stays in the processor's flag.
        let (blocks, rest) = low.as_chunks_mut::<8>();
        for (block, other) in blocks.iter_mut().zip(a.as_chunks::<8>().0) {
            for (limb, &x) in block.iter_mut().zip(other) {
                (*limb, carry) = step(*limb, x, carry);
            }
        }
        (low, a) = (rest, split(a, blocks.len() * 8).1);
    }
    for (limb, &x) in low.iter_mut().zip(a) {
        (*limb, carry) = step(*limb, x, carry);
    }
    for limb in high {
        if !carry {
            break;
        }
        (*limb, carry) = step(*limb, 0, true);
    }
    carry
}

/// `out += a`; returns the carry.
pub(crate) fn add(out: &mut [Limb], a: &[Limb]) -> bool {
    ripple(out, a, Limb::carrying_add)
}

/// `out -= a`; returns the borrow.
pub(crate) fn subtract(out: &mut [Limb], a: &[Limb]) -> bool {
    ripple(out, a, Limb::borrowing_sub)
}

/// Replaces `out` with its two's complement.
pub(crate) fn negate(out: &mut [Limb]) {
    let mut carry = true;
    for limb in out {
        (*limb, carry) = (!*limb).overflowing_add(carry.into());
    }
}

/// `out = |a - b|`; returns whether `a < b`.
pub(crate) fn difference(out: &mut [Limb], a: &[Limb], b: &[Limb]) -> bool {
    let less = compare(a, b).is_lt();
    let (large, small) = if less { (b, a) } else { (a, b) };
    copy(out, large);
    subtract(out, small);
    less
}

/// `out = out * factor + carry`; returns the limb that overflows.
#[inline]
pub(crate) fn scale(out: &mut [Limb], factor: Limb, mut carry: Limb) -> Limb {
    for limb in out {
        (*limb, carry) = limb.carrying_mul(factor, carry);
    }
    carry
}

/// `out = a << bits`, truncated.
pub(crate) fn shift_left(out: &mut [Limb], a: &[Limb], bits: usize) {
    let (low, high) = split_mut(out, bits / BITS);
    copy(low, &[]);
    if HOST {
        let (offset, mut spill) = (bits % BITS, 0);
        for (limb, &x) in high.iter_mut().zip(a) {
            (*limb, spill) = (x << offset | spill, x >> 1 >> (BITS - 1 - offset));
        }
        return copy(split_mut(high, a.len()).1, &[spill]);
    }
    copy(high, a);
    scale(high, 1 << (bits % BITS), 0);
}

/// One limb's worth of `a`, from bit `at` upwards.
#[inline]
pub(crate) fn bits_at(a: &[Limb], at: usize) -> Limb {
    let (index, offset) = (at / BITS, at % BITS);
    limb_at(a, index) >> offset | limb_at(a, index + 1) << 1 << (BITS - 1 - offset)
}

/// `out = a >> bits`, truncated.
pub(crate) fn shift_right(out: &mut [Limb], a: &[Limb], bits: usize) {
    let a = split(a, bits / BITS).1;
    let mut done = 0;
    if HOST {
        // Without bounds checks the loop is vectorized.
        for (limb, [low, high]) in out.iter_mut().zip(a.array_windows()) {
            (*limb, done) = (low >> (bits % BITS) | high << 1 << (BITS - 1 - bits % BITS), done + 1);
        }
    }
    for (index, limb) in out.iter_mut().enumerate().skip(done) {
        *limb = bits_at(a, index * BITS + bits % BITS);
    }
}

/// `out = a * 2 ** exponent`, rounded down and truncated.
pub(crate) fn shift(out: &mut [Limb], a: &[Limb], exponent: isize) {
    if exponent < 0 {
        shift_right(out, a, exponent.unsigned_abs())
    } else {
        shift_left(out, a, exponent as usize)
    }
}

/// Whether any of the lowest `bits` bits is set.
pub(crate) fn any_below(a: &[Limb], bits: usize) -> bool {
    let index = bits / BITS;
    limb_at(a, index) & !(Limb::MAX << (bits % BITS)) != 0 || split(a, index).0.iter().any(|&limb| limb != 0)
}

/// A bit operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Logic {
    And,
    Or,
    Xor,
}

impl Logic {
    #[inline]
    pub(crate) fn apply(self, a: Limb, b: Limb) -> Limb {
        match self {
            Logic::And => a & b,
            Logic::Or => a | b,
            Logic::Xor => a ^ b,
        }
    }
}

/// Combines two signed magnitudes as if in two's complement; returns whether the result is negative.
pub(crate) fn combine(out: &mut [Limb], logic: Logic, a: (bool, &[Limb]), b: (bool, &[Limb])) -> bool {
    if HOST && !a.0 && !b.0 {
        let (short, long) = if a.1.len() < b.1.len() { (a.1, b.1) } else { (b.1, a.1) };
        copy(out, if logic == Logic::And { split(long, short.len()).0 } else { long });
        out.iter_mut().zip(short).for_each(|(limb, &other)| *limb = logic.apply(*limb, other));
        return false;
    }
    copy(out, a.1);
    if a.0 {
        negate(out);
    }
    let (sign, mut carry) = (Limb::from(b.0).wrapping_neg(), b.0);
    for (index, limb) in out.iter_mut().enumerate() {
        let other;
        (other, carry) = (limb_at(b.1, index) ^ sign).overflowing_add(carry.into());
        *limb = logic.apply(*limb, other);
    }
    let negative = logic.apply(a.0.into(), b.0.into()) != 0;
    if negative {
        negate(out);
    }
    negative
}
