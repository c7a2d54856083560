//! Calls.
//!
//! A *leaf* is a function that has no call, `try` or closure of its own. It cannot recurse through the VM, so it
//! runs at once on the native stack, with no frame to push and none to come back to.

use tintype_core::{Args, BoundMethod, Dict, List, Result, Rt, Slot, Str, Value, Vec};

use super::dispatch::{Progress, run};
use super::registers::{clear, let_go, write};
use super::{HOST, exception};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;
use crate::function::Function;

/// The arguments of a call, in the caller's registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Call {
    pub first: usize,
    pub positional: usize,
    pub keywords: usize,
    pub result: u16,
    /// Whether it calls an `__init__`, and the result is the instance in the register before the arguments.
    pub initializes: bool,
}

impl Call {
    #[inline(always)]
    fn new(registers: &[Value<'_>], call: &Instruction) -> Self {
        let spare = usize::from(call.b);
        let receivers = usize::from(
            call.op != Op::Call && matches!(registers.get(spare), Some(method) if !method.is_unset()),
        );
        Self {
            first: spare + 2 - receivers,
            positional: usize::from(call.c) + receivers,
            keywords: call.flags.into(),
            result: call.a,
            initializes: false,
        }
    }
}

#[inline(always)]
pub(super) fn code_of<'a, 'r>(function: &'a Value<'r>) -> Option<&'a Code<'r>> {
    Some(&function.downcast_exact::<Function>()?.code)
}

/// Whether `code` is a leaf that takes the `count` arguments at the start of `registers`, and has room there.
#[inline(always)]
pub(super) fn is_leaf_for(code: &Code<'_>, registers: &[Value<'_>], count: usize) -> bool {
    crate::QUICK && code.leaf_arity == count && usize::from(code.registers) <= registers.len()
}

/// A leaf leaves `progress.call` alone, so it can borrow its caller's.
#[inline(always)]
pub(super) fn run_leaf<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    progress: &mut Progress,
) -> Result<Value<'r>> {
    if code.reads_unbound.get() {
        clear(registers.get_mut(code.leaf_arity..code.locals.into()).unwrap_or_default());
    }
    progress.next = 0;
    let result = run(registers, code, progress);
    if result.is_err() {
        exception::abandon_leaf(registers, code, progress.next);
    }
    result
}

/// Makes a call and gives `UNSET`, or gives a script function that needs a frame, and describes the call in `progress`.
#[inline(always)]
pub(super) fn call<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    progress: &mut Progress,
) -> Result<Value<'r>> {
    let call = Call::new(registers, this);
    if let Some(([.., callee], arguments)) = registers.split_at_mut_checked(call.first)
        && let Some(inner) = code_of(callee)
    {
        if call.keywords != 0 || !is_leaf_for(inner, arguments, call.positional) {
            progress.call = call;
            return Ok(core::mem::replace(callee, Value::UNSET));
        }
        let result = run_leaf(arguments, inner, progress)?;
        callee.assign(Value::UNSET);
        write(registers, this.a, result);
        return Ok(Value::UNSET);
    }
    progress.call = call;
    call_other(registers, code.rt, progress, this.b)
}

/// Like [`call`], for anything but a script function.
#[inline(never)]
fn call_other<'r>(
    registers: &mut [Value<'r>],
    rt: Rt<'r>,
    progress: &mut Progress,
    spare: u16,
) -> Result<Value<'r>> {
    let call = &mut progress.call;
    let count = call.positional + 2 * call.keywords;
    let Some(used) = registers.get_mut(usize::from(spare)..call.first + count) else {
        return Ok(Value::UNSET);
    };
    let is_method = used.len() == count + 1;
    let [method, callee, arguments @ ..] = used else { return Ok(Value::UNSET) };
    if !is_method && callee.is_counted() {
        let function = take_receiver(rt, method, callee)?;
        if !function.is_unset() {
            (call.first, call.positional, call.initializes) =
                (call.first - 1, call.positional + 1, method.is_counted());
            return call_with_receiver(registers, function, progress);
        }
        function.discard();
    }
    let arguments = Args::new(rt, arguments, call.keywords)?;
    let result = if is_method { rt.invoke(method, callee, arguments) } else { rt.call(callee, arguments) }?;
    let_go(used);
    write(registers, call.result, result);
    Ok(Value::UNSET)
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

#[inline(always)]
fn call_with_receiver<'r>(
    registers: &mut [Value<'r>],
    function: Value<'r>,
    progress: &mut Progress,
) -> Result<Value<'r>> {
    let Call { first, positional, keywords: 0, result: place, initializes } = progress.call else {
        return Ok(function);
    };
    let (Some(code), Some(([.., spare], arguments))) =
        (code_of(&function), registers.split_at_mut_checked(first))
    else {
        return Ok(function);
    };
    if !is_leaf_for(code, arguments, positional) {
        return Ok(function);
    }
    let mut result = run_leaf(arguments, code, progress)?;
    if initializes {
        result = initialized(code.rt, result, spare)?;
    }
    write(registers, place, result);
    function.discard();
    Ok(Value::UNSET)
}

/// Calls a class's attribute as a method of the first argument.
#[inline]
pub(super) fn invoke<'r, const N: usize>(
    rt: Rt<'r>,
    method: &Value<'r>,
    arguments: [&Value<'r>; N],
) -> Result<Value<'r>> {
    let arguments = arguments.map(Value::duplicate);
    let (all, this) = (Args::from(&arguments), arguments.first().unwrap_or(Value::none()));
    match method.downcast_exact::<Function>() {
        Some(function) => rt.check_stack().and_then(|()| super::call(rt, function, all)),
        None => rt.invoke(method, this, all.skip(1)),
    }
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
    Ok(core::mem::replace(instance, Value::UNSET))
}

/// `isinstance(first, second)` or `len(first)`, with no copies of the arguments.
#[inline(never)]
pub(super) fn builtin<'r>(
    code: &Code<'r>,
    which: u8,
    first: &Value<'r>,
    second: &Value<'r>,
) -> Result<Value<'r>> {
    if which == flag::IS_INSTANCE {
        return code.rt.isinstance(first, second).map(Value::bool);
    }
    first
        .downcast_exact::<List>()
        .map_or_else(|| code.rt.len(first), |list| Ok(list.items.len()))
        .map(Value::word)
}

/// Makes the call of an [`Op::CallSpread`].
pub(super) fn spread<'r>(rt: Rt<'r>, parts: &[Value<'r>]) -> Result<Value<'r>> {
    let [method, callee, list, rest @ ..] = parts else { return Ok(Value::NONE) };
    let (mut items, keywords) = (list_items(list), rest.first().unwrap_or(Value::none()));
    let arguments = with_keywords(rt, &mut items, keywords)?;
    if HOST
        && method.is_unset()
        && let Some(function) = callee.downcast_exact::<Function>()
    {
        rt.check_stack().and_then(|()| super::call(rt, function, arguments))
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
