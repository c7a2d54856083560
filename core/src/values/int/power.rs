//! Powers of integers, modular powers and modular inverses.

use super::arithmetic::binary;
use super::limbs::{self, HOST};
use super::view::Int;
use crate::values::float;
use crate::{Result, Rt, Slot, Value, Vec, raise};

/// `pow(base, exponent, modulus)`, where the modulus may be `None`; `NotImplemented` for other than integers.
pub(crate) fn power<'r>(
    rt: Rt<'r>,
    base: &Value<'r>,
    exponent: &Value<'r>,
    modulus: &Value<'r>,
) -> Result<Value<'r>> {
    let (Some(x), Some(y)) = (Int::of(base), Int::of(exponent)) else { return Ok(Value::NOT_IMPLEMENTED) };
    if !modulus.is_none() {
        return match Int::of(modulus) {
            None => Ok(Value::NOT_IMPLEMENTED),
            Some(m) if m.is_zero() => Err(raise!(rt, ValueError, "pow() 3rd argument cannot be 0")),
            Some(_) if y.negative && !cfg!(feature = "full") => Ok(Value::NOT_IMPLEMENTED),
            Some(_) if y.negative => repeat(rt, &inverse(rt, base, modulus)?, &y, modulus),
            Some(_) => repeat(rt, &binary(rt, Slot::Mod, base, modulus)?, &y, modulus),
        };
    }
    if y.negative {
        return float::binary(rt, Slot::Pow, base, exponent);
    }
    let count = exponent.clamped_int().unwrap_or_default().0 as usize;
    if HOST && let Some(result) = base.as_isize().and_then(|base| base.checked_pow(count.try_into().ok()?)) {
        return Ok(Value::int(result));
    }
    // Asking for the result's room first turns a hopeless power into a prompt `MemoryError`.
    let bits = x.bit_length().saturating_sub(1).saturating_mul(count);
    if bits > 8192 {
        Vec::<u8>::with_capacity(rt, bits / 8)?;
    }
    if HOST && !x.negative && !x.is_zero() && !limbs::any_below(x.limbs(), x.bit_length() - 1) {
        return binary(rt, Slot::LShift, &Value::int(1), &Value::word(bits));
    }
    repeat(rt, base, &y, modulus)
}

/// Squares and multiplies along the bits of the exponent's magnitude.
fn repeat<'r>(rt: Rt<'r>, base: &Value<'r>, exponent: &Int<'_>, modulus: &Value<'r>) -> Result<Value<'r>> {
    let times = |a: &Value<'r>, b: &Value<'r>| {
        let product = binary(rt, Slot::Mul, a, b)?;
        if modulus.is_none() { Ok(product) } else { binary(rt, Slot::Mod, &product, modulus) }
    };
    let mut result = Value::int(1);
    // There is always one round, so that an exponent of zero is reduced too.
    for bit in (0..exponent.bit_length().max(1)).rev() {
        if Int::known(&result).limbs().len() > 64 { rt.poll() } else { rt.tick() }?;
        result = times(&result, &result)?;
        if limbs::bits_at(exponent.limbs(), bit) & 1 != 0 {
            result = times(&result, base)?;
        }
    }
    Ok(result)
}

/// Euclid's algorithm, which keeps `factor * base` congruent to `rest` for the last two remainders.
fn inverse<'r>(rt: Rt<'r>, base: &Value<'r>, modulus: &Value<'r>) -> Result<Value<'r>> {
    let (mut rests, mut factors) = ([base.clone(), modulus.clone()], [Value::int(1), Value::int(0)]);
    while !Int::known(&rests[1]).is_zero() {
        rt.tick()?;
        let quotient = binary(rt, Slot::FloorDiv, &rests[0], &rests[1])?;
        for [old, new] in [&mut rests, &mut factors] {
            *old = binary(rt, Slot::Sub, old, &binary(rt, Slot::Mul, &quotient, new)?)?;
            core::mem::swap(old, new);
        }
    }
    if !matches!(Int::known(&rests[0]).limbs(), [1]) {
        return Err(raise!(rt, ValueError, "base is not invertible for the given modulus"));
    }
    // The last remainder is one with the sign of the modulus.
    binary(rt, Slot::Mul, &factors[0], &rests[0])
}
