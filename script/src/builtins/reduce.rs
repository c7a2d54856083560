//! `min`, `max` and `sum`.

use tintype_core::values::{ByteArray, next_item, plain_order};
use tintype_core::{Args, Result, Rt, Slot, Value, raise};

/// The first item whose key no other item's key `beats`.
pub(super) fn extreme<'r>(
    rt: Rt<'r>,
    beats: Slot,
    values: &[Value<'r>],
    [key, default]: [Option<&Value<'r>>; 2],
) -> Result<Value<'r>> {
    if let ([a, b], None, None) = (values, key, default)
        && let Some(order) = plain_order(b, a)
    {
        return Ok(if beats.accepts(order) { b } else { a }.clone());
    }
    let items = &match values {
        [iterable] => rt.iter(iterable)?,
        [_, _, ..] if default.is_none() => rt.iter(&rt.new_tuple(values)?)?,
        _ => return Err(raise!(rt, TypeError, "expected an iterable, or values and no default")),
    };
    let key = key.filter(|key| !key.is_none());
    let (mut best, mut best_key) = (Value::UNSET, Value::NONE);
    while let Some(item) = next_item(rt, items)? {
        let item_key = key.map_or_else(|| Ok(item.clone()), |key| rt.call(key, Args::one(&item)))?;
        let wins = match plain_order(&item_key, &best_key) {
            Some(order) => beats.accepts(order),
            None => best.is_unset() || rt.satisfies(beats, &item_key, &best_key)?,
        };
        if wins {
            (best, best_key) = (item, item_key);
        }
    }
    best.into_option()
        .or_else(|| default.cloned())
        .ok_or_else(|| raise!(rt, ValueError, "iterable argument is empty"))
}

/// Floats that come first, or after integers that fit in a word, are added with compensation, as in CPython.
pub(super) fn sum<'r>(rt: Rt<'r>, items: &Value<'r>, mut total: Value<'r>) -> Result<Value<'r>> {
    if total.as_str().is_some() || total.as_bytes().is_some() || total.downcast::<ByteArray>().is_some() {
        return Err(raise!(rt, TypeError, "sum() can't sum '{t}' objects", total));
    }
    // Neumaier's sum: `low` gathers what rounding has cost.
    let (mut low, mut is_plain) = (0.0, true);
    loop {
        let item = &next_item(rt, items)?.unwrap_or(Value::UNSET);
        if !cfg!(target_os = "none")
            && let Some(sum) = total.as_isize().and_then(|total| total.checked_add(item.as_isize()?))
        {
            total.assign(Value::int(sum));
            continue;
        }
        if is_plain && let Some(high) = total.as_exact_float() {
            if item.as_exact_float().is_some() || item.is_int() {
                let number: f64 = item.extract(rt)?;
                let in_order = high.to_bits() << 1 >= number.to_bits() << 1;
                let (large, small) = if in_order { (high, number) } else { (number, high) };
                let sum = large + small;
                low += (large - sum) + small;
                total.assign(rt.new_float(sum)?);
                continue;
            }
            if low.to_bits() << 1 != 0 && low.is_finite() {
                total.assign(rt.new_float(high + low)?);
            }
        }
        if item.is_unset() {
            return Ok(total);
        }
        is_plain &= total.as_isize().is_some();
        total.assign(rt.binary(Slot::Add, &total, item)?);
    }
}
