//! `float`: IEEE 754 doubles, whose text is exact in both directions on every target.
//!
//! `f32` and `f64` convert with [`Value::new`] and [`Value::extract`], which also takes integers and objects
//! with `__float__` or `__index__`. This module adds what a compiler or a VM needs besides.

mod arithmetic;
mod class;
#[cfg(not(any(unix, windows)))]
mod compact;
#[cfg(feature = "values")]
pub(crate) mod digits;
mod parse;
#[cfg(all(feature = "values", target_pointer_width = "64"))]
pub(crate) mod quick;

pub use arithmetic::binary;
pub use class::FLOAT;
pub use parse::parse;

use super::int::{Int, limbs};
use crate::{Args, FromValue, IntoValue, Result, Rt, Slot, Value, raise};

/// What `__float__` or else `__index__` gives, if `value` has either.
fn coerce<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Option<f64>> {
    match rt.call_slot(value, Slot::Float, Args::NONE)?.into_option() {
        Some(result) => result.as_float().map(Some).ok_or_else(|| rt.wrong_result(Slot::Float, &result)),
        None if rt.has_index(value) => Int::known(&rt.index(value)?).to_f64(rt).map(Some),
        None => Ok(None),
    }
}

impl<'r> FromValue<'_, 'r> for f64 {
    fn from_value(rt: Rt<'r>, value: &Value<'r>) -> Result<Self> {
        match value.as_float() {
            Some(number) => Ok(number),
            None => {
                coerce(rt, value)?.ok_or_else(|| raise!(rt, TypeError, "must be real number, not {t}", value))
            }
        }
    }
}

/// A finite number that is too large for an `f32` raises `OverflowError`.
impl<'r> FromValue<'_, 'r> for f32 {
    fn from_value(rt: Rt<'r>, value: &Value<'r>) -> Result<Self> {
        match f64::from_value(rt, value)? {
            wide if wide.is_finite() && (wide as f32).is_infinite() => {
                Err(raise!(rt, OverflowError, "float too large to convert"))
            }
            wide => Ok(wide as f32),
        }
    }
}

impl<'r> IntoValue<'r> for f64 {
    #[inline]
    fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.new_float(self)
    }
}

impl<'r> IntoValue<'r> for f32 {
    #[inline]
    fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.new_float(self.into())
    }
}
