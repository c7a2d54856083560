//! Hardware registers: the bus, the register rules, chip maps, and access by type and by name.

mod behavior;
mod bus;
mod changes;
mod declare;
mod error;
mod live;
pub mod map;
mod rules;
pub mod typed;

pub use behavior::{Access, Behavior, ReadAction, WriteEffect};
pub use bus::{Bus, Width, Window};
pub use error::Error;
pub use live::{ACCESS_ERROR, attach, chip, peripheral, read, write};
#[cfg(feature = "full")]
pub use live::{LendBus, attach_lent};
#[cfg(feature = "values")]
pub use live::{MMIO, structure_type};
pub use rules::{Rules, field_mask};
#[doc(hidden)]
pub use tintype_macros::declare_registers;
