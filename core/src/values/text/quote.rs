//! `repr` of text and bytes: the literal that gives them back.

use super::points::{Characters, decode};
use super::unicode::is_printable;
use crate::{Result, Rt, Value, Vec};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::values) enum Literal {
    Str,
    Bytes,
    /// As `Bytes`, but an apostrophe is always escaped.
    #[cfg_attr(not(feature = "full"), allow(dead_code))]
    ByteArray,
}

/// The lower-case digit for the low four bits.
pub(in crate::values) fn hex_digit(number: u32) -> u8 {
    let digit = number as u8 & 15;
    digit + if digit < 10 { b'0' } else { b'a' - 10 }
}

pub(in crate::values) fn quote<'r>(rt: Rt<'r>, bytes: &[u8], literal: Literal) -> Result<Value<'r>> {
    let has = |mark| super::search(bytes, &[mark]).is_some();
    let (mark, is_text) = (if has(b'\'') && !has(b'"') { b'"' } else { b'\'' }, literal == Literal::Str);
    let mut out = Vec::with_capacity(rt, bytes.len() + 3)?;
    out.extend_from_slice(rt, [b'b', mark].get(usize::from(is_text)..).unwrap_or_default())?;
    let mut rest = Characters(bytes);
    while let Some(unit) = if is_text { rest.next() } else { rest.0.split_off(..1) } {
        let point = decode(unit);
        let (letter, digits) = match point {
            0x09 => (b't', 0),
            0x0A => (b'n', 0),
            0x0D => (b'r', 0),
            0x5C => (b'\\', 0),
            0x27 if mark == b'\'' || literal == Literal::ByteArray => (b'\'', 0),
            _ if matches!(point, 0x20..0x7F) || (is_text && is_printable(point)) => {
                out.extend_from_slice(rt, unit)?;
                continue;
            }
            ..0x100 => (b'x', 2),
            0x100..0x1_0000 => (b'u', 4),
            _ => (b'U', 8),
        };
        out.extend_from_slice(rt, &[b'\\', letter])?;
        for digit in (0..digits).rev() {
            out.push(rt, hex_digit(point >> (4 * digit)))?;
        }
    }
    out.push(rt, mark)?;
    rt.new_str(&*out)
}
