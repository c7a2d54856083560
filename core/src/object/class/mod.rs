//! Type objects: what they hold, how names are found in them, and how they are made and changed.

mod attributes;
mod builder;
#[cfg(feature = "full")]
mod change;
mod create;
mod heap;
mod lookup;
mod metatype;
mod mro;
#[cfg(feature = "full")]
mod proxy;
mod record;
#[cfg(target_pointer_width = "64")]
mod variable;
#[cfg(feature = "full")]
mod watch;

pub use builder::ClassBuilder;
pub use create::ClosureCell;
pub(super) use heap::Registry;
pub(super) use lookup::LookupCache;
pub use metatype::TYPE;
pub use record::{StaticType, Type, flag};
#[cfg(feature = "full")]
pub use watch::TypeWatcher;
