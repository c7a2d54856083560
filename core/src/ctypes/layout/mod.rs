//! Where a C compiler puts things, and how it encodes them. Nothing here needs a runtime.
//!
//! An [`Abi`] gives each [`Scalar`] its [`Shape`]; a [`Record`] places members one after another.
//! Both work in constants:
//!
//! ```
//! use tintype_core::ctypes::layout::{Abi, Record, Scalar};
//!
//! // struct { char tag; double value; }
//! const fn size_on(abi: &Abi) -> usize {
//!     let mut record = Record::structure(abi);
//!     record.place(abi.shape(Scalar::Char), 0).unwrap();
//!     record.place(abi.shape(Scalar::Double), 0).unwrap();
//!     record.finish().unwrap().size
//! }
//! const { assert!(size_on(&Abi::I686_LINUX) == 12 && size_on(&Abi::THUMB) == 16) };
//! ```

mod abi;
mod bits;
mod long_double;
mod record;

pub use abi::{Abi, Scalar};
pub use bits::Bits;
pub use long_double::LongDouble;
pub use record::{Place, Record, Rules, Shape};
