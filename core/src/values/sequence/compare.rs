//! Comparing sequences, and searching in them.

use super::Sequence;
use crate::values::text::search;
use crate::values::{HOST, plain_order};
use crate::{Result, Rt, Slot, Str, Value};

#[inline(never)]
pub(super) fn compare<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    left: &Sequence<'_, 'r>,
    other: &Value<'r>,
    slot: Slot,
) -> Result<Value<'r>> {
    let equality = matches!(slot, Slot::Eq | Slot::Ne);
    let order = match (left, &Sequence::of(other)) {
        (Sequence::Str(_), Some(right @ Sequence::Str(_)))
        | (Sequence::Bytes(_), Some(right @ Sequence::Bytes(_))) => left.bytes().cmp(right.bytes()),
        (Sequence::List(_), Some(right @ Sequence::List(_))) if equality && left.size() != right.size() => {
            core::cmp::Ordering::Less
        }
        (Sequence::List(_), Some(right @ Sequence::List(_)))
        | (Sequence::Tuple(_), Some(right @ Sequence::Tuple(_))) => {
            let same = |(a, b): &(&Value<'r>, &Value<'r>)| a.equals_plainly(b) == Some(true);
            let shared =
                || left.with_values(|a| right.with_values(|b| a.iter().zip(b).take_while(same).count()));
            let mut index = if HOST { shared() } else { 0 };
            while let (Some(a), Some(b)) = (&left.get(index), &right.get(index)) {
                rt.tick()?;
                if !rt.equal(a, b)? && index < left.size().min(right.size()) {
                    return if equality {
                        Ok(Value::bool(slot == Slot::Ne))
                    } else {
                        compare_items(rt, slot, a, b)
                    };
                }
                index += 1;
            }
            left.size().cmp(&right.size())
        }
        #[cfg(feature = "full")]
        (Sequence::ByteArray(_), _) if let Some(right) = rt.bytes_like_if_any(other)? => {
            rt.bytes_like(this)?.items().cmp(right.items())
        }
        _ => return Ok(Value::NOT_IMPLEMENTED),
    };
    let _ = this;
    Ok(Value::bool(slot.accepts(order)))
}

#[inline(always)]
fn compare_items<'r>(rt: Rt<'r>, slot: Slot, a: &Value<'r>, b: &Value<'r>) -> Result<Value<'r>> {
    plain_order(a, b).map_or_else(|| rt.compare(slot, a, b), |order| Ok(Value::bool(slot.accepts(order))))
}

/// The first position in `start..stop` whose item is equal to `item`.
fn find<'r>(
    rt: Rt<'r>,
    sequence: &Sequence<'_, 'r>,
    item: &Value<'r>,
    (start, stop): (usize, usize),
) -> Result<Option<usize>> {
    let differs = |candidate: &&Value<'r>| candidate.equals_plainly(item) == Some(false);
    let unequal =
        || sequence.with_values(|items| items.iter().take(stop).skip(start).take_while(differs).count());
    for position in start + if HOST { unequal() } else { 0 }..stop {
        let Some(candidate) = sequence.get(position) else { break };
        if rt.equal(&candidate, item)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

#[inline(never)]
pub(in crate::values) fn contains<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    sequence: &Sequence<'_, 'r>,
    item: &Value<'r>,
) -> Result<bool> {
    let found = match sequence {
        Sequence::Tuple(_) | Sequence::List(_) => find(rt, sequence, item, (0, usize::MAX))?,
        Sequence::Str(text) => search(text.as_bytes(), item.extract::<&Str>(rt)?.as_bytes()),
        _ if rt.has_index(item) => {
            let byte = crate::values::bytes::byte(rt, item)?;
            search(rt.bytes_like(this)?.items(), &[byte])
        }
        _ => search(rt.bytes_like(this)?.items(), rt.bytes_like(item)?.items()),
    };
    Ok(found.is_some())
}

/// The method `index` of a tuple or a list.
#[cfg(feature = "full")]
pub(in crate::values) fn index<'r>(
    rt: Rt<'r>,
    sequence: &Sequence<'_, 'r>,
    item: &Value<'r>,
    bounds: [Option<&Value<'r>>; 2],
) -> Result<usize> {
    let [start, stop] = bounds;
    let start = start.map_or(Ok(0), |start| rt.index_isize(start, None))?;
    let stop = stop.map_or(Ok(isize::MAX), |stop| rt.index_isize(stop, None))?;
    let fit = |bound| crate::values::slice::clamp(bound, sequence.size());
    let (start, stop) = (fit(start), fit(stop));
    find(rt, sequence, item, (start, stop))?.ok_or_else(|| crate::raise!(rt, ValueError, "x not in sequence"))
}

/// The method `count` of a tuple or a list.
#[cfg(feature = "full")]
pub(in crate::values) fn count<'r>(
    rt: Rt<'r>,
    sequence: &Sequence<'_, 'r>,
    item: &Value<'r>,
) -> Result<usize> {
    let (mut count, mut start) = (0, 0);
    while let Some(position) = find(rt, sequence, item, (start, usize::MAX))? {
        (count, start) = (count + 1, position + 1);
    }
    Ok(count)
}
