//! Loops and unpacking.
//!
//! A loop has three registers. Over a range they hold the next number, the number after the last, and the step.
//! Over a plain sequence they hold it and the next index. Otherwise they hold an iterator and `None`.

use core::mem::{forget, replace};

use tintype_core::values::{self, Range};
use tintype_core::{List, Result, Rt, Tuple, Value, Vec, raise};

use super::HOST;
use super::registers::{own, read, span};
use crate::bytecode::{Instruction, flag};
use crate::code::Code;

/// Whether [`values::plain_element`] gives all its items.
fn is_plain_sequence(value: &Value<'_>) -> bool {
    value.downcast_exact::<List>().is_some() || values::plain_element(value, || Some(0)).is_some()
}

pub(super) fn start<'r>(rt: Rt<'r>, iterable: &Value<'r>, state: &mut [Value<'r>]) -> Result<()> {
    let [first, second, third] = state else { return Ok(()) };
    if let Some((start, step, count)) = iterable.downcast_exact::<Range>().and_then(|range| range.words())
        && let end = start.wrapping_add(step.wrapping_mul(count as isize))
        && (end != start || count == 0)
    {
        *first = Value::int(start);
        *second = Value::int(end);
        *third = Value::int(step);
    } else if HOST && is_plain_sequence(iterable) {
        *first = iterable.clone();
        *second = Value::int(0);
    } else {
        *first = rt.iter(iterable)?;
        *second = Value::NONE;
    }
    Ok(())
}

/// The next number, if the loop is over a range that has one.
#[inline(always)]
pub(super) fn next_number(registers: &mut [Value<'_>], state: u16) -> Option<isize> {
    let [next, end, step] = registers.get_mut(usize::from(state)..usize::from(state) + 3)? else {
        return None;
    };
    let (number, end, step) = (next.as_isize()?, end.as_isize()?, step.as_isize()?);
    (number != end).then(|| {
        next.assign(Value::int(number.wrapping_add(step)));
        number
    })
}

/// The next item when [`next_number`] has none, or `UNSET` at the end, which releases the iterator.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn next_item<'r>(rt: Rt<'r>, registers: &mut [Value<'r>], state: u16) -> Result<Value<'r>> {
    let [source, index] = span(registers, state, 2u16) else { return Ok(Value::UNSET) };
    let item = match index.as_isize() {
        Some(position) if HOST => {
            let item = values::plain_element(source, || Some(position));
            index.assign(Value::int(position.wrapping_add(1)));
            item
        }
        Some(_) => None,
        None => {
            core::hint::cold_path();
            crate::builtins::next_item(rt, source)?
        }
    };
    Ok(item.unwrap_or_else(|| {
        source.assign(Value::UNSET);
        Value::UNSET
    }))
}

/// Runs an [`Op::Unpack`](crate::bytecode::Op::Unpack) of a plain list or tuple of the right length, and says whether
/// it did.
#[inline(never)]
pub(super) fn unpack_plainly<'r>(registers: &mut [Value<'r>], code: &Code<'r>, this: &Instruction) -> bool {
    let (source, count) = (read(registers, code, this.b), usize::from(this.c));
    let length = match source.downcast_exact::<Tuple>() {
        Some(tuple) => Some(tuple.items().len()),
        None => source.downcast_exact::<List>().map(|list| list.items.len()),
    };
    if length != Some(count) {
        return false;
    }
    let source = own(registers, code, this.b, this.has(flag::TEMP_B));
    // The places are free temporaries, which hold no reference.
    let places = span(registers, this.a, count).iter_mut();
    match source.downcast_exact::<Tuple>() {
        Some(tuple) => {
            places.zip(tuple.items()).for_each(|(place, item)| forget(replace(place, item.duplicate())))
        }
        None => places.zip(0..).for_each(|(place, index)| {
            forget(replace(place, values::plain_element(&source, || Some(index)).unwrap_or_default()))
        }),
    }
    source.discard();
    true
}

/// Fills `targets` with the items of `iterable`. The one at `starred` gets a list of the items that are left over.
pub(super) fn unpack<'r>(
    rt: Rt<'r>,
    iterable: &Value<'r>,
    targets: &mut [Value<'r>],
    starred: Option<usize>,
) -> Result<()> {
    let (iterator, mut items) = (rt.iter(iterable)?, Vec::new());
    let wanted = targets.len() - usize::from(starred.is_some());
    while let Some(item) = values::next_item(rt, &iterator)? {
        if starred.is_none() && items.len() == wanted {
            return Err(raise!(rt, ValueError, "too many values to unpack (expected {})", wanted));
        }
        items.push(rt, item)?;
    }
    if items.len() < wanted {
        return Err(raise!(
            rt,
            ValueError,
            "not enough values to unpack (expected {}, got {})",
            wanted,
            items.len()
        ));
    }
    for (at, target) in targets.iter_mut().enumerate().rev() {
        let item = if starred == Some(at) {
            let mut rest = Vec::new();
            rest.extend_from_slice(rt, items.get(at..).unwrap_or_default())?;
            items.truncate(at);
            rt.new_list(rest)?
        } else {
            items.pop().unwrap_or_default()
        };
        *target = item;
    }
    Ok(())
}
