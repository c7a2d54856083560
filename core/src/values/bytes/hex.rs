//! Bytes as pairs of hexadecimal digits.

use crate::values::text::hex_digit;
use crate::{Result, Rt, Str, Value, Vec, raise};

/// A separator goes between groups of `group` bytes, counted from the right, or from the left if it is negative.
pub(super) fn write<'r>(
    rt: Rt<'r>,
    bytes: &[u8],
    separator: Option<&Str<'r>>,
    group: isize,
) -> Result<Value<'r>> {
    let mark = match separator.map(Str::as_bytes) {
        None => None,
        Some([only]) => Some(*only),
        _ => return Err(raise!(rt, ValueError, "sep must be one ASCII character")),
    };
    let mut out = Vec::with_capacity(rt, bytes.len() * 2)?;
    for (index, &byte) in bytes.iter().enumerate() {
        let counted = if group < 0 { index } else { bytes.len() - index };
        if let Some(mark) =
            mark.filter(|_| index != 0 && counted.checked_rem(group.unsigned_abs()) == Some(0))
        {
            out.push(rt, mark)?;
        }
        out.push(rt, hex_digit(u32::from(byte) >> 4))?;
        out.push(rt, hex_digit(u32::from(byte)))?;
    }
    rt.new_str(&*out)
}

pub(super) fn read<'r>(rt: Rt<'r>, text: &Str<'r>) -> Result<Value<'r>> {
    // The digits of a pair gather below a leading one.
    let (mut out, mut pair) = (Vec::new(), 1);
    for &byte in text.as_bytes() {
        match char::from(byte).to_digit(16) {
            Some(digit) if pair == 1 => pair = 16 | digit,
            Some(digit) => pair = out.push(rt, (pair << 4 | digit) as u8).map(|()| 1)?,
            None if pair == 1 && matches!(byte, b'\t'..=b'\r' | b' ') => {}
            None => {
                pair = 0;
                break;
            }
        }
    }
    if pair == 1 {
        rt.new_bytes(&out)
    } else {
        Err(raise!(rt, ValueError, "expected pairs of hexadecimal digits"))
    }
}
