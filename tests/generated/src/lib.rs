//! One SVD file as typed Rust and as a map. That this compiles, and has no doctest that fails, shows that
//! awkward names and descriptions stay harmless.

#![no_std]
#![deny(warnings)]

use tintype_core::registers::map::Map;

include!(concat!(env!("OUT_DIR"), "/chip.rs"));

/// The same chip, for access by name.
pub static MAP: Map = tintype_core::include_map!();
