//! Integers as text.

use super::limbs::{self, Limb, split, split_mut};
use super::view::{Int, zeros};
use crate::{Raised, Result, Rt, Value, Vec, raise};

/// The most digits that are converted in a base that is not a power of two, as in CPython.
pub(super) const MOST_DIGITS: usize = 4300;

pub(super) fn too_many_digits(rt: Rt<'_>) -> Raised {
    raise!(rt, ValueError, "Exceeds the limit (4300 digits) for integer string conversion")
}

/// A base in which integers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// As `bin` does.
    Binary = 1,
    /// As `oct` does.
    Octal = 3,
    /// As `repr` does.
    Decimal = 0,
    /// As `hex` does.
    Hexadecimal = 4,
}

impl Base {
    pub(crate) fn prefix(self) -> &'static [u8] {
        match self {
            Base::Binary => b"0b",
            Base::Octal => b"0o",
            Base::Decimal => b"",
            Base::Hexadecimal => b"0x",
        }
    }
}

/// The text of an integer, or of anything with `__index__`, with its sign and the base's prefix.
///
/// ```
/// # use tintype_core::{*, values::int};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let text = int::to_text(rt, &Value::int(-255), int::Base::Hexadecimal)?;
/// assert_eq!(text.extract::<&str>(rt)?, "-0xff");
/// # Ok(()) }).unwrap();
/// ```
pub fn to_text<'r>(rt: Rt<'r>, value: &Value<'r>, base: Base) -> Result<Value<'r>> {
    let Some(int) = Int::of(value) else { return to_text(rt, &rt.index(value)?, base) };
    with_digits(rt, &int, base, &mut |text, start| {
        let mut start = start.saturating_sub(base.prefix().len());
        split_mut(text, start).1.iter_mut().zip(base.prefix()).for_each(|(to, from)| *to = *from);
        if int.negative
            && let Some(sign) = split_mut(text, start).0.last_mut()
        {
            (*sign, start) = (b'-', start - 1);
        }
        rt.new_str(split(text, start).1)
    })
}

/// What is done with a buffer that holds digits from the given position on, after three spare bytes or more.
type Finish<'a, 'r> = &'a mut dyn FnMut(&mut [u8], usize) -> Result<Value<'r>>;

/// Lends the digits of the magnitude to `finish`.
#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(crate) fn with_digits<'r>(
    rt: Rt<'r>,
    int: &Int<'_>,
    base: Base,
    finish: Finish<'_, 'r>,
) -> Result<Value<'r>> {
    const SPARE: usize = 3;
    let bits = int.bit_length();
    let count = match bits.checked_div(base as usize) {
        Some(count) => count + 1,
        // 1,234 / 4,096 is a little above log10(2).
        None if bits < 4 * MOST_DIGITS => bits * 1234 / 4096 + 1,
        None => return Err(too_many_digits(rt)),
    };
    let mut stack = [0; 64];
    let mut heap: Vec<u8>;
    let text = match stack.get_mut(..SPARE + count) {
        Some(text) if limbs::HOST => text,
        _ => {
            heap = zeros(rt, SPARE + count)?;
            &mut heap
        }
    };
    let mut digits = split_mut(text, SPARE).1;
    match base {
        Base::Decimal if let [] | [_] = int.limbs() => {
            limbs::write_word(digits, limbs::limb_at(int.limbs(), 0))
        }
        Base::Decimal => write_decimal(rt, digits, int.limbs())?,
        _ => limbs::write_binary(digits, int.limbs(), base as usize),
    }
    while let [b'0', _, ..] = digits {
        digits = split_mut(digits, 1).1;
    }
    if base == Base::Decimal && digits.len() > MOST_DIGITS {
        return Err(too_many_digits(rt));
    }
    let start = SPARE + count - digits.len();
    finish(text, start)
}

/// Fills `out` with digits. A host halves a long number first, so the recursion is logarithmic.
fn write_decimal(rt: Rt<'_>, out: &mut [u8], magnitude: &[Limb]) -> Result<()> {
    #[cfg(feature = "values")]
    if limbs::HOST && out.len() > 32 * limbs::DECIMAL_DIGITS {
        use super::{arithmetic::binary, view::from_limbs};
        let (high, low) = split_mut(out, out.len() / 2);
        let scale = binary(rt, crate::Slot::Pow, &Value::int(10), &Value::word(low.len()))?;
        let parts = binary(rt, crate::Slot::DivMod, &from_limbs(rt, false, magnitude)?, &scale)?;
        let mut halves = [high, low].into_iter().zip(parts.as_tuple().unwrap_or_default());
        return halves.try_for_each(|(out, part)| write_decimal(rt, out, Int::known(part).limbs()));
    }
    let copy = if limbs::HOST && magnitude.len() <= 4 {
        &mut [0; 4][..]
    } else {
        &mut zeros(rt, magnitude.len())?[..]
    };
    limbs::copy(copy, magnitude);
    limbs::write_decimal(out, copy);
    Ok(())
}
