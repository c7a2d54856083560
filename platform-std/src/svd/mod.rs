//! SVD import: from a vendor's file, or an `svdtools` patch of one, to a chip's map or to Rust.
//!
//! ```
//! use tintype_std::svd::Device;
//!
//! let device = Device::builtin(); // or Device::open("STM32F405.svd")?
//! let table = device.table();
//! let place = table.map().locate("UART.CTRL.DIV").unwrap();
//! assert_eq!((place.address, place.field.unwrap().lsb()), (0x4000_1000, 8));
//! assert!(device.flaws.is_empty());
//! ```
//!
//! A [`Device`] is plain data, with everything inherited or derived filled in. A flaw in the file costs
//! only the flawed thing, and is listed in [`Device::flaws`]. For build scripts there is [`build`].

pub mod build;
mod device;
mod encode;
mod error;
mod import;
pub mod limits;
mod paths;
mod rust;
mod unmarked;

pub use device::{Device, EnumValue, Field, Flaw, Kind, Member, Register};
pub use encode::Table;
pub use error::Error;
pub use paths::locate;
