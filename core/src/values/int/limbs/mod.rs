//! Arithmetic on magnitudes: slices of machine words, least significant first.
//!
//! Nothing here allocates or panics: the caller provides results and scratch space, and a slice of the wrong
//! length gives a wrong number at worst. The submodules depend only on the three items below, so the tests
//! also build them with narrower limbs.

mod basic;
mod binary;
mod divide;
mod multiply;
mod text;

pub(crate) use self::{basic::*, binary::*, divide::*, multiply::*, text::*};

/// One digit of a magnitude.
pub(crate) type Limb = usize;

/// Whether to spend code on speed: squaring, recursive division and unrolled loops.
pub(crate) const HOST: bool = cfg!(target_pointer_width = "64");

/// The shortest operand, in limbs, that is worth splitting in two.
const SPLIT_AT: usize = match (HOST, cfg!(feature = "full")) {
    (true, _) => 28,
    (false, true) => 72,
    (false, false) => usize::MAX,
};
