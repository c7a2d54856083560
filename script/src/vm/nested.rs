//! Calls that run at once on the native stack, with no frame to push and none to come back to.

use core::mem::ManuallyDrop;

use tintype_core::{Result, Rt, Value};

use super::bind::{Shape, prepare};
use super::dispatch::run;
use super::registers::clear;
use super::{HOST, MAX_DEPTH};
use crate::QUICK;
use crate::code::Code;
use crate::function::Function;

/// Whether calls may go on nesting. The rest of the stack is for native code.
#[inline(always)]
pub(super) fn is_stack_ample(rt: Rt<'_>) -> bool {
    HOST && rt.stack_left() > 512 << 10
}

/// Whether `code` can nest with the `count` arguments at the start of `registers` as they are.
#[inline(always)]
pub(super) fn is_ready(code: &Code<'_>, registers: &[Value<'_>], count: usize) -> bool {
    QUICK
        && code.nested_arity == count
        && usize::from(code.registers) <= registers.len()
        && (!HOST || code.is_leaf || is_stack_ample(code.rt))
}

/// Runs a function whose variables are prepared. However it ends, it leaves no reference in the registers.
#[inline(always)]
pub(super) fn call<'r>(registers: &mut [Value<'r>], code: &Code<'r>) -> Result<Value<'r>> {
    if !HOST || code.is_leaf {
        return run(registers, code, code.from(0), None);
    }
    let depth = code.rt.depth();
    if depth.get() >= MAX_DEPTH || code.rt.tick_inline().is_err() {
        return refuse(registers, code);
    }
    depth.set(depth.get() + 1);
    let result = run(registers, code, code.from(0), None);
    depth.set(depth.get() - 1);
    result
}

#[cold]
#[inline(never)]
fn refuse<'r>(registers: &mut [Value<'r>], code: &Code<'r>) -> Result<Value<'r>> {
    let raised =
        if code.rt.depth().get() >= MAX_DEPTH { code.rt.too_deep() } else { tintype_core::Raised::already() };
    clear(registers.get_mut(..code.locals.into()).unwrap_or_default());
    Err(raised)
}

/// Calls a function that has room in `N` fresh registers, in which `pass` puts the arguments.
#[inline(never)]
pub(super) fn start<'r, const N: usize>(
    function: &Function<'r>,
    shape: Shape,
    mut pass: impl FnMut(&mut [Value<'r>]),
) -> Result<Value<'r>> {
    let registers = &mut *ManuallyDrop::new([Value::UNSET; N]);
    pass(registers);
    prepare(function, registers, shape)?;
    call(registers, &function.code)
}
