//! The digits of a float's `repr` on a host, which has room for the tables of the faster Ryū algorithm.

use super::digits::Decimal;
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
