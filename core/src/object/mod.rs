//! The object model: values, types, descriptors, exceptions, and their lifetimes.

mod anchor;
mod args;
mod base;
mod class;
mod collector;
mod convert;
mod descriptor;
mod exception;
mod field;
mod function;
#[cfg(feature = "values")]
mod gc;
mod header;
mod host;
mod inline;
mod member;
#[allow(missing_docs)]
mod message;
mod module;
mod native;
mod protocol;
mod raise;
mod release;
mod runtime;
#[cfg(feature = "full")]
mod side_table;
mod singleton;
mod slot;
mod storage;
#[allow(missing_docs)]
mod template;
mod trace;
mod value;
mod vec;
#[cfg(feature = "full")]
mod weakref;

pub use args::Args;
pub use base::OBJECT;
pub use class::{ClassBuilder, ClosureCell, StaticType, TYPE, Type};
pub use convert::{FromArgs, FromValue, IntoArgs, IntoValue};
pub use descriptor::{
    BoundMethod, CLASSMETHOD, PROPERTY, Property, STATICMETHOD, SUPER, Super, descriptor_instance,
};
pub use exception::{Exc, Exception};
pub use field::Field;
#[cfg(feature = "values")]
pub use gc::GC;
pub use host::Host;
pub use module::{Module, StaticModule};
pub use native::{Class, Fresh, Native, Obj, Static};
pub use raise::{Error, Raised, Result};
pub use runtime::{HeapUse, Options, OutOfMemory, Rt, Runtime};
pub use slot::Slot;
pub use storage::{BigInt, Bytes, Dict, Float, List, Name, Str, StrHead, Tuple};
pub use trace::{Trace, Tracer};
pub use value::Value;
pub use vec::{CellVec, Vec};
#[cfg(feature = "full")]
pub use {
    class::TypeWatcher,
    weakref::{WEAKREF, WeakRef},
};

pub(crate) use {
    class::flag,
    descriptor::{MemberDescriptor, Wrapper},
    inline::Places,
    runtime::Brand,
    storage::{Bool, HasClass},
};

#[cfg(any(feature = "values", target_pointer_width = "64"))]
pub(crate) use storage::hash_bytes;

#[cfg(target_pointer_width = "64")]
pub(crate) use member::NativeRef;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use super::class::flag;
    pub use super::convert::{IntoNext, construct};
    pub use super::descriptor::dict_member;
    pub use super::function::bind_function;
    pub use super::header::Layout;
    pub use super::member::{ANY, KEYWORDS, Kind, Member};
    pub use super::message::{Argument, Held};
    pub use super::storage::NameRecord;
    pub use super::template::{Message, encode};
    pub use super::trace::{PlainMember, Probe};
    pub use crate::{__arg as arg, __message as message};
}

/// Marks the two classes that only this crate may define: `object` and `type`.
pub(crate) struct Root;

/// Whether to spend flash on shortcuts. Cores without compare-and-swap come with the least of it.
pub(crate) const QUICK: bool =
    cfg!(any(target_pointer_width = "64", all(feature = "full", target_has_atomic = "ptr")));
