//! C data types, laid out as the target's C compiler does.

pub mod layout;

pub use layout::{Abi, Scalar};
