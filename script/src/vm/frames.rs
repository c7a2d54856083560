//! Calls that use no native stack.
//!
//! Each entry from native code gets a [`Machine`] with a stack of registers of its own, so natives can borrow their
//! arguments from it. A running frame hands a call over to its machine, and is resumed with the result.

use tintype_core::{Exc, Obj, Raised, Result, Rt, Trace, Value, Vec};

use super::bind::{Shape, prepare};
use super::call::{Call, initialized};
use super::registers::{clear, span, write};
use super::{HOST, MAX_DEPTH, Shared, dispatch, exception};
use crate::bytecode::{CONSTANT, NOTHING};
use crate::function::Function;

/// Past this depth, a heap with no room for another frame means runaway recursion.
const DEEP: usize = 12;

/// What a frame tells its machine when it gives a function to call instead of its result.
#[derive(Default)]
pub(super) struct Handover {
    /// The instruction after the call, or 0 if the frame has returned after all.
    pub next: usize,
    pub call: Call,
}

#[derive(Trace)]
struct Frame<'r> {
    function: Obj<'r, Function<'r>>,
    /// The instruction after the one that is calling.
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
pub(super) struct Stack<'r> {
    registers: Vec<'r, Value<'r>>,
    frames: Vec<'r, Frame<'r>>,
}

struct Machine<'r> {
    rt: Rt<'r>,
    stack: Stack<'r>,
}

/// The registers from `base` on that an operand can name.
#[inline(always)]
fn window<'a, 'r>(registers: &'a mut [Value<'r>], base: usize) -> &'a mut [Value<'r>] {
    let end = registers.len().min(base.wrapping_add(CONSTANT.into()));
    registers.get_mut(base..end).unwrap_or_default()
}

/// Calls a function in a new machine, in whose registers `pass` puts the arguments.
#[inline(never)]
pub(super) fn start<'r>(
    function: &Obj<'r, Function<'r>>,
    shape: Shape,
    pass: &mut dyn FnMut(&mut [Value<'r>]),
) -> Result<Value<'r>> {
    let rt = function.code.rt;
    let spare = if HOST { Some(&Shared::of(rt)?.spare) } else { None };
    let mut machine = Machine { rt, stack: spare.and_then(|spare| spare.pop()).unwrap_or_default() };
    machine.reserve(shape.len())?;
    pass(&mut machine.stack.registers);
    machine.enter(function.clone(), 0, &Call { shape, ..Call::default() })?;
    let result = machine.run()?;
    if let Some(spare) = spare.filter(|spare| machine.stack.registers.len() <= 256 && spare.len() < 4)
        && spare.push(rt, machine.stack).is_err()
    {
        rt.catch(Exc::MemoryError);
    }
    Ok(result)
}

impl<'r> Machine<'r> {
    /// Runs until the first frame ends.
    #[inline(always)]
    fn run(&mut self) -> Result<Value<'r>> {
        let mut handover = Handover::default();
        // How the last call of the top frame has ended, and where its result goes.
        let (mut outcome, mut place) = (Ok(Value::UNSET), NOTHING);
        while let Some(frame) = self.stack.frames.last_mut() {
            let (code, base) = (&*frame.function.code, frame.base);
            let registers = window(&mut self.stack.registers, base);
            let next = match outcome {
                Ok(result) => {
                    write(registers, place, result);
                    Ok(frame.next)
                }
                Err(_) => exception::catch(registers, code, frame.next),
            };
            handover.next = 0;
            outcome =
                next.and_then(|next| dispatch::run(registers, code, code.from(next), Some(&mut handover)));
            (frame.next, place) = (handover.next, frame.result);
            if handover.next == 0 {
                let initializes = frame.initializes;
                self.pop_frame();
                if initializes && let Some(instance) = self.stack.registers.get_mut(base.wrapping_sub(1)) {
                    outcome = outcome.and_then(|returned| initialized(self.rt, returned, instance));
                }
            } else {
                let function =
                    outcome.and_then(|function| function.into_obj().map_err(|_| Raised::already()));
                let entered = function.and_then(|function| self.enter(function, base, &handover.call));
                (outcome, place) = (entered.map(|()| Value::UNSET), NOTHING);
            }
        }
        outcome
    }

    /// Pushes a frame for a call from the one whose registers start at `caller`. On failure, the arguments are released.
    #[inline(never)]
    fn enter(&mut self, function: Obj<'r, Function<'r>>, caller: usize, call: &Call) -> Result<()> {
        let base = caller + call.first;
        if let Err(raised) = self.make_room(base + call.shape.room(&function.code)) {
            clear(span(&mut self.stack.registers, base, call.shape.len()));
            return Err(raised);
        }
        prepare(&function, self.stack.registers.get_mut(base..).unwrap_or_default(), call.shape)?;
        self.rt.depth().set(self.rt.depth().get() + 1);
        self.stack.frames.push(
            self.rt,
            Frame { function, next: 0, base, result: call.result, initializes: call.initializes },
        )
    }

    #[inline(always)]
    fn make_room(&mut self, length: usize) -> Result<()> {
        if self.rt.depth().get() >= MAX_DEPTH {
            return Err(self.rt.too_deep());
        }
        self.rt.tick()?;
        self.reserve(length)?;
        self.stack.frames.reserve(self.rt, 1).map_err(|raised| self.no_room(raised))
    }

    #[inline(always)]
    fn pop_frame(&mut self) {
        self.rt.depth().set(self.rt.depth().get().wrapping_sub(1));
        if let Some(frame) = self.stack.frames.pop() {
            Value::from(frame.function).discard();
        }
    }

    /// Makes the stack at least `length` registers long.
    #[inline(always)]
    fn reserve(&mut self, length: usize) -> Result<()> {
        if length <= self.stack.registers.len() { Ok(()) } else { self.grow(length) }
    }

    /// On a host, calls that nest get some room too.
    #[inline(never)]
    fn grow(&mut self, length: usize) -> Result<()> {
        self.stack
            .registers
            .resize_with(self.rt, length + if HOST { 16 } else { 0 }, || Value::UNSET)
            .map_err(|raised| self.no_room(raised))
    }

    #[cold]
    fn no_room(&self, raised: Raised) -> Raised {
        if self.rt.depth().get() > DEEP { self.rt.raise_class(Exc::RecursionError) } else { raised }
    }
}
