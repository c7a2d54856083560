//! Conversion between `int` and Rust's number types.

use super::limbs::{self, BITS, HOST, Limb};
use super::view::{Int, from_limbs};
use crate::{FromValue, IntoValue, Result, Rt, Value, raise};

/// The low 64 bits of an integer, or of anything with `__index__`, in two's complement: what a C cast keeps.
///
/// ```
/// # use tintype_core::{*, values::int};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// assert_eq!(int::wrapping_u64(rt, &Value::int(-1))?, u64::MAX);
/// assert_eq!(int::wrapping_u64(rt, &Value::new(rt, (1_u128 << 64) + 5)?)?, 5);
/// # Ok(()) }).unwrap();
/// ```
#[cfg_attr(target_pointer_width = "64", inline)]
pub fn wrapping_u64<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<u64> {
    match value.as_parts() {
        Some((negative, low)) => Ok(low as u64 | if negative { !(Limb::MAX as u64) } else { 0 }),
        None => wrap_object(rt, value),
    }
}

#[inline(never)]
fn wrap_object<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<u64> {
    Ok(Int::known(&rt.index(value)?).wrapping_u64())
}

/// Writes `value` to `out` in two's complement, or raises `OverflowError` if it does not fit in `bits`.
#[inline(never)]
pub(super) fn narrow<'r>(
    rt: Rt<'r>,
    value: &Value<'r>,
    out: &mut [Limb],
    bits: usize,
    signed: bool,
) -> Result<()> {
    let value = rt.index(value)?;
    let int = Int::known(&value);
    if int.negative && !signed {
        return Err(raise!(rt, OverflowError, "can't convert negative int to unsigned"));
    }
    // A sign takes one more bit, but for zero and for minus a power of two.
    let length = int.bit_length();
    let sign = signed && length > 0 && (!int.negative || limbs::any_below(int.limbs(), length - 1));
    if length + usize::from(sign) > bits {
        return Err(raise!(rt, OverflowError, "int too big to convert"));
    }
    limbs::copy(out, int.limbs());
    if int.negative {
        limbs::negate(out);
    }
    Ok(())
}

/// [`narrow`] for a type no wider than a word, whose values run from `least` to `most`.
#[inline(never)]
fn narrow_word<'r>(rt: Rt<'r>, value: &Value<'r>, least: isize, most: usize) -> Result<Limb> {
    match value.as_parts() {
        Some((false, low)) if low <= most => Ok(low),
        _ => {
            let (mut out, signed) = ([0], least < 0);
            narrow(rt, value, &mut out, BITS - most.leading_zeros() as usize + usize::from(signed), signed)?;
            Ok(out[0])
        }
    }
}

macro_rules! from_value {
    ($($type:ty),*) => {$(
        impl<'r> FromValue<'_, 'r> for $type {
            #[inline]
            fn from_value(rt: Rt<'r>, value: &Value<'r>) -> Result<Self> {
                if HOST && let Some(Ok(number)) = value.as_isize().map(Self::try_from) {
                    return Ok(number);
                }
                if Self::BITS <= Limb::BITS {
                    return Ok(narrow_word(rt, value, Self::MIN as isize, Self::MAX as usize)? as Self);
                }
                let mut out = [0; (Self::BITS as usize).div_ceil(BITS)];
                narrow(rt, value, &mut out, Self::BITS as usize, Self::MIN != 0)?;
                Ok(out.iter().rfold(0, |high: Self, &low| high.wrapping_shl(Limb::BITS) | low as Self))
            }
        }
    )*};
}
from_value!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128);

macro_rules! into_value {
    ($($type:ty),* => |$number:ident| $parts:expr) => {$(
        impl<'r> IntoValue<'r> for $type {
            #[inline]
            fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
                let $number = self;
                let (negative, magnitude) = $parts;
                if Self::BITS <= Limb::BITS {
                    return Ok(Value::from_parts(negative, self as Limb));
                }
                let mut limbs = [0; (Self::BITS as usize).div_ceil(BITS)];
                for (index, limb) in limbs.iter_mut().enumerate() {
                    *limb = (magnitude >> (index * BITS)) as Limb;
                }
                from_limbs(rt, negative, &limbs)
            }
        }
    )*};
}
into_value!(u8, u16, u32, u64, u128 => |number| (false, number));
into_value!(i8, i16, i32, i64, i128 => |number| (number < 0, number.unsigned_abs()));

/// `int(x)`, which rounds towards zero.
#[cfg(feature = "values")]
pub(crate) fn from_f64(rt: Rt<'_>, x: f64) -> Result<Value<'_>> {
    if HOST && x.abs() < isize::MAX as f64 {
        return Ok(Value::int(x as isize));
    }
    if x.is_nan() {
        return Err(raise!(rt, ValueError, "cannot convert float NaN to integer"));
    }
    if x.is_infinite() {
        return Err(raise!(rt, OverflowError, "cannot convert float infinity to integer"));
    }
    let limbs::Binary { mantissa, exponent } = limbs::Binary::of_float(x);
    super::view::build(rt, (exponent.max(0) as usize + 53).div_ceil(BITS), &mut |out| {
        limbs::shift(out, &limbs::from_u64(mantissa), exponent);
        x.is_sign_negative()
    })
}
