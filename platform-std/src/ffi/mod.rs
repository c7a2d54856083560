//! Calls into C libraries, and from them back.
//!
//! ```
//! use tintype_core::ctypes::{Scalar::{CharP, Int}, allow_raw_addresses};
//! use tintype_core::{Options, Runtime};
//! use tintype_std::ffi::{Library, Prototype};
//!
//! # #[cfg(all(target_os = "linux", target_env = "gnu"))]
//! Runtime::new(&std::alloc::System, Options::default())?.run(|rt| {
//!     // SAFETY: the declarations below are those of the C functions.
//!     unsafe { allow_raw_addresses(rt)? };
//!
//!     let atoi = Library::open(rt, "libc.so.6")?.function("atoi", Int, [CharP])?;
//!     assert_eq!(atoi.call(rt, (&b"-17"[..],))?.extract::<i32>(rt)?, -17);
//!
//!     let add = Prototype::new(rt, Int, [Int, Int])?.callback(|_, (a, b): (i32, i32)| Ok(a + b))?;
//!     assert_eq!(add.call(rt, (2, 3))?.extract::<i32>(rt)?, 5);
//!     Ok(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Scripts get the same through [`ctypes_module`], with CPython's names.
//!
//! # Threads
//!
//! A callback runs on the thread that calls it, while the runtime's own thread is in a foreign call, in
//! [`with_callbacks`] or in [`run_waiting_callbacks`]. Until then it waits. Whoever allows raw addresses thereby
//! accepts that C code can take the runtime, with its current [`Host`](tintype_core::Host), to another thread.

mod argument;
mod call;
mod callback;
mod form;
mod function;
mod library;
mod module;
mod paramflags;
mod raw;
mod signature;
mod state;
mod typed;

pub use callback::{run_waiting_callbacks, with_callbacks};
pub use module::{ctypes_module, get_errno, set_errno};
pub use typed::{IntoType, IntoTypes, Library, PointerTo, Prototype};
