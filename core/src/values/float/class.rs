//! The class `float`.

use super::limbs::{self, Binary, rank};
use crate::values::int::{self, Int};
use crate::{Float, Slot, Value, class};
#[cfg(feature = "values")]
use {
    super::{arithmetic::binary, coerce, parse::parse},
    crate::values::{format, numeral},
    crate::{Class, Result, Rt, Str, Type, raise},
};

/// The value of a receiver, which is always a float.
fn number(this: &Value<'_>) -> f64 {
    this.as_float().unwrap_or_default()
}

#[class(FLOAT, name = "float", subclass)]
impl Float {
    #[cfg(feature = "values")]
    fn __new__<'r>(rt: Rt<'r>, cls: &Type<'r>, x: Option<&Value<'r>>) -> Result<Value<'r>> {
        let number = x.map_or(Ok(0.0), |x| construct(rt, x))?;
        if cls == Float::class() {
            rt.new_float(number)
        } else {
            Ok(rt.new_object_of(cls, Float(number))?.into())
        }
    }

    #[cfg(feature = "values")]
    #[slots(Add..=RMod, DivMod..=RDivMod)]
    fn arithmetic<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let (a, b) = slot.operands(this, other);
        binary(rt, slot.plain(), a, b)
    }

    #[cfg(feature = "values")]
    #[slots(Pow..=RPow)]
    fn pow<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        other: &Value<'r>,
        modulus: Option<&Value<'r>>,
        slot: Slot,
    ) -> Result<Value<'r>> {
        if modulus.is_some_and(|modulus| !modulus.is_none()) {
            return Err(raise!(
                rt,
                TypeError,
                "pow() 3rd argument not allowed unless all arguments are integers"
            ));
        }
        Self::arithmetic(rt, this, other, slot)
    }

    #[slots(Lt..=Ge)]
    fn compare<'r>(this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Value<'r> {
        let x = number(this);
        let order = match other.as_float() {
            Some(y) => (!y.is_nan()).then(|| rank(x).cmp(&rank(y))),
            None if let Some(y) = Int::of(other) => {
                let magnitudes = Binary::of_limbs(y.limbs()).compare(Binary::of_float(x));
                Some(if x.is_finite() { y.order(rank(x) < 0, magnitudes).reverse() } else { rank(x).cmp(&0) })
            }
            None => return Value::NOT_IMPLEMENTED,
        };
        Value::bool(order.filter(|_| !x.is_nan()).map_or(slot == Slot::Ne, |order| slot.accepts(order)))
    }

    fn __bool__(this: &Value<'_>) -> bool {
        rank(number(this)) != 0
    }

    fn __hash__(this: &Value<'_>) -> isize {
        let x = number(this);
        let Binary { mantissa, exponent } = Binary::of_float(x);
        match x.is_finite() {
            true => int::hash(x.is_sign_negative(), &limbs::from_u64(mantissa), exponent),
            false if x.is_nan() => (this.id() >> 4) as isize,
            false => int::hash(x.is_sign_negative(), &[314_159], 0),
        }
    }

    #[cfg(feature = "values")]
    #[slots(Neg..=Abs, Int..=Float, Repr)]
    fn unary<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let x = number(this);
        match slot {
            Slot::Int => int::from_f64(rt, x),
            Slot::Repr => format::float_repr(rt, x),
            Slot::Neg => rt.new_float(-x),
            Slot::Abs => rt.new_float(x.abs()),
            _ => rt.new_float(x),
        }
    }

    #[cfg(feature = "values")]
    fn __format__<'r>(rt: Rt<'r>, this: &Value<'r>, spec: &Str<'r>) -> Result<Value<'r>> {
        format::standard(rt, this, spec)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn real(this: &Value<'_>) -> f64 {
        number(this)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn imag() -> f64 {
        0.0
    }

    #[cfg(feature = "full")]
    fn conjugate(this: &Value<'_>) -> f64 {
        number(this)
    }

    #[cfg(feature = "full")]
    fn is_integer(this: &Value<'_>) -> bool {
        let x = number(this);
        rank(x - libm::floor(x)) == 0
    }

    #[cfg(feature = "full")]
    fn as_integer_ratio<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let (mut x, mut doublings) = (number(this), 0);
        while x.is_finite() && rank(x) != rank(libm::floor(x)) {
            (x, doublings) = (x + x, doublings + 1);
        }
        let denominator = int::binary(rt, Slot::LShift, &Value::int(1), &Value::int(doublings))?;
        rt.new_tuple(&[int::from_f64(rt, x)?, denominator])
    }
}

/// The value of `float(x)`.
#[cfg(feature = "values")]
fn construct<'r>(rt: Rt<'r>, x: &Value<'r>) -> Result<f64> {
    if limbs::HOST
        && let Some(number) = x.as_isize()
    {
        return Ok(number as f64);
    }
    if x.as_exact_str().is_none()
        && let Some(number) = coerce(rt, x)?
    {
        return Ok(number);
    }
    let number = parse(rt, numeral::contents(&numeral::ascii(rt, x, "float")?))?;
    number.ok_or_else(|| raise!(rt, ValueError, "could not convert string to float: {r}", x))
}
