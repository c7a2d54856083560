//! The format-spec mini-language: `__format__` of `int`, `float` and `str`, as f-strings use it.

mod float;
mod layout;
mod spec;

use self::layout::{Number, pad};
use self::spec::{EXTRAS, Spec, split_characters};
use super::int::limbs::split;
use super::int::{self, Base, Int};
use crate::{Args, Result, Rt, Slot, Str, Value, raise};

/// `repr` of a float.
pub(crate) fn float_repr(rt: Rt<'_>, x: f64) -> Result<Value<'_>> {
    float::format(rt, x, &Spec::PLAIN)
}

/// `format(value, spec)`, which is what a field of an f-string becomes.
///
/// ```
/// # use tintype_core::{*, values::format::format};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let text = format(rt, &Value::word(0x4000_1000), &Value::new(rt, "#_x")?)?;
/// assert_eq!(text.extract::<&str>(rt)?, "0x4000_1000");
/// # Ok(()) }).unwrap();
/// ```
pub fn format<'r>(rt: Rt<'r>, value: &Value<'r>, spec: &Value<'r>) -> Result<Value<'r>> {
    if super::HOST
        && (value.as_isize().is_some() || value.as_exact_float().is_some() || value.as_exact_str().is_some())
        && let Some(spec) = spec.as_exact_str()
    {
        return standard(rt, value, spec);
    }
    match rt.call_slot(value, Slot::Format, Args::one(spec))? {
        text if text.as_str().is_some() => Ok(text),
        other => Err(rt.wrong_result(Slot::Format, &other)),
    }
}

/// `__format__` of an `int`, a `float` or a `str`.
pub(crate) fn standard<'r>(rt: Rt<'r>, value: &Value<'r>, spec: &Str<'r>) -> Result<Value<'r>> {
    if spec.is_empty() {
        return Ok(rt.str(value)?.into());
    }
    let (int, text) = (Int::of(value), value.as_str());
    let kind: &[u8] = if int.is_some() {
        b"d"
    } else if text.is_some() {
        b"s"
    } else {
        b""
    };
    let spec = &Spec::parse(rt, spec.as_bytes(), value, kind)?;
    match (int, text, value.as_float()) {
        (Some(int), ..) if float::is_float_kind(spec.kind) => float::format(rt, int.to_f64(rt)?, spec),
        (Some(int), ..) => format_int(rt, value, &int, spec),
        (_, Some(text), _) if spec.kind == b's' => format_str(rt, text, spec),
        (.., Some(x)) if float::is_float_kind(spec.kind) || matches!(spec.kind, 0 | b'n') => {
            float::format(rt, x, spec)
        }
        _ => Err(spec.unknown_kind(rt, value)),
    }
}

/// Refuses the flags that only some presentation types take.
fn refuse_flags(rt: Rt<'_>, spec: &Spec<'_>, what: &str) -> Result<()> {
    let textual = matches!(spec.kind, b's' | b'c');
    let flag = match spec {
        Spec { precision: Some(_), .. } if spec.kind != b's' => "Precision",
        Spec { sign: 1.., .. } if textual => "Sign",
        Spec { no_negative_zero: true, .. } if EXTRAS => "Negative zero coercion (z)",
        Spec { alternate: true, .. } if textual => "Alternate form (#)",
        Spec { align: b'=', kind: b's', .. } => "'=' alignment",
        _ => return Ok(()),
    };
    Err(raise!(rt, ValueError, "{} not allowed in {} format specifier", flag, what))
}

fn format_str<'r>(rt: Rt<'r>, text: &Str<'r>, spec: &Spec<'_>) -> Result<Value<'r>> {
    refuse_flags(rt, spec, "string")?;
    let (text, _, characters) = split_characters(text.as_bytes(), spec.precision.unwrap_or(usize::MAX));
    pad(rt, spec, b"", (text.len(), characters), &|out| out.put(text))
}

fn format_int<'r>(rt: Rt<'r>, value: &Value<'r>, int: &Int<'_>, spec: &Spec<'_>) -> Result<Value<'r>> {
    let base = match spec.kind {
        b'b' => Base::Binary,
        b'o' => Base::Octal,
        b'x' | b'X' => Base::Hexadecimal,
        b'd' | b'n' => Base::Decimal,
        b'c' if EXTRAS => Base::Decimal,
        _ => return Err(spec.unknown_kind(rt, value)),
    };
    refuse_flags(rt, spec, "integer")?;
    if EXTRAS && spec.kind == b'c' {
        let Some((code @ 0..0x11_0000, _)) = value.clamped_int() else {
            return Err(raise!(rt, OverflowError, "%c arg not in range(0x110000)"));
        };
        let character = rt.new_char(code as u32)?;
        let text = character.extract::<&Str>(rt)?.as_bytes();
        return pad(rt, spec, b"", (text.len(), 1), &|out| out.put(text));
    }
    int::with_digits(rt, int, base, &mut |text, start| {
        let (digits, prefixed) = (split(text, start).1, spec.alternate && base != Base::Decimal);
        let point = Some(digits.len() as isize);
        Number { negative: int.negative, prefixed, digits, point, places: None, suffix: b"" }.finish(rt, spec)
    })
}
