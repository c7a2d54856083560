//! Raising, finding the handler, and `with`.

use tintype_core::{Args, BoundMethod, Exc, Exception, Raised, Result, Rt, Str, Value, name, raise};

use super::HOST;
use super::call::{code_of, invoke};
use super::registers::compact::{span, take, write};
use super::registers::{clear, let_go};
use crate::bytecode::{NOTHING, Op};
use crate::code::Code;
use crate::traceback;

/// Gives the position of the handler for what was raised before the instruction `next`. Without one, it empties
/// the frame's registers and fails.
#[inline(never)]
pub(super) fn catch<'r>(registers: &mut [Value<'r>], code: &Code<'r>, next: usize) -> Result<usize> {
    let (rt, registers) = (code.rt, span(registers, 0, code.registers));
    let exception = rt.take_exception();
    // An exception that is raised again has been here before.
    let again = code.instructions.get(next.wrapping_sub(1)).is_some_and(|last| {
        last.op == Op::Resume
            || last.op == Op::Raise && last.b == NOTHING && !exception.class().is(Exc::RuntimeError.class())
    });
    if !again {
        traceback::extend(rt, &exception, &code.file, &code.name, code.line(next));
    }
    for handler in
        code.handlers.iter().filter(|handler| (handler.start as usize) < next && next <= handler.end as usize)
    {
        let state = handler.register + 1;
        release_all(registers.get_mut(usize::from(state) + 1..).unwrap_or_default());
        if handler.target == 0 {
            leave(rt, registers, handler.register);
            continue;
        }
        write(registers, state, exception.clone());
        write(registers, handler.register, rt.handled().replace(Some(exception)).unwrap_or_default());
        return Ok(handler.target as usize);
    }
    #[cfg(feature = "full")]
    traceback::keep_locals(rt, &exception, span(registers, 0, code.locals));
    release_all(registers);
    Err(rt.rethrow(exception))
}

#[inline(always)]
fn release_all(registers: &mut [Value<'_>]) {
    if HOST { let_go(registers) } else { clear(registers) }
}

/// Does what [`Op::Leave`] does, and returns the state.
#[inline(never)]
pub(super) fn leave<'r>(rt: Rt<'r>, registers: &mut [Value<'r>], register: u16) -> Value<'r> {
    if let Some(earlier) = take(registers, register).into_option() {
        rt.handled().replace(Some(earlier).filter(|earlier| !earlier.is_none()));
    }
    take(registers, register + 1)
}

/// `raise exception from cause`, where either may be `UNSET`.
pub(super) fn throw<'r>(rt: Rt<'r>, exception: &Value<'r>, cause: &Value<'r>) -> Result<Raised> {
    if exception.is_unset() {
        let handled =
            rt.handled().get().ok_or_else(|| raise!(rt, RuntimeError, "No active exception to reraise"))?;
        return Ok(rt.rethrow(handled));
    }
    let exception = rt.to_exception(exception)?;
    if let Some(exception) = exception.downcast::<Exception>().filter(|_| !cause.is_unset()) {
        exception.cause.set(if cause.is_none() { Value::NONE } else { rt.to_exception(cause)? });
        exception.suppress_context.set(true);
    }
    Ok(rt.throw(&exception))
}

/// A bound `__enter__` or `__exit__`.
pub(super) fn context_method<'r>(rt: Rt<'r>, manager: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
    match manager.class().lookup(rt, name) {
        Some(method) => rt.bind(method, Some(manager), manager.class()),
        None => Err(raise!(
            rt,
            TypeError,
            "'{t}' object does not support the context manager protocol (missed {} method)",
            manager,
            name
        )),
    }
}

/// Starts a `with` statement: sets `exit`, and gives what `__enter__` does.
pub(super) fn enter<'r>(
    rt: Rt<'r>,
    manager: &Value<'r>,
    registers: &mut [Value<'r>],
    exit: u16,
) -> Result<Value<'r>> {
    write(registers, exit, context_method(rt, manager, name!("__exit__"))?);
    match manager.class().lookup(rt, name!("__enter__")) {
        Some(method) if HOST => invoke(rt, &method, [manager]),
        _ => rt.call(&context_method(rt, manager, name!("__enter__"))?, Args::NONE),
    }
}

/// Calls `__exit__`, and says whether it suppresses the exception that `state` may be.
pub(super) fn exit<'r>(rt: Rt<'r>, method: &Value<'r>, state: &Value<'r>) -> Result<bool> {
    if state.is_unset() || state.as_isize().is_some() {
        let none = Value::none();
        return match method.downcast_exact::<BoundMethod>() {
            Some(bound) if HOST && code_of(&bound.function).is_some() => {
                invoke(rt, &bound.function, [&bound.receiver, none, none, none])
            }
            _ => rt.apply(method, &[none; 3]),
        }
        .map(|_| false);
    }
    let traceback =
        state.downcast::<Exception>().map(|exception| exception.traceback.get_or_none()).unwrap_or_default();
    rt.truth(&rt.apply(method, &[&state.class().to_value(rt), state, &traceback])?)
}
