//! The built-in descriptors, bound methods and `super`.

mod member;
mod method;
mod native;
mod property;
mod supers;
mod wrapper;

#[cfg(feature = "values")]
pub(super) use member::INSTANCE_ATTRIBUTES;
pub(crate) use member::MemberDescriptor;
pub use member::dict_member;
pub(super) use method::BUILTIN_FUNCTION;
pub use method::BoundMethod;
pub(super) use native::{CLASSMETHOD_DESCRIPTOR, GETSET_DESCRIPTOR, METHOD_DESCRIPTOR, WRAPPER_DESCRIPTOR};
pub use property::{PROPERTY, Property};
pub use supers::{SUPER, Super};
pub(crate) use wrapper::Wrapper;
pub use wrapper::{CLASSMETHOD, STATICMETHOD};

use super::raise::Result;
use super::runtime::Rt;
use super::value::Value;

/// The instance among the arguments of `__get__`, or `None` if the class was asked.
pub fn descriptor_instance<'a, 'r>(
    rt: Rt<'r>,
    instance: &'a Value<'r>,
    owner: Option<&Value<'r>>,
) -> Result<Option<&'a Value<'r>>> {
    if instance.is_none() && owner.is_none_or(Value::is_none) {
        return Err(crate::raise!(rt, TypeError, "__get__(None, None) is invalid"));
    }
    Ok(Some(instance).filter(|instance| !instance.is_none()))
}
