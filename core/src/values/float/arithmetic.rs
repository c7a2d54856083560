//! The binary operators of `float`.

use super::limbs::rank;
use crate::values::int::{Int, division_by_zero};
use crate::{Result, Rt, Slot, Value, raise};

/// Applies `float`'s operator for a slot of `Add..=DivMod` that is not reflected.
///
/// Gives `NotImplemented` unless each operand is a float or an integer. Overrides in subclasses are not
/// consulted, so a VM can call this directly for exact numbers.
pub fn binary<'r>(rt: Rt<'r>, slot: Slot, a: &Value<'r>, b: &Value<'r>) -> Result<Value<'r>> {
    let (Some(x), Some(y)) = (operand(rt, a)?, operand(rt, b)?) else { return Ok(Value::NOT_IMPLEMENTED) };
    rt.new_float(match slot {
        Slot::Add => x + y,
        Slot::Sub => x - y,
        Slot::Mul => x * y,
        Slot::Pow => power(rt, x, y)?,
        Slot::TrueDiv | Slot::FloorDiv | Slot::Mod | Slot::DivMod if rank(y) == 0 => {
            return Err(division_by_zero(rt));
        }
        Slot::TrueDiv => x / y,
        Slot::FloorDiv | Slot::Mod | Slot::DivMod => match (slot, floor_divide(x, y)) {
            (Slot::FloorDiv, (quotient, _)) => quotient,
            (Slot::Mod, (_, rest)) => rest,
            (_, (quotient, rest)) => return rt.new_tuple(&[rt.new_float(quotient)?, rt.new_float(rest)?]),
        },
        _ => return Ok(Value::NOT_IMPLEMENTED),
    })
}

/// The value of a float or an integer.
#[inline]
fn operand<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Option<f64>> {
    match value.as_isize().map(|number| number as f64).or_else(|| value.as_float()) {
        None => Int::of(value).map(|int| int.to_f64(rt)).transpose(),
        number => Ok(number),
    }
}

/// The floored quotient, and the remainder that has the divisor's sign.
#[cfg_attr(target_pointer_width = "64", inline(always))]
fn floor_divide(x: f64, y: f64) -> (f64, f64) {
    let mut rest = fmod(x, y);
    // The remainder is exact, so this is within rounding of a whole number.
    let mut ratio = (x - rest) / y;
    if rank(rest) == 0 {
        rest = rest.copysign(y);
    } else if rest.is_sign_negative() != y.is_sign_negative() {
        (rest, ratio) = (rest + y, ratio - 1.0);
    }
    if rank(ratio) == 0 {
        return (ratio.copysign(x / y), rest);
    }
    let floor = libm::floor(ratio);
    (if rank(ratio - floor) > rank(0.5) { floor + 1.0 } else { floor }, rest)
}

core::cfg_select! {
    any(unix, windows) => {
        // CPython calls the system's `pow`, and no other agrees with it in the last bit of every result.
        // SAFETY: these are the signatures that C gives them, and both are defined for all arguments.
        #[cfg_attr(unix, link(name = "m"))]
        unsafe extern "C" {
            safe fn pow(x: f64, y: f64) -> f64;
            safe fn fmod(x: f64, y: f64) -> f64;
        }
    }
    _ => {
        use super::compact::{fmod, pow};
    }
}

fn power(rt: Rt<'_>, x: f64, y: f64) -> Result<f64> {
    let result = pow(x, y);
    if result.is_finite() || !x.is_finite() || !y.is_finite() {
        Ok(result)
    } else if rank(x) == 0 {
        Err(raise!(rt, ZeroDivisionError, "zero to a negative power"))
    } else if result.is_nan() {
        Err(raise!(rt, ValueError, "negative number cannot be raised to a fractional power"))
    } else {
        Err(raise!(rt, OverflowError, "Numerical result out of range"))
    }
}
