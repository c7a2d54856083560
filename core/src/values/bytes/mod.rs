//! `bytes`, and what it shares with `bytearray`.

#[cfg(feature = "full")]
pub(super) mod array;
#[cfg(feature = "full")]
mod hex;

use super::buffer::{build_bytes, copy};
#[cfg(feature = "full")]
use super::text::Codec;
use super::{next_item, sequence};
use crate::{Bytes, Class, Obj, Result, Rt, Slot, Type, Value, Vec, class, raise};

/// Converts an integer that must be a byte.
pub(super) fn byte<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<u8> {
    u8::try_from(rt.index_isize(value, None)?)
        .map_err(|_| raise!(rt, ValueError, "byte must be in range(0, 256)"))
}

impl<'r> Rt<'r> {
    /// The bytes of a bytes-like value, or of an iterable of integers.
    pub fn bytes_from(self, value: &Value<'r>) -> Result<Obj<'r, Bytes>> {
        if let Some(bytes) = self.bytes_like_if_any(value)? {
            return Ok(bytes);
        }
        if value.as_str().is_some() {
            return Err(raise!(self, TypeError, "string argument without an encoding"));
        }
        let (items, mut bytes) = (&self.iter(value)?, Vec::new());
        while let Some(item) = &next_item(self, items)? {
            bytes.push(self, byte(self, item)?)?;
        }
        build_bytes(self, Bytes::class(), bytes.len(), &mut |out| copy(&bytes, out))
    }
}

/// What `bytes(source)` and `bytearray(source)` hold.
fn contents<'r>(rt: Rt<'r>, source: Option<&Value<'r>>) -> Result<Obj<'r, Bytes>> {
    let count = match source {
        Some(source) if !rt.has_index(source) => return rt.bytes_from(source),
        Some(count) => count.extract::<isize>(rt)?,
        None => 0,
    };
    let count = usize::try_from(count).map_err(|_| raise!(rt, ValueError, "negative count"))?;
    build_bytes(rt, Bytes::class(), count, &mut |_| {})
}

/// As [`contents`], where the source may also be text with an encoding.
#[cfg(feature = "full")]
fn encoded<'r>(rt: Rt<'r>, [source, encoding, errors]: [Option<&Value<'r>>; 3]) -> Result<Obj<'r, Bytes>> {
    if encoding.is_none() && (errors.is_none() || source.is_some_and(|source| source.as_str().is_some())) {
        return contents(rt, source);
    }
    let text = source.unwrap_or(Value::none()).extract(rt)?;
    rt.bytes_like(&Codec::new(rt, encoding, errors)?.encode(rt, text)?)
}

/// A `str` as it is, and on a host a bytes-like value as Latin-1 text.
#[cfg(feature = "full")]
fn as_text<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Obj<'r, crate::Str<'r>>> {
    if super::HOST && value.as_str().is_none() {
        return Bytes::decode(rt, value, Some(&crate::static_name!("latin1").value()), None)?.extract(rt);
    }
    value.extract(rt)
}

/// The bytes as an instance of exactly `class`.
fn recast<'r>(rt: Rt<'r>, class: &Type<'r>, bytes: Obj<'r, Bytes>) -> Result<Obj<'r, Bytes>> {
    if bytes.as_value().class() == class {
        return Ok(bytes);
    }
    build_bytes(rt, class, bytes.items().len(), &mut |out| copy(bytes.items(), out))
}

#[class(BYTES, name = "bytes", subclass, sequence)]
impl Bytes {
    #[cfg(feature = "full")]
    #[keywords]
    fn __new__<'r>(
        rt: Rt<'r>,
        cls: &Type<'r>,
        source: Option<&Value<'r>>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<Obj<'r, Bytes>> {
        if let (Some(source), None) = (source, encoding.or(errors))
            && let Some(own) = rt.call_special(source, crate::name!("__bytes__"), crate::Args::NONE)?
        {
            return recast(rt, cls, own.extract(rt)?);
        }
        recast(rt, cls, encoded(rt, [source, encoding, errors])?)
    }

    #[cfg(not(feature = "full"))]
    #[name = "__new__"]
    fn construct<'r>(rt: Rt<'r>, cls: &Type<'r>, source: Option<&Value<'r>>) -> Result<Obj<'r, Bytes>> {
        recast(rt, cls, contents(rt, source)?)
    }

    #[slots(Repr, Len..=Iter)]
    fn inspect<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::inspect(rt, this, slot)
    }

    #[slots(Add, Mul..=RMul, Lt..=Ge, Contains..=GetItem)]
    fn combine<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::combine(rt, this, other, slot)
    }

    fn __hash__(this: &[u8]) -> usize {
        crate::object::hash_bytes(this) as usize
    }

    #[cfg(feature = "full")]
    fn __buffer__<'r>(this: Obj<'r, Self>, _flags: Option<isize>) -> super::Buffer<'r> {
        super::Buffer::read_only(this)
    }

    #[cfg(feature = "full")]
    #[keywords]
    pub(super) fn decode<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        Codec::new(rt, encoding, errors)?.decode(rt, rt.bytes_like(this)?.items())
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn hex<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        sep: Option<&Value<'r>>,
        bytes_per_sep: Option<isize>,
    ) -> Result<Value<'r>> {
        let sep = sep.map(|sep| as_text(rt, sep)).transpose()?;
        hex::write(rt, rt.bytes_like(this)?.items(), sep.as_deref(), bytes_per_sep.unwrap_or(1))
    }

    #[cfg(feature = "full")]
    #[classmethod]
    fn fromhex<'r>(rt: Rt<'r>, cls: &Value<'r>, text: &Value<'r>) -> Result<Value<'r>> {
        rt.call(cls, crate::Args::one(&hex::read(rt, &*as_text(rt, text)?)?))
    }
}
