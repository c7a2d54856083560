//! `int.to_bytes` and `int.from_bytes`.

use super::convert::narrow;
use super::limbs::{self, BITS, HOST, Limb};
use super::view::{build, zeros};
use crate::{Bytes, Class, Result, Rt, Str, Value, raise};

const BYTES: usize = BITS / 8;

/// Whether `byteorder` puts the most significant byte first.
pub(super) fn is_big_endian<'r>(rt: Rt<'r>, byteorder: Option<&Value<'r>>) -> Result<bool> {
    let Some(byteorder) = byteorder else { return Ok(true) };
    match byteorder.extract::<&Str>(rt)?.as_bytes() {
        name if name == b"big" || name == b"little" => Ok(name.len() == 3),
        _ => Err(raise!(rt, ValueError, "byteorder must be either 'little' or 'big'")),
    }
}

pub(super) fn to_bytes<'r>(
    rt: Rt<'r>,
    value: &Value<'r>,
    len: isize,
    big: bool,
    signed: bool,
) -> Result<Value<'r>> {
    let Ok(len) = usize::try_from(len) else {
        return Err(raise!(rt, ValueError, "length argument must be non-negative"));
    };
    let mut limbs = zeros(rt, len.div_ceil(BYTES))?;
    narrow(rt, value, &mut limbs, len.saturating_mul(8), signed)?;
    let mut bytes = rt.new_with_items(Bytes::class(), Bytes, len)?;
    let out = bytes.items_mut();
    for (bytes, limb) in out.chunks_mut(BYTES).zip(limbs.iter()) {
        match bytes.first_chunk_mut() {
            Some(whole) if HOST => *whole = limb.to_le_bytes(),
            _ => bytes.iter_mut().zip(limb.to_le_bytes()).for_each(|(to, from)| *to = from),
        }
    }
    if big {
        out.reverse();
    }
    Ok(bytes.finish().into())
}

pub(super) fn from_bytes<'r>(rt: Rt<'r>, source: &Value<'r>, big: bool, signed: bool) -> Result<Value<'r>> {
    let source = rt.bytes_from(source)?;
    let bytes = source.items();
    let negative = signed && if big { bytes.first() } else { bytes.last() }.is_some_and(|&top| top >= 0x80);
    build(rt, bytes.len() / BYTES + 1, &mut |out| {
        // The magnitude of a negative number is its complement plus one.
        let (mut rest, sign) = (bytes, if negative { u8::MAX } else { 0 });
        for limb in out.iter_mut() {
            let count = rest.len().min(BYTES);
            let (front, back) = limbs::split(rest, if big { rest.len() - count } else { count });
            let piece;
            (piece, rest) = if big { (back, front) } else { (front, back) };
            let mut word = [sign; BYTES];
            match piece.first_chunk() {
                Some(whole) if HOST => word = *whole,
                _ => {
                    let place = limbs::split_mut(&mut word, if big { BYTES - count } else { 0 }).1;
                    place.iter_mut().zip(piece).for_each(|(to, from)| *to = *from);
                }
            }
            let word = if big { Limb::from_be_bytes(word) } else { Limb::from_le_bytes(word) };
            *limb = if negative { !word } else { word };
        }
        limbs::add(out, &[negative.into()]);
        negative
    })
}
