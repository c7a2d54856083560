//! Tintype on a host: foreign calls, SVD import and a register simulator.

pub mod sim;
pub mod svd;
