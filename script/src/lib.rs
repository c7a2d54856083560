//! A Python subset and its console.

#![no_std]
#![forbid(unsafe_code)]
pub mod builtins;
