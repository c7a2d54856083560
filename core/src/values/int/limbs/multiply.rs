//! Multiplication: schoolbook for short operands, Karatsuba's for long ones.

use super::basic::{add, copy, difference, negate, split, split_mut, subtract};
use super::{HOST, Limb, SPLIT_AT};

/// The scratch limbs that [`multiply`] needs for operands of these lengths.
pub(crate) fn multiply_scratch(a: usize, b: usize) -> usize {
    let (short, long) = (a.min(b), a.max(b));
    // Each level takes its length plus three limbs at most, and passes half of its length on.
    if short < SPLIT_AT {
        0
    } else {
        2 * long.min(2 * short) + 5 * (usize::BITS - short.leading_zeros()) as usize
    }
}

/// `out = a * b`, where `out` is as long as both together.
///
/// The recursion halves the operands, so its depth is the logarithm of their length.
pub(crate) fn multiply(out: &mut [Limb], a: &[Limb], b: &[Limb], scratch: &mut [Limb]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if HOST && core::ptr::eq(a, b) && (SPLIT_AT / 2..SPLIT_AT * 2).contains(&a.len()) {
        square(out, a);
    } else if short.len() < SPLIT_AT {
        schoolbook(out, long, short);
    } else if short.len() <= long.len().div_ceil(2) {
        lopsided(out, long, short, scratch);
    } else {
        karatsuba(out, long, short, scratch);
    }
}

/// `out += a * factor` over the length of `a`; the limb of `out` after those is set to the carry.
#[inline(never)]
fn add_row(out: &mut [Limb], a: &[Limb], factor: Limb) {
    let (low, high) = split_mut(out, a.len());
    let mut carry = 0;
    for (limb, &x) in low.iter_mut().zip(a) {
        (*limb, carry) = x.carrying_mul_add(factor, *limb, carry);
    }
    if let Some(top) = high.first_mut() {
        *top = carry;
    }
}

/// [`add_row`] for several factors at once, which loads and stores `out` that much less often.
#[inline(never)]
fn add_rows<const N: usize>(out: &mut [Limb], a: &[Limb], factors: &[Limb; N]) {
    let (low, high) = split_mut(out, a.len());
    let mut carries = [0; N];
    for (limb, &x) in low.iter_mut().zip(a) {
        // `carries` holds the columns above this one, and moves down by one with each limb.
        let (mut pending, mut column) = (*limb, limb);
        for (&factor, above) in factors.iter().zip(&mut carries) {
            (*column, pending) = x.carrying_mul_add(factor, *above, pending);
            column = above;
        }
        *column = pending;
    }
    for (limb, carry) in high.iter_mut().zip(carries) {
        *limb = carry;
    }
}

/// [`multiply`] without scratch space, in quadratic time.
pub(crate) fn schoolbook(mut out: &mut [Limb], long: &[Limb], mut short: &[Limb]) {
    copy(out, &[]);
    while HOST && let Some((factors, rest)) = short.split_first_chunk::<4>() {
        add_rows(out, long, factors);
        (out, short) = (split_mut(out, factors.len()).1, rest);
    }
    for &factor in short {
        add_row(out, long, factor);
        out = split_mut(out, 1).1;
    }
}

/// Computes each product of two different limbs once and doubles it.
fn square(out: &mut [Limb], a: &[Limb]) {
    copy(out, &[]);
    for (index, &factor) in a.iter().enumerate() {
        add_row(split_mut(out, 2 * index + 1).1, split(a, index + 1).1, factor);
    }
    let (mut shifted, mut carry) = (0, false);
    for (pair, &x) in out.as_chunks_mut::<2>().0.iter_mut().zip(a) {
        let (low, high) = x.carrying_mul(x, 0);
        for (limb, diagonal) in pair.iter_mut().zip([low, high]) {
            let doubled = *limb << 1 | shifted;
            shifted = *limb >> (Limb::BITS - 1);
            (*limb, carry) = doubled.carrying_add(diagonal, carry);
        }
    }
}

/// Multiplies `short` by one piece of `long` after another.
fn lopsided(mut out: &mut [Limb], mut long: &[Limb], short: &[Limb], scratch: &mut [Limb]) {
    copy(out, &[]);
    while !long.is_empty() {
        let piece;
        (piece, long) = split(long, short.len());
        let (product, scratch) = split_mut(scratch, piece.len() + short.len());
        multiply(product, piece, short, scratch);
        add(out, product);
        out = split_mut(out, piece.len()).1;
    }
}

/// Three half-size products: the middle term is `a0 b0 + a1 b1 - (a0 - a1)(b0 - b1)`.
fn karatsuba(out: &mut [Limb], a: &[Limb], b: &[Limb], scratch: &mut [Limb]) {
    let half = a.len().div_ceil(2);
    let ((a0, a1), (b0, b1)) = (split(a, half), split(b, half));
    let (middle, scratch) = split_mut(scratch, 2 * half + 1);
    let (low, high) = split_mut(out, 2 * half);

    // The differences borrow the space of the low product.
    let (a_gap, b_gap) = split_mut(low, half);
    let negative = difference(a_gap, a0, a1) != difference(b_gap, b0, b1);
    let b_gap = if HOST && core::ptr::eq(a, b) { &*a_gap } else { &*b_gap };
    let (product, top) = split_mut(middle, 2 * half);
    multiply(product, a_gap, b_gap, scratch);
    copy(top, &[]);
    multiply(low, a0, b0, scratch);
    multiply(high, a1, b1, scratch);

    if negative {
        add(middle, low);
        add(middle, high);
    } else {
        subtract(middle, low);
        subtract(middle, high);
        negate(middle);
    }
    add(split_mut(out, half).1, middle);
}
