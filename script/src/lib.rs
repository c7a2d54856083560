//! A Python subset and its console.
//!
//! Every script that it accepts is valid Python and means the same; anything else is a `SyntaxError` that names
//! the construct. Start with [`Interpreter`].

#![no_std]
#![forbid(unsafe_code)]

mod builtins;
mod bytecode;
mod code;
mod compiler;
pub mod console;
mod function;
mod interpreter;
mod lexer;
mod source;
mod traceback;
mod vm;

pub use compiler::Mode;
pub use interpreter::Interpreter;
pub use source::needs_more_lines;
pub use traceback::write_traceback;
pub use vm::Finder;

/// Whether there is flash and memory to spare for speed, for long messages and for rarely used details.
const HOST: bool = FULL && !cfg!(target_os = "none");
/// Whether this is more than the lean console.
const FULL: bool = cfg!(feature = "full");
/// Whether to spend flash on shortcuts. Cores without compare-and-swap come with the least of it.
const QUICK: bool = FULL && cfg!(target_has_atomic = "ptr");
