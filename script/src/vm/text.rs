//! The parts of f-strings, and the console's echo.

use tintype_core::{Result, Rt, Str, Value, name, values};

/// Formats one field. `spec` may be `UNSET`.
pub(super) fn format<'r>(
    rt: Rt<'r>,
    value: &Value<'r>,
    conversion: u8,
    spec: &Value<'r>,
) -> Result<Value<'r>> {
    let converted: Value = match conversion {
        0 => value.clone(),
        1 => rt.str(value)?.into(),
        #[cfg(all(feature = "full", not(target_os = "none")))]
        3 => escape(rt, &*rt.repr(value)?)?,
        _ => rt.repr(value)?.into(),
    };
    if !spec.is_unset() {
        values::format::format(rt, &converted, spec)
    } else if converted.as_exact_str().is_some() {
        Ok(converted)
    } else if crate::HOST && converted.as_isize().is_some() {
        values::int::to_text(rt, &converted, values::int::Base::Decimal)
    } else {
        values::format::format(rt, &converted, &name!("").to_value(rt))
    }
}

/// Escapes all but ASCII, as `!a` does.
#[cfg(all(feature = "full", not(target_os = "none")))]
fn escape<'r>(rt: Rt<'r>, text: &Str<'r>) -> Result<Value<'r>> {
    let mut escaped = tintype_core::Vec::new();
    for point in text.code_points() {
        let (prefix, digits): (&[u8], u32) = match point {
            ..0x80 => (&[point as u8], 0),
            0x80..0x100 => (b"\\x", 2),
            0x100..0x1_0000 => (b"\\u", 4),
            _ => (b"\\U", 8),
        };
        escaped.extend_from_slice(rt, prefix)?;
        for digit in (0..digits).rev() {
            escaped.push(rt, b"0123456789abcdef"[(point >> (4 * digit) & 0xf) as usize])?;
        }
    }
    rt.new_str(&*escaped)
}

pub(super) fn join<'r>(rt: Rt<'r>, parts: &[Value<'r>]) -> Result<Value<'r>> {
    let mut length = 0usize;
    for part in parts {
        length = length.saturating_add(part.as_str().map_or(0, Str::len));
    }
    Str::build(rt, values::STR.get(), length, &mut |mut rest| {
        for part in parts {
            let text = part.as_str().map_or(&[][..], Str::as_bytes);
            if let Some(place) = rest.split_off_mut(..text.len()) {
                place.copy_from_slice(text);
            }
        }
    })
}

pub(super) fn echo<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
    if !value.is_none() {
        rt.write(rt.repr(value)?.as_bytes());
        rt.write(b"\n");
    }
    Ok(())
}
