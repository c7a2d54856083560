//! The class statement, and `super()`.

use tintype_core::{Args, ClosureCell, Dict, Exc, List, Result, Rt, SUPER, Str, Value, Vec, name, raise};

use super::access::set_item;
use super::registers::clear;
use crate::code::{Code, Global};

/// The name, the tuple of bases, and the pairs of the keywords.
fn header<'r>(
    rt: Rt<'r>,
    name: &Value<'r>,
    bases: &Value<'r>,
    keywords: &Value<'r>,
) -> Result<Vec<'r, Value<'r>>> {
    let mut header = Vec::new();
    header.push(rt, name.clone())?;
    header.push(rt, bases.clone())?;
    if let Some(keywords) = keywords.downcast::<Dict>() {
        for entry in keywords.entries() {
            entry[0].extract::<&Str>(rt)?;
            header.extend_from_slice(rt, &entry)?;
        }
    }
    Ok(header)
}

fn as_arguments<'a, 'r>(rt: Rt<'r>, header: &'a [Value<'r>]) -> Result<Args<'a, 'r>> {
    Args::new(rt, header, (header.len() / 2).wrapping_sub(1))
}

pub(super) fn prepare<'r>(
    rt: Rt<'r>,
    code: &Code<'r>,
    state: &mut [Value<'r>],
    qualified_name: &Value<'r>,
) -> Result<()> {
    let [name, bases, keywords, metaclass, namespace] = state else { return Ok(()) };
    bases.assign(rt.new_tuple(&bases.downcast::<List>().map(|list| list.items.take()).unwrap_or_default())?);
    let given = keywords.downcast::<Dict>().and_then(|keywords| keywords.remove_str(name!("metaclass")));
    [*metaclass, *namespace] =
        rt.prepare_class(given.as_ref(), as_arguments(rt, &header(rt, name, bases, keywords)?)?)?;
    let module = code.module.get_str(name!("__name__")).unwrap_or_default();
    set_item(rt, namespace, &name!("__module__").to_value(rt), &module)?;
    set_item(rt, namespace, &name!("__qualname__").to_value(rt), qualified_name)
}

pub(super) fn build<'r>(rt: Rt<'r>, state: &mut [Value<'r>], cell: &Value<'r>) -> Result<Value<'r>> {
    let [name, bases, keywords, metaclass, namespace] = &*state else { return Ok(Value::NONE) };
    if !cell.is_unset() {
        set_item(rt, namespace, &name!("__classcell__").to_value(rt), cell)?;
    }
    let class =
        rt.finish_class(metaclass, as_arguments(rt, &header(rt, name, bases, keywords)?)?, namespace)?;
    if cfg!(feature = "full")
        && class.as_type().is_some()
        && let Some(cell) = cell.downcast::<ClosureCell>()
    {
        match cell.0.get() {
            None => {
                return Err(raise!(
                    rt,
                    RuntimeError,
                    "__class__ not set defining {r}: pass __classcell__ on to type.__new__",
                    name
                ));
            }
            Some(set) if !set.is(&class) => {
                return Err(raise!(rt, TypeError, "__class__ set to {r} defining {r}", set, class));
            }
            Some(_) => {}
        }
    }
    clear(state);
    Ok(class)
}

/// Reads a name in a class body.
pub(super) fn load_name<'r>(
    rt: Rt<'r>,
    code: &Code<'r>,
    namespace: &Value<'r>,
    global: &Global<'r>,
) -> Result<Value<'r>> {
    let found = match namespace.downcast_exact::<Dict>() {
        Some(namespace) => namespace.get_str(&global.name),
        None => match rt.getitem(namespace, global.name.as_value()) {
            Err(_) if rt.catch(Exc::KeyError) => None,
            found => Some(found?),
        },
    };
    found.map_or_else(|| global.get(rt, &code.module), Ok)
}

/// Calls a name for `super` that has no arguments.
pub(super) fn call_super<'r>(
    rt: Rt<'r>,
    callee: &Value<'r>,
    cell: &Value<'r>,
    receiver: &Value<'r>,
) -> Result<Value<'r>> {
    if !callee.as_type().is_some_and(|class| class.is_subclass(SUPER.get())) {
        return rt.call(callee, Args::NONE);
    }
    match cell.downcast::<ClosureCell>().and_then(|cell| cell.0.get()) {
        Some(class) if !receiver.is_unset() => rt.apply(callee, &[&class, receiver]),
        _ => Err(raise!(rt, RuntimeError, "super(): no class or no first argument")),
    }
}

/// Sets the first two of the registers of a call of `super()` as [`Op::LoadMethod`](crate::bytecode::Op::LoadMethod)
/// would for an attribute of its result.
#[cfg(feature = "full")]
pub(super) fn load_super_method<'r>(rt: Rt<'r>, state: &mut [Value<'r>], name: &Str<'r>) -> Result<()> {
    let [method, callee, cell, receiver] = state else { return Ok(()) };
    if callee.is(&SUPER.value())
        && let Some(class) = cell.downcast::<ClosureCell>().and_then(|cell| cell.0.get())
        && let Some(found) =
            class.as_type().and_then(|class| tintype_core::Super::method(class, receiver, name))
    {
        method.assign(found);
        core::mem::swap(callee, receiver);
    } else {
        method.assign(Value::UNSET);
        callee.assign(rt.getattr(&call_super(rt, callee, cell, receiver)?, name)?);
    }
    cell.assign(Value::UNSET);
    receiver.assign(Value::UNSET);
    Ok(())
}
