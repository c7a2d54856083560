//! Faster ways to a float's digits for a host, which has room for Ryū's tables and has 128-bit arithmetic.

use super::digits::{Cut, Decimal, to_decimal};
use super::parse::scan;
use crate::values::int::limbs;

/// The fewest digits that read back as the magnitude of a finite `x`.
pub(crate) fn shortest(x: f64, buffer: &mut [u8; 24]) -> Decimal<'_> {
    let mut ryu = ryu::Buffer::new();
    let (mantissa, exponent) = scan(ryu.format_finite(x.abs()).as_bytes()).unwrap_or_default();
    let significant = mantissa.iter().filter(|&&byte| byte != b'.').skip_while(|&&digit| digit == b'0');
    let count = buffer.iter_mut().zip(significant).map(|(to, from)| *to = *from).count();
    match limbs::split(buffer, count).0.iter().rposition(|&digit| digit != b'0') {
        Some(last) => Decimal { digits: limbs::split(buffer, last + 1).0, point: count as isize + exponent },
        None => Decimal::ZERO,
    }
}

/// The digits up to `places` after the point, if they fit `buffer`: from one product, if that fits 128 bits.
pub(crate) fn fixed(x: f64, places: usize, buffer: &mut [u8; 24]) -> Decimal<'_> {
    let limbs::Binary { mantissa, exponent } = limbs::Binary::of_float(x);
    if let (0..=19, -127..0) = (places, exponent) {
        let scaled = u128::from(mantissa) * u128::from(10_u64.pow(places as u32));
        let (whole, rest) = (scaled >> -exponent, scaled << (128 + exponent));
        if let Ok(number @ 1..) = usize::try_from(whole + u128::from(rest | whole & 1 > 1 << 127)) {
            let digits = limbs::split_mut(buffer, number.ilog10() as usize + 1).0;
            limbs::write_word(digits, number);
            let kept = digits.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
            return Decimal {
                digits: limbs::split(digits, kept).0,
                point: digits.len() as isize - places as isize,
            };
        }
    }
    to_decimal(x, Cut::Places(places), buffer)
}
