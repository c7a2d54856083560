//! Runs bytecode.
//!
//! Each entry from native code gets a [`Machine`] with a stack of registers of its own, so natives can borrow their
//! arguments from it. Within a machine, scripts call each other without native recursion: the callee's first
//! registers are the ones where the caller put the arguments.

mod access;
mod arithmetic;
mod bind;
mod call;
mod class;
mod dispatch;
mod exception;
mod import;
mod iteration;
mod path;
mod rare;
mod registers;
mod text;

use core::cell::Cell;

use tintype_core::{Args, CellVec, Dict, Exc, Field, Native, Obj, Raised, Result, Rt, Trace, Value, Vec};

use crate::HOST;
use crate::bytecode::{CONSTANT, NOTHING};
use crate::function::Function;
pub(crate) use arithmetic::{binary, unary};
use call::Call;
use dispatch::Progress;
pub use import::Finder;
pub(crate) use import::import;

/// How deep calls can nest, as in CPython.
const MAX_DEPTH: usize = 1000;
/// Past this depth, a heap with no room for another frame means runaway recursion.
const DEEP: usize = 12;

/// What all the scripts of a runtime share.
#[derive(Native, Default)]
pub(crate) struct Shared<'r> {
    pub modules: Dict<'r>,
    pub finder: Cell<Option<Finder>>,
    /// The globals of the runtime's own interpreter.
    pub main: Field<'r>,
    /// The frames of all machines.
    depth: Cell<usize>,
    /// Empty stacks, kept on a host for the next machine.
    spare: CellVec<'r, Stack<'r>>,
}

impl<'r> Shared<'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn of(rt: Rt<'r>) -> Result<&'r Self> {
        rt.state()
    }
}

#[derive(Trace)]
struct Frame<'r> {
    function: Obj<'r, Function<'r>>,
    /// The instruction after the one that is running or calling.
    next: usize,
    /// Where its registers start.
    base: usize,
    /// The caller's register for the result.
    result: u16,
    /// See [`Call::initializes`].
    initializes: bool,
}

/// No register above the running frame's live ones holds a reference.
#[derive(Trace, Default)]
struct Stack<'r> {
    registers: Vec<'r, Value<'r>>,
    frames: Vec<'r, Frame<'r>>,
}

struct Machine<'r> {
    rt: Rt<'r>,
    shared: &'r Shared<'r>,
    stack: Stack<'r>,
}

/// The registers from `base` on that an operand can name.
#[inline(always)]
fn window<'a, 'r>(registers: &'a mut [Value<'r>], base: usize) -> &'a mut [Value<'r>] {
    let end = registers.len().min(base.wrapping_add(CONSTANT.into()));
    registers.get_mut(base..end).unwrap_or_default()
}

/// Calls a function from native code.
pub(crate) fn call<'r>(
    rt: Rt<'r>,
    function: &Obj<'r, Function<'r>>,
    args: Args<'_, 'r>,
) -> Result<Value<'r>> {
    if HOST {
        let mut registers = core::mem::ManuallyDrop::new([Value::UNSET; 12]);
        if args.keyword_count() == 0 && call::is_leaf_for(&function.code, &*registers, args.len()) {
            registers
                .iter_mut()
                .zip(args.positional())
                .for_each(|(register, argument)| register.assign(argument.duplicate()));
            // However it ends, it leaves no reference in the registers.
            return call::run_leaf(&mut *registers, &function.code, &mut Progress::default());
        }
    }
    let shared = Shared::of(rt)?;
    let stack = if HOST { shared.spare.pop().unwrap_or_default() } else { Stack::default() };
    let mut machine = Machine { rt, shared, stack };
    let result = machine.start(function, args);
    let keeps = HOST && result.is_ok() && machine.stack.registers.len() <= 256 && shared.spare.len() < 4;
    if keeps && shared.spare.push(rt, machine.stack).is_err() {
        rt.catch(Exc::MemoryError);
    }
    result
}

impl<'r> Machine<'r> {
    fn start(&mut self, function: &Obj<'r, Function<'r>>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        self.reserve(args.all().len().max(function.code.registers.into()))?;
        for (register, argument) in self.stack.registers.iter_mut().zip(args.all()) {
            register.assign(argument.duplicate());
        }
        self.enter(
            function.clone(),
            0,
            &Call { positional: args.len(), keywords: args.keyword_count(), ..Call::default() },
        )?;
        loop {
            match self.run_frames() {
                Ok(result) => return Ok(result),
                Err(_) => self.unwind()?,
            }
        }
    }

    /// Runs until the first frame returns, or until something is raised.
    #[inline(always)]
    fn run_frames(&mut self) -> Result<Value<'r>> {
        let mut progress = Progress::default();
        let (mut result, mut place) = (Value::UNSET, NOTHING);
        while let Some(frame) = self.stack.frames.last_mut() {
            let (code, base) = (&*frame.function.code, frame.base);
            let registers = window(&mut self.stack.registers, base);
            registers::write(registers, place, result);
            progress.next = frame.next;
            let outcome = dispatch::run(registers, code, &mut progress);
            frame.next = progress.next;
            (result, place) = (outcome?, NOTHING);
            if progress.next == 0 {
                place = frame.result;
                let initializes = frame.initializes;
                self.pop_frame();
                if initializes && let Some(instance) = self.stack.registers.get_mut(base.wrapping_sub(1)) {
                    result = call::initialized(self.rt, result, instance)?;
                }
                continue;
            }
            if let Ok(function) = core::mem::replace(&mut result, Value::UNSET).into_obj() {
                self.enter(function, base, &progress.call)?;
            }
        }
        Ok(result)
    }

    #[inline(always)]
    fn pop_frame(&mut self) {
        self.shared.depth.set(self.shared.depth.get().wrapping_sub(1));
        if let Some(frame) = self.stack.frames.pop() {
            Value::from(frame.function).discard();
        }
    }

    /// Makes the stack at least `length` registers long.
    #[inline(always)]
    fn reserve(&mut self, length: usize) -> Result<()> {
        if length <= self.stack.registers.len() { Ok(()) } else { self.grow(length) }
    }

    #[inline(never)]
    fn grow(&mut self, length: usize) -> Result<()> {
        self.stack
            .registers
            .resize_with(self.rt, length, || Value::UNSET)
            .map_err(|raised| self.no_room(raised))
    }

    #[cold]
    fn no_room(&self, raised: Raised) -> Raised {
        if self.shared.depth.get() > DEEP { self.rt.raise_class(Exc::RecursionError) } else { raised }
    }
}
