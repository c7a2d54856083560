//! Calls of anything but a script function, and calls with `*` and `**`.

use tintype_core::{Args, BoundMethod, Dict, List, Result, Rt, Value, raise};

use super::Machine;
use super::registers::{let_go, span, take, write};
use crate::bytecode::{Instruction, Op};
use crate::function::Function;

/// The arguments of a call, in the caller's registers. What is called is in the register before them.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub first: usize,
    pub positional: usize,
    pub keywords: usize,
    pub result: u16,
    pub initializes: bool,
}

impl Call {
    #[inline(always)]
    pub fn new(registers: &[Value<'_>], call: &Instruction) -> Self {
        let spare = usize::from(call.b);
        let receivers =
            usize::from(call.op != Op::Call && registers.get(spare).is_some_and(|method| !method.is_unset()));
        Self {
            first: spare + 2 - receivers,
            positional: usize::from(call.c) + receivers,
            keywords: call.flags.into(),
            result: call.a,
            initializes: false,
        }
    }

    /// A call of a property's getter, whose receiver is in the last register.
    #[inline(always)]
    pub fn getter(registers: &[Value<'_>], access: &Instruction) -> Self {
        Self {
            first: registers.len().wrapping_sub(1),
            positional: 1,
            keywords: 0,
            result: access.a,
            initializes: false,
        }
    }
}

fn is_script(value: &Value<'_>) -> bool {
    value.downcast_exact::<Function>().is_some()
}

/// Makes the call and gives `UNSET`, or gives the script function that it comes down to and adjusts `call` for it.
#[inline(never)]
pub(super) fn call_other<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    spare: u16,
    call: &mut Call,
) -> Result<Value<'r>> {
    let end = call.first + call.positional + 2 * call.keywords;
    let used = registers.get_mut(usize::from(spare)..end).unwrap_or_default();
    let [method, callee, arguments @ ..] = used else { return Ok(Value::UNSET) };
    let is_method = call.first == usize::from(spare) + 1;
    if !is_method && callee.is_counted() {
        let (function, receiver) = if let Some(class) = callee.as_type()
            && let Some(initializer) = class.plain_initializer(rt).filter(is_script)
        {
            let instance = class.new_instance(rt)?;
            method.assign(instance.duplicate());
            call.initializes = true;
            (initializer, instance)
        } else if let Some(bound) =
            callee.downcast_exact::<BoundMethod>().filter(|bound| is_script(&bound.function))
        {
            (bound.function.clone(), bound.receiver.clone())
        } else {
            (Value::UNSET, Value::UNSET)
        };
        if !function.is_unset() {
            callee.assign(receiver);
            (call.first, call.positional) = (call.first - 1, call.positional + 1);
            return Ok(function);
        }
    }
    let result = Args::new(rt, arguments, call.keywords).and_then(|arguments| {
        if is_method { rt.invoke(method, callee, arguments) } else { rt.call(callee, arguments) }
    });
    let_go(used);
    write(registers, call.result, result?);
    Ok(Value::UNSET)
}

impl<'r> Machine<'r> {
    /// Lays out the list and the dictionary of a call as ordinary arguments, and makes it.
    #[inline(never)]
    pub(super) fn spread(&mut self, base: usize, instruction: &Instruction) -> Result<()> {
        let (rt, spare) = (self.rt, base + usize::from(instruction.b));
        let list = take(&mut self.stack.registers, spare + 2);
        let dict = if instruction.c == 0 { Value::UNSET } else { take(&mut self.stack.registers, spare + 3) };
        let items = list.downcast::<List>().map(|list| list.items.take()).unwrap_or_default();
        let keywords = dict.downcast::<Dict>().map_or(0, |dict| dict.len());
        self.reserve(spare + 2 + items.len() + 2 * keywords)?;
        let places = span(&mut self.stack.registers, spare + 2, items.len() + 2 * keywords);
        let (positional, pairs) = places.split_at_mut_checked(items.len()).unwrap_or_default();
        if let Some(dict) = dict.downcast::<Dict>() {
            for (pair, entry) in pairs.as_chunks_mut().0.iter_mut().zip(dict.entries()) {
                *pair = entry;
            }
        }
        if pairs.iter().step_by(2).any(|name| name.as_str().is_none()) {
            let_go(pairs);
            return Err(raise!(rt, TypeError, "keywords must be strings"));
        }
        let count = items.len();
        positional.swap_with_slice(&mut { items });
        drop((list, dict));

        let registers = self.stack.registers.get_mut(base..).unwrap_or_default();
        let call = Call::new(registers, &Instruction { c: 0, ..*instruction });
        // The slice is longer than the frame, so an unwanted result needs a place.
        let result = if call.result == crate::bytecode::NOTHING { instruction.b } else { call.result };
        let mut call = Call { positional: call.positional + count, keywords, result, ..call };
        let function = match registers.get(call.first - 1).is_some_and(is_script) {
            true => take(registers, call.first - 1),
            false => call_other(rt, registers, instruction.b, &mut call)
                .inspect_err(|_| let_go(span(registers, instruction.b, 2 + count + 2 * keywords)))?,
        };
        call.result = instruction.a;
        match function.into_obj() {
            Ok(function) => {
                self.enter_slowly(super::Frame::new(function, base, call), call.positional, keywords)
            }
            Err(_) if result != instruction.a => {
                take(registers, result);
                Ok(())
            }
            Err(_) => Ok(()),
        }
    }
}
