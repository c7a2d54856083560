//! Floats from text, correctly rounded: the digits are an integer, multiplied or divided by a power of ten.

use crate::values::int::limbs::{Binary, HOST, split};
use crate::values::int::parse::{from_digits, split_digits, split_sign, strip};
use crate::values::int::{self, Int};
use crate::{Result, Rt, Slot, Value, Vec};

/// No rounding depends on more significant digits, but for whether any further one is not zero.
const MOST_DIGITS: usize = 769;

/// Reads a literal of Python's source, or anything else that `float(text)` takes in ASCII.
///
/// Gives `None` for malformed text.
///
/// ```
/// # use tintype_core::{*, values::float};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// assert_eq!(float::parse(rt, b"1_000.5e-3")?, Some(1.0005));
/// assert_eq!(float::parse(rt, b"1e")?, None);
/// # Ok(()) }).unwrap();
/// ```
pub fn parse(rt: Rt<'_>, text: &[u8]) -> Result<Option<f64>> {
    // The tables behind this are too large for a microcontroller. It knows no blanks or underscores.
    if HOST && let Ok(Ok(number)) = core::str::from_utf8(text).map(str::parse) {
        return Ok(Some(number));
    }
    let (negative, text) = split_sign(strip(text));
    let is = |word: &[u8]| text.len() == word.len() && text.iter().zip(word).all(|(a, b)| a | 0x20 == *b);
    let magnitude = if is(b"inf") || is(b"infinity") {
        f64::INFINITY
    } else if is(b"nan") {
        f64::NAN
    } else {
        let Some((mantissa, exponent)) = scan(text) else { return Ok(None) };
        nearest(rt, mantissa, exponent)?
    };
    Ok(Some(if negative { -magnitude } else { magnitude }))
}

/// The text of the mantissa, and the power of ten that its last digit stands for.
pub(super) fn scan(text: &[u8]) -> Option<(&[u8], isize)> {
    let (whole, rest) = split_digits(text, 10);
    let (places, rest) = if let [b'.', rest @ ..] = rest { split_digits(rest, 10) } else { (0, rest) };
    let mut exponent: isize = 0;
    if let [letter, rest @ ..] = rest {
        let (negative, digits) = split_sign(rest);
        let (b'e' | b'E', (1.., [])) = (letter, split_digits(digits, 10)) else { return None };
        for &digit in digits.iter().filter(|&&digit| digit != b'_') {
            exponent = exponent.min(isize::MAX / 32) * 10 + isize::from(digit & 15);
        }
        exponent = if negative { -exponent } else { exponent };
    }
    (whole + places > 0)
        .then(|| (split(text, text.len() - rest.len()).0, exponent.saturating_sub_unsigned(places)))
}

fn nearest(rt: Rt<'_>, mantissa: &[u8], mut exponent: isize) -> Result<f64> {
    let mut digits = Vec::new();
    for &digit in mantissa.iter().filter(|digit| digit.is_ascii_digit()) {
        if let Some(last) = digits.get_mut(MOST_DIGITS - 1) {
            (*last, exponent) = (digit.max(*last), exponent + 1);
        } else if digit != b'0' || !digits.is_empty() {
            digits.push(rt, digit)?;
        }
    }
    // Beyond these bounds the result is zero or infinite, whatever the digits are.
    let exponent = exponent.max(-330 - digits.len() as isize).min(310);
    let number = from_digits(rt, false, &digits, 10)?;
    let scale = int::binary(rt, Slot::Pow, &Value::int(10), &Value::int(exponent.abs()))?;
    if exponent < 0 {
        return int::true_divide(rt, &number, &scale);
    }
    Ok(Binary::of_limbs(Int::known(&int::binary(rt, Slot::Mul, &number, &scale)?).limbs()).round())
}
