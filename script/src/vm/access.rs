//! Attributes and items.

use tintype_core::ctypes::CData;
use tintype_core::{Dict, Exc, List, Raised, Result, Rt, Slot, Tuple, Value};

use super::call::{Call, code_of, invoke, is_leaf_for, run_leaf};
use super::dispatch::Progress;
use super::registers::{finish, own, read, take, write};
use super::{HOST, path};
use crate::FULL;
use crate::bytecode::{Instruction, flag};
use crate::code::Code;

#[inline(always)]
pub(super) fn is_walkable(object: &Value<'_>) -> bool {
    object.downcast::<CData>().is_some()
}

/// Runs the path that starts at the instruction with `left` more after it.
#[inline(always)]
pub(super) fn walk<'r>(registers: &mut [Value<'r>], code: &Code<'r>, left: usize) -> Result<usize> {
    let start = code.instructions.len().wrapping_sub(left + 1);
    code.instructions.get(start..).map_or(Ok(0), |path| path::walk(code.rt, registers, code, path))
}

/// Reads an attribute that is not simply stored. It gives `UNSET`, or a getter that needs a frame, as
/// [`call`](super::call::call) does.
#[inline(never)]
pub(super) fn get_attribute<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    progress: &mut Progress,
) -> Result<Value<'r>> {
    let (rt, site) = (code.rt, code.sites.get(usize::from(this.c)).ok_or(Raised::already())?);
    let first = usize::from(code.registers);
    let (ours, free) = registers.split_at_mut_checked(first.wrapping_sub(1)).ok_or(Raised::already())?;
    let object = ours.get(usize::from(this.b)).ok_or(Raised::already())?;
    if !(HOST && object.as_type().is_some())
        && let Some(getter) = site.cache.property_getter(rt, object, &site.name)
        && let Some(inner) = code_of(&getter)
        && let is_leaf = is_leaf_for(inner, free, 1)
        && (is_leaf || !code.is_leaf())
    {
        write(free, 0u16, own(ours, code, this.b, this.has(flag::TEMP_B)));
        if !is_leaf {
            progress.call = Call { first: ours.len(), positional: 1, result: this.a, ..Call::default() };
            return Ok(getter);
        }
        rt.check_stack()?;
        write(ours, this.a, run_leaf(free, inner, progress)?);
        getter.discard();
        return Ok(Value::UNSET);
    }
    let value = site.cache.get_slowly(rt, object, &site.name)?;
    finish(registers, this, value);
    Ok(Value::UNSET)
}

#[cfg_attr(feature = "full", inline(always))]
pub(super) fn load_method<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Result<()> {
    let (rt, site) = (code.rt, code.sites.get(usize::from(this.c)).ok_or(Raised::already())?);
    let object = registers.get_mut(usize::from(this.b)).ok_or(Raised::already())?;
    let appends = FULL && this.has(flag::APPEND) && object.downcast_exact::<List>().is_some();
    let (method, receiver) = match if appends {
        Some(Value::NONE)
    } else if HOST && object.as_type().is_some() {
        None
    } else {
        site.cache.method(rt, object, &site.name)
    } {
        Some(method) if this.has(flag::TEMP_B) => (method, core::mem::replace(object, Value::UNSET)),
        Some(method) => (method, object.duplicate()),
        // If the object is a temporary, it is in the register that this empties.
        None => (Value::UNSET, site.cache.get_slowly(rt, object, &site.name)?),
    };
    write(registers, usize::from(this.a) + 1, receiver);
    write(registers, this.a, method);
    Ok(())
}

/// Releases the object and the value of an attribute's assignment, if they are temporaries.
#[inline(always)]
pub(super) fn release_stored(registers: &mut [Value<'_>], this: &Instruction) {
    if this.has(flag::TEMP_B) {
        take(registers, this.b).discard();
    }
    if let Some(value) =
        registers.get_mut(usize::from(this.a)).filter(|value| value.is_counted() && this.has(flag::TEMP_A))
    {
        value.assign(Value::UNSET);
    }
}

#[inline(always)]
fn position(index: isize, length: usize) -> usize {
    if index < 0 { length.wrapping_add_signed(index) } else { index as usize }
}

/// `sequence[index]`, for a plain list or tuple that has that item.
#[inline(always)]
pub(super) fn item_of_sequence<'r>(sequence: &Value<'r>, index: &Value<'r>) -> Option<Value<'r>> {
    let index = index.as_isize()?;
    if let Some(list) = sequence.downcast_exact::<List>() {
        return list.items.get(position(index, list.items.len()));
    }
    let items = sequence.downcast_exact::<Tuple>()?.items();
    Some(items.get(position(index, items.len()))?.duplicate())
}

#[inline(never)]
pub(super) fn set_item<'r>(
    rt: Rt<'r>,
    container: &Value<'r>,
    key: &Value<'r>,
    value: &Value<'r>,
) -> Result<()> {
    if HOST {
        if let (Some(list), Some(index)) = (container.downcast_exact::<List>(), key.as_isize())
            && list.items.replace(position(index, list.items.len()), value.duplicate()).is_ok()
        {
            return Ok(());
        } else if let Some(dict) = container.downcast_exact::<Dict>() {
            return dict.insert(rt, key, value);
        }
    }
    rt.setitem(container, key, value)
}

#[inline(never)]
pub(super) fn get_item<'r>(registers: &mut [Value<'r>], code: &Code<'r>, this: &Instruction) -> Result<()> {
    let (rt, container, key) = (code.rt, read(registers, code, this.b), read(registers, code, this.c));
    let item = match container.downcast_exact::<Dict>() {
        Some(dict) if HOST => dict.get(rt, key)?.ok_or_else(|| rt.raise_with(Exc::KeyError.class(), key))?,
        None if HOST
            && container.class().is_heap()
            && let Some(method) = container.class().lookup(rt, Slot::GetItem.name()) =>
        {
            invoke(rt, &method, [container, key])?
        }
        _ => tintype_core::values::getitem(rt, container, key)?,
    };
    finish(registers, this, item);
    Ok(())
}

#[inline(never)]
pub(super) fn pair<'r>(rt: Rt<'r>, first: &Value<'r>, second: &Value<'r>) -> Result<Value<'r>> {
    let mut pair = rt.start_tuple(2)?;
    if let [left, right] = pair.items_mut() {
        left.assign(first.duplicate());
        right.assign(second.duplicate());
    }
    Ok(pair.finish().into())
}

/// Moves `items` into a tuple.
#[inline(never)]
pub(super) fn tuple<'r>(rt: Rt<'r>, items: &mut [Value<'r>]) -> Result<Value<'r>> {
    let mut tuple = rt.start_tuple(items.len())?;
    for (place, item) in tuple.items_mut().iter_mut().zip(items) {
        core::mem::swap(place, item);
    }
    Ok(tuple.finish().into())
}
