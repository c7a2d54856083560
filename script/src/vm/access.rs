//! Attributes and items.

use core::slice::Iter;

use tintype_core::ctypes::CData;
use tintype_core::{Dict, Exc, List, Raised, Result, Rt, Slot, Tuple, Value};

use super::call::{Call, code_of, invoke, is_leaf_for, run_leaf};
use super::dispatch::Progress;
use super::registers::{compact, finish, own, read, take, write};
use super::{HOST, path};
use crate::QUICK;
use crate::bytecode::{Instruction, NOTHING, Op, flag};
use crate::code::Code;

#[inline(always)]
pub(super) fn is_walkable(object: &Value<'_>) -> bool {
    object.downcast::<CData>().is_some()
}

/// Runs the path that starts at `first`, and gives the instructions after it, or `None` if it has done nothing.
#[inline(never)]
pub(super) fn walk<'a, 'r>(
    registers: &mut [Value<'r>],
    code: &'a Code<'r>,
    first: &'a Instruction,
    ahead: Iter<'a, Instruction>,
) -> Result<Option<Iter<'a, Instruction>>> {
    let start = code.instructions.len().wrapping_sub(ahead.len() + 1);
    if QUICK && let Some(rest) = path::walk(registers, code, first, ahead) {
        return Ok(Some(rest));
    }
    let Some(path) = code.instructions.get(start..) else { return Ok(None) };
    let taken = path::walk_slowly(code.rt, registers, code, path)?;
    Ok(match path.get(taken..) {
        Some(rest) if taken > 0 => Some(rest.iter()),
        _ => None,
    })
}

/// Runs the accesses that follow `previous` and are [joined](flag::JOINED) to it, for as long as their caches serve
/// them, and gives the instructions that are left.
#[inline(never)]
pub(super) fn joined<'a, 'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    previous: &Instruction,
    mut ahead: Iter<'a, Instruction>,
) -> Iter<'a, Instruction> {
    let (object, sites) = (compact::read(registers, code, previous.b).clone(), &*code.sites);
    while object.is_counted()
        && let [this, ..] = ahead.as_slice()
        && let Some(mut site) = sites.get(usize::from(this.c))
        && let Some(register) = registers.get_mut(usize::from(this.a))
    {
        let mut this = this;
        'done: {
            if this.op == Op::GetAttr {
                let Some(value) = site.cache.try_get(&object, &site.name) else { return ahead };
                register.assign(value);
                // A copy goes straight on to its assignment, which has the same register.
                match ahead.as_slice() {
                    [_, store, ..]
                        if this.has(flag::COPIED)
                            && let Some(next) = sites.get(usize::from(store.c)) =>
                    {
                        (this, site) = (store, next)
                    }
                    _ => break 'done,
                }
                ahead.next();
            }
            if !site.cache.try_set(&object, &site.name, register) {
                return ahead;
            } else if register.is_counted() && this.has(flag::TEMP_A) {
                *register = Value::UNSET;
            }
        }
        ahead.next();
        if !this.has(flag::JOINED) {
            break;
        }
    }
    ahead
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
        if QUICK
            && is_leaf
            && let Some(value) = run_accessor(inner, object)
        {
            getter.discard();
            if this.has(flag::TEMP_B) {
                compact::write(registers, this.b, Value::UNSET);
            }
            write(registers, this.a, value);
            return Ok(Value::UNSET);
        }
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

/// What a function of one parameter gives for `object`, if all it does is to return a stored attribute of that.
#[inline(always)]
fn run_accessor<'r>(code: &Code<'r>, object: &Value<'r>) -> Option<Value<'r>> {
    match &*code.instructions {
        [get @ Instruction { op: Op::GetAttr, b: 0, .. }, end @ Instruction { op: Op::Return, .. }, ..]
            if end.b == get.a =>
        {
            let site = code.sites.get(usize::from(get.c))?;
            site.cache.try_get(object, &site.name)
        }
        _ => None,
    }
}

/// Runs all of `list.append(item)` from its lookup on, if the list is a variable and the one instruction that gives
/// the item cannot run a script. It says whether it did.
#[inline(never)]
pub(super) fn append<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    lookup: &Instruction,
    [argument, call]: &[Instruction; 2],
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

#[cfg_attr(feature = "full", inline(always))]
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
