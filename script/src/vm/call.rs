//! The call instructions.

use core::mem::{replace, swap};

use tintype_core::ctypes::CData;
use tintype_core::{Args, BoundMethod, Dict, List, Result, Rt, Slot, Str, Value, Vec};

use super::bind::{Shape, prepare};
use super::frames::Handover;
use super::registers::{compact, let_go, take, write};
use super::{HOST, nested};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;
use crate::function::Function;

/// The arguments of a call, in the caller's registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Call {
    pub first: usize,
    pub shape: Shape,
    pub result: u16,
    /// Whether it calls an `__init__`, and the result is the instance in the register before the arguments.
    pub initializes: bool,
}

#[inline(always)]
pub(super) fn code_of<'a, 'r>(function: &'a Value<'r>) -> Option<&'a Code<'r>> {
    Some(&function.downcast_exact::<Function>()?.code)
}

/// The register of what a call instruction calls, and the number of positional arguments that follow it.
#[inline(always)]
pub(super) fn callee(registers: &[Value<'_>], this: &Instruction) -> (usize, usize) {
    let (spare, count) = (usize::from(this.b), usize::from(this.c));
    if this.op != Op::Call && matches!(registers.get(spare), Some(method) if !method.is_unset()) {
        (spare, count + 1)
    } else {
        (spare + 1, count)
    }
}

/// Makes any call and gives `UNSET`, or gives a script function that needs a frame, and hands the call over.
#[inline(never)]
pub(super) fn call<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    // Each kind of call has a function of its own, which then has few values to keep.
    match registers.get(callee(registers, this).0) {
        Some(called) if code_of(called).is_some() => call_function(registers, this, handover),
        Some(called) if called.is_counted() => call_object(registers, code, this, handover),
        _ => call_native(registers, code, this),
    }
}

#[cfg_attr(not(target_os = "none"), inline(never))]
fn call_function<'r>(
    registers: &mut [Value<'r>],
    this: &Instruction,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    let (at, positional) = callee(registers, this);
    let (function, shape) = (take(registers, at), Shape { positional, keywords: this.flags.into() });
    enter(registers, function, Call { first: at + 1, shape, result: this.a, initializes: false }, handover)
}

/// Calls what may come down to a script function with a receiver.
#[cfg_attr(not(target_os = "none"), inline(never))]
fn call_object<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    let first = usize::from(this.b) + 1;
    if callee(registers, this).0 == first
        && let Some([spare, called]) = registers.get_mut(first - 1..first + 1)
        && let Some(function) = take_receiver(code.rt, spare, called)?.into_option()
    {
        let shape = Shape { positional: usize::from(this.c) + 1, keywords: this.flags.into() };
        let call = Call { first, shape, result: this.a, initializes: spare.is_counted() };
        return enter(registers, function, call, handover);
    }
    call_native(registers, code, this)
}

/// Whether calling it is best left to the runtime. A foreign function is, though its class is on the heap.
#[inline(always)]
pub(super) fn is_native(callee: &Value<'_>) -> bool {
    !callee.is_counted() || callee.downcast::<CData>().is_some()
}

#[inline(never)]
pub(super) fn call_native<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Result<Value<'r>> {
    let (rt, keywords) = (code.rt, usize::from(this.flags));
    let (first, count) = (usize::from(this.b), usize::from(this.c) + 2 * keywords);
    let Some(used) = registers.get_mut(first..first + 2 + count) else { return Ok(Value::UNSET) };
    let [method, callee, arguments @ ..] = used else { return Ok(Value::UNSET) };
    let (arguments, is_method) =
        (Args::new(rt, arguments, keywords)?, this.op != Op::Call && !method.is_unset());
    let result = match is_method {
        true => rt.invoke(method, callee, arguments),
        false if HOST => rt.call_inline(callee, arguments),
        false => rt.call(callee, arguments),
    }?;
    let_go(used);
    compact::write(registers, this.a, result);
    Ok(Value::UNSET)
}

/// As [`call`], for a script function.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn enter<'r>(
    registers: &mut [Value<'r>],
    callee: Value<'r>,
    call: Call,
    handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    let (Some(function), Some((before, arguments))) =
        (callee.downcast_exact::<Function>(), registers.split_at_mut_checked(call.first))
    else {
        return Ok(Value::UNSET);
    };
    let (code, shape) = (&*function.code, call.shape);
    let mut result = if shape.keywords == 0 && nested::is_ready(code, arguments, shape.positional) {
        nested::call(arguments, code)
    } else if nested::is_stack_ample(code.rt) && shape.room(code) <= arguments.len() {
        prepare(function, arguments, shape).and_then(|()| nested::call(arguments, code))
    } else if let Some(handover) = handover {
        handover.call = call;
        return Ok(callee);
    } else {
        start_afresh(function, arguments, shape)
    }?;
    if call.initializes
        && let Some(instance) = before.last_mut()
    {
        result = initialized(code.rt, result, instance)?;
    }
    write(registers, call.result, result);
    callee.discard();
    Ok(Value::UNSET)
}

/// Moves the arguments to new registers, for a caller that has too few to pass on and no machine to ask.
#[inline(never)]
fn start_afresh<'r>(
    function: &tintype_core::Obj<'r, Function<'r>>,
    arguments: &mut [Value<'r>],
    shape: Shape,
) -> Result<Value<'r>> {
    let arguments = arguments.get_mut(..shape.len()).unwrap_or_default();
    function.code.rt.check_stack()?;
    super::start(function, shape, |registers| {
        registers.iter_mut().zip(&mut *arguments).for_each(|(register, argument)| swap(register, argument))
    })
}

/// If calling `callee` comes down to a script function with a receiver, puts the receiver in its place and gives the
/// function; otherwise `UNSET`. A new instance also goes to `spare`.
#[inline(always)]
fn take_receiver<'r>(rt: Rt<'r>, spare: &mut Value<'r>, callee: &mut Value<'r>) -> Result<Value<'r>> {
    if let Some(class) = callee.as_type() {
        let Some(initializer) = class.plain_initializer(rt) else { return Ok(Value::UNSET) };
        if code_of(&initializer).is_some() {
            let instance = class.new_instance(rt)?;
            spare.assign(instance.duplicate());
            callee.assign(instance);
            return Ok(initializer);
        }
    } else if HOST
        && let Some(bound) = callee.downcast_exact::<BoundMethod>()
        && code_of(&bound.function).is_some()
    {
        let (function, receiver) = (bound.function.duplicate(), bound.receiver.duplicate());
        callee.assign(receiver);
        return Ok(function);
    } else if callee.class().is_heap()
        && let Some(function) = callee.class().lookup(rt, Slot::Call.name())
        && code_of(&function).is_some()
    {
        return Ok(function);
    }
    Ok(Value::UNSET)
}

/// Calls a class's attribute as a method of the first argument.
#[inline]
pub(super) fn invoke<'r, const N: usize>(
    rt: Rt<'r>,
    method: &Value<'r>,
    arguments: [&Value<'r>; N],
) -> Result<Value<'r>> {
    if let Some(function) = method.downcast_exact::<Function>() {
        rt.check_stack()?;
        return super::start(function, Shape { positional: N, keywords: 0 }, |registers| {
            registers
                .iter_mut()
                .zip(arguments)
                .for_each(|(register, argument)| register.assign(argument.duplicate()))
        });
    }
    let arguments = arguments.map(Value::duplicate);
    rt.invoke(method, arguments.first().unwrap_or(Value::none()), Args::from(&arguments).skip(1))
}

/// Takes the instance whose `__init__` has `returned`.
#[inline(always)]
pub(super) fn initialized<'r>(
    rt: Rt<'r>,
    returned: Value<'r>,
    instance: &mut Value<'r>,
) -> Result<Value<'r>> {
    if !returned.is_none() {
        return Err(rt.wrong_result(Slot::Init, &returned));
    }
    returned.discard();
    Ok(replace(instance, Value::UNSET))
}

/// `isinstance(first, second)` or `len(first)`, with no copies of the arguments.
#[inline(never)]
pub(super) fn builtin<'r>(rt: Rt<'r>, which: u8, first: &Value<'r>, second: &Value<'r>) -> Result<Value<'r>> {
    if which == flag::IS_INSTANCE {
        rt.isinstance(first, second).map(Value::bool)
    } else {
        tintype_core::values::len(rt, first).map(Value::word)
    }
}

/// Makes the call of an [`Op::CallSpread`].
pub(super) fn spread<'r>(rt: Rt<'r>, parts: &[Value<'r>]) -> Result<Value<'r>> {
    let [method, callee, list, rest @ ..] = parts else { return Ok(Value::NONE) };
    let (mut items, keywords) = (list_items(list), rest.first().unwrap_or(Value::none()));
    with(rt, method, callee, with_keywords(rt, &mut items, keywords)?)
}

/// Calls what the first two registers of a call hold.
#[inline(always)]
pub(super) fn with<'r>(
    rt: Rt<'r>,
    method: &Value<'r>,
    callee: &Value<'r>,
    arguments: Args<'_, 'r>,
) -> Result<Value<'r>> {
    if HOST
        && method.is_unset()
        && let Some(function) = callee.downcast_exact::<Function>()
    {
        rt.check_stack().and_then(|()| super::call(function, arguments))
    } else if method.is_unset() {
        rt.call(callee, arguments)
    } else {
        rt.invoke(method, callee, arguments)
    }
}

/// Empties a list that the compiler has had built.
#[inline(never)]
pub(super) fn list_items<'r>(list: &Value<'r>) -> Vec<'r, Value<'r>> {
    list.downcast_exact::<List>().map_or(Vec::new(), |list| list.items.take())
}

/// Adds the entries of `keywords`, if it is a dictionary, to positional arguments.
#[inline(never)]
pub(super) fn with_keywords<'a, 'r>(
    rt: Rt<'r>,
    items: &'a mut Vec<'r, Value<'r>>,
    keywords: &Value<'r>,
) -> Result<Args<'a, 'r>> {
    let (mut position, mut count) = (0, 0);
    while let Some(keywords) = keywords.downcast_exact::<Dict>()
        && let Some(entry) = &keywords.next_entry(&mut position)
    {
        entry[0].extract::<&Str>(rt)?;
        items.extend_from_slice(rt, entry)?;
        count += 1;
    }
    Args::new(rt, items, count)
}
