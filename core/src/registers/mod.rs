//! Hardware registers: the bus, the register rules, chip maps, and access by type and by name.

mod behavior;
mod bus;
mod declare;
mod error;
pub mod map;
mod rules;
pub mod typed;

pub use behavior::{Access, Behavior, ReadAction, WriteEffect};
pub use bus::{Bus, Width, Window};
pub use error::Error;
pub use rules::{Rules, field_mask};
#[doc(hidden)]
pub use tintype_macros::declare_registers;
