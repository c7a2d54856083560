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

use crate::function::Function;
pub(crate) use arithmetic::{binary, unary};
pub use import::Finder;
pub(crate) use import::import;

/// How deep calls can nest, as in CPython.
const MAX_DEPTH: usize = 1000;
/// Past this depth, a heap with no room for another frame means runaway recursion.
const DEEP: usize = 12;
/// Whether there is memory and flash to spare for speed.
const HOST: bool = !cfg!(target_os = "none");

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
    next: Cell<usize>,
    /// Where its registers start.
    base: usize,
    /// The caller's register for the result.
    result: u16,
    /// Whether it is an `__init__`, and the result is the instance in the register below `base`.
    initializes: bool,
}

impl<'r> Frame<'r> {
    /// A frame for a call from the one whose registers start at `caller`.
    #[inline(always)]
    fn new(function: Obj<'r, Function<'r>>, caller: usize, call: call::Call) -> Self {
        Self {
            function,
            next: Cell::new(0),
            base: caller + call.first,
            result: call.result,
            initializes: call.initializes,
        }
    }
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

/// Calls a function from native code.
pub(crate) fn call<'r>(
    rt: Rt<'r>,
    function: &Obj<'r, Function<'r>>,
    args: Args<'_, 'r>,
) -> Result<Value<'r>> {
    let shared = Shared::of(rt)?;
    let stack = if HOST { shared.spare.pop().unwrap_or_default() } else { Stack::default() };
    let mut machine = Machine { rt, shared, stack };
    let result = machine.run(function, args);
    let keeps = HOST && machine.stack.registers.len() <= 256 && shared.spare.len() < 4;
    if keeps
        && (shared.spare.capacity() > 0 || result.is_ok())
        && shared.spare.push(rt, machine.stack).is_err()
    {
        rt.catch(Exc::MemoryError);
    }
    result
}

impl<'r> Machine<'r> {
    fn run(&mut self, function: &Obj<'r, Function<'r>>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        self.reserve(args.all().len().max(function.code.registers.into()))?;
        for (register, argument) in self.stack.registers.iter_mut().zip(args.all()) {
            register.assign(argument.duplicate());
        }
        let frame =
            Frame { function: function.clone(), next: Cell::new(0), base: 0, result: 0, initializes: false };
        self.enter_slowly(frame, args.len(), args.keyword_count())?;
        loop {
            match self.dispatch() {
                Ok(result) => return Ok(result),
                Err(_) => self.unwind()?,
            }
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
