//! Bytes as pairs of hexadecimal digits.

use crate::values::text::hex_digit;
use crate::{Result, Rt, Value, Vec, raise};

/// Calls `body` with the bytes of a `str` or of a bytes-like value.
fn with_bytes<'r>(rt: Rt<'r>, value: &Value<'r>, body: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    match value.as_str() {
        Some(text) => body(text.as_bytes()),
        None => body(rt.bytes_like(value)?.items()),
    }
}

/// A separator goes between groups of `group` bytes, counted from the right, or from the left if it is negative.
pub(super) fn write<'r>(
    rt: Rt<'r>,
    bytes: &[u8],
    separator: Option<&Value<'r>>,
    group: isize,
) -> Result<Value<'r>> {
    let mut mark = None;
    if let Some(separator) = separator {
        with_bytes(rt, separator, &mut |separator| {
            let [only @ ..0x80] = separator else {
                return Err(raise!(rt, ValueError, "sep must be one ASCII character"));
            };
            mark = Some(*only);
            Ok(())
        })?;
    }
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

pub(super) fn read<'r>(rt: Rt<'r>, text: &Value<'r>) -> Result<Value<'r>> {
    let mut out = Vec::new();
    with_bytes(rt, text, &mut |text| {
        let digit = |position| char::from(*text.get(position)?).to_digit(16);
        let mut position = 0;
        while let Some(first) = text.get(position) {
            match (digit(position), digit(position + 1)) {
                _ if matches!(first, b'\t'..=b'\r' | b' ') => position += 1,
                (Some(high), Some(low)) => position += out.push(rt, (high << 4 | low) as u8).map(|()| 2)?,
                _ => {
                    return Err(raise!(
                        rt,
                        ValueError,
                        "no pair of hexadecimal digits at position {}",
                        position
                    ));
                }
            }
        }
        Ok(())
    })?;
    rt.new_bytes(&out)
}
