//! ctypes against C compilers, and through its Rust API.

mod api;
mod compilers;
mod layout;
