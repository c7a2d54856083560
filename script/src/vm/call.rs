//! Calls.
//!
//! A *leaf* is a function that has no call, `try` or closure of its own. It cannot recurse through the VM, so it
//! runs at once on the native stack, with no frame to push and none to come back to.

use tintype_core::{Args, BoundMethod, Dict, List, Result, Rt, Slot, Value, raise};

use super::dispatch::{Progress, run};
use super::registers::{clear, let_go, span, take, write};
use super::{Machine, exception};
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
    code.leaf_arity == count && usize::from(code.registers) <= registers.len()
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
    } else if let Some(bound) = callee.downcast_exact::<BoundMethod>()
        && code_of(&bound.function).is_some()
    {
        let (function, receiver) = (bound.function.duplicate(), bound.receiver.duplicate());
        callee.assign(receiver);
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

impl<'r> Machine<'r> {
    /// Lays out the list and the dictionary of a call as ordinary arguments, and makes it.
    #[inline(never)]
    pub(super) fn spread(&mut self, base: usize, instruction: &Instruction) -> Result<()> {
        let (rt, spare) = (self.rt, base + usize::from(instruction.b));
        let list = take(&mut self.stack.registers, spare + 2);
        let dict = if instruction.c == 0 { Value::UNSET } else { take(&mut self.stack.registers, spare + 3) };
        let mut items = list.downcast::<List>().map(|list| list.items.take()).unwrap_or_default();
        let positional = items.len();
        if let Some(dict) = dict.downcast::<Dict>() {
            for entry in dict.entries() {
                if entry[0].as_str().is_none() {
                    return Err(raise!(rt, TypeError, "keywords must be strings"));
                }
                items.extend_from_slice(rt, &entry)?;
            }
        }
        let count = items.len();
        self.reserve(spare + 2 + count)?;
        span(&mut self.stack.registers, spare + 2, count)
            .iter_mut()
            .zip(items.iter_mut())
            .for_each(|(register, item)| core::mem::swap(register, item));
        drop((items, list, dict));

        // These registers may go on past those that an operand can name, so the result first goes to the spare one.
        let registers = self.stack.registers.get_mut(base..).unwrap_or_default();
        let mut call = Call::new(registers, &Instruction { a: instruction.b, c: 0, ..*instruction });
        (call.positional, call.keywords) = (call.positional + positional, (count - positional) / 2);
        let mut progress = Progress { next: 0, call };
        let function = match registers.get(call.first - 1).and_then(code_of) {
            Some(_) => Ok(take(registers, call.first - 1)),
            None => call_other(registers, rt, &mut progress, instruction.b),
        };
        match function.map(Value::into_obj) {
            Ok(Ok(function)) => self.enter(function, base, &Call { result: instruction.a, ..progress.call }),
            Ok(Err(_)) => {
                let result = take(registers, instruction.b);
                write(super::window(registers, 0), instruction.a, result);
                Ok(())
            }
            Err(raised) => {
                clear(span(registers, instruction.b, 2 + count));
                Err(raised)
            }
        }
    }
}
