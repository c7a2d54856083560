//! The loop that runs instructions. It holds only their common cases.

use tintype_core::ctypes::CData;
use tintype_core::{ClosureCell, Dict, List, Obj, Raised, Result, Value};

use super::call::{Call, call_other};
use super::registers::{clear, finish, let_go, own, read, release, span, take, write};
use super::{Frame, HOST, MAX_DEPTH, Machine, access, arithmetic, iteration, path, rare};
use crate::bytecode::{Instruction, Op, flag};
use crate::function::Function;

/// Why a frame stops running.
enum Stop<'r> {
    /// To call a script function, whose arguments are in place.
    Enter(Obj<'r, Function<'r>>, Call),
    Spread(Instruction),
    Return(Value<'r>),
    Raised,
}

impl<'r> Machine<'r> {
    /// Runs until the first frame returns, or until something is raised.
    #[inline(never)]
    pub(super) fn dispatch(&mut self) -> Result<Value<'r>> {
        let rt = self.rt;
        loop {
            let frame = self.stack.frames.last().ok_or(Raised::already())?;
            let (code, base) = (&*frame.function.code, frame.base);
            let registers = span(&mut self.stack.registers, base, code.registers);
            let mut ahead = code.instructions.get(frame.next.get()..).unwrap_or_default().iter();

            let stop = 'run: loop {
                macro_rules! attempt {
                    ($result:expr) => {
                        match $result {
                            Ok(value) => value,
                            Err(_) => break 'run Stop::Raised,
                        }
                    };
                }
                macro_rules! go_to {
                    ($target:expr) => {
                        ahead = code.instructions.get($target..).unwrap_or_default().iter()
                    };
                }
                macro_rules! jump {
                    ($jump:expr) => {{
                        if $jump.has(flag::BACKWARD) {
                            attempt!(rt.tick());
                        }
                        go_to!($jump.wide());
                    }};
                }
                macro_rules! fetch {
                    () => {
                        attempt!(ahead.next().ok_or(()))
                    };
                }

                let this = fetch!();
                macro_rules! operand {
                    ($field:ident) => {
                        read(registers, code, this.$field)
                    };
                }
                macro_rules! site {
                    () => {
                        attempt!(code.sites.get(usize::from(this.c)).ok_or(()))
                    };
                }
                // An arm that has done its work continues; the others fall through to the general code.
                match this.op {
                    Op::Move => {
                        let value = own(registers, code, this.b, this.has(flag::TEMP_B));
                        write(registers, this.a, value);
                        continue;
                    }
                    Op::MovePair => {
                        write(registers, this.a, operand!(b).duplicate());
                        write(registers, usize::from(this.a) + 1, operand!(c).duplicate());
                        continue;
                    }
                    Op::Clear => {
                        clear(
                            registers.get_mut(usize::from(this.a)..usize::from(this.b)).unwrap_or_default(),
                        );
                        continue;
                    }
                    Op::Check if !operand!(b).is_unset() => continue,
                    Op::LoadGlobal => {
                        if let Some(value) =
                            code.globals.get(this.wide()).and_then(|global| global.try_get(&code.module))
                        {
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::StoreGlobal if HOST => {
                        attempt!(attempt!(code.globals.get(this.wide()).ok_or(())).set(
                            rt,
                            &code.module,
                            operand!(a)
                        ));
                        release(registers, this);
                        continue;
                    }
                    Op::LoadCell if HOST => {
                        if let Some(value) =
                            operand!(b).downcast_exact::<ClosureCell>().and_then(|cell| cell.0.get())
                        {
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::GetAttr => {
                        let site = site!();
                        if let Some(value) = site.cache.try_get(operand!(b), &site.name) {
                            if this.has(flag::TEMP_B) {
                                take(registers, this.b).discard();
                            }
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::SetAttr => {
                        let site = site!();
                        if site.cache.try_set(operand!(b), &site.name, operand!(a)) {
                            release(registers, this);
                            continue;
                        }
                    }
                    Op::GetItem => {
                        if let Some(value) = access::item_of_sequence(operand!(b), operand!(c)) {
                            finish(registers, this, value);
                            continue;
                        } else if HOST && operand!(b).downcast_exact::<Dict>().is_some() {
                            let value = attempt!(access::get_item(rt, operand!(b), operand!(c)));
                            finish(registers, this, value);
                            continue;
                        }
                    }
                    Op::SetItem if HOST && operand!(b).downcast::<CData>().is_none() => {
                        attempt!(access::set_item(rt, operand!(b), operand!(c), operand!(a)));
                        release(registers, this);
                        continue;
                    }
                    // A temporary that holds a small number needs no release.
                    Op::Add => {
                        if let Some(value) = arithmetic::add(operand!(b), operand!(c)) {
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::Subtract if HOST => {
                        if let Some(value) = arithmetic::subtract(operand!(b), operand!(c)) {
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::Binary | Op::Subtract => {
                        if let Some(value) = arithmetic::small_binary(this.flags, operand!(b), operand!(c)) {
                            write(registers, this.a, value);
                            continue;
                        }
                    }
                    Op::Test => {
                        let holds = match arithmetic::small_test(this.flags, operand!(b), operand!(c)) {
                            Some(holds) => holds,
                            None => attempt!(arithmetic::test(rt, registers, code, this)),
                        };
                        let jump = fetch!();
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
                        let holds = match value.as_bool() {
                            Some(holds) => holds,
                            None => attempt!(rt.truth(value)),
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
                        attempt!(rt.tick());
                        let item = match iteration::next_number(registers, this.b) {
                            Some(number) => Value::int(number),
                            None => attempt!(iteration::next_item(rt, registers, this.b)),
                        };
                        let jump = fetch!();
                        if let Some(item) = item.into_option() {
                            write(registers, this.a, item);
                            go_to!(jump.wide());
                        }
                        continue;
                    }
                    Op::LoadMethod => {
                        let site = site!();
                        if let Some(method) = site.cache.method(rt, operand!(b), &site.name) {
                            let receiver = own(registers, code, this.b, this.has(flag::TEMP_B));
                            write(registers, usize::from(this.a) + 1, receiver);
                            write(registers, this.a, method);
                            continue;
                        }
                    }
                    Op::Call | Op::CallMethod => {
                        let mut call = Call::new(registers, this);
                        let callee = call.first - 1;
                        let is_script = registers
                            .get(callee)
                            .is_some_and(|callee| callee.downcast_exact::<Function>().is_some());
                        let function = if is_script {
                            take(registers, callee)
                        } else {
                            attempt!(call_other(rt, registers, this.b, &mut call))
                        };
                        match function.into_obj() {
                            Ok(function) => break Stop::Enter(function, call),
                            Err(nothing) => nothing.discard(),
                        }
                        continue;
                    }
                    Op::CallSpread => break Stop::Spread(*this),
                    Op::Return => {
                        let result = own(registers, code, this.b, usize::from(this.b) < registers.len());
                        let_go(span(registers, 0u16, this.c));
                        break Stop::Return(result);
                    }
                    Op::BuildTuple => {
                        let tuple = attempt!(access::tuple(rt, span(registers, this.b, this.c)));
                        write(registers, this.a, tuple);
                        continue;
                    }
                    Op::Append if HOST => {
                        let item = own(registers, code, this.c, this.has(flag::TEMP_C));
                        attempt!(
                            attempt!(operand!(b).downcast_exact::<List>().ok_or(())).items.push(rt, item)
                        );
                        continue;
                    }
                    _ => {}
                }
                let next = code.instructions.len() - ahead.len();
                if this.op.is_access() && operand!(b).downcast::<CData>().is_some() {
                    let path = code.instructions.get(next.wrapping_sub(1)..).unwrap_or_default();
                    if let taken @ 1.. = attempt!(path::walk(rt, registers, code, path)) {
                        ahead = path.get(taken..).unwrap_or_default().iter();
                        continue;
                    }
                }
                if this.op == Op::GetAttr {
                    match attempt!(access::get_attribute(rt, registers, code, this, site!())).into_obj() {
                        Ok(getter) => break Stop::Enter(getter, Call::getter(registers, this)),
                        Err(nothing) => nothing.discard(),
                    }
                    continue;
                }
                let target = attempt!(rare::execute(rt, &frame.function, registers, this, next));
                if target != next {
                    go_to!(target);
                }
            };

            frame.next.set(code.instructions.len() - ahead.len());
            match stop {
                Stop::Enter(function, call) => self.enter(function, base, call)?,
                Stop::Spread(instruction) => self.spread(base, &instruction)?,
                Stop::Return(mut result) => {
                    let frame = self.stack.frames.pop().ok_or(Raised::already())?;
                    self.shared.depth.set(self.shared.depth.get().wrapping_sub(1));
                    Value::from(frame.function).discard();
                    if frame.initializes {
                        let instance = take(&mut self.stack.registers, base.wrapping_sub(1));
                        if !result.is_none() {
                            return Err(rt.wrong_result(tintype_core::Slot::Init, &result));
                        }
                        result.assign(instance);
                    }
                    let Some(caller) = self.stack.frames.last() else { return Ok(result) };
                    let registers =
                        span(&mut self.stack.registers, caller.base, caller.function.code.registers);
                    write(registers, frame.result, result);
                }
                Stop::Raised => return Err(Raised::already()),
            }
        }
    }

    /// Pushes a frame for a call from the frame whose registers start at `caller`.
    #[inline(always)]
    pub(super) fn enter(&mut self, function: Obj<'r, Function<'r>>, caller: usize, call: Call) -> Result<()> {
        let (base, depth) = (caller + call.first, self.shared.depth.get());
        let code = &*function.code;
        let (locals, end) = (base + usize::from(code.locals), base + usize::from(code.registers));
        let is_simple = code.signature.exactly == call.positional
            && call.keywords == 0
            && depth < MAX_DEPTH
            && end <= self.stack.registers.len();
        let mut frame = Frame::new(function, caller, call);
        if is_simple {
            match self.stack.frames.push_within_capacity(frame) {
                Ok(()) => {
                    self.shared.depth.set(depth + 1);
                    for register in
                        self.stack.registers.get_mut(base + call.positional..locals).unwrap_or_default()
                    {
                        register.assign(Value::UNSET);
                    }
                    return self.rt.tick();
                }
                Err(unused) => frame = unused,
            }
        }
        self.enter_slowly(frame, call.positional, call.keywords)
    }
}
