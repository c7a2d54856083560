//! Tintype on a host: foreign calls, SVD import and a register simulator.

mod allocator;
#[cfg(feature = "ffi")]
pub mod ffi;
pub mod sim;
pub mod svd;

pub use allocator::HostAllocator;
