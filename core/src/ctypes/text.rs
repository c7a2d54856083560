//! C strings: `char` as `bytes`, and `wchar_t` as `str` in UTF-32, or UTF-16 where it has two bytes.

use super::access::Member;
use super::layout::Bits;
use super::memory::{CData, Position};
use super::types::array::ARRAY;
use super::{Scalar, StgInfo, abi};
use crate::values::{ByteArray, push_code_point};
use crate::{Bytes, Class, Obj, Result, Rt, Str, StrHead, Type, Value, Vec, class, name, raise};

/// Whether a character type is `wchar_t`; `None` for any other scalar.
pub(super) fn is_wide(scalar: Scalar) -> Option<bool> {
    matches!(scalar, Scalar::Char | Scalar::WChar).then_some(scalar == Scalar::WChar)
}

pub(super) fn unit_size(rt: Rt<'_>, wide: bool) -> usize {
    if wide { abi(rt).wchar_size.into() } else { 1 }
}

impl<'r> StgInfo<'_, 'r> {
    /// For an array of characters or a pointer to them, whether they are wide.
    pub(super) fn character(&self, rt: Rt<'r>) -> Option<bool> {
        is_wide(StgInfo::of(rt, self.proto()?)?.scalar()?)
    }
}

pub(super) fn encode_character<'r>(rt: Rt<'r>, scalar: Scalar, value: &Value<'r>) -> Result<u32> {
    let code = if scalar == Scalar::WChar {
        let text = value.as_str().filter(|text| text.char_count() == 1);
        text.and_then(|text| text.code_points().next())
            .filter(|&code| code <= 0xffff || abi(rt).wchar_size == 4)
    } else if value.is_int() {
        u8::try_from(rt.index_isize(value, None)?).ok().map(u32::from)
    } else if value.as_bytes().is_some() || value.downcast::<ByteArray>().is_some() {
        <[u8; 1]>::try_from(rt.bytes_like(value)?.items()).ok().map(|[byte]| byte.into())
    } else {
        None
    };
    code.ok_or_else(|| raise!(rt, TypeError, "{} holds one character, not {r}", scalar.class(rt), value))
}

fn push_character<'r>(rt: Rt<'r>, text: &mut Vec<'r, u8>, code: u32) -> Result<()> {
    if code > 0x10_ffff {
        return Err(raise!(rt, ValueError, "character {x} is beyond Unicode", code));
    }
    push_code_point(rt, text, code)
}

pub(super) fn decode_character(rt: Rt<'_>, code: u32) -> Result<Value<'_>> {
    let mut text = Vec::new();
    push_character(rt, &mut text, code)?;
    rt.new_str(&*text)
}

/// The string of `count` characters that lie `stride` bytes apart.
pub(super) fn read<'r>(
    rt: Rt<'r>,
    mut at: Position<'_, 'r>,
    wide: bool,
    stride: usize,
    count: usize,
) -> Result<Value<'r>> {
    let unit = unit_size(rt, wide);
    if stride == unit && count != 0 {
        at.check(rt, count.saturating_mul(unit), false)?;
    }
    if !wide {
        let mut bytes = rt.new_with_items(Bytes::class(), Bytes, count)?;
        for chunk in bytes.items_mut().chunks_mut(if stride == 1 { usize::MAX } else { 1 }) {
            at.read(rt, chunk)?;
            at = at.add(stride);
        }
        return Ok(bytes.finish().into());
    }
    let (bits, mut text, mut high) =
        (Bits::whole(unit, abi(rt).big_endian), Vec::new(), None::<(u32, usize)>);
    for _ in 0..count {
        let mut buffer = [0; 4];
        let buffer = buffer.get_mut(..unit).unwrap_or_default();
        at.read(rt, buffer)?;
        at = at.add(stride);
        let mut code = bits.read(buffer) as u32;
        if let (2, Some((high, start)), 0xdc00..0xe000) = (abi(rt).wchar_size, high, code) {
            text.truncate(start);
            code = 0x10000 + ((high & 0x3ff) << 10 | code & 0x3ff);
        }
        high = (0xd800..0xdc00).contains(&code).then_some((code, text.len()));
        push_character(rt, &mut text, code)?;
    }
    rt.new_str(&*text)
}

/// The string up to a NUL, or to `limit` characters.
pub(super) fn read_terminated<'r>(
    rt: Rt<'r>,
    at: Position<'_, 'r>,
    wide: bool,
    limit: usize,
) -> Result<Value<'r>> {
    let unit = unit_size(rt, wide);
    read(rt, at, wide, unit, at.measure(rt, unit, limit)?)
}

/// The `wchar_t`s of a string, with no terminator.
pub(super) fn encode_wide<'r>(rt: Rt<'r>, text: &Str<'r>) -> Result<Vec<'r, u8>> {
    let unit = unit_size(rt, true);
    let mut bytes = Vec::new();
    let mut push = |code: u32| {
        let mut buffer = [0; 4];
        let buffer = buffer.get_mut(..unit).unwrap_or_default();
        Bits::whole(unit, abi(rt).big_endian).write(buffer, code.into());
        bytes.extend_from_slice(rt, buffer)
    };
    for code in text.code_points() {
        match code.checked_sub(0x10000).filter(|_| unit == 2) {
            Some(rest) => push(0xd800 | rest >> 10).and_then(|()| push(0xdc00 | rest & 0x3ff))?,
            None => push(code)?,
        }
    }
    Ok(bytes)
}

/// A root that holds a string as terminated `wchar_t`s.
pub(super) fn wide_copy<'r>(rt: Rt<'r>, text: &Value<'r>) -> Result<Obj<'r, CData<'r>>> {
    let (bytes, unit) = (encode_wide(rt, text.extract(rt)?)?, unit_size(rt, true));
    let copy = CData::allocate(rt, CData::class(), bytes.len() + unit, unit)?;
    copy.write(rt, 0, &bytes)?;
    Ok(copy)
}

/// These take an array of characters as a string.
impl<'r> Member<'_, 'r> {
    fn is_wide(&self, rt: Rt<'r>) -> bool {
        self.info.character(rt) == Some(true)
    }

    pub fn text(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let wide = self.is_wide(rt);
        read_terminated(
            rt,
            self.position(),
            wide,
            self.place.size.checked_div(unit_size(rt, wide)).unwrap_or(0),
        )
    }

    /// Stores a string, and a terminator if there is room.
    pub fn set_text(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        let (wide, encoded) =
            (self.is_wide(rt), value.as_str().map(|text| encode_wide(rt, text)).transpose()?);
        let bytes = if wide { encoded.as_deref() } else { value.as_bytes() };
        let bytes = bytes
            .ok_or_else(|| rt.wrong_type(value, if wide { StrHead::class() } else { Bytes::class() }))?;
        let spare = self.place.size.checked_sub(bytes.len());
        let spare =
            spare.ok_or_else(|| raise!(rt, ValueError, "string too long for {}", self.info.class()))?;
        self.position().write(rt, bytes)?;
        self.position().add(bytes.len()).fill(rt, 0, spare.min(unit_size(rt, wide)))
    }
}

/// Gives an array type of characters its `value`, and its `raw` if they are bytes.
pub(super) fn add_string_attributes<'r>(rt: Rt<'r>, class: &Type<'r>) -> Result<()> {
    let Some(wide) = StgInfo::require(rt, class)?.character(rt) else { return Ok(()) };
    for name in [name!("value"), name!("raw")].into_iter().take(if wide { 1 } else { 2 }) {
        if class.own_attribute(name).is_none() {
            class.set_own_attribute(rt, name, STRING.get().own_attribute(name).as_ref())?;
        }
    }
    Ok(())
}

/// An array with all the bytes that `resize` has given it.
fn resized<'a, 'r>(rt: Rt<'r>, array: &'a Obj<'r, CData<'r>>) -> Result<Member<'a, 'r>> {
    let mut member = Member::whole(rt, array)?;
    member.place.size = array.size();
    Ok(member)
}

struct StringAttributes;

#[class(STRING, name = "Array", base = ARRAY)]
impl StringAttributes {
    #[getter]
    fn value<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        resized(rt, this)?.text(rt)
    }

    #[setter]
    fn set_value<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, value: &Value<'r>) -> Result<()> {
        resized(rt, this)?.set_text(rt, value)
    }

    #[getter]
    fn raw<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        read(rt, this.position(), false, 1, this.size())
    }

    #[setter]
    fn set_raw<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, value: Option<&Value<'r>>) -> Result<()> {
        let value = value.ok_or_else(|| raise!(rt, AttributeError, "can't delete attribute"))?;
        this.write(rt, 0, rt.bytes_like(value)?.items())
    }
}
