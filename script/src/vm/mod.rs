//! Runs bytecode.
//!
//! A callee's first registers are the ones where its caller put the arguments. It *nests*, which is to run at once
//! on the native stack, if it is a leaf or the stack is ample: see [`nested`]. Otherwise it gets a frame on the heap:
//! see [`frames`].

mod access;
mod arithmetic;
mod bind;
mod call;
mod class;
mod dispatch;
mod exception;
mod frames;
mod fused;
mod import;
mod iteration;
mod joined;
mod nested;
mod path;
mod rare;
mod registers;
mod text;

use core::cell::Cell;

use tintype_core::{Args, CellVec, Dict, Field, Native, Obj, Result, Rt, Value};

use crate::HOST;
use crate::function::Function;
pub(crate) use arithmetic::{binary, unary};
use bind::Shape;
pub(crate) use fused::mark as fuse;
pub use import::Finder;
pub(crate) use import::import;
pub(crate) use joined::mark as join_accesses;

/// How deep calls can nest, as in CPython.
const MAX_DEPTH: usize = 1000;

/// What all the scripts of a runtime share.
#[derive(Native, Default)]
pub(crate) struct Shared<'r> {
    pub modules: Dict<'r>,
    pub finder: Cell<Option<Finder>>,
    /// The globals of the runtime's own interpreter.
    pub main: Field<'r>,
    /// Empty stacks, kept on a host for the next machine.
    spare: CellVec<'r, frames::Stack<'r>>,
}

impl<'r> Shared<'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn of(rt: Rt<'r>) -> Result<&'r Self> {
        rt.state()
    }
}

/// Calls a function from native code.
#[inline]
pub(crate) fn call<'r>(function: &Obj<'r, Function<'r>>, args: Args<'_, 'r>) -> Result<Value<'r>> {
    start(function, Shape { positional: args.len(), keywords: args.keyword_count() }, |registers| {
        registers
            .iter_mut()
            .zip(args.all())
            .for_each(|(register, argument)| register.assign(argument.duplicate()))
    })
}

/// Calls a function with registers of its own, in which `pass` puts the arguments.
#[inline(always)]
fn start<'r>(
    function: &Obj<'r, Function<'r>>,
    shape: Shape,
    mut pass: impl FnMut(&mut [Value<'r>]),
) -> Result<Value<'r>> {
    let code = &*function.code;
    if HOST && nested::is_stack_ample(code.rt) {
        // A leaf passes no registers on, so it needs no more than its own.
        match shape.room(code) {
            ..=12 if code.is_leaf => return nested::start::<12>(function, shape, pass),
            ..=48 => return nested::start::<48>(function, shape, pass),
            _ => {}
        }
    }
    frames::start(function, shape, &mut pass)
}
