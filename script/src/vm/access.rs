//! Attributes and items.

use tintype_core::{Dict, Exc, List, Raised, Result, Rt, Slot, Value};

use super::HOST;
use super::bind::Shape;
use super::call::{Call, code_of, enter, invoke};
use super::frames::Handover;
use super::registers::{compact, finish, own, read, release};
use crate::QUICK;
use crate::bytecode::{Instruction, NOTHING, Op, flag};
use crate::code::Code;

/// Makes any access. It gives `UNSET`, or a getter that needs a frame, as [`call`](super::call::call) does.
#[inline(always)]
pub(super) fn any<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    match this.op {
        Op::GetAttr => return get_attribute(registers, code, this, handover),
        Op::GetItem => get_item(registers, code, this)?,
        _ => store(registers, code, this)?,
    }
    Ok(Value::UNSET)
}

/// Makes the site of an attribute or a method turn to another class, and says whether to try it again.
#[inline(never)]
pub(super) fn switch_class<'r>(registers: &[Value<'r>], code: &Code<'r>, this: &Instruction) -> bool {
    let (object, site) = (registers.get(usize::from(this.b)), code.sites.get(usize::from(this.c)));
    object.zip(site).is_some_and(|(object, site)| site.cache.try_switch(code.rt, object, &site.name))
}

/// Reads a property whose getter only returns a stored attribute.
#[inline(never)]
pub(super) fn read_accessor<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Option<()> {
    let object = registers.get(usize::from(this.b))?;
    let getter = code.sites.get(usize::from(this.c))?.cache.try_property_getter(object)?;
    let value = code_of(&getter).and_then(|getter| run_accessor(getter, object));
    getter.discard();
    finish(registers, this, value?);
    Some(())
}

#[inline(always)]
fn run_accessor<'r>(getter: &Code<'r>, object: &Value<'r>) -> Option<Value<'r>> {
    getter.sites.get(usize::from(getter.accessor)).filter(|_| QUICK)?.cache.try_load(object)
}

#[inline(never)]
fn get_attribute<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    let (rt, site) = (code.rt, code.sites.get(usize::from(this.c)).ok_or(Raised::already())?);
    let object = registers.get(usize::from(this.b)).ok_or(Raised::already())?;
    let value = if !(HOST && object.as_type().is_some())
        && let Some(getter) = site.cache.property_getter(rt, object, &site.name)
        && let Some(inner) = code_of(&getter)
        && (HOST || handover.is_some())
    {
        match if HOST { None } else { run_accessor(inner, object) } {
            Some(value) => value,
            None => return call_getter(registers, code, this, getter, handover),
        }
    } else {
        site.cache.get_slowly(rt, object, &site.name)?
    };
    finish(registers, this, value);
    Ok(Value::UNSET)
}

#[cfg_attr(not(target_os = "none"), inline(never))]
fn call_getter<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    getter: Value<'r>,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    // Even a leaf can recurse through a property.
    code.rt.check_stack()?;
    let (first, object) =
        (code.registers.wrapping_sub(1), own(registers, code, this.b, this.has(flag::TEMP_B)));
    compact::write(registers, first, object);
    let shape = Shape { positional: 1, keywords: 0 };
    enter(
        registers,
        getter,
        Call { first: first.into(), shape, result: this.a, initializes: false },
        handover,
    )
}

/// Runs all of `list.append(item)` from its lookup on, if the list is a variable and the one instruction that gives
/// the item cannot run a script. It says whether it did.
#[inline(never)]
pub(super) fn append<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    [lookup, argument, call]: &[Instruction; 3],
) -> Result<bool> {
    let Some(list) = registers.get(usize::from(lookup.b)) else { return Ok(false) };
    let (Some(list), Op::CallAppend, 0) = (list.downcast_exact::<List>(), call.op, argument.flags) else {
        return Ok(false);
    };
    let first = read(registers, code, argument.b);
    let item = match argument.op {
        Op::Move => first.duplicate(),
        Op::BuildPair => {
            code.rt.new_pair([first.duplicate(), read(registers, code, argument.c).duplicate()])?
        }
        _ => return Ok(false),
    };
    list.items.push_inline(code.rt, item)?;
    if call.a != NOTHING {
        compact::write(registers, call.a, Value::NONE);
    }
    Ok(true)
}

#[inline(never)]
pub(super) fn load_method<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Result<()> {
    let (rt, site) = (code.rt, code.sites.get(usize::from(this.c)).ok_or(Raised::already())?);
    let object = registers.get_mut(usize::from(this.b)).ok_or(Raised::already())?;
    let appends = QUICK && this.has(flag::APPEND) && object.downcast_exact::<List>().is_some();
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
        None if HOST && let Some(target) = site.cache.method_of_class(rt, object, &site.name) => {
            target.into()
        }
        None => (Value::UNSET, site.cache.get_slowly(rt, object, &site.name)?),
    };
    compact::write(registers, this.a.wrapping_add(1), receiver);
    compact::write(registers, this.a, method);
    Ok(())
}

/// Assigns an attribute or an item.
#[inline(never)]
fn store<'r>(registers: &mut [Value<'r>], code: &Code<'r>, this: &Instruction) -> Result<()> {
    let (object, value) = (compact::read(registers, code, this.b), compact::read(registers, code, this.a));
    match code.sites.get(usize::from(this.c)) {
        Some(site)
            if HOST
                && this.op == Op::SetAttr
                && let Some(setter) = site.cache.try_property_setter(object)
                && code_of(&setter).is_some() =>
        {
            invoke(code.rt, &setter, [object, value]).map(Value::discard)
        }
        Some(site) if this.op == Op::SetAttr => site.cache.set_slowly(code.rt, object, &site.name, value),
        _ => set_item(code.rt, object, compact::read(registers, code, this.c), value),
    }?;
    release(registers, this);
    Ok(())
}

#[inline(always)]
fn position(index: isize, length: usize) -> usize {
    if index < 0 { length.wrapping_add_signed(index) } else { index as usize }
}

/// `list[index] = value`, for a plain list that has that item. It says whether it did.
#[inline(always)]
pub(super) fn set_item_of_list<'r>(list: &Value<'r>, index: &Value<'r>, value: &Value<'r>) -> bool {
    let (Some(list), Some(index)) = (list.downcast_exact::<List>(), index.as_isize()) else { return false };
    list.items.replace(position(index, list.items.len()), value.duplicate()).map(Value::discard).is_ok()
}

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn set_item<'r>(
    rt: Rt<'r>,
    container: &Value<'r>,
    key: &Value<'r>,
    value: &Value<'r>,
) -> Result<()> {
    match container.downcast_exact::<Dict>() {
        Some(dict) if HOST => dict.insert(rt, key, value),
        _ => rt.setitem(container, key, value),
    }
}

#[inline(never)]
fn get_item<'r>(registers: &mut [Value<'r>], code: &Code<'r>, this: &Instruction) -> Result<()> {
    let (rt, container, key) =
        (code.rt, compact::read(registers, code, this.b), compact::read(registers, code, this.c));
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
    rt.new_pair([first.clone(), second.clone()])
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
