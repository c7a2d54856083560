//! `int` and `bool`: integers of any size.
//!
//! Every Rust integer type converts with [`Value::new`](crate::Value::new) and
//! [`Value::extract`](crate::Value::extract), and [`Rt::binary`](crate::Rt::binary) applies any operator. This
//! module adds what a compiler or a VM needs besides.

mod arithmetic;
#[cfg(feature = "full")]
mod bytes;
mod class;
mod convert;
pub(crate) mod limbs;
pub(crate) mod parse;
mod power;
mod text;
mod view;

pub use arithmetic::binary;
pub use class::{BOOL, INT};
pub use convert::wrapping_u64;
pub use parse::parse_literal;
pub use text::{Base, to_text};

pub(crate) use arithmetic::{division_by_zero, true_divide};
pub(crate) use view::{Int, hash};
#[cfg(feature = "values")]
pub(crate) use {convert::from_f64, text::with_digits, view::zeros};
