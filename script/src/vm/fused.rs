//! Common sequences of instructions, which a host runs as one, without the object that passes between them.
//!
//! The instructions stay as they are, and run one by one whenever the values are not of the plain kind.

use tintype_core::values::{self, Slice};
use tintype_core::{Args, Dict, List, Raised, Result, Str, Tuple, Value};

use super::call;
use super::iteration::next_item;
use super::registers::{clear, finish, let_go, read, release, span, take, write};
use crate::builtins::next_pair;
use crate::bytecode::{CONSTANT, Instruction, NOTHING, Op, flag};
use crate::code::Code;

/// Sets [`flag::FUSED`] on the first instruction of each such sequence.
pub(crate) fn mark(instructions: &mut [Instruction]) {
    for at in 0..instructions.len() {
        let fuses = match instructions.get(at..).unwrap_or_default() {
            [step, jump, ..] if step.op == Op::ForNext => {
                instructions.get(jump.wide()).is_some_and(|unpack| {
                    (unpack.op, unpack.b, unpack.c) == (Op::Unpack, step.a, 2) && unpack.has(flag::TEMP_B)
                })
            }
            [slice, access, ..] if slice.op == Op::BuildSlice => {
                matches!(access.op, Op::GetItem | Op::SetItem)
                    && access.c == slice.a
                    && access.has(flag::TEMP_C)
            }
            all => forwarded(all).is_some(),
        };
        if let Some(first) = instructions.get_mut(at).filter(|_| fuses) {
            first.flags |= flag::FUSED;
        }
    }
}

/// Runs the `step` of `for x, y in …`, and the unpacking at `body` if the item is a pair. It gives the position after
/// what it has run, or `None` at the end of the loop.
#[inline(never)]
pub(super) fn unpack_next<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    step: &Instruction,
    body: usize,
) -> Result<Option<usize>> {
    let [first, second] = match registers
        .get(usize::from(step.b))
        .and_then(|source| next_pair(code.rt, source))
    {
        Some(Ok(Some(pair))) => pair,
        Some(end) => {
            end?;
            write(registers, step.b, Value::UNSET);
            return Ok(None);
        }
        None => {
            let Some(item) = next_item(code.rt, registers, step.b)?.into_option() else { return Ok(None) };
            let Some([first, second]) = item.downcast_exact::<Tuple>().map(|tuple| tuple.items()) else {
                write(registers, step.a, item);
                return Ok(Some(body));
            };
            let pair = [first.duplicate(), second.duplicate()];
            item.discard();
            pair
        }
    };
    let moves = |this: &Instruction, from| (this.op, this.b, this.flags) == (Op::Move, from, flag::TEMP_B);
    let (places, count) = match code.from(body).as_slice() {
        [unpack, x, y, ..] if moves(x, unpack.a) && moves(y, unpack.a + 1) => ([x.a, y.a], 3),
        [unpack, ..] => ([unpack.a, unpack.a + 1], 1),
        [] => return Err(Raised::already()),
    };
    write(registers, places[0], first);
    write(registers, places[1], second);
    Ok(Some(body + count))
}

/// Whether [`slice`] can run the first two instructions.
#[inline(always)]
pub(super) fn is_plain_slice(registers: &[Value<'_>], ahead: &[Instruction]) -> bool {
    let [_, access, ..] = ahead else { return false };
    registers.get(usize::from(access.b)).is_some_and(|container| {
        container.downcast_exact::<List>().is_some()
            || access.op == Op::GetItem && !container.class().is_heap()
    })
}

/// Runs `container[start:stop:step]`, or an assignment to it.
#[inline(never)]
pub(super) fn slice<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    build: &Instruction,
    access: &Instruction,
) -> Result<()> {
    let mut part = |index| if index < build.c { take(registers, build.b + index) } else { Value::NONE };
    let (rt, slice) = (code.rt, Slice { start: part(0), stop: part(1), step: part(2) });
    let container = read(registers, code, access.b);
    if let (Op::SetItem, Some(list)) = (access.op, container.downcast_exact::<List>()) {
        list.splice(rt, &slice, Some(read(registers, code, access.a)))?;
        release(registers, access);
    } else if let Some(result) = values::plain_slice(rt, container, &slice) {
        finish(registers, access, result?);
    } else {
        let result = rt.getitem(container, rt.new_object(slice)?.as_value())?;
        finish(registers, access, result);
        return Ok(());
    }
    let Slice { start, stop, step } = slice;
    [start, stop, step].into_iter().for_each(Value::discard);
    Ok(())
}

/// The most values that [`forward`] passes.
const MOST_FORWARDED: usize = 12;

/// The parts of `f(…, *args)` or `f(…, *args, **kwargs)`, where those two are variables.
struct Forwarded<'a> {
    /// It lists the arguments before `args`.
    list: &'a Instruction,
    args: u16,
    kwargs: Option<u16>,
    /// Whether the first register of the call is in use.
    is_method: bool,
    call: &'a Instruction,
    /// How many instructions come before the call.
    before: usize,
}

#[inline(always)]
fn forwarded(ahead: &[Instruction]) -> Option<Forwarded<'_>> {
    let adds = |this: &Instruction, op, to: &Instruction| {
        (this.op, this.b) == (op, to.a) && this.c < CONSTANT && !this.has(flag::TEMP_C)
    };
    let [list, extend, rest @ ..] = ahead else { return None };
    let (kwargs, rest) = match rest {
        _ if list.op != Op::BuildList || !adds(extend, Op::Extend, list) => return None,
        [dict, update, rest @ ..] if dict.op == Op::BuildDict && adds(update, Op::Update, dict) => {
            (Some(update.c), rest)
        }
        _ => (None, rest),
    };
    let is_method = rest.first()?.op != Op::Clear;
    let before = ahead.len() - rest.len() + usize::from(!is_method);
    let call =
        ahead.get(before).filter(|call| (call.op, call.b.wrapping_add(2)) == (Op::CallSpread, list.a))?;
    Some(Forwarded { list, args: extend.c, kwargs, is_method, call, before })
}

/// How many instructions come before the call, if [`forward`] can run them all.
#[inline(never)]
pub(super) fn forwarding(registers: &[Value<'_>], ahead: &[Instruction]) -> Option<usize> {
    let Forwarded { list, args, kwargs, before, .. } = forwarded(ahead)?;
    let positional =
        usize::from(list.c) + registers.get(usize::from(args))?.downcast_exact::<Tuple>()?.items().len();
    let keywords = match kwargs {
        Some(kwargs) => registers.get(usize::from(kwargs))?.downcast_exact::<Dict>()?.len(),
        None => 0,
    };
    (positional + 2 * keywords <= MOST_FORWARDED).then_some(before)
}

/// Makes such a call with no list and no second dictionary.
#[inline(never)]
pub(super) fn forward<'r>(registers: &mut [Value<'r>], code: &Code<'r>, ahead: &[Instruction]) -> Result<()> {
    let Forwarded { list, args, kwargs, is_method, call, .. } = forwarded(ahead).ok_or(Raised::already())?;
    let rt = code.rt;
    let (mut values, mut count) = ([Value::UNSET; MOST_FORWARDED], 0usize);
    let mut push = |value: Value<'r>| {
        write(&mut values, count, value);
        count += 1;
    };
    (list.b..list.b + list.c).for_each(|register| push(take(registers, register)));
    read(registers, code, args).as_tuple().unwrap_or_default().iter().for_each(|item| push(item.duplicate()));
    let (kwargs, mut position) =
        (kwargs.and_then(|kwargs| read(registers, code, kwargs).downcast_exact::<Dict>()), 0);
    while let Some([name, value]) = kwargs.and_then(|kwargs| kwargs.next_entry(&mut position)) {
        name.extract::<&Str>(rt)?;
        push(name);
        push(value);
    }
    let used = span(&mut values, 0u16, count);
    let arguments = Args::new(rt, used, kwargs.map_or(0, |kwargs| kwargs.len()))?;
    let method = read(registers, code, if is_method { call.b } else { NOTHING });
    let result = call::with(rt, method, read(registers, code, call.b + 1), arguments)?;
    let_go(used);
    core::mem::forget(values);
    clear(span(registers, call.b, 2u16));
    write(registers, call.a, result);
    Ok(())
}
