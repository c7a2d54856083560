//! The binary operators of `int`: on two machine words where the operands are small, and else on limbs.

use super::limbs::{self, BITS, Binary, HOST, Limb, Logic, split_mut};
use super::power::power;
use super::view::{Int, Wide, build, from_limbs, from_wide, medium, zeros};
use crate::{Raised, Result, Rt, Slot, Value, raise};

/// Applies `int`'s operator for a slot of `Add..=Or` that is not reflected, or of `Lt..=Ge`.
///
/// Gives `NotImplemented` unless both operands are integers. Overrides in subclasses are not consulted, and
/// a `bool` counts as a plain `int`, so a VM can call this directly for exact integers.
///
/// ```
/// # use tintype_core::{*, values::int};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let big = int::binary(rt, Slot::LShift, &Value::int(1), &Value::int(100))?;
/// assert_eq!(int::binary(rt, Slot::Mod, &big, &Value::int(-7))?.as_isize(), Some(-5));
/// # Ok(()) }).unwrap();
/// ```
pub fn binary<'r>(rt: Rt<'r>, slot: Slot, a: &Value<'r>, b: &Value<'r>) -> Result<Value<'r>> {
    let (Some(x), Some(y)) = (medium(a), medium(b)) else { return on_limbs(rt, slot, a, b) };
    let in_word = |number: Wide| Limb::try_from(number.unsigned_abs()).ok();
    let result = match slot {
        Slot::Add => x + y,
        Slot::Sub => x - y,
        Slot::And => x & y,
        Slot::Xor => x ^ y,
        Slot::Or => x | y,
        Slot::LShift if (0..BITS as Wide).contains(&y) && in_word(x).is_some() => x << y,
        Slot::RShift if (0..2 * BITS as Wide).contains(&y) => x >> y,
        Slot::Mul if let (Some(m), Some(n)) = (in_word(x), in_word(y)) => {
            let (low, high) = m.carrying_mul(n, 0);
            return from_limbs(rt, (x ^ y) < 0, &[low, high]);
        }
        Slot::FloorDiv | Slot::Mod | Slot::DivMod => {
            let (m, n) = (x.unsigned_abs(), y.unsigned_abs());
            let (mut quotient, mut rest) = match (in_word(x), in_word(y)) {
                (Some(m), Some(n @ 1..)) => ((m / n) as Wide, (m % n) as Wide),
                _ if HOST && n != 0 => ((m / n) as Wide, (m % n) as Wide),
                _ => return on_limbs(rt, slot, a, b),
            };
            if (x ^ y) < 0 {
                (quotient, rest) = if rest == 0 { (-quotient, 0) } else { (!quotient, n as Wide - rest) };
            }
            let rest = if y < 0 { -rest } else { rest };
            match slot {
                Slot::FloorDiv => quotient,
                Slot::Mod => rest,
                _ => return rt.new_tuple(&[from_wide(rt, quotient)?, from_wide(rt, rest)?]),
            }
        }
        _ if HOST && (Slot::Lt..=Slot::Ge).contains(&slot) => {
            return Ok(Value::bool(slot.accepts(x.cmp(&y))));
        }
        _ => return on_limbs(rt, slot, a, b),
    };
    from_wide(rt, result)
}

#[inline(never)]
fn on_limbs<'r>(rt: Rt<'r>, slot: Slot, a: &Value<'r>, b: &Value<'r>) -> Result<Value<'r>> {
    let (Some(x), Some(y)) = (Int::of(a), Int::of(b)) else { return Ok(Value::NOT_IMPLEMENTED) };
    let (m, n) = (x.limbs(), y.limbs());
    let longer = m.len().max(n.len());
    match slot {
        Slot::Add | Slot::Sub => build(rt, longer + 1, &mut |out| {
            if (x.negative == y.negative) == (slot == Slot::Sub) {
                return limbs::difference(out, m, n) != x.negative;
            }
            limbs::copy(out, m);
            limbs::add(out, n);
            x.negative
        }),
        Slot::Mul => {
            let mut scratch = zeros(rt, limbs::multiply_scratch(m.len(), n.len()))?;
            build(rt, m.len() + n.len(), &mut |out| {
                limbs::multiply(out, m, n, &mut scratch);
                x.negative != y.negative
            })
        }
        Slot::TrueDiv => match true_divide(rt, a, b)? {
            ratio if ratio.is_finite() => rt.new_float(ratio),
            _ => Err(raise!(rt, OverflowError, "integer division result too large for a float")),
        },
        Slot::FloorDiv | Slot::Mod | Slot::DivMod => divide(rt, slot, &x, &y),
        Slot::Pow => power(rt, a, b, Value::none()),
        Slot::LShift | Slot::RShift => shift(rt, slot, &x, b),
        Slot::And | Slot::Xor | Slot::Or => {
            // A mask that is not negative bounds the result, however long the other operand is.
            let (logic, len) = match (slot, x.negative, y.negative) {
                (Slot::And, false, false) => (Logic::And, m.len().min(n.len())),
                (Slot::And, false, true) => (Logic::And, m.len()),
                (Slot::And, true, false) => (Logic::And, n.len()),
                (Slot::And, ..) => (Logic::And, longer + 1),
                (Slot::Xor, ..) => (Logic::Xor, longer + 1),
                _ => (Logic::Or, longer + 1),
            };
            build(rt, len, &mut |out| limbs::combine(out, logic, (x.negative, m), (y.negative, n)))
        }
        _ if (Slot::Lt..=Slot::Ge).contains(&slot) => Ok(Value::bool(slot.accepts(x.compare(&y)))),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

pub(crate) fn division_by_zero(rt: Rt<'_>) -> Raised {
    raise!(rt, ZeroDivisionError, "division by zero")
}

/// Floor division, the remainder that has the divisor's sign, or both.
fn divide<'r>(rt: Rt<'r>, slot: Slot, x: &Int<'_>, y: &Int<'_>) -> Result<Value<'r>> {
    let (m, n) = (x.limbs(), y.limbs());
    if n.is_empty() {
        return Err(division_by_zero(rt));
    }
    // Rounding away from zero may carry into one more limb.
    let quotient_len = m.len().saturating_sub(n.len()) + 2;
    let len = quotient_len + n.len() + limbs::divide_scratch(m.len(), n.len());
    let space = if HOST && len <= 16 { &mut [0; 16][..] } else { &mut zeros(rt, len)?[..] };
    let (quotient, rest) = split_mut(space, quotient_len);
    let (rest, scratch) = split_mut(rest, n.len());
    limbs::divide(quotient, rest, m, n, scratch);
    let negative = x.negative != y.negative;
    if negative && !limbs::trim(rest).is_empty() {
        limbs::add(quotient, &[1]);
        limbs::negate(rest);
        limbs::add(rest, n);
    }
    match slot {
        Slot::FloorDiv => from_limbs(rt, negative, quotient),
        Slot::Mod => from_limbs(rt, y.negative, rest),
        _ => rt.new_tuple(&[from_limbs(rt, negative, quotient)?, from_limbs(rt, y.negative, rest)?]),
    }
}

fn shift<'r>(rt: Rt<'r>, slot: Slot, x: &Int<'_>, count: &Value<'r>) -> Result<Value<'r>> {
    let (count, huge) = count.clamped_int().unwrap_or_default();
    let Ok(count) = usize::try_from(count) else {
        return Err(raise!(rt, ValueError, "negative shift count"));
    };
    let m = x.limbs();
    if slot == Slot::RShift || m.is_empty() {
        return build(rt, m.len().saturating_sub(count / BITS) + 1, &mut |out| {
            limbs::shift_right(out, m, count);
            if x.negative && limbs::any_below(m, count) {
                limbs::add(out, &[1]);
            }
            x.negative
        });
    }
    if huge {
        return Err(raise!(rt, OverflowError, "too many digits in integer"));
    }
    build(rt, m.len() + count / BITS + 1, &mut |out| {
        limbs::shift_left(out, m, count);
        x.negative
    })
}

/// The float nearest to the ratio of two integers, which is infinite if it is too large.
pub(crate) fn true_divide<'r>(rt: Rt<'r>, a: &Value<'r>, b: &Value<'r>) -> Result<f64> {
    let exact =
        |value: &Value<'r>| value.as_isize().filter(|number| (number.unsigned_abs() as u64) < 1 << 53);
    if let (Some(x), Some(y)) = (exact(a), exact(b))
        && y != 0
    {
        return Ok(x as f64 / y as f64);
    }
    let (x, y) = (Int::known(a), Int::known(b));
    let (m, n) = (x.limbs(), y.limbs());
    if n.is_empty() {
        return Err(division_by_zero(rt));
    }
    // Scale the dividend so that the quotient has 63 or 64 bits. Whatever is lost sets the lowest of them.
    let exponent = x.bit_length() as isize - y.bit_length() as isize - 63;
    let len = n.len() + 64 / BITS;
    let room = len + n.len() + limbs::divide_scratch(len, n.len());
    let space = if HOST && room <= 16 { &mut [0; 16][..] } else { &mut zeros(rt, room)?[..] };
    let (scaled, rest) = split_mut(space, len);
    let (rest, scratch) = split_mut(rest, n.len());
    limbs::shift(scaled, m, -exponent);
    let mut quotient = [0; 64 / BITS + 1];
    limbs::divide(&mut quotient, rest, scaled, n, scratch);
    let inexact = !limbs::trim(rest).is_empty() || limbs::any_below(m, exponent.max(0) as usize);
    let ratio = Binary { mantissa: limbs::u64_at(&quotient, 0) | u64::from(inexact), exponent }.round();
    Ok(if x.negative == y.negative { ratio } else { -ratio })
}
