//! The text that `int()` and `float()` read: a string or a buffer, as ASCII.

use crate::{Result, Rt, Value, raise};

/// A `str` or `bytes` with the text of `value`, in which other scripts' digits and blanks have become ASCII's.
pub(super) fn ascii<'r>(rt: Rt<'r>, value: &Value<'r>, function: &str) -> Result<Value<'r>> {
    match value.as_str() {
        #[cfg(feature = "full")]
        Some(text) if !text.is_ascii() => transliterate(rt, text),
        Some(_) => Ok(value.clone()),
        None => rt.bytes_like_if_any(value)?.map(Value::from).ok_or_else(|| {
            raise!(
                rt,
                TypeError,
                "{}() argument must be a string or a real number, not '{t}'",
                function,
                value
            )
        }),
    }
}

/// The bytes of what [`ascii`] gives.
pub(super) fn contents<'a>(text: &'a Value<'_>) -> &'a [u8] {
    text.as_str().map(|text| text.as_bytes()).or(text.as_bytes()).unwrap_or_default()
}

#[cfg(feature = "full")]
fn transliterate<'r>(rt: Rt<'r>, text: &crate::Str<'r>) -> Result<Value<'r>> {
    /// The distance from each digit zero of Unicode 16 to the next, starting at code point zero.
    static ZEROS: [u16; 75] = [
        1632, 144, 208, 422, 128, 128, 128, 128, 128, 128, 128, 128, 128, 106, 128, 80, 288, 80, 1872, 48,
        310, 138, 176, 16, 192, 96, 144, 16, 35280, 688, 48, 208, 32, 96, 416, 21280, 1424, 2192, 16, 806,
        138, 70, 154, 288, 352, 128, 384, 112, 16, 10, 86, 432, 112, 672, 96, 256, 80, 432, 16864, 2352, 96,
        144, 544, 24448, 2782, 10, 10, 10, 10, 2378, 432, 512, 257, 863, 4768,
    ];
    let mut out = crate::Vec::new();
    for mut code in text.code_points() {
        let byte = match code {
            ..0x80 => code as u8,
            0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 => b' ',
            _ => {
                let is_digit = ZEROS.iter().any(|&step| {
                    code = code.wrapping_sub(step.into());
                    code < 10
                });
                if is_digit { b'0' + code as u8 } else { b'?' }
            }
        };
        out.push(rt, byte)?;
    }
    rt.new_bytes(&out)
}
