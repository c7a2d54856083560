//! The class statement, and `super()`.

use tintype_core::{Args, ClosureCell, Dict, Exc, Result, Rt, SUPER, Str, Value, Vec, name, raise};

use super::access::{set_item, tuple};
use super::call::{list_items, with_keywords};
use crate::FULL;
use crate::code::{Code, Global};

/// The name and the tuple of bases, to which the keywords can be added.
#[inline(never)]
fn header<'r>(rt: Rt<'r>, state: &[Value<'r>]) -> Result<Vec<'r, Value<'r>>> {
    let mut header = Vec::new();
    header.extend_from_slice(rt, state.get(..2).unwrap_or_default())?;
    Ok(header)
}

#[inline(never)]
fn define<'r>(rt: Rt<'r>, namespace: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
    set_item(rt, namespace, &name.to_value(rt), value)
}

/// `state` is the name, the bases, the keywords, the metaclass and the namespace.
pub(super) fn prepare<'r>(
    rt: Rt<'r>,
    code: &Code<'r>,
    state: &mut [Value<'r>],
    qualified_name: &Value<'r>,
) -> Result<()> {
    let [_, bases, ..] = state else { return Ok(()) };
    *bases = tuple(rt, &mut list_items(bases))?;
    let header = &mut header(rt, state)?;
    let [_, _, keywords, metaclass, namespace] = state else { return Ok(()) };
    let given =
        keywords.downcast_exact::<Dict>().and_then(|keywords| keywords.remove_str(name!("metaclass")));
    [*metaclass, *namespace] = rt.prepare_class(given.as_ref(), with_keywords(rt, header, keywords)?)?;
    define(rt, namespace, name!("__module__"), &code.module.get_str(name!("__name__")).unwrap_or_default())?;
    define(rt, namespace, name!("__qualname__"), qualified_name)
}

pub(super) fn build<'r>(rt: Rt<'r>, state: &[Value<'r>], cell: &Value<'r>) -> Result<Value<'r>> {
    let [_, _, keywords, metaclass, namespace] = state else { return Ok(Value::NONE) };
    if !cell.is_unset() {
        define(rt, namespace, name!("__classcell__"), cell)?;
    }
    let class =
        rt.finish_class(metaclass, with_keywords(rt, &mut header(rt, state)?, keywords)?, namespace)?;
    if FULL && !cell.is_unset() && class.as_type().is_some() {
        match &contents(cell) {
            set if set.is(&class) => {}
            set if set.is_unset() => {
                return Err(raise!(rt, RuntimeError, "__classcell__ did not reach type.__new__"));
            }
            _ => return Err(raise!(rt, TypeError, "__classcell__ went to another class")),
        }
    }
    Ok(class)
}

/// What a cell holds, or `UNSET`.
#[inline(never)]
pub(super) fn contents<'r>(cell: &Value<'r>) -> Value<'r> {
    cell.downcast_exact::<ClosureCell>().and_then(|cell| cell.0.get()).unwrap_or(Value::UNSET)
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
    let class = &contents(cell);
    // Without arguments, `super` raises.
    rt.apply(
        callee,
        [class, receiver]
            .get(..if class.is_unset() || receiver.is_unset() { 0 } else { 2 })
            .unwrap_or_default(),
    )
}

/// Sets the first two of the registers of a call of `super()` as [`Op::LoadMethod`](crate::bytecode::Op::LoadMethod)
/// would for an attribute of its result.
#[cfg(all(feature = "full", not(target_os = "none")))]
pub(super) fn load_super_method<'r>(rt: Rt<'r>, state: &mut [Value<'r>], name: &Str<'r>) -> Result<()> {
    let [method, callee, cell, receiver] = state else { return Ok(()) };
    if callee.is(&SUPER.value())
        && let class = contents(cell)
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
