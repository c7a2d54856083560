//! Calls and callbacks in terms of bytes and addresses. Nothing here knows about objects.

mod classify;
mod direct;
mod frame;
mod gate;
mod interface;
mod system;
mod thunk;

pub use classify::{CType, Extension, Fit, Leaf};
pub use direct::Registers;
pub use frame::{as_bytes, as_bytes_mut, with_words};
pub use gate::Gate;
pub use interface::Interface;
pub use system::{Library, SAVED_ERRNO, stack_left, swap_errno};
pub use thunk::{Invocation, Thunk};
