//! The operators and methods of the built-in values.

mod container_classes;
pub mod float;
#[cfg(feature = "values")]
pub mod format;
pub mod int;
#[cfg(feature = "values")]
mod numeral;
