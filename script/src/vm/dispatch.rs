//! The loop that runs one frame's instructions.
//!
//! It holds only their common cases, and little enough state to stay in the processor's registers. Everything else
//! is a call of a function that takes the same three arguments.

use core::hint::cold_path;
use core::slice::Iter;

use tintype_core::ctypes::Cursor;
use tintype_core::values::plain_element;
use tintype_core::{ClosureCell, List, Result, Value, Vec};

use super::frames::Handover;
use super::registers::{let_go, own, read, release, small, take, write};
use super::{HOST, access, arithmetic, call, exception, fused, iteration, joined, nested, path, rare};
use crate::QUICK;
use crate::bytecode::{Instruction, Op, flag, relation};
use crate::code::Code;

/// Runs the instructions of a function that are `ahead`, and gives its result. If it has a frame, it may instead give a
/// script function to call, and fill in `handover`. `registers` start with its own, and go on past them.
#[inline(never)]
pub(super) fn run<'a, 'r>(
    registers: &mut [Value<'r>],
    code: &'a Code<'r>,
    mut ahead: Iter<'a, Instruction>,
    mut handover: Option<&mut Handover>,
) -> Result<Value<'r>> {
    'run: loop {
        /// The position after the running instruction.
        macro_rules! next {
            () => {
                code.instructions.len() - ahead.len() + 1
            };
        }
        'raised: {
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(_) => break 'raised,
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
                ($target:expr) => {{
                    ahead = certain!(code.instructions.get($target..)).iter();
                    continue 'run;
                }};
            }
            /// Goes on after the running instruction, and after `skipped` more.
            macro_rules! done {
                ($($skipped:literal)?) => {{
                    ahead.nth(0 $(+ $skipped)?);
                    continue 'run;
                }};
            }
            macro_rules! jump {
                ($jump:expr) => {{
                    if $jump.has(flag::BACKWARD) {
                        attempt!(code.rt.tick_inline());
                    }
                    go_to!($jump.wide())
                }};
            }
            /// Marks a call of a helper, which is not rare. On a host this keeps the loop's state in registers.
            macro_rules! cool {
                () => {
                    if HOST {
                        cold_path()
                    }
                };
            }
            /// Goes on, unless the result is a function to call.
            macro_rules! maybe_call {
                ($result:expr) => {{
                    let Some(function) = attempt!($result).into_option() else { done!() };
                    certain!(handover.as_deref_mut()).next = next!();
                    return Ok(function);
                }};
            }

            let this = certain!(ahead.clone().next());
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
                    done!();
                }};
            }
            /// Stores a result if there is one. A temporary that held a small number needs no release.
            macro_rules! try_set {
                ($option:expr) => {
                    if let Some(value) = $option {
                        set!(value)
                    }
                };
            }
            /// Stores a part of the object, if there is one, and releases the object if it is a temporary.
            macro_rules! try_set_part {
                ($option:expr, $then:expr) => {
                    if let Some(value) = $option {
                        if this.has(flag::TEMP_B) && this.a != this.b {
                            cold_path();
                            take(registers, this.b).discard();
                        }
                        write(registers, this.a, value);
                        $then
                    }
                };
            }
            /// Goes on after an access to an attribute.
            macro_rules! accessed {
                () => {{
                    if HOST && this.has(flag::LEADS) {
                        cold_path();
                        ahead = joined::run(registers, code, ahead);
                        continue 'run;
                    }
                    done!()
                }};
            }
            macro_rules! test {
                ($right:expr) => {{
                    let holds = match arithmetic::small_test(this.flags, operand!(b), $right) {
                        Some(holds) => holds,
                        None if HOST
                            && let Some(holds) =
                                arithmetic::identity_test(this.flags, operand!(b), operand!(c)) =>
                        {
                            release(registers, this);
                            holds
                        }
                        None => {
                            cool!();
                            attempt!(arithmetic::test(registers, code, this))
                        }
                    };
                    branch!(holds)
                }};
            }
            /// Takes or skips the jump after a test.
            macro_rules! branch {
                ($holds:expr) => {{
                    if $holds == this.has(flag::IF_TRUE) {
                        let jump = certain!(ahead.as_slice().get(1));
                        jump!(jump);
                    }
                    done!(1)
                }};
            }

            // An arm that has done its work continues; the others fall through to the general code.
            'access: {
                match this.op {
                    Op::Move => set!(own(registers, code, this.b, this.has(flag::TEMP_B))),
                    Op::MovePair => {
                        write(registers, this.a, operand!(b).duplicate());
                        write(registers, usize::from(this.a) + 1, operand!(c).duplicate());
                        done!();
                    }
                    Op::Check => {
                        if !object!().is_unset() {
                            done!();
                        }
                    }
                    Op::LoadGlobal => {
                        let global = certain!(code.globals.get(this.wide()));
                        if QUICK && this.flags != 0 && global.is_builtin(&code.module) {
                            let [_, arguments, call] = certain!(ahead.as_slice().first_chunk());
                            let (first, second) =
                                (read(registers, code, arguments.b), read(registers, code, arguments.c));
                            cool!();
                            ahead.nth(1);
                            let result = attempt!(call::builtin(code.rt, this.flags, first, second));
                            write(registers, call.a, result);
                            done!();
                        }
                        try_set!(global.try_get(&code.module));
                    }
                    Op::StoreGlobal if HOST => {
                        attempt!(certain!(code.globals.get(this.wide())).set(
                            code.rt,
                            &code.module,
                            operand!(a)
                        ));
                        release(registers, this);
                        done!();
                    }
                    Op::LoadCell if HOST => {
                        try_set!(object!().downcast_exact::<ClosureCell>().and_then(|cell| cell.0.get()));
                    }
                    Op::GetAttr => {
                        try_set_part!(site!().cache.try_load(object!()), accessed!());
                        break 'access;
                    }
                    Op::SetAttr => {
                        let value = operand!(a);
                        if !site!().cache.try_store(object!(), value) {
                            break 'access;
                        } else if value.is_counted() || this.has(flag::TEMP_B) {
                            release(registers, this);
                        }
                        accessed!();
                    }
                    Op::GetItem => {
                        try_set_part!(
                            plain_element(
                                object!(),
                                #[inline(always)]
                                || operand!(c).as_isize()
                            ),
                            done!()
                        );
                        break 'access;
                    }
                    Op::SetItem => {
                        if !(HOST && access::set_item_of_list(object!(), operand!(c), operand!(a))) {
                            break 'access;
                        }
                        release(registers, this);
                        done!();
                    }
                    Op::Add => try_set!(arithmetic::add(operand!(b), operand!(c))),
                    Op::AddSmall if HOST => try_set!(arithmetic::add(operand!(b), &small(this.c))),
                    Op::Subtract if HOST => try_set!(arithmetic::subtract(operand!(b), operand!(c))),
                    Op::SubtractSmall if HOST => try_set!(arithmetic::subtract(operand!(b), &small(this.c))),
                    Op::Binary | Op::Subtract if QUICK => {
                        try_set!(arithmetic::small_binary(this.flags, operand!(b), operand!(c)));
                    }
                    Op::BinarySmall if HOST => {
                        try_set!(arithmetic::small_binary(this.flags, operand!(b), &small(this.c)));
                    }
                    Op::Compare if HOST => {
                        try_set!(
                            arithmetic::small_test(this.flags, operand!(b), operand!(c)).map(Value::bool)
                        );
                        cold_path();
                        attempt!(arithmetic::store_comparison(registers, code, this));
                        done!();
                    }
                    Op::Not if HOST => try_set!(operand!(b).as_bool().map(|truth| Value::bool(!truth))),
                    Op::Unary if HOST => try_set!(arithmetic::small_unary(this.flags, operand!(b))),
                    Op::TestNone if HOST => {
                        let value = operand!(b);
                        let holds = value.is_none() != this.has(relation::NEGATED);
                        if value.is_counted() && this.has(flag::TEMP_B) {
                            take(registers, this.b).discard();
                        }
                        branch!(holds)
                    }
                    Op::Test => test!(operand!(c)),
                    Op::TestSmall if HOST => test!(&small(this.a)),
                    Op::Jump => jump!(this),
                    Op::JumpIf => {
                        let value = operand!(a);
                        let holds = match (value.as_bool(), value.as_isize()) {
                            (Some(holds), _) => holds,
                            (_, Some(number)) if HOST => number != 0,
                            _ if HOST && value.is_none() => false,
                            _ => {
                                cool!();
                                attempt!(code.rt.truth(value))
                            }
                        };
                        let jumps = holds == this.has(flag::IF_TRUE);
                        if this.has(flag::TEMP_A) && !(jumps && this.has(flag::KEEP)) {
                            take(registers, this.a).discard();
                        }
                        if jumps {
                            jump!(this);
                        }
                        done!();
                    }
                    Op::ForNext => {
                        attempt!(code.rt.tick_inline());
                        let target = certain!(ahead.as_slice().get(1)).wide();
                        if let Some(number) = iteration::next_number(registers, this.b) {
                            write(registers, this.a, Value::int(number));
                            go_to!(target);
                        }
                        if HOST && this.has(flag::FUSED) {
                            cold_path();
                            let Some(body) = attempt!(fused::unpack_next(registers, code, this, target))
                            else {
                                done!(1)
                            };
                            go_to!(body);
                        }
                        let item = attempt!(iteration::next_item(code.rt, registers, this.b));
                        let Some(item) = item.into_option() else { done!(1) };
                        write(registers, this.a, item);
                        go_to!(target)
                    }
                    Op::LoadMethod => {
                        if !this.has(flag::APPEND)
                            && let Some(method) = site!().cache.try_method(object!())
                        {
                            let receiver = own(registers, code, this.b, this.has(flag::TEMP_B));
                            // Both are free temporaries now, which hold no reference.
                            let places = certain!(
                                registers
                                    .get_mut(usize::from(this.a)..)
                                    .and_then(|rest| rest.first_chunk_mut())
                            );
                            core::mem::forget(core::mem::replace(places, [method, receiver]));
                            done!();
                        }
                        cool!();
                        if QUICK
                            && this.flags == flag::APPEND
                            && let Some(all) = ahead.as_slice().first_chunk()
                            && attempt!(access::append(registers, code, all))
                        {
                            done!(2);
                        }
                        if HOST && access::switch_class(registers, code, this) {
                            continue 'run;
                        }
                        attempt!(access::load_method(registers, code, this));
                        done!();
                    }
                    Op::CallAppend
                        if QUICK
                            && let Some([method, list, item, ..]) =
                                registers.get_mut(usize::from(this.b)..)
                            && method.is_none() =>
                    {
                        if let Some(list) = list.downcast_exact::<List>() {
                            attempt!(list.items.push(code.rt, core::mem::replace(item, Value::UNSET)));
                        }
                        list.assign(Value::UNSET);
                        set!(Value::NONE)
                    }
                    Op::Call | Op::CallMethod | Op::CallAppend => {
                        let (at, count) = call::callee(registers, this);
                        if QUICK
                            && this.flags == 0
                            && let Some([callee, arguments @ ..]) = registers.get_mut(at..)
                            && let Some(inner) = call::code_of(callee)
                            && nested::is_ready(inner, arguments, count)
                        {
                            let result = attempt!(nested::call(arguments, inner));
                            callee.assign(Value::UNSET);
                            set!(result);
                        }
                        cool!();
                        if HOST && registers.get(at).is_some_and(call::is_native) {
                            maybe_call!(call::call_native(registers, code, this))
                        }
                        maybe_call!(call::call(registers, code, this, handover.as_deref_mut()))
                    }
                    Op::Return => {
                        let used = certain!(registers.get_mut(..usize::from(this.c)));
                        let result = own(used, code, this.b, this.b < this.c);
                        let_go(used);
                        return Ok(result);
                    }
                    Op::BuildSlice
                        if HOST
                            && this.has(flag::FUSED)
                            && fused::is_plain_slice(registers, ahead.as_slice()) =>
                    {
                        cold_path();
                        ahead.next();
                        attempt!(fused::slice(registers, code, this, certain!(ahead.as_slice().first())));
                        done!();
                    }
                    Op::BuildList
                        if HOST
                            && this.has(flag::FUSED)
                            && let Some(before) = fused::forwarding(registers, ahead.as_slice()) =>
                    {
                        cold_path();
                        let all = ahead.as_slice();
                        ahead.nth(before - 1);
                        attempt!(fused::forward(registers, code, all));
                        done!();
                    }
                    Op::BuildList if QUICK && this.c == 0 => set!(attempt!(code.rt.new_list(Vec::new()))),
                    Op::BuildPair if QUICK => set!(attempt!(access::pair(code.rt, operand!(b), operand!(c)))),
                    Op::BuildTuple => {
                        cool!();
                        let items = super::registers::span(registers, this.b, this.c);
                        set!(attempt!(access::tuple(code.rt, items)))
                    }
                    Op::Unpack if HOST && iteration::unpack_plainly(registers, code, this) => done!(),
                    Op::Append if HOST => {
                        let item = own(registers, code, this.c, this.has(flag::TEMP_C));
                        attempt!(certain!(object!().downcast_exact::<List>()).items.push(code.rt, item));
                        done!();
                    }
                    Op::StoreCell if HOST => {
                        let value = own(registers, code, this.a, this.has(flag::TEMP_A)).into_option();
                        drop(certain!(object!().downcast_exact::<ClosureCell>()).0.replace(value));
                        done!();
                    }
                    Op::Clear if HOST => {
                        super::registers::clear(certain!(
                            registers.get_mut(usize::from(this.a)..usize::from(this.b))
                        ));
                        done!();
                    }
                    Op::Leave if HOST => {
                        cold_path();
                        exception::leave(code.rt, registers, this.a).discard();
                        done!();
                    }
                    // Nothing was raised, and nothing waits for the end of the block.
                    Op::Resume
                        if HOST
                            && registers.get(usize::from(this.a) + 1).is_some_and(Value::is_unset)
                            && operand!(a).is_unset() =>
                    {
                        done!();
                    }
                    // To name them all spares the dispatch a test of the range.
                    Op::Clear
                    | Op::StoreGlobal
                    | Op::LoadCell
                    | Op::AddSmall
                    | Op::Subtract
                    | Op::SubtractSmall
                    | Op::Binary
                    | Op::BinarySmall
                    | Op::Compare
                    | Op::TestSmall
                    | Op::TestNone
                    | Op::BuildPair
                    | Op::Append
                    | Op::LoadConstant
                    | Op::LoadName
                    | Op::MakeCell
                    | Op::Not
                    | Op::Unary
                    | Op::BuildDict
                    | Op::ToTuple
                    | Op::Format
                    | Op::Import
                    | Op::ImportFrom
                    | Op::Raise
                    | Op::FailAssertion
                    | Op::DeleteName
                    | Op::DeleteGlobal
                    | Op::DeleteAttr
                    | Op::DeleteItem
                    | Op::StoreCell
                    | Op::Extend
                    | Op::Update
                    | Op::SetKeyword
                    | Op::SetLocal
                    | Op::ImportAll
                    | Op::Echo
                    | Op::LoadSuperMethod
                    | Op::Unpack
                    | Op::UnpackStarred
                    | Op::ForPrepare
                    | Op::PrepareClass
                    | Op::BuildClass
                    | Op::Enter
                    | Op::Exit
                    | Op::Leave
                    | Op::Resume
                    | Op::CallFinally
                    | Op::MakeFunction
                    | Op::CallSpread
                    | Op::BuildList
                    | Op::BuildSlice
                    | Op::BuildString
                    | Op::CallSuper
                    | Op::CallOnScope => {}
                }
                cold_path();
                go_to!(attempt!(rare::execute(registers, code, this, next!())));
            }
            cool!();
            if let Some(cursor) = Cursor::new(object!()) {
                let mut rest = ahead.clone();
                if QUICK && let Some((last, value)) = path::walk(registers, code, cursor, &mut rest) {
                    path::finish(registers, this, last, value);
                    ahead = rest;
                    continue 'run;
                }
                if let after @ 1.. = attempt!(path::walk_slowly(registers, code, next!())) {
                    go_to!(after);
                }
            }
            if HOST && this.op == Op::GetAttr && access::read_accessor(registers, code, this).is_some() {
                done!();
            } else if HOST && this.op <= Op::SetAttr && access::switch_class(registers, code, this) {
                continue 'run;
            }
            maybe_call!(access::any(registers, code, this, handover.as_deref_mut()))
        }
        cold_path();
        let handler = exception::catch(registers, code, next!())?;
        ahead = code.from(handler);
    }
}
