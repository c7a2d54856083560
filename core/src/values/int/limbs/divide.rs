//! Division: Knuth's algorithm D, under Burnikel and Ziegler's recursion for long operands on a host.

use super::basic::{BITS, add, compare, copy, limb_at, shift_left, shift_right, split, split_mut, subtract};
use super::multiply::{multiply, multiply_scratch};
use super::{HOST, Limb, SPLIT_AT};

/// A limb prepared so that dividing by it takes two multiplications (Möller and Granlund's method).
#[derive(Clone, Copy)]
pub(crate) struct Divisor {
    /// The limb, shifted until its top bit is set.
    normal: Limb,
    shift: u32,
    reciprocal: Limb,
}

impl Divisor {
    /// Prepares a limb that is not zero.
    pub(crate) const fn new(limb: Limb) -> Divisor {
        let shift = (limb | 1).leading_zeros();
        let normal = limb << shift | 1 << (BITS - 1);
        let mut reciprocal: Limb = 0;
        if HOST {
            reciprocal = (((!normal as u128) << BITS | Limb::MAX as u128) / normal as u128) as Limb;
        } else {
            // Bit by bit, since a double-word division routine is large.
            let (mut rest, mut bit) = (!normal, 0);
            while bit < BITS {
                let overflow = rest >> (BITS - 1) != 0;
                (rest, reciprocal, bit) = (rest << 1 | 1, reciprocal << 1, bit + 1);
                if overflow || rest >= normal {
                    (rest, reciprocal) = (rest.wrapping_sub(normal), reciprocal | 1);
                }
            }
        }
        Divisor { normal, shift, reciprocal }
    }

    /// The quotient and remainder of two limbs by `self.normal`, which exceeds `high`.
    #[inline]
    fn divide_pair(&self, high: Limb, low: Limb) -> (Limb, Limb) {
        let (fraction, estimate) = self.reciprocal.carrying_mul(high, low);
        let mut quotient = estimate.wrapping_add(high).wrapping_add(1);
        let mut rest = low.wrapping_sub(quotient.wrapping_mul(self.normal));
        let over = Limb::from(rest > fraction).wrapping_neg();
        (quotient, rest) = (quotient.wrapping_add(over), rest.wrapping_add(self.normal & over));
        if rest >= self.normal {
            core::hint::cold_path();
            (quotient, rest) = (quotient.wrapping_add(1), rest - self.normal);
        }
        (quotient, rest)
    }

    /// Divides `out` in place; returns the remainder.
    pub(crate) fn divide(&self, out: &mut [Limb]) -> Limb {
        let mut rest = 0;
        for limb in out.iter_mut().rev() {
            let spill = *limb >> 1 >> (Limb::BITS - 1 - self.shift);
            (*limb, rest) = self.divide_pair(rest | spill, *limb << self.shift);
        }
        rest >> self.shift
    }

    /// One step of long division: leaves `window % b` in `window` and returns the quotient.
    ///
    /// `self` is the top limb of `b`, with its top bit set. `window` is one limb longer than `b`, and the
    /// quotient fits a limb.
    #[inline]
    pub(crate) fn step(&self, window: &mut [Limb], b: &[Limb]) -> Limb {
        let second = b.len().wrapping_sub(2);
        let (next_of_b, next_of_window) = (limb_at(b, second), limb_at(window, second));
        let Some((top, low)) = window.split_last_mut() else { return 0 };
        let mut quotient = Limb::MAX;
        if *top < self.normal {
            let rest;
            (quotient, rest) = self.divide_pair(*top, low.last().copied().unwrap_or(0));
            let (product_low, product_high) = quotient.carrying_mul(next_of_b, 0);
            quotient -= Limb::from((product_high, product_low) > (rest, next_of_window));
        }
        let mut borrow = 0;
        for (limb, &x) in low.iter_mut().zip(b) {
            let (product, high) = x.carrying_mul(quotient, 0);
            let (partial, first) = limb.overflowing_sub(product);
            let (rest, second) = partial.overflowing_sub(borrow);
            (*limb, borrow) = (rest, high.wrapping_add(first.into()).wrapping_add(second.into()));
        }
        let mut negative;
        (*top, negative) = top.overflowing_sub(borrow);
        while negative {
            quotient = quotient.wrapping_sub(1);
            negative = !add(window, b);
        }
        quotient
    }
}

/// The scratch limbs that [`divide`] needs for operands of these lengths.
pub(crate) fn divide_scratch(a: usize, b: usize) -> usize {
    a.max(b) + 1 + b + if !HOST || b < SPLIT_AT { 0 } else { b + multiply_scratch(b, b) }
}

/// Divides `a` by `b`, whose top limb is not zero.
///
/// `remainder` is as long as `b`, and `quotient` has at least one limb more than `a` exceeds `b` by.
pub(crate) fn divide(
    quotient: &mut [Limb],
    remainder: &mut [Limb],
    a: &[Limb],
    b: &[Limb],
    scratch: &mut [Limb],
) {
    let Some(&top) = b.last() else { return };
    if b.len() == 1 {
        copy(quotient, a);
        return copy(remainder, &[Divisor::new(top).divide(quotient)]);
    }
    let shift = top.leading_zeros() as usize;
    let (rest, scratch) = split_mut(scratch, a.len().max(b.len()) + 1);
    let (normal, scratch) = split_mut(scratch, b.len());
    shift_left(rest, a, shift);
    shift_left(normal, b, shift);
    let (quotient, excess) = split_mut(quotient, a.len().saturating_sub(b.len()) + 1);
    copy(excess, &[]);
    let divisor = Divisor::new(normal.last().copied().unwrap_or(0));
    divide_normal(quotient, rest, normal, &divisor, scratch);
    shift_right(remainder, rest, shift);
}

/// Leaves `a % b` in `a`, which is as long as `quotient` and `b` together, and whose top part is below `b`.
///
/// Every second level of the recursion halves the quotient, so its depth is logarithmic.
fn divide_normal(quotient: &mut [Limb], a: &mut [Limb], b: &[Limb], top: &Divisor, scratch: &mut [Limb]) {
    let length = quotient.len();
    if !HOST || length.min(b.len()) < SPLIT_AT {
        for (index, limb) in quotient.iter_mut().enumerate().rev() {
            *limb = top.step(split_mut(split_mut(a, index).1, b.len() + 1).0, b);
        }
    } else if length >= b.len() {
        let (low, high) = split_mut(quotient, length / 2);
        divide_normal(high, split_mut(a, low.len()).1, b, top, scratch);
        divide_normal(low, split_mut(a, low.len() + b.len()).0, b, top, scratch);
    } else {
        // Dividing by the top of `b` alone gives a quotient that is at most two too large.
        let (b_low, b_high) = split(b, b.len() - length);
        let a_high = split_mut(a, b_low.len()).1;
        if compare(split(a_high, length).1, b_high).is_lt() {
            divide_normal(quotient, a_high, b_high, top, scratch);
        } else {
            quotient.fill(Limb::MAX);
            subtract(split_mut(a_high, length).1, b_high);
            add(a_high, b_high);
        }
        let (product, scratch) = split_mut(scratch, b.len());
        multiply(product, quotient, b_low, scratch);
        let mut negative = subtract(a, product);
        while negative {
            subtract(quotient, &[1]);
            negative = !add(a, b);
        }
    }
}
