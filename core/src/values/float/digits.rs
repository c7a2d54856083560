//! The exact decimal digits of a float, by long division. It needs no tables, and 600 bytes of stack.

use super::limbs::{self, BITS, Binary, Divisor, Limb, split, split_mut};

/// Where the digits stop.
#[derive(Clone, Copy)]
pub(crate) enum Cut {
    /// At the fewest that read back as the same float.
    Shortest,
    /// After this many, which is at least one.
    Digits(usize),
    /// This many places after the decimal point.
    Places(usize),
}

impl Cut {
    /// The bytes of buffer that the digits of `x` need.
    pub(crate) fn room(self, x: f64) -> usize {
        /// No float has more significant digits.
        const MOST: usize = 767;
        match self {
            Cut::Shortest => 17,
            Cut::Digits(count) => count.min(MOST),
            Cut::Places(count) => {
                (count.min(MOST) + (Binary::of_float(x).exponent + 59).max(3) as usize / 3).min(MOST)
            }
        }
    }
}

/// The number `0.digits * 10 ** point`, with no leading or trailing zeros. Zero has no digits and a point of one.
pub(crate) struct Decimal<'a> {
    pub(crate) digits: &'a [u8],
    pub(crate) point: isize,
}

impl Decimal<'_> {
    pub(crate) const ZERO: Self = Decimal { digits: &[], point: 1 };
}

/// Limbs for 1,076 bits of scale, a few of slack, and a limb for the next digit.
const LIMBS: usize = 1088usize.div_ceil(BITS) + 1;

fn first(number: &mut [Limb], length: usize) -> &mut [Limb] {
    split_mut(number, length).0
}

/// `out *= 10 ** power`.
fn scale_by_ten(out: &mut [Limb], mut power: usize) {
    while power > 0 {
        let step = power.min(limbs::DECIMAL_DIGITS);
        limbs::scale(out, Limb::wrapping_pow(10, step as u32), 0);
        power -= step;
    }
}

/// The digits of the magnitude of a finite `x`, correctly rounded with ties to even.
pub(crate) fn to_decimal(x: f64, cut: Cut, buffer: &mut [u8]) -> Decimal<'_> {
    let Binary { mantissa, exponent } = Binary::of_float(x);
    if mantissa == 0 {
        return Decimal::ZERO;
    }
    // 78,913 / 2 ** 18 is close enough to log10(2) for this to be right or one too small.
    let top_bit = exponent + 63 - mantissa.leading_zeros() as isize;
    let mut point = ((top_bit * 78_913) >> 18) + 1;

    // `x / 10 ** point` is `rest / unit`. `margin / unit` is half the way to the next float up.
    let (up, down) = (exponent.max(0) as usize, (-exponent).max(0) as usize);
    let length = ((exponent + 53).max(-exponent).max(53) as usize + 8).div_ceil(BITS) + 1;
    let [rest, unit, margin, sum] = &mut [[0; LIMBS]; 4];
    let (rest, unit, margin) = (first(rest, length), first(unit, length), first(margin, length));
    limbs::shift_left(rest, &limbs::from_u64(mantissa), up + 1);
    limbs::shift_left(margin, &[1], up);
    limbs::shift_left(unit, &[1], down + 1);
    scale_by_ten(unit, point.max(0) as usize);
    if point < 0 {
        scale_by_ten(rest, point.unsigned_abs());
        scale_by_ten(margin, point.unsigned_abs());
    }
    if limbs::compare(rest, unit).is_ge() {
        limbs::scale(unit, 10, 0);
        point += 1;
    }

    // Long division wants the divisor's top bit set, and one more limb in the dividend.
    let length = limbs::trim(unit).len();
    let unit = first(unit, length);
    let (rest, margin, sum) = (first(rest, length + 1), first(margin, length + 1), first(sum, length + 1));
    let factor = 1 << (unit.last().map_or(0, |top| top.leading_zeros()) % Limb::BITS);
    limbs::scale(rest, factor, 0);
    limbs::scale(unit, factor, 0);
    limbs::scale(margin, factor, 0);
    let top = Divisor::new(unit.last().copied().unwrap_or(0));

    let count = match cut {
        Cut::Shortest => buffer.len(),
        Cut::Digits(count) => count,
        Cut::Places(places) => match places.min(usize::MAX / 2).checked_add_signed(point) {
            Some(count) => count,
            None => return Decimal::ZERO,
        },
    };
    // A number exactly between two floats reads as the even one. Below a power of two, floats are twice as dense.
    let within =
        |distance: &[Limb], margin: &[Limb]| (limbs::compare(distance, margin) as i8) < (!mantissa & 1) as i8;
    let denser_below = mantissa == 1 << 52 && exponent > Binary::LEAST;
    let (mut written, mut last, mut forced) = (0, 0, None);
    for digit in split_mut(buffer, count).0 {
        limbs::scale(rest, 10, 0);
        last = top.step(rest, unit) as u8;
        (*digit, written) = (b'0' + last, written + 1);
        if let Cut::Shortest = cut {
            limbs::scale(margin, 10, 0);
            limbs::shift_left(sum, rest, denser_below.into());
            let may_round_down = within(sum, margin);
            limbs::copy(sum, unit);
            limbs::subtract(sum, rest);
            let may_round_up = within(sum, margin);
            if may_round_down || may_round_up {
                forced = (may_round_down != may_round_up).then_some(may_round_up);
                break;
            }
        }
    }
    limbs::scale(rest, 2, 0);
    let round_up = forced.unwrap_or(limbs::compare(rest, unit) as i8 + (last & 1) as i8 > 0);

    let dropped = if round_up { b'9' } else { b'0' };
    let kept = split(buffer, written).0.iter().rposition(|&digit| digit != dropped);
    let digits = split_mut(buffer, kept.map_or(0, |index| index + 1)).0;
    match digits.last_mut() {
        Some(digit) => *digit += u8::from(round_up),
        None if round_up => return Decimal { digits: b"1", point: point + 1 },
        None => return Decimal::ZERO,
    }
    Decimal { digits, point }
}
