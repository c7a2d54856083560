//! What Python's operators and built-in functions mean: each finds a special method and calls it.

mod attribute;
mod call;
mod container;
mod instance;
mod operator;
mod scalar;
