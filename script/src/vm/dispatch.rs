//! The loop that runs one frame's instructions.
//!
//! It holds only their common cases, and little enough state to stay in the processor's registers. Everything else
//! is a call of a function that takes the same three arguments.

use core::hint::cold_path;

use tintype_core::{ClosureCell, List, Raised, Result, Tuple, Value, Vec};

use super::call::{self, Call};
use super::registers::{finish, let_go, own, read, release, take, write};
use super::{HOST, access, arithmetic, iteration, path, rare};
use crate::QUICK;
use crate::bytecode::{Op, flag};
use crate::code::Code;

/// Where a frame starts, and why it has stopped.
#[derive(Default)]
pub(super) struct Progress {
    /// The instruction after the last one run, or 0 once the frame has returned.
    pub next: usize,
    /// The call that the frame waits for.
    pub call: Call,
}

/// Runs a frame from `progress.next` on. It gives the frame's result, or the script function that it wants called.
/// `registers` start with the frame's, and go on past them.
#[inline(never)]
pub(super) fn run<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    progress: &mut Progress,
) -> Result<Value<'r>> {
    let Some(instructions) = code.instructions.get(progress.next..) else { return Err(Raised::already()) };
    let mut ahead = instructions.iter();
    let outcome = 'run: loop {
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(_) => {
                        cold_path();
                        break 'run Err(Raised::already());
                    }
                }
            };
        }
        /// For what the compiler guarantees.
        macro_rules! certain {
            ($option:expr) => {
                attempt!($option.ok_or(()))
            };
        }
        macro_rules! go_to {
            ($target:expr) => {
                ahead = certain!(code.instructions.get($target..)).iter()
            };
        }
        macro_rules! jump {
            ($jump:expr) => {{
                if $jump.has(flag::BACKWARD) {
                    attempt!(code.rt.tick_inline());
                }
                go_to!($jump.wide());
            }};
        }
        /// Goes on, unless the result is a function to call.
        macro_rules! maybe_call {
            ($result:expr) => {{
                match attempt!($result).into_option() {
                    Some(function) => break Ok(function),
                    None => continue,
                }
            }};
        }

        let this = certain!(ahead.next());
        macro_rules! operand {
            ($field:ident) => {
                read(registers, code, this.$field)
            };
        }
        macro_rules! object {
            () => {
                certain!(registers.get(usize::from(this.b)))
            };
        }
        macro_rules! site {
            () => {
                certain!(code.sites.get(usize::from(this.c)))
            };
        }
        macro_rules! set {
            ($value:expr) => {{
                let value = $value;
                write(registers, this.a, value);
                continue;
            }};
        }
        /// Runs the rest of a path over a ctypes object, if this access starts one.
        macro_rules! walk {
            () => {
                if access::is_walkable(object!())
                    && let Some(rest) = attempt!(access::walk(registers, code, this, ahead.clone()))
                {
                    ahead = rest;
                    continue;
                }
            };
        }

        // An arm that has done its work continues; the others fall through to the general code.
        match this.op {
            Op::Move => set!(own(registers, code, this.b, this.has(flag::TEMP_B))),
            Op::MovePair => {
                write(registers, this.a, operand!(b).duplicate());
                write(registers, usize::from(this.a) + 1, operand!(c).duplicate());
                continue;
            }
            Op::Check if !object!().is_unset() => continue,
            Op::LoadGlobal => {
                let global = certain!(code.globals.get(this.wide()));
                if QUICK
                    && this.flags != 0
                    && global.is_builtin(&code.module)
                    && let [arguments, call, rest @ ..] = ahead.as_slice()
                {
                    let result = call::builtin(
                        code,
                        this.flags,
                        read(registers, code, arguments.b),
                        read(registers, code, arguments.c),
                    );
                    ahead = rest.iter();
                    write(registers, call.a, attempt!(result));
                    continue;
                } else if let Some(value) = global.try_get(&code.module) {
                    set!(value);
                }
            }
            Op::StoreGlobal if HOST => {
                attempt!(certain!(code.globals.get(this.wide())).set(code.rt, &code.module, operand!(a)));
                release(registers, this);
                continue;
            }
            Op::LoadCell if HOST => {
                if let Some(value) = object!().downcast_exact::<ClosureCell>().and_then(|cell| cell.0.get()) {
                    set!(value);
                }
            }
            Op::GetAttr => {
                let site = site!();
                if let Some(value) = site.cache.try_get(object!(), &site.name) {
                    if this.has(flag::TEMP_B) {
                        take(registers, this.b).discard();
                    }
                    write(registers, this.a, value);
                    if HOST && this.has(flag::LEADS) {
                        ahead = access::joined(registers, code, this, ahead);
                    }
                    continue;
                }
                if QUICK
                    && this.has(flag::CHAIN)
                    && let Some(rest) = path::walk(registers, code, this, ahead.clone())
                {
                    ahead = rest;
                    continue;
                }
                cold_path();
                walk!();
                maybe_call!(access::get_attribute(registers, code, this, progress))
            }
            Op::SetAttr => {
                let site = site!();
                let value = operand!(a);
                let is_counted = value.is_counted();
                if site.cache.try_set(object!(), &site.name, value) {
                    if is_counted || this.has(flag::TEMP_B) {
                        access::release_stored(registers, this);
                    }
                    if HOST && this.has(flag::LEADS) {
                        ahead = access::joined(registers, code, this, ahead);
                    }
                    continue;
                }
                cold_path();
                walk!();
            }
            Op::GetItem => {
                if QUICK
                    && this.has(flag::CHAIN)
                    && access::is_walkable(object!())
                    && let Some(rest) = path::walk(registers, code, this, ahead.clone())
                {
                    ahead = rest;
                    continue;
                }
                if let Some(value) = access::item_of_sequence(object!(), operand!(c)) {
                    if this.has(flag::TEMP_B) {
                        take(registers, this.b).discard();
                    }
                    set!(value);
                }
                walk!();
                attempt!(access::get_item(registers, code, this));
                continue;
            }
            Op::SetItem => {
                walk!();
                attempt!(access::set_item(code.rt, object!(), operand!(c), operand!(a)));
                release(registers, this);
                continue;
            }
            // A temporary that holds a small number needs no release.
            Op::Add => {
                if let Some(value) = arithmetic::add(operand!(b), operand!(c)) {
                    set!(value);
                }
            }
            Op::Subtract if HOST => {
                if let Some(value) = arithmetic::subtract(operand!(b), operand!(c)) {
                    set!(value);
                }
            }
            Op::Binary | Op::Subtract if QUICK => {
                if let Some(value) = arithmetic::small_binary(this.flags, operand!(b), operand!(c)) {
                    set!(value);
                }
            }
            Op::Compare if HOST => {
                if let Some(holds) = arithmetic::small_test(this.flags, operand!(b), operand!(c)) {
                    set!(Value::bool(holds));
                }
                let outcome = attempt!(arithmetic::compare(code.rt, this.flags, operand!(b), operand!(c)));
                finish(registers, this, outcome);
                continue;
            }
            Op::Not if HOST && let Some(truth) = operand!(b).as_bool() => set!(Value::bool(!truth)),
            Op::Unary
                if HOST
                    && let Some(number) = operand!(b).as_isize()
                    && let Some(result) = arithmetic::small_unary(this.flags, number) =>
            {
                set!(Value::int(result))
            }
            Op::Clear if HOST => {
                certain!(registers.get_mut(usize::from(this.a)..usize::from(this.b)))
                    .iter_mut()
                    .rev()
                    .for_each(|register| register.assign(Value::UNSET));
                continue;
            }
            // Nothing was raised, and nothing waits for the end of the block.
            Op::Resume
                if HOST
                    && registers.get(usize::from(this.a) + 1).is_some_and(Value::is_unset)
                    && operand!(a).is_unset() =>
            {
                continue;
            }
            Op::StoreCell if HOST => {
                let value = own(registers, code, this.a, this.has(flag::TEMP_A)).into_option();
                if let Some(old) =
                    object!().downcast_exact::<ClosureCell>().and_then(|cell| cell.0.replace(value))
                {
                    old.discard();
                }
                continue;
            }
            Op::Test => {
                let holds = match arithmetic::small_test(this.flags, operand!(b), operand!(c)) {
                    Some(holds) => holds,
                    None => attempt!(arithmetic::test(registers, code, this)),
                };
                let jump = certain!(ahead.next());
                if holds == this.has(flag::IF_TRUE) {
                    jump!(jump);
                }
                continue;
            }
            Op::Jump => {
                jump!(this);
                continue;
            }
            Op::JumpIf => {
                let value = operand!(a);
                let holds = match (value.as_bool(), value.as_isize()) {
                    (Some(holds), _) => holds,
                    (_, Some(number)) if HOST => number != 0,
                    _ => attempt!(code.rt.truth(value)),
                };
                let jumps = holds == this.has(flag::IF_TRUE);
                if this.has(flag::TEMP_A) && !(jumps && this.has(flag::KEEP)) {
                    take(registers, this.a).discard();
                }
                if jumps {
                    jump!(this);
                }
                continue;
            }
            Op::ForNext => {
                attempt!(code.rt.tick_inline());
                let target = certain!(ahead.as_slice().first()).wide();
                if let Some(number) = iteration::next_number(registers, this.b) {
                    go_to!(target);
                    set!(Value::int(number));
                }
                let item = attempt!(iteration::next_item(code.rt, registers, this.b));
                ahead.next();
                if let Some(item) = item.into_option() {
                    write(registers, this.a, item);
                    go_to!(target);
                }
                continue;
            }
            Op::LoadMethod => {
                if QUICK
                    && this.flags == flag::APPEND
                    && let Some((following, rest)) = ahead.as_slice().split_first_chunk()
                    && attempt!(access::append(registers, code, this, following))
                {
                    ahead = rest.iter();
                    continue;
                }
                attempt!(access::load_method(registers, code, this));
                continue;
            }
            Op::CallAppend
                if QUICK
                    && let Some([method, list, item, ..]) = registers.get_mut(usize::from(this.b)..)
                    && method.is_none() =>
            {
                if let Some(list) = list.downcast_exact::<List>() {
                    attempt!(list.items.push(code.rt, core::mem::replace(item, Value::UNSET)));
                }
                list.assign(Value::UNSET);
                set!(Value::NONE)
            }
            Op::Call | Op::CallMethod | Op::CallAppend => {
                maybe_call!(call::call(registers, code, this, progress))
            }
            Op::BuildList if QUICK && this.c == 0 => set!(attempt!(code.rt.new_list(Vec::new()))),
            Op::BuildPair if QUICK => {
                set!(attempt!(access::pair(code.rt, operand!(b), operand!(c))))
            }
            Op::Unpack
                if HOST
                    && let Some(tuple) = operand!(b).downcast_exact::<Tuple>()
                    && tuple.items().len() == usize::from(this.c) =>
            {
                let tuple = own(registers, code, this.b, this.has(flag::TEMP_B));
                for (at, item) in tuple.as_tuple().unwrap_or_default().iter().enumerate() {
                    write(registers, usize::from(this.a) + at, item.duplicate());
                }
                tuple.discard();
                continue;
            }

            Op::Return => {
                let used = certain!(registers.get_mut(..usize::from(this.c)));
                let result = own(used, code, this.b, this.b < this.c);
                let_go(used);
                progress.next = 0;
                return Ok(result);
            }
            Op::BuildTuple => set!(attempt!(access::tuple(
                code.rt,
                certain!(registers.get_mut(usize::from(this.b)..usize::from(this.b) + usize::from(this.c)))
            ))),
            Op::Append if HOST => {
                let item = own(registers, code, this.c, this.has(flag::TEMP_C));
                attempt!(
                    operand!(b)
                        .downcast_exact::<List>()
                        .map_or(Ok(()), |list| list.items.push(code.rt, item))
                );
                continue;
            }
            _ => {}
        }
        cold_path();

        go_to!(attempt!(rare::execute(registers, code, this, code.instructions.len() - ahead.len())));
    };
    progress.next = code.instructions.len() - ahead.len();
    outcome
}
