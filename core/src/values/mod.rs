//! The operators and methods of the built-in values.
//!
//! Each class is a static here, such as [`LIST`]. Text is built in a [`Vec`](crate::Vec) of bytes, with
//! [`write_text!`](crate::write_text), and becomes a `str` through [`Rt::new_str`](crate::Rt::new_str).

mod buffer;
mod collect;
pub mod float;
pub mod int;

pub use self::buffer::Buffer;
pub use self::{float::FLOAT, int::BOOL, int::INT};

#[cfg(not(feature = "values"))]
mod bare;
#[cfg(not(feature = "values"))]
pub use self::bare::{BYTES, DICT, LIST, STR, TUPLE};

#[cfg(feature = "values")]
mod bytes;
#[cfg(feature = "values")]
mod dict;
#[cfg(feature = "values")]
pub mod format;
#[cfg(feature = "values")]
mod list;
#[cfg(feature = "values")]
mod numeral;
#[cfg(feature = "values")]
mod range;
#[cfg(feature = "values")]
mod sequence;
#[cfg(feature = "values")]
mod shortcuts;
#[cfg(feature = "values")]
mod slice;
#[cfg(feature = "values")]
mod text;
#[cfg(feature = "values")]
mod tuple;

#[cfg(feature = "full")]
pub use self::bytes::array::{BYTEARRAY, ByteArray};
#[cfg(feature = "values")]
pub use self::{
    bytes::BYTES,
    dict::DICT,
    list::LIST,
    range::{RANGE, Range, RangeIterator},
    sequence::SequenceIterator,
    shortcuts::{contains, getitem, len, next_entry, next_item, plain_element, plain_order, plain_slice},
    slice::{Bounds, SLICE, Slice, Span},
    text::{STR, points::push_code_point},
    tuple::TUPLE,
};

/// Whether there is flash to spare for speed, and for all of Unicode.
#[cfg(feature = "values")]
const HOST: bool = !cfg!(target_os = "none");

/// Declares classes that differ from another in nothing but their names.
#[cfg(feature = "full")]
macro_rules! twins {
    ($original:ident: $($twin:ident $name:literal,)*) => {$(
        // SAFETY: it is given its own address.
        static $twin: crate::StaticType = unsafe { $original.twin(&raw const $twin, crate::static_name!($name)) };
    )*};
}
#[cfg(feature = "full")]
use twins;
