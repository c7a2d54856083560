//! ctypes against C compilers, and through its Rust API.

mod api;
mod compilers;
mod layout;
mod pitfalls;
mod safety;
mod scripts;
