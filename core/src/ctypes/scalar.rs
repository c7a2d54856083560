//! Converts between Python values and the bits of C scalars.

use super::device::Access;
use super::layout::{Bits, Scalar};
use crate::values::int::wrapping_u64;
use crate::{Result, Rt, Trace, Value, raise};
#[cfg(feature = "full")]
use {
    super::{CData, address::Address, text},
    crate::Bytes,
};

/// A scalar as C holds it.
#[derive(Trace, Clone)]
pub struct Encoded<'r> {
    /// An integer's two's complement, a float's bits, or an address. A `long double` is held as a `double`.
    pub bits: u64,
    /// What must stay alive for as long as an address is in use.
    pub keep: Option<Value<'r>>,
}

impl Encoded<'_> {
    /// Bits that keep nothing alive.
    pub const fn plain(bits: u64) -> Self {
        Encoded { bits, keep: None }
    }
}

impl Scalar {
    /// Converts a value as an assignment does. Integers wrap.
    pub fn encode<'r>(self, rt: Rt<'r>, value: &Value<'r>) -> Result<Encoded<'r>> {
        let bits = match self {
            #[cfg(feature = "full")]
            Scalar::Bool => rt.truth(value)?.into(),
            #[cfg(feature = "full")]
            Scalar::Float => (value.extract::<f64>(rt)? as f32).to_bits().into(),
            #[cfg(feature = "full")]
            Scalar::Double | Scalar::LongDouble => value.extract::<f64>(rt)?.to_bits(),
            #[cfg(feature = "full")]
            Scalar::Char | Scalar::WChar => text::encode_character(rt, self, value)?.into(),
            #[cfg(feature = "full")]
            Scalar::Object => return Ok(Encoded { bits: value.id() as u64, keep: Some(value.clone()) }),
            #[cfg(feature = "full")]
            Scalar::CharP | Scalar::WCharP | Scalar::VoidP if !value.is_int() => {
                let target = match (self, value.downcast::<Bytes>(), value.as_str()) {
                    _ if value.is_none() => return Ok(Encoded::plain(0)),
                    (Scalar::CharP, Some(bytes), _) => CData::over_bytes(rt, bytes)?,
                    (Scalar::WCharP, _, Some(_)) => text::wide_copy(rt, value)?,
                    _ => return Err(super::access::incompatible(rt, value, self.class(rt))),
                };
                return Encoded::address_of(rt, &target);
            }
            _ => wrapping_u64(rt, value)?,
        };
        Ok(Encoded::plain(bits))
    }

    /// The value of a whole scalar. Bits above the type's size are ignored.
    pub fn decode<'r>(self, rt: Rt<'r>, encoded: Encoded<'r>) -> Result<Value<'r>> {
        self.decode_bits(rt, Bits::whole(super::abi(rt).shape(self).size.min(8), false), encoded)
    }

    pub(super) fn decode_bits<'r>(self, rt: Rt<'r>, field: Bits, encoded: Encoded<'r>) -> Result<Value<'r>> {
        let bits = encoded.bits & field.mask();
        match self {
            #[cfg(feature = "full")]
            Scalar::Bool => Ok(Value::bool(bits != 0)),
            #[cfg(feature = "full")]
            Scalar::Float => rt.new_float(f32::from_bits(bits as u32).into()),
            #[cfg(feature = "full")]
            Scalar::Double | Scalar::LongDouble => rt.new_float(f64::from_bits(bits)),
            #[cfg(feature = "full")]
            Scalar::Char => rt.new_bytes(&[bits as u8]),
            #[cfg(feature = "full")]
            Scalar::WChar => text::decode_character(rt, bits as u32),
            #[cfg(feature = "full")]
            Scalar::Object => {
                let object = encoded.keep.filter(|kept| kept.id() as u64 & field.mask() == bits);
                object.ok_or_else(|| raise!(rt, ValueError, "PyObject is NULL, or was not stored as one"))
            }
            #[cfg(feature = "full")]
            Scalar::CharP | Scalar::WCharP | Scalar::VoidP if bits == 0 => Ok(Value::NONE),
            #[cfg(feature = "full")]
            Scalar::CharP | Scalar::WCharP => {
                super::require_native_abi(rt)?;
                let address = Address::resolve(rt, &encoded)?;
                text::read_terminated(rt, address.position(), self == Scalar::WCharP, usize::MAX)
            }
            _ if self.is_signed() => Value::new(rt, field.sign_extend(bits)),
            _ => Value::new(rt, bits),
        }
    }
}

impl<'r> Access<'_, 'r> {
    /// The bits of `value` as this member. What does not fit raises `ValueError`, where RAM would truncate.
    pub fn encode(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<u64> {
        if !self.scalar.is_integer() && !value.is_int() || self.scalar.is_float() {
            // Nothing on a device could keep a string alive.
            return match self.scalar.encode(rt, value)? {
                Encoded { bits, keep: None } if self.scalar != Scalar::Bool => Ok(bits),
                _ => Err(raise!(rt, TypeError, "a register cannot hold a '{t}' object", value)),
            };
        }
        let number = rt.index(value)?;
        let bits = wrapping_u64(rt, &number)? & self.bits.mask();
        let integer = if self.scalar.is_signed() { Scalar::Int } else { Scalar::UInt };
        if !rt.equal(&integer.decode_bits(rt, self.bits, Encoded::plain(bits))?, &number)? {
            return Err(raise!(rt, ValueError, "{} does not fit in {} bits", number, self.bits.width));
        }
        Ok(bits)
    }
}
