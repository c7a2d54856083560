//! ctypes against C compilers, and through its Rust API.

mod compilers;
mod layout;
