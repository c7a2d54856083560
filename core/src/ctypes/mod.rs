//! C data types, laid out as the target's C compiler does.
//!
//! Scripts get them from the [`CTYPES`] module, which behaves as CPython's. From Rust, a [`Builder`] defines a
//! structure, and its fields are attributes like any other:
//!
//! ```
//! use tintype_core::ctypes::{Builder, Scalar};
//! use tintype_core::{Options, Runtime};
//!
//! Runtime::new(&std::alloc::System, Options::default())?.run(|rt| {
//!     let packet = Builder::structure(rt, "Packet")
//!         .bits("version", Scalar::UByte, 4)
//!         .field("length", Scalar::UShort)
//!         .field("payload", (Scalar::UByte, 16))
//!         .build()?;
//!
//!     let packet = packet.as_value().call(rt, (4, 1500))?;
//!     packet.set(rt, "version", 6)?;
//!     assert_eq!(packet.get::<u16>(rt, "length")?, 1500);
//!     Ok(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Safe code cannot corrupt memory with any of this until [`allow_raw_addresses`] is called.

#[cfg(feature = "values")]
mod access;
#[cfg(feature = "full")]
mod address;
mod base;
#[cfg(feature = "full")]
mod buffer;
#[cfg(feature = "values")]
mod builder;
#[cfg(feature = "values")]
mod cursor;
mod device;
#[cfg(feature = "values")]
mod field;
#[cfg(all(feature = "full", not(target_os = "none")))]
mod from_param;
mod info;
#[cfg(feature = "full")]
mod keep;
pub mod layout;
mod memory;
#[cfg(feature = "values")]
mod module;
#[cfg(feature = "full")]
mod param;
#[cfg(feature = "values")]
mod scalar;
mod state;
#[cfg(feature = "full")]
mod text;
mod types;

pub use base::STRUCTURE;
#[cfg(feature = "values")]
pub use device::Request;
pub(crate) use device::unserved;
pub use device::{Access, Device, FOREIGN, Key, Spot};
pub use info::{ConstantInfo, Kind, StgInfo};
pub use layout::{Abi, Scalar};
pub use memory::CData;
pub use state::abi;
#[cfg(all(feature = "values", not(target_os = "none")))]
pub(crate) use types::foreign_type;
#[cfg(feature = "values")]
pub use {
    base::UNION,
    builder::{Builder, FieldType},
    cursor::Cursor,
    field::CField,
    module::CTYPES,
    scalar::Encoded,
    types::array::array_type,
};
#[cfg(all(feature = "full", not(target_os = "none")))]
pub use {from_param::from_param, state::select_abi};
#[cfg(feature = "full")]
pub use {
    memory::{allow_raw_addresses, view_bytes, view_bytes_mut},
    param::{ARGUMENT_ERROR, CArgument},
    state::{raw_addresses_allowed, require_native_abi},
    types::function::{FUNCTION_POINTER, function_type},
    types::pointer::pointer_type,
};

/// Whether this is the whole of ctypes on a host. A board has one ABI, and no C to call.
#[cfg(feature = "values")]
const HOSTED: bool = cfg!(all(feature = "full", not(target_os = "none")));

/// Whether fields in RAM have cached paths. Without them a cursor serves only register maps.
#[cfg(feature = "values")]
pub(crate) const FAST_PATHS: bool = cfg!(all(feature = "full", target_has_atomic = "ptr"));
#[cfg(all(feature = "values", target_pointer_width = "64"))]
pub(crate) use base::is_plain_record;
#[cfg(feature = "values")]
pub(crate) use memory::Word;
