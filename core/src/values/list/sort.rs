//! Sorting values: their positions are sorted, and then each value moves once.

use super::merge_sort;
use crate::values::HOST;
use crate::{Args, Result, Rt, Slot, Tuple, Value, Vec};

/// Where a key is, and on a host a number that is smaller only if the key is.
#[derive(Clone, Copy, Default)]
struct Entry {
    rank: [u64; HOST as usize],
    position: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    Float,
    Str,
    TupleOfInt,
    TupleOfFloat,
    TupleOfStr,
}

/// The rank of a key among those of its kind, if it has a kind. `skip` bytes of a `str` are passed over.
#[inline]
fn rank(key: &Value<'_>, skip: usize) -> Option<(Kind, u64)> {
    const SIGN: u64 = 1 << 63;
    let (first, [int, float, str]) = match key.downcast_exact::<Tuple>() {
        Some(tuple) => (tuple.items().first()?, [Kind::TupleOfInt, Kind::TupleOfFloat, Kind::TupleOfStr]),
        None => (key, [Kind::Int, Kind::Float, Kind::Str]),
    };
    if let Some(number) = first.as_isize() {
        return Some((int, number as u64 ^ SIGN));
    }
    if let Some(number) = first.as_exact_float() {
        // Adding zero makes both zeros the same.
        let bits = (number + 0.0).to_bits();
        return (!number.is_nan()).then_some((float, if bits & SIGN == 0 { bits | SIGN } else { !bits }));
    }
    let mut head = [0; 8];
    crate::values::buffer::copy(first.as_exact_str()?.as_bytes().get(skip..)?, &mut head);
    Some((str, u64::from_be_bytes(head)))
}

/// Ranks the keys if they are all of one kind, and returns that kind.
fn rank_all(keys: &[Value<'_>], entries: &mut [Entry]) -> Option<Kind> {
    let first = keys.first()?;
    let kind = rank(first, 0)?.0;
    // What all strings start with tells none from another.
    let mut shared = first.as_str().map_or(&[][..], |text| text.as_bytes());
    for key in keys {
        let Some(text) = key.as_str().filter(|_| !shared.is_empty()) else { break };
        shared = shared.get(..shared.iter().zip(text.as_bytes()).take_while(|(a, b)| a == b).count())?;
    }
    for entry in &mut *entries {
        match rank(keys.get(entry.position)?, shared.len()) {
            Some((own, rank)) if own == kind => entry.rank.fill(rank),
            _ => {
                entries.iter_mut().for_each(|entry| entry.rank.fill(0));
                return None;
            }
        }
    }
    Some(kind)
}

#[inline(never)]
fn is_less<'r>(rt: Rt<'r>, keys: &[Value<'r>], a: usize, b: usize) -> Result<bool> {
    let (Some(a), Some(b)) = (keys.get(a), keys.get(b)) else { return Ok(false) };
    if let Some(order) = crate::values::plain_order(a, b) {
        return Ok(order.is_lt());
    }
    rt.tick()?;
    rt.satisfies(Slot::Lt, a, b)
}

/// Whether sorting from nothing is quicker than merging the runs that are there.
#[inline]
fn has_short_runs<T>(items: &[T], falls: impl Fn(&T, &T) -> bool) -> bool {
    let count = items.array_windows().filter(|[a, b]| falls(a, b)).count();
    count.min(items.len() - count) >= items.len() / 64
}

/// Sorts integers that all fit in a word. Equal ones cannot be told apart, so no order needs keeping.
fn sort_words<'r>(rt: Rt<'r>, items: &mut [Value<'r>]) -> Result<()> {
    let word = |item: &Value<'r>| item.as_isize().unwrap_or(0);
    let in_order = 1 + items.array_windows().take_while(|[a, b]| word(a) <= word(b)).count();
    if items.len() <= in_order + 20 {
        for end in in_order..items.len() {
            let Some((last, sorted)) = items.get(..=end).and_then(<[_]>::split_last) else { break };
            let place = sorted.partition_point(|item| word(item) <= word(last));
            items.get_mut(place..=end).unwrap_or_default().rotate_right(1);
        }
        return Ok(());
    }
    let (mut words, mut scratch, mut source) = (Vec::new(), Vec::new(), items.iter());
    words.resize_with(rt, items.len(), || source.next().map_or(0, word))?;
    if has_short_runs(&words, |a, b| b < a) {
        words.sort_unstable();
    } else {
        scratch.resize_with(rt, items.len(), || 0)?;
        merge_sort::sort(&mut words, &mut scratch, |a, b| Ok(a < b))?;
    }
    items.iter_mut().zip(words.iter()).for_each(|(item, &word)| item.assign(Value::int(word)));
    Ok(())
}

/// Sorts stably. If a comparison raises, the items are left in the order that had been reached.
pub(super) fn sort<'r>(
    rt: Rt<'r>,
    items: &mut [Value<'r>],
    key: Option<&Value<'r>>,
    reverse: bool,
) -> Result<()> {
    if HOST && key.is_none() && items.iter().all(|item| item.as_isize().is_some()) {
        return sort_words(rt, items).map(|()| {
            if reverse {
                items.reverse()
            }
        });
    }
    let (len, mut keys) = (items.len(), Vec::new());
    if let Some(key) = key {
        keys.reserve_exact(rt, len)?;
        for item in &*items {
            keys.push(rt, rt.call(key, Args::one(item))?)?;
        }
    }
    let keys = if key.is_some() { &*keys } else { &*items };
    let (mut entries, mut scratch) = (Vec::new(), Vec::new());
    entries.resize_with(rt, len, Entry::default)?;
    let entries = &mut *entries;
    // Reversing before and after keeps equal items in their order.
    for (position, entry) in entries.iter_mut().enumerate() {
        entry.position = if reverse { len - 1 - position } else { position };
    }
    let decisive = HOST && matches!(rank_all(keys, entries), Some(Kind::Int | Kind::Float));
    let outcome = if decisive && has_short_runs(entries, |a, b| b.rank < a.rank) {
        let tie_break = if reverse { usize::MAX } else { 0 };
        entries.sort_unstable_by_key(|entry| {
            u128::from(entry.rank.iter().sum::<u64>()) << 64 | (entry.position ^ tie_break) as u128
        });
        Ok(())
    } else {
        scratch.resize_with(rt, len, Entry::default)?;
        merge_sort::sort(entries, &mut scratch, |a, b| match a.rank == b.rank && !decisive {
            true => is_less(rt, keys, a.position, b.position),
            false => Ok(a.rank < b.rank),
        })
    };
    if reverse {
        entries.reverse();
    }
    for start in 0..len {
        let mut to = start;
        while let Some(entry) = entries.get_mut(to) {
            let from = core::mem::replace(&mut entry.position, start);
            let Ok([here, there]) = items.get_disjoint_mut([to, from]) else { break };
            if from <= start {
                break;
            }
            core::mem::swap(here, there);
            to = from;
        }
    }
    outcome
}
