//! `pow` and `fmod` in a fifth of the flash that `libm`'s take. They trade speed for it, not accuracy.

use super::limbs::{self, BITS, Binary, Limb, rank};

/// C's `fmod`, for a `y` that is not zero: long division, one bit at a time.
pub(super) fn fmod(x: f64, y: f64) -> f64 {
    if !x.is_finite() || y.is_nan() {
        return f64::NAN;
    }
    if rank(x.abs()) < rank(y.abs()) {
        return x;
    }
    let (a, b) = (Binary::of_float(x).normal(), Binary::of_float(y).normal());
    let (mut rest, divisor) = (a.mantissa >> 2, b.mantissa >> 2);
    for _ in b.exponent..a.exponent + 1 {
        rest = rest.checked_sub(divisor).unwrap_or(rest) << 1;
    }
    Binary { mantissa: rest, exponent: b.exponent + 1 }.round().copysign(x)
}

/// A number below four, with [`POINT`] bits after the point.
type Fixed = [Limb; 128 / BITS];

const POINT: usize = 126;

/// `a = a * b >> bits`.
fn multiply(a: &mut Fixed, b: Fixed, bits: usize) {
    let mut product = [0; 256 / BITS];
    limbs::schoolbook(&mut product, a, &b);
    limbs::shift_right(a, &product, bits);
}

fn square(a: &mut Fixed) {
    multiply(a, *a, POINT);
}

const fn fixed(bits: u128) -> Fixed {
    let (mut limbs, mut index) = ([0; 128 / BITS], 0);
    while index < limbs.len() {
        limbs[index] = (bits >> (index * BITS)) as Limb;
        index += 1;
    }
    limbs
}

/// C's `pow`. The result is good to 72 bits before it is rounded, so it is almost always the nearest float.
pub(super) fn pow(x: f64, y: f64) -> f64 {
    if rank(y) == rank(2.0) {
        return x * x;
    }
    if rank(y) == rank(-1.0) {
        return 1.0 / x;
    }
    if rank(y) == 0 || rank(x) == rank(1.0) {
        return 1.0;
    }
    if x.is_nan() || y.is_nan() {
        return f64::NAN;
    }
    // Every larger exponent is even too, and gives the same zero, one or infinity.
    const HUGE: f64 = (1_u128 << 64) as f64;
    let y = if rank(y.abs()) > rank(HUGE) { HUGE.copysign(y) } else { y };
    let parity = rank(fmod(y.abs(), 2.0));
    let odd = parity == rank(1.0);
    let magnitude = if rank(x) == 0 || !x.is_finite() {
        if x.is_finite() == y.is_sign_negative() { f64::INFINITY } else { 0.0 }
    } else if x.is_sign_negative() && !odd && parity != 0 {
        f64::NAN
    } else {
        exp2(&scaled_log2(x, y))
    };
    if odd { magnitude.copysign(x) } else { magnitude }
}

/// `y * log2(|x|)` in two's complement, with 128 bits on each side of the point.
fn scaled_log2(x: f64, y: f64) -> [Limb; 256 / BITS] {
    let (base, factor) = (Binary::of_float(x).normal(), Binary::of_float(y));
    let (mut rest, mut log, mut product) = ([0; 128 / BITS], [0; 256 / BITS], [0; 320 / BITS]);
    if factor.exponent < -128 {
        return log;
    }
    limbs::shift_left(&mut rest, &limbs::from_u64(base.mantissa), POINT - 63);
    limbs::copy(&mut log, &[(base.exponent + 63).unsigned_abs() as Limb]);
    if base.exponent + 63 < 0 {
        limbs::negate(&mut log);
    }
    // Squaring doubles a logarithm, which brings its next bit in front of the point.
    for _ in -128..factor.exponent {
        square(&mut rest);
        let bit = limbs::bits_at(&rest, POINT + 1);
        multiply(&mut rest, const { fixed(1) }, bit as usize);
        limbs::scale(&mut log, 2, bit);
    }
    limbs::schoolbook(&mut product, &log, &limbs::from_u64(factor.mantissa));
    limbs::copy(&mut log, &product);
    if y.is_sign_negative() {
        limbs::negate(&mut log);
    }
    log
}

/// Two to the power of what [`scaled_log2`] gives.
fn exp2(power: &[Limb]) -> f64 {
    const LN_2: Fixed = fixed(0xb172_17f7_d1cf_79ab_c9e3_b398_03f2_f6af);
    // The fraction is halved until `1 + t + t * t / 2` is close enough to `e ** t`; squaring undoes that.
    const HALVINGS: usize = 38;
    let mut t = [0; 128 / BITS];
    limbs::copy(&mut t, power);
    multiply(&mut t, LN_2, 256 - POINT + HALVINGS);
    let mut result = t;
    multiply(&mut result, t, POINT + 1);
    limbs::add(&mut result, &t);
    limbs::add(&mut result, const { &fixed(1 << POINT) });
    for _ in 0..HALVINGS {
        square(&mut result);
    }
    // Rounding to 72 bits first lets a result that is exactly a tie be seen as one.
    limbs::add(&mut result, const { &fixed(1 << (POINT - 73)) });
    multiply(&mut result, const { fixed(1) }, POINT - 72);
    let Binary { mantissa, exponent } = Binary::of_limbs(&result);
    let (low, high) = (limbs::u64_at(power, 128) as i64, limbs::u64_at(power, 192) as i64);
    let whole = if high == low >> 63 { low } else { high ^ i64::MAX >> 1 };
    Binary { mantissa, exponent: exponent - 72 + whole.clamp(-2000, 2000) as isize }.round()
}
