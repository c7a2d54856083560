//! The object model through its Rust API. The case scripts hold it against CPython.

mod classes;
mod lifetime;
mod native;
mod sizes;
