//! The fixed, exponent and general forms of a float.

use super::layout::Number;
use super::spec::{EXTRAS, Spec};
use crate::values::float::digits::{Cut, to_decimal};
use crate::values::int::limbs::{self, split_mut};
use crate::values::int::zeros;
use crate::{Result, Rt, Value, Vec, raise};

/// Whether this presentation type shows an integer as a float.
pub(super) fn is_float_kind(kind: u8) -> bool {
    matches!(kind, b'e'..=b'g' | b'E'..=b'G' | b'%')
}

pub(super) fn format<'r>(rt: Rt<'r>, mut x: f64, spec: &Spec<'_>) -> Result<Value<'r>> {
    let precision = spec.precision.unwrap_or(6);
    if precision > i32::MAX as usize {
        return Err(raise!(rt, ValueError, "precision too big"));
    }
    let (kind, percent) = (spec.kind.to_ascii_lowercase(), spec.kind == b'%');
    if percent {
        x *= 100.0;
    }
    let negative = x.is_sign_negative() && !x.is_nan();
    let mut number =
        Number { negative, prefixed: false, digits: b"", point: None, places: None, suffix: b"" };
    if !x.is_finite() {
        number.suffix = limbs::split(if x.is_nan() { b"nan%" } else { b"inf%" }, 3 + usize::from(percent)).0;
        return number.finish(rt, spec);
    }

    let cut = match kind {
        b'f' | b'%' => Cut::Places(precision),
        b'e' => Cut::Digits(precision + 1),
        0 if spec.precision.is_none() => Cut::Shortest,
        _ => Cut::Digits(precision.max(1)),
    };
    let mut stack = [0; 24];
    let mut heap: Vec<u8>;
    let decimal = match cut {
        #[cfg(target_pointer_width = "64")]
        Cut::Shortest => crate::values::float::quick::shortest(x, &mut stack),
        #[cfg(target_pointer_width = "64")]
        Cut::Places(places) if cut.room(x) <= stack.len() => {
            crate::values::float::quick::fixed(x, places, &mut stack)
        }
        _ if limbs::HOST && cut.room(x) <= stack.len() => to_decimal(x, cut, &mut stack),
        _ => {
            heap = zeros(rt, cut.room(x))?;
            to_decimal(x, cut, &mut heap)
        }
    };

    // Without a presentation type, a number that has no exponent keeps one place.
    let (scientific, shown) = match cut {
        Cut::Places(_) => (false, None),
        Cut::Digits(count) if kind == b'e' => (true, Some(count)),
        Cut::Digits(count) => (
            !(-3..=count as isize - isize::from(kind == 0)).contains(&decimal.point),
            Some(if spec.alternate { count } else { decimal.digits.len() }),
        ),
        Cut::Shortest => (!(-3..=16).contains(&decimal.point), Some(decimal.digits.len())),
    };
    let point = if scientific { 1 } else { decimal.point };
    let places = shown.map_or(precision, |shown| shown.saturating_add_signed(-point));
    let places = places.max(usize::from(kind == 0 && !scientific));

    let exponent = (decimal.point - 1).unsigned_abs();
    let mut suffix = [b'e', if decimal.point > 0 { b'+' } else { b'-' }, 0, 0, 0];
    if scientific {
        let suffix = split_mut(&mut suffix, if exponent < 100 { 4 } else { 5 }).0;
        limbs::write_word(split_mut(suffix, 2).1, exponent);
        number.suffix = suffix;
    } else if percent {
        number.suffix = b"%";
    }
    number.negative &= !(EXTRAS && spec.no_negative_zero && decimal.digits.is_empty());
    (number.digits, number.point) = (decimal.digits, Some(point));
    number.places = (places > 0 || spec.alternate).then_some(places);
    number.finish(rt, spec)
}
