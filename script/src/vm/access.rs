//! Attributes and items.

use tintype_core::{List, Result, Rt, Tuple, Value};

use super::registers::{finish, own, read, write};
use crate::bytecode::{Instruction, flag};
use crate::code::{Code, Site};
use crate::function::Function;

/// Reads an attribute and gives `UNSET`, or gives the script function that computes it, with the receiver in the
/// last register.
#[inline(never)]
pub(super) fn get_attribute<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    access: &Instruction,
    site: &Site<'r>,
) -> Result<Value<'r>> {
    let object = read(registers, code, access.b);
    if let Some(getter) = site.cache.property_getter(rt, object, &site.name)
        && getter.downcast_exact::<Function>().is_some()
    {
        let receiver = own(registers, code, access.b, access.has(flag::TEMP_B));
        write(registers, registers.len().wrapping_sub(1), receiver);
        return Ok(getter);
    }
    let value = site.cache.get_slowly(rt, object, &site.name)?;
    finish(registers, access, value);
    Ok(Value::UNSET)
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
    items.get(position(index, items.len())).map(Value::duplicate)
}

#[inline]
pub(super) fn set_item<'r>(
    rt: Rt<'r>,
    container: &Value<'r>,
    key: &Value<'r>,
    value: &Value<'r>,
) -> Result<()> {
    if super::HOST {
        if let (Some(list), Some(index)) = (container.downcast_exact::<List>(), key.as_isize())
            && list.items.replace(position(index, list.items.len()), value.duplicate()).is_ok()
        {
            return Ok(());
        } else if let Some(dict) = container.downcast_exact::<tintype_core::Dict>() {
            return dict.insert(rt, key, value);
        }
    }
    rt.setitem(container, key, value)
}

pub(super) fn get_item<'r>(rt: Rt<'r>, container: &Value<'r>, key: &Value<'r>) -> Result<Value<'r>> {
    if super::HOST
        && let Some(dict) = container.downcast_exact::<tintype_core::Dict>()
    {
        return dict.get(rt, key)?.ok_or_else(|| rt.raise_with(tintype_core::Exc::KeyError.class(), key));
    }
    tintype_core::values::getitem(rt, container, key)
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
