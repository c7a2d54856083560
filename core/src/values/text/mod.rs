//! `str`.

#[cfg(feature = "full")]
mod codec;
#[cfg(feature = "full")]
mod edit;
mod index;
pub(super) mod points;
mod quote;
mod unicode;

pub(super) use self::index::{character_at, length, offset, select};
pub(super) use self::quote::{Literal, quote};
#[cfg(feature = "full")]
pub(super) use self::{codec::Codec, quote::hex_digit};

use super::{HOST, sequence};
use crate::__private::NameRecord;
use crate::{Name, Result, Rt, Slot, Str, StrHead, Type, Value, class};

/// Where `needle` first occurs. On a host this takes linear time.
#[cfg_attr(target_pointer_width = "64", inline)]
pub(super) fn search(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    core::cfg_select! {
        target_os = "none" => (0..=haystack.len()).find(|&at| haystack.get(at..).is_some_and(|rest| rest.starts_with(needle))),
        _ => match needle {
            [byte] => memchr::memchr(*byte, haystack),
            _ => {
                // A match is often so near that preparing a real search would cost more than finding it.
                let (first, near) = (needle.first(), haystack.get(..haystack.len().min(32)).unwrap_or_default());
                let matches = |at: usize| near.get(at) == first && haystack.get(at..).is_some_and(|rest| rest.starts_with(needle));
                (0..near.len()).find(|&at| matches(at)).or_else(|| memchr::memmem::find(haystack, needle))
            }
        },
    }
}

/// The `str` of one ASCII character, which on a host needs no heap.
#[inline(always)]
pub(super) fn single<'r>(byte: u8) -> Option<Value<'r>> {
    static SINGLE: [NameRecord<1>; 128] = {
        let (mut records, mut byte) = ([const { NameRecord::new("?") }; 128], 0);
        while let Ok(text) = str::from_utf8(&[byte]) {
            (records[byte as usize], byte) = (NameRecord::new(text), byte + 1);
        }
        records
    };
    if HOST { Some(Name::new(SINGLE.get(usize::from(byte))?).value()) } else { None }
}

/// Makes a `str`, with no heap if it can.
#[inline]
pub(super) fn substring<'r>(rt: Rt<'r>, bytes: &[u8]) -> Result<Value<'r>> {
    match bytes {
        [byte] if let Some(text) = single(*byte) => Ok(text),
        _ => rt.new_str(bytes),
    }
}

impl<'r> Rt<'r> {
    /// `chr(point)`.
    pub fn new_char(self, point: u32) -> Result<Value<'r>> {
        if point >= 0x11_0000 {
            return Err(crate::raise!(self, ValueError, "chr() arg not in range(0x110000)"));
        }
        substring(self, points::encode_code_point(point, &mut [0; 4]))
    }
}

/// The text as an instance of exactly `class`.
fn recast<'r>(rt: Rt<'r>, class: &Type<'r>, text: &Value<'r>) -> Result<Value<'r>> {
    if text.class() == class {
        return Ok(text.clone());
    }
    let bytes = text.extract::<&Str>(rt)?.as_bytes();
    Str::build(rt, class, bytes.len(), &mut |out| super::buffer::copy(bytes, out))
}

/// The index of `start`, and the bytes from there to `end`, unless it is past the end.
#[cfg(feature = "full")]
fn window<'a, 'r>(
    rt: Rt<'r>,
    text: &'a Str<'r>,
    [start, end]: [Option<&Value<'r>>; 2],
) -> Result<Option<(usize, &'a [u8])>> {
    use super::slice::{bound, clamp};
    if HOST && start.is_none() {
        return Ok(Some((0, text.as_bytes())));
    }
    let start = bound(rt, start.unwrap_or(Value::none()), 0)?;
    let (end, len) = (bound(rt, end.unwrap_or(Value::none()), isize::MAX)?, length(rt, text)?);
    let (first, last) = (clamp(start, len), clamp(end, len));
    let bytes = text.as_bytes().get(offset(rt, text, first)?..offset(rt, text, last)?);
    Ok(bytes.filter(|_| start <= len as isize).map(|bytes| (first, bytes)))
}

#[cfg(feature = "full")]
fn has_affix<'r>(
    rt: Rt<'r>,
    text: &Str<'r>,
    affix: &Value<'r>,
    bounds: [Option<&Value<'r>>; 2],
    at_end: bool,
) -> Result<bool> {
    let window = window(rt, text, bounds)?;
    for affix in affix.as_tuple().unwrap_or(core::slice::from_ref(affix)) {
        let affix = affix.extract::<&Str>(rt)?.as_bytes();
        if window
            .is_some_and(|(_, bytes)| if at_end { bytes.ends_with(affix) } else { bytes.starts_with(affix) })
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How often to split or replace. A negative count becomes one that is never reached.
#[cfg(feature = "full")]
fn most<'r>(rt: Rt<'r>, count: Option<&Value<'r>>) -> Result<usize> {
    Ok(count.map_or(Ok(-1), |count| count.extract::<isize>(rt))? as usize)
}

#[class(STR, name = "str", subclass, sequence, slots_after_items)]
impl StrHead {
    #[cfg(feature = "full")]
    #[keywords]
    fn __new__<'r>(
        rt: Rt<'r>,
        cls: &Type<'r>,
        object: Option<&Value<'r>>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let text = match object {
            None => crate::static_name!("").value(),
            Some(object) if encoding.or(errors).is_none() => rt.str(object)?.into(),
            Some(object) => crate::Bytes::decode(rt, rt.bytes_like(object)?.as_value(), encoding, errors)?,
        };
        if cls.is(&STR) { Ok(text) } else { recast(rt, cls, &text) }
    }

    #[cfg(not(feature = "full"))]
    #[name = "__new__"]
    fn construct<'r>(rt: Rt<'r>, cls: &Type<'r>, object: Option<&Value<'r>>) -> Result<Value<'r>> {
        recast(rt, cls, rt.str(object.unwrap_or(const { &crate::static_name!("").value() }))?.as_value())
    }

    #[slots(Repr, Len..=Iter)]
    fn inspect<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::inspect(rt, this, slot)
    }

    #[slots(Add, Mul..=RMul, Lt..=Ge, Contains..=GetItem)]
    fn combine<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::combine(rt, this, other, slot)
    }

    fn __hash__(this: &Str<'_>) -> usize {
        this.hash()
    }

    fn __str__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        recast(rt, STR.get(), this)
    }

    fn __format__<'r>(rt: Rt<'r>, this: &Value<'r>, spec: &Str<'r>) -> Result<Value<'r>> {
        super::format::standard(rt, this, spec)
    }

    #[cfg(feature = "full")]
    fn join<'r>(rt: Rt<'r>, this: &Str<'r>, iterable: &Value<'r>) -> Result<Value<'r>> {
        edit::join(rt, this.as_bytes(), &super::list::items_of(rt, iterable, false)?)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn split<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        sep: Option<&Str<'r>>,
        maxsplit: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        edit::split(rt, this.as_bytes(), sep.map(Str::as_bytes), most(rt, maxsplit)?)
    }

    #[cfg(feature = "full")]
    #[keywords(positional_only = 2)]
    fn replace<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        old: &Str<'r>,
        new: &Str<'r>,
        count: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        edit::replace(rt, this.as_bytes(), old.as_bytes(), new.as_bytes(), most(rt, count)?)
    }

    #[cfg(feature = "full")]
    fn strip<'r>(rt: Rt<'r>, this: &Str<'r>, characters: Option<&Str<'r>>) -> Result<Value<'r>> {
        substring(rt, edit::strip(this.as_bytes(), characters))
    }

    #[cfg(feature = "full")]
    fn upper<'r>(rt: Rt<'r>, this: &Str<'r>) -> Result<Value<'r>> {
        edit::recase(rt, this, true)
    }

    #[cfg(feature = "full")]
    fn lower<'r>(rt: Rt<'r>, this: &Str<'r>) -> Result<Value<'r>> {
        edit::recase(rt, this, false)
    }

    #[cfg(feature = "full")]
    fn find<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        part: &Str<'r>,
        start: Option<&Value<'r>>,
        end: Option<&Value<'r>>,
    ) -> Result<isize> {
        let found = window(rt, this, [start, end])?.and_then(|(first, bytes)| {
            let before = bytes.get(..search(bytes, part.as_bytes())?)?;
            Some(first + if this.is_ascii() { before.len() } else { points::count(before) })
        });
        Ok(found.map_or(-1, |index| index as isize))
    }

    #[cfg(feature = "full")]
    fn startswith<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        prefix: &Value<'r>,
        start: Option<&Value<'r>>,
        end: Option<&Value<'r>>,
    ) -> Result<bool> {
        has_affix(rt, this, prefix, [start, end], false)
    }

    #[cfg(feature = "full")]
    fn endswith<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        suffix: &Value<'r>,
        start: Option<&Value<'r>>,
        end: Option<&Value<'r>>,
    ) -> Result<bool> {
        has_affix(rt, this, suffix, [start, end], true)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn encode<'r>(
        rt: Rt<'r>,
        this: &Str<'r>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        Codec::new(rt, encoding, errors)?.encode(rt, this)
    }
}
