//! The classes `int` and `bool`.

#[cfg(feature = "full")]
use super::bytes;
use super::text::{Base, to_text};
use super::view::{Int, hash, small};
use crate::{BigInt, Bool, HasClass, Result, Rt, Slot, StaticType, Value, class};
#[cfg(feature = "values")]
use {
    super::{arithmetic::binary, parse::parse, power::power, view::allocate},
    crate::values::{format, numeral},
    crate::{Args, Class, Str, Type, raise},
};

#[class(INT, name = "int", subclass)]
impl BigInt {
    #[cfg(feature = "values")]
    #[keywords(positional_only = 1)]
    fn __new__<'r>(
        rt: Rt<'r>,
        cls: &Type<'r>,
        x: Option<&Value<'r>>,
        base: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let number = match (x, base) {
            (Some(x), None)
                if super::limbs::HOST
                    && let Some(x) = x.as_exact_float() =>
            {
                super::from_f64(rt, x)?
            }
            (None, None) => Value::int(0),
            (None, Some(_)) => return Err(raise!(rt, TypeError, "int() missing string argument")),
            (Some(x), _) => construct(rt, x, base)?,
        };
        if number.class() == cls && cls == BigInt::class() {
            return Ok(number);
        }
        let int = Int::known(&number);
        if cls == BigInt::class() { int.to_value(rt) } else { allocate(rt, cls, int.negative, int.limbs()) }
    }

    #[cfg(feature = "values")]
    #[slots(Add..=RMod, DivMod..=ROr)]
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
        let (a, b) = slot.operands(this, other);
        power(rt, a, b, modulus.unwrap_or(Value::none()))
    }

    #[slots(Lt..=Ge)]
    fn compare<'r>(this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Value<'r> {
        Value::bool(slot.accepts(match (small(this), small(other)) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ if let Some(other) = Int::of(other) => Int::known(this).compare(&other),
            _ => return Value::NOT_IMPLEMENTED,
        }))
    }

    #[slots(Bool, Hash..=Repr)]
    fn describe<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let int = Int::known(this);
        match slot {
            Slot::Bool => Ok(Value::bool(!int.is_zero())),
            Slot::Hash => Ok(Value::int(hash(int.negative, int.limbs(), 0))),
            _ => to_text(rt, this, Base::Decimal),
        }
    }

    #[cfg(feature = "values")]
    #[slots(Neg..=Invert, Int..=Index)]
    fn unary<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let int = Int::known(this);
        match slot {
            Slot::Float => rt.new_float(int.to_f64(rt)?),
            Slot::Invert => binary(rt, Slot::Sub, &Value::int(-1), this),
            _ if slot == Slot::Neg || slot == Slot::Abs && int.negative => {
                binary(rt, Slot::Sub, &Value::int(0), this)
            }
            _ if this.class() == BigInt::class() => Ok(this.clone()),
            _ => int.to_value(rt),
        }
    }

    #[cfg(feature = "values")]
    fn __format__<'r>(rt: Rt<'r>, this: &Value<'r>, spec: &Str<'r>) -> Result<Value<'r>> {
        format::standard(rt, this, spec)
    }

    #[cfg(feature = "values")]
    fn bit_length(this: &Value<'_>) -> usize {
        Int::known(this).bit_length()
    }

    #[cfg(feature = "full")]
    #[keywords(keyword_only = 1)]
    fn to_bytes<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        length: Option<&Value<'r>>,
        byteorder: Option<&Value<'r>>,
        signed: Option<bool>,
    ) -> Result<Value<'r>> {
        let length = length.map_or(Ok(1), |length| length.extract(rt))?;
        bytes::to_bytes(rt, this, length, bytes::is_big_endian(rt, byteorder)?, signed == Some(true))
    }

    #[cfg(feature = "full")]
    #[classmethod]
    #[keywords(keyword_only = 1)]
    fn from_bytes<'r>(
        rt: Rt<'r>,
        cls: &Value<'r>,
        bytes: &Value<'r>,
        byteorder: Option<&Value<'r>>,
        signed: Option<bool>,
    ) -> Result<Value<'r>> {
        let number =
            bytes::from_bytes(rt, bytes, bytes::is_big_endian(rt, byteorder)?, signed == Some(true))?;
        if cls.is(&INT.value()) { Ok(number) } else { rt.call(cls, Args::one(&number)) }
    }

    #[cfg(feature = "full")]
    fn bit_count(this: &Value<'_>) -> usize {
        Int::known(this).limbs().iter().map(|limb| limb.count_ones() as usize).sum()
    }

    #[cfg(feature = "full")]
    fn conjugate<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        Int::known(this).to_value(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn real<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        Self::conjugate(rt, this)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn imag() -> usize {
        0
    }

    #[cfg(feature = "full")]
    #[getter]
    fn numerator<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        Self::conjugate(rt, this)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn denominator() -> usize {
        1
    }

    #[cfg(feature = "full")]
    fn is_integer() -> bool {
        true
    }

    #[cfg(feature = "full")]
    fn as_integer_ratio<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        rt.new_tuple(&[Self::conjugate(rt, this)?, Value::int(1)])
    }
}

/// What `int(x, base)` gives, but perhaps as an instance of a subclass.
#[cfg(feature = "values")]
fn construct<'r>(rt: Rt<'r>, x: &Value<'r>, base: Option<&Value<'r>>) -> Result<Value<'r>> {
    let base = match base.map(|base| rt.index_isize(base, None)).transpose()? {
        Some(base @ (0 | 2..=36)) => base as u8,
        Some(_) => return Err(raise!(rt, ValueError, "int() base must be >= 2 and <= 36, or 0")),
        None if x.as_exact_str().is_some() => 10,
        None => match rt.call_slot(x, Slot::Int, Args::NONE)?.into_option() {
            Some(number) if number.is_int() => return Ok(number),
            Some(other) => return Err(rt.wrong_result(Slot::Int, &other)),
            None if rt.has_index(x) => return rt.index(x),
            None => 10,
        },
    };
    let text = numeral::ascii(rt, x, "int")?;
    let number = parse(rt, numeral::contents(&text), base)?;
    number.ok_or_else(|| raise!(rt, ValueError, "invalid literal for int() with base {}: {r}", base, x))
}

#[class(BOOL, name = "bool", base = INT)]
impl Bool {
    #[cfg(feature = "values")]
    fn __new__(truth: Option<bool>) -> bool {
        truth == Some(true)
    }

    #[cfg(feature = "values")]
    #[slots(And..=ROr)]
    fn logic<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let result = binary(rt, slot.plain(), this, other)?;
        Ok(if other.as_bool().is_some() { Value::bool(result.as_isize() == Some(1)) } else { result })
    }

    fn __repr__<'r>(this: &Value<'r>) -> &'r crate::Str<'r> {
        if this.as_bool() == Some(true) { crate::name!("True") } else { crate::name!("False") }
    }
}

impl HasClass for Bool {
    const CLASS: *const StaticType = &raw const BOOL;
}
