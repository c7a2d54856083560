//! `int.to_bytes` and `int.from_bytes`.

use super::convert::narrow;
use super::limbs::{self, BITS, Limb};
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
    for (index, byte) in bytes.items_mut().iter_mut().enumerate() {
        let place = if big { len - 1 - index } else { index };
        *byte = (limbs::limb_at(&limbs, place / BYTES) >> (place % BYTES * 8)) as u8;
    }
    Ok(bytes.finish().into())
}

pub(super) fn from_bytes<'r>(rt: Rt<'r>, source: &Value<'r>, big: bool, signed: bool) -> Result<Value<'r>> {
    let source = rt.bytes_from(source)?;
    let bytes = source.items();
    let negative = signed && if big { bytes.first() } else { bytes.last() }.is_some_and(|&top| top >= 0x80);
    build(rt, bytes.len() / BYTES + 1, &mut |out| {
        // The magnitude of a negative number is its complement plus one.
        for (index, &byte) in bytes.iter().enumerate() {
            let place = if big { bytes.len() - 1 - index } else { index };
            if let Some(limb) = out.get_mut(place / BYTES) {
                *limb |= Limb::from(if negative { !byte } else { byte }) << (place % BYTES * 8);
            }
        }
        limbs::add(out, &[negative.into()]);
        negative
    })
}
