//! How the built-in values that the object model itself needs are stored. Their methods are in `values`.

mod dict;
mod number;
mod sequence;
mod text;

pub use dict::Dict;
pub use number::{BigInt, Bool, Float, HasClass};
pub use sequence::{Bytes, List, Tuple};
#[cfg(any(feature = "values", target_pointer_width = "64"))]
pub(crate) use text::hash_bytes;
pub use text::{Name, NameRecord, Str, StrHead};
