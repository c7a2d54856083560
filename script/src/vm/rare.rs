//! The general form of each instruction that the dispatch loop leaves unfinished.

use tintype_core::values::Slice;
use tintype_core::{ClosureCell, Dict, Exc, List, Raised, Result, Rt, Value, Vec, raise};

use super::registers::compact::{read, span, take, write};
use super::registers::{clear, finish, release, small};
use super::{access, arithmetic, call, class, exception, import, iteration, text};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::{Code, not_defined};
use crate::function::Function;
use crate::{FULL, HOST};

/// Runs one instruction, and returns the position of the next, which is usually `next`.
#[inline(never)]
pub(super) fn execute<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
    next: usize,
) -> Result<usize> {
    let rt = code.rt;
    match this.op {
        Op::Clear => clear(registers.get_mut(usize::from(this.a)..usize::from(this.b)).unwrap_or_default()),
        #[cfg(all(target_pointer_width = "64", not(target_os = "none")))]
        Op::Add if append_in_place(rt, registers, code, this)? => {}
        Op::Resume => {
            let state = exception::leave(rt, registers, this.a);
            return match state.as_isize() {
                Some(address) => Ok(address as usize),
                None if state.is_unset() => Ok(next),
                None => Err(rt.rethrow(state)),
            };
        }
        Op::CallFinally => {
            write(registers, this.a, Value::UNSET);
            write(registers, this.a + 1, Value::int(next as isize));
            return Ok(this.wide());
        }
        op if op >= Op::LoadSuperMethod => rearrange(rt, code, registers, this)?,
        op if op >= Op::DeleteName || matches!(op, Op::StoreGlobal | Op::Append) => {
            perform(rt, code, registers, this)?;
            release(registers, this);
        }
        _ => {
            let result = evaluate(rt, code, registers, this)?;
            finish(registers, this, result);
        }
    }
    Ok(next)
}

/// Adds to a string where it is, if the old one is not needed afterwards.
#[cfg(all(target_pointer_width = "64", not(target_os = "none")))]
fn append_in_place<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Result<bool> {
    if this.a != this.b && !this.has(flag::TEMP_B) || read(registers, code, this.c).as_exact_str().is_none() {
        return Ok(false);
    }
    let tail = read(registers, code, this.c).clone();
    let (Some(text), Some(tail)) = (registers.get_mut(usize::from(this.b)), tail.as_str()) else {
        return Ok(false);
    };
    let done = tintype_core::Str::append(rt, text, tail)?;
    if done {
        let text = take(registers, this.b);
        finish(registers, this, text);
    }
    Ok(done)
}

/// Stands for what the compiler never emits.
fn expect<T>(found: Option<T>) -> Result<T> {
    found.ok_or(Raised::already())
}

/// The instructions that compute a result from their operands.
#[inline(always)]
fn evaluate<'r>(
    rt: Rt<'r>,
    code: &Code<'r>,
    registers: &[Value<'r>],
    this: &Instruction,
) -> Result<Value<'r>> {
    let (b, c) = (read(registers, code, this.b), read(registers, code, this.c));
    match this.op {
        Op::Check => Err(unbound(rt, c, this.has(flag::OWN))),
        Op::LoadGlobal => expect(code.globals.get(this.wide()))?.get(rt, &code.module),
        Op::LoadCell => class::contents(b).into_option().ok_or_else(|| unbound(rt, c, this.has(flag::OWN))),

        Op::Add | Op::Subtract | Op::Binary => arithmetic::binary(rt, this.flags, b, c),
        Op::AddSmall | Op::SubtractSmall | Op::BinarySmall if HOST => {
            arithmetic::binary(rt, this.flags, b, &small(this.c))
        }
        Op::Compare if !HOST => arithmetic::compare(rt, this.flags, b, c),
        Op::LoadConstant => expect(code.constants.get(this.wide())).cloned(),
        Op::LoadName => class::load_name(rt, code, b, expect(code.globals.get(usize::from(this.c)))?),
        Op::MakeCell => Ok(rt.new_object(ClosureCell(b.clone().into_option().into()))?.into()),
        Op::Not => Ok(Value::bool(!rt.truth(b)?)),
        Op::Unary => arithmetic::unary(rt, this.flags, b),
        Op::BuildDict => Ok(rt.new_dict()?.into()),
        Op::ToTuple => access::tuple(rt, &mut call::list_items(b)),
        Op::Format => text::format(rt, b, this.flags & flag::VARIANT, c),
        Op::Import => import::import(rt, expect(b.as_str())?),
        Op::ImportFrom => import::import_from(rt, b, expect(c.as_str())?),
        Op::Raise => Err(exception::throw(rt, b, c)?),
        Op::FailAssertion if b.is_unset() => Err(raise!(rt, AssertionError)),
        _ => Err(rt.raise_with(Exc::AssertionError.class(), b)),
    }
}

#[cold]
fn unbound<'r>(rt: Rt<'r>, name: &Value<'r>, is_local: bool) -> Raised {
    if is_local {
        raise!(rt, UnboundLocalError, "local variable '{}' has no value", name)
    } else {
        not_defined(rt, name)
    }
}

/// The instructions that have no result and change no register.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn perform<'r>(rt: Rt<'r>, code: &Code<'r>, registers: &[Value<'r>], this: &Instruction) -> Result<()> {
    let (a, b, c) =
        (read(registers, code, this.a), read(registers, code, this.b), read(registers, code, this.c));
    match this.op {
        Op::StoreGlobal => expect(code.globals.get(this.wide()))?.set(rt, &code.module, a),
        Op::Append => expect(b.downcast::<List>())?.append(rt, c.clone()),
        Op::DeleteName => rt.delitem(b, c).map_err(|_| not_defined(rt, c)),
        Op::DeleteGlobal => {
            let name = &expect(code.globals.get(this.wide()))?.name;
            code.module.remove_str(name).map(drop).ok_or_else(|| not_defined(rt, name.as_value()))
        }
        Op::DeleteAttr => rt.delattr(b, &expect(code.sites.get(usize::from(this.c)))?.name),
        Op::DeleteItem => match b.downcast_exact::<Dict>() {
            Some(dict) if HOST => {
                dict.remove(rt, c)?.map(drop).ok_or_else(|| rt.raise_with(Exc::KeyError.class(), c))
            }
            _ => rt.delitem(b, c),
        },
        Op::StoreCell => {
            expect(b.downcast::<ClosureCell>())?.0.replace(a.clone().into_option());
            Ok(())
        }
        Op::Extend => expect(b.downcast::<List>())?.extend(rt, c),
        // Keywords can repeat only if there are some already.
        Op::Update
            if FULL && this.has(flag::KEYWORDS) && !(HOST && expect(b.downcast::<Dict>())?.is_empty()) =>
        {
            let (keywords, added) = (expect(b.downcast::<Dict>())?, rt.new_dict()?);
            added.merge(rt, c)?;
            let count = keywords.len() + added.len();
            keywords.merge(rt, added.as_value())?;
            check_keywords(rt, keywords, count)
        }
        Op::Update if FULL => expect(b.downcast::<Dict>())?.merge(rt, c),
        Op::SetKeyword => {
            let keywords = expect(b.downcast::<Dict>())?;
            let count = keywords.len() + 1;
            keywords.insert(rt, c, a)?;
            check_keywords(rt, keywords, count)
        }
        #[cfg(all(feature = "full", not(target_os = "none")))]
        Op::SetLocal => {
            let value = match a.downcast::<ClosureCell>() {
                Some(cell) if this.has(flag::OWN) => cell.0.get(),
                _ => a.clone().into_option(),
            };
            value.map_or(Ok(()), |value| rt.setitem(b, c, &value))
        }
        Op::ImportAll => import::import_all(rt, b, &code.module),
        _ => text::echo(rt, b),
    }
}

fn check_keywords<'r>(rt: Rt<'r>, keywords: &Dict<'r>, count: usize) -> Result<()> {
    if keywords.len() == count {
        Ok(())
    } else {
        Err(raise!(rt, TypeError, "got multiple values for a keyword argument"))
    }
}

/// The instructions that read or write several registers.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn rearrange<'r>(rt: Rt<'r>, code: &Code<'r>, registers: &mut [Value<'r>], this: &Instruction) -> Result<()> {
    if this.op >= Op::MakeFunction {
        let used = span(registers, this.b, this.c);
        let result = combine(rt, code, this.op, used)?;
        clear(used);
        write(registers, this.a, result);
        return Ok(());
    }
    let b =
        &if this.has(flag::TEMP_B) { take(registers, this.b) } else { read(registers, code, this.b).clone() };
    match this.op {
        #[cfg(all(feature = "full", not(target_os = "none")))]
        Op::LoadSuperMethod => class::load_super_method(
            rt,
            span(registers, this.a, 4u16),
            &expect(code.sites.get(usize::from(this.c)))?.name,
        )?,
        Op::Unpack | Op::UnpackStarred => {
            let [before, after] = this.c.to_le_bytes();
            let (count, starred) = if !FULL || this.op == Op::Unpack {
                (this.c, None)
            } else {
                (u16::from(before) + 1 + u16::from(after), Some(before.into()))
            };
            iteration::unpack(rt, b, span(registers, this.a, count), starred)?;
        }
        Op::ForPrepare => iteration::start(rt, b, span(registers, this.a, 3u16))?,
        Op::PrepareClass => class::prepare(rt, code, span(registers, this.a, 5u16), b)?,
        Op::BuildClass => {
            let state = span(registers, this.c, 5);
            let class = class::build(rt, state, b)?;
            clear(state);
            write(registers, this.a, class);
        }
        Op::Enter if FULL => {
            let entered = exception::enter(rt, b, registers, this.c)?;
            write(registers, this.a, entered);
        }
        Op::Exit if FULL => {
            if exception::exit(rt, b, read(registers, code, this.c))? {
                write(registers, this.c, Value::UNSET);
            }
        }
        _ => drop(exception::leave(rt, registers, this.a)),
    }
    Ok(())
}

/// The instructions that make one value from a run of registers.
#[cfg_attr(not(feature = "full"), expect(unused_variables))]
fn combine<'r>(rt: Rt<'r>, code: &Code<'r>, op: Op, parts: &mut [Value<'r>]) -> Result<Value<'r>> {
    match (op, &*parts) {
        (Op::MakeFunction, [captured @ .., code]) => Function::make(rt, code, captured),
        (Op::BuildSlice, [start, stop, step @ ..]) => {
            let step = step.first().cloned().unwrap_or_default();
            Ok(rt.new_object(Slice { start: start.clone(), stop: stop.clone(), step })?.into())
        }
        (Op::CallSpread, _) => call::spread(rt, parts),
        (Op::BuildString, _) => text::join(rt, parts),
        (Op::CallSuper, [_, callee, cell, receiver]) => class::call_super(rt, callee, cell, receiver),
        #[cfg(feature = "full")]
        (Op::CallOnScope, [_, callee, namespace]) => {
            call_on_scope(rt, callee, if namespace.is_unset() { code.module.as_value() } else { namespace })
        }
        _ => {
            let mut items = Vec::with_capacity(rt, parts.len())?;
            items.extend_from_slice(rt, parts)?;
            rt.new_list(items)
        }
    }
}

/// Calls a name for `vars` or `dir` that has no arguments.
#[cfg(feature = "full")]
fn call_on_scope<'r>(rt: Rt<'r>, callee: &Value<'r>, namespace: &Value<'r>) -> Result<Value<'r>> {
    use tintype_core::name;
    let builtin = |name| crate::builtins::lookup(rt, name).unwrap_or_default();
    if callee.is(&builtin(name!("vars"))) {
        Ok(namespace.clone())
    } else if callee.is(&builtin(name!("dir"))) {
        rt.apply(&builtin(name!("sorted")), &[namespace])
    } else {
        rt.apply(callee, &[])
    }
}
