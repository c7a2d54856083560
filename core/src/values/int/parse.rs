//! Integers from text, and the rules for blanks, signs and underscores that floats share.

use super::limbs::{self, BITS, digit_value};
use super::text::{MOST_DIGITS, too_many_digits};
use super::view::build;
use crate::{Result, Rt, Value};

/// Reads a literal of Python's source, or anything else that `int(text, 0)` takes in ASCII.
///
/// Gives `None` for malformed text. More than 4,300 decimal digits are a `ValueError`.
///
/// ```
/// # use tintype_core::{*, values::int};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// assert_eq!(int::parse_literal(rt, b"0x1_00")?.unwrap().as_isize(), Some(256));
/// assert!(int::parse_literal(rt, b"010")?.is_none());
/// # Ok(()) }).unwrap();
/// ```
pub fn parse_literal<'r>(rt: Rt<'r>, text: &[u8]) -> Result<Option<Value<'r>>> {
    parse(rt, text, 0)
}

/// `int(text, base)`, for a base of zero or from 2 to 36.
pub(super) fn parse<'r>(rt: Rt<'r>, text: &[u8], asked: u8) -> Result<Option<Value<'r>>> {
    let (negative, mut text) = split_sign(strip(text));
    let mut base = if asked == 0 { 10 } else { asked };
    if let [b'0', letter, rest @ ..] = text {
        let named = match letter | 0x20 {
            b'b' => 2,
            b'o' => 8,
            b'x' => 16,
            _ => 0,
        };
        if named != 0 && (asked == 0 || asked == named) {
            (base, text) = (named, if let [b'_', rest @ ..] = rest { rest } else { rest });
        } else if asked == 0 {
            // Only zero itself may start with a zero.
            base = 1;
        }
    }
    match split_digits(text, base) {
        (count @ 1.., []) if count <= MOST_DIGITS || base.is_power_of_two() => {
            from_digits(rt, negative, text, base).map(Some)
        }
        (1.., []) => Err(too_many_digits(rt)),
        _ => Ok(None),
    }
}

/// The integer that the digits in `text` make.
pub(crate) fn from_digits<'r>(rt: Rt<'r>, negative: bool, text: &[u8], base: u8) -> Result<Value<'r>> {
    let width = (u8::BITS - base.wrapping_sub(1).leading_zeros()) as usize;
    build(rt, text.len().saturating_mul(width).div_ceil(BITS), &mut |out| {
        limbs::read_digits(out, text, base);
        negative
    })
}

/// Drops the white space that may surround a number.
pub(crate) fn strip(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t'..=b'\r', rest @ ..] | [rest @ .., b' ' | b'\t'..=b'\r'] = text {
        text = rest;
    }
    text
}

/// Whether the text starts with a minus, and what follows a sign.
pub(crate) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// Counts the digits at the start, which single underscores may separate, and gives what follows them.
pub(crate) fn split_digits(mut text: &[u8], base: u8) -> (usize, &[u8]) {
    let mut count = 0;
    loop {
        let next = if let ([b'_', next @ ..], 1..) = (text, count) { next } else { text };
        match next {
            [digit, rest @ ..] if digit_value(*digit) < base => (count, text) = (count + 1, rest),
            _ => return (count, text),
        }
    }
}
