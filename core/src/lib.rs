//! Python's object model, ctypes and hardware registers, without the standard library.

#![no_std]

extern crate self as tintype_core;

pub mod ctypes;
pub mod registers;
pub mod values;
