//! Python's object model, ctypes and hardware registers, without the standard library.
//!
//! A [`Runtime`] takes all its memory from the allocator that it is given. Inside it, [`Value`] holds any
//! object and [`Rt`] does what Python's operators and built-in functions do. Anything that can raise returns
//! a [`Result`], and a full heap is `MemoryError`.
//!
//! ```
//! use tintype_core::{Native, Options, Runtime, class};
//! use std::cell::Cell;
//!
//! #[derive(Native)]
//! struct Counter(Cell<u32>);
//!
//! #[class(COUNTER, subclass)]
//! impl Counter {
//!     fn __new__(start: Option<u32>) -> Self {
//!         Counter(Cell::new(start.unwrap_or(0)))
//!     }
//!
//!     fn add(&self, step: u32) -> u32 {
//!         self.0.update(|count| count + step);
//!         self.0.get()
//!     }
//! }
//!
//! let mut runtime = Runtime::new(&std::alloc::System, Options::default())?;
//! let total: u32 = runtime.run(|rt| {
//!     let counter = COUNTER.value().call(rt, (40,))?;
//!     counter.call_method(rt, "add", (2,))?.extract(rt)
//! })?;
//! assert_eq!(total, 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]

extern crate self as tintype_core;

#[cfg(feature = "values")]
mod accessor;
mod by_name;
mod cache;
pub mod ctypes;
mod memory;
mod object;
pub mod registers;
pub mod values;

#[cfg(feature = "values")]
pub use accessor::{FieldAccessor, SlotAccessor};
pub use by_name::AttributeName;
pub use cache::AttrCache;
pub use object::*;

/// Makes a struct the payload of objects: see [`Native`](trait@Native).
///
/// It implements [`Trace`](trait@Trace) too. Each member is either `Trace`, as [`Value`], [`Field`], [`Obj`],
/// [`Vec`], [`CellVec`] and [`Dict`] are, or `Send + 'static`. An object is shared, so what changes needs a
/// [`Field`] or a `Cell`. With `#[native(items = T)]` each object also holds a fixed number of `T`s inline.
///
/// A member that the collector could not follow, or that could not move to another thread, does not compile:
///
/// ```compile_fail
/// # use tintype_core::*;
/// #[derive(Native)]
/// struct Hidden<'r>(Box<Value<'r>>);
/// ```
pub use tintype_macros::Native;

/// Lets a struct or an enum be part of a payload, by the rules of [`Native`](macro@Native).
pub use tintype_macros::Trace;

/// Turns an `impl` block into a class in flash: `#[class(STATIC_NAME, options…)]`.
///
/// | Option | Meaning |
/// |---|---|
/// | `name = "…"`, `module = "…"` | `__name__`, by default the Rust type's, and `__module__` |
/// | `subclass`, `dict`, `weakref` | It can be a base; instances have a `__dict__`; they can be weakly referenced |
/// | `base = STATIC` | It derives from that static type and has its payload; the Rust type only holds the functions |
/// | `metaclass = STATIC`, `data = STATIC` | Its class; the [`Static`] object that [`Type::data_as`] finds |
/// | `binds` | Instances become methods in a class, as functions do |
/// | `sequence` | Its `+` and `*` yield to the other operand's methods |
/// | `slots_after_items` | Subclasses may have `__slots__` although the payload has items |
///
/// Every function becomes a member under its own name, so `__len__` fills that slot. Arguments convert by
/// [`FromValue`] and the result by [`IntoValue`]. `__new__` may return `Self` or `Result<Self>`, and
/// `__next__` an `Option`. A `const` becomes a class attribute: a number, a `&str`, `()` for `None`, a
/// `&StaticType` or a `&Static`.
///
/// | Parameter | Gets |
/// |---|---|
/// | `&self`, or one named `this` or `cls` | The receiver |
/// | Of type [`Rt`] | The runtime |
/// | Of type `Option<T>` | An argument that may be missing, or be `None` unless `T` is a [`Value`] |
/// | Of type [`Args`] | The remaining arguments. Parameters after it are keyword-only |
/// | Of type [`Slot`] | Which slot of a suite was called |
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[getter]`, `#[setter]` | An attribute. `set_x` sets `x`, and also deletes it if its argument is an `Option` |
/// | `#[classmethod]`, `#[staticmethod]` | As in Python |
/// | `#[slots(Add..=ROr, Neg)]` | The function serves all these slots |
/// | `#[keywords]` | Arguments may be named, but for `positional_only = n`, and the last `keyword_only = n` must be. If `Args` comes last, the keywords go there |
/// | `#[name = "…"]` | Another name in Python |
pub use tintype_macros::class;

/// Turns an `impl` block into a [`StaticModule`]: `#[module(STATIC_NAME, name = "…")]`.
///
/// The members follow the rules of [`class`](macro@class), with no receiver. A `#[getter]` is a member that is
/// computed each time it is read.
///
/// ```
/// # use tintype_core::*;
/// struct Board;
///
/// #[module(BOARD, name = "board")]
/// impl Board {
///     const LEDS: u32 = 4;
///
///     fn baud(clock: u32, divider: u32) -> Option<u32> {
///         clock.checked_div(divider)
///     }
/// }
///
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let board = BOARD.instantiate(rt)?;
/// assert_eq!(board.get::<u32>(rt, "LEDS")?, 4);
/// assert_eq!(board.call_method(rt, "baud", (1_843_200, 16))?.extract::<u32>(rt)?, 115_200);
/// # Ok(()) }).unwrap();
/// ```
pub use tintype_macros::module;
