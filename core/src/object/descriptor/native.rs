//! The classes of native methods and getsets, as a class's dictionary holds them.

use crate::object::args::Args;
use crate::object::class::StaticType;
use crate::object::member::NativeRef;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::{Native, class, static_name};

#[derive(Native)]
struct NativeDescriptor;

pub(super) fn native<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<NativeRef> {
    this.as_native().ok_or_else(|| rt.wrong_type(this, METHOD_DESCRIPTOR.get()))
}

#[class(METHOD_DESCRIPTOR, name = "method_descriptor")]
impl NativeDescriptor {
    #[cfg(feature = "full")]
    fn __get__<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        instance: &Value<'r>,
        owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let native = native(rt, this)?;
        let instance = super::descriptor_instance(rt, instance, owner)?;
        let owner = instance.map(Value::class).or(owner.and_then(Value::as_type)).unwrap_or(this.class());
        if instance.is_some() || native.kind() == crate::object::value::tag::CLASS_METHOD {
            native.check_receiver(rt, owner)?;
        }
        rt.bind(this.clone(), instance, owner)
    }

    #[keywords]
    fn __call__<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        native(rt, this)?;
        rt.call(this, args)
    }

    #[cfg(feature = "full")]
    fn __repr__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        use crate::object::value::tag;
        let native = native(rt, this)?;
        let kind = match native.kind() {
            tag::GETSET => "attribute",
            tag::SLOT_WRAPPER => "slot wrapper",
            _ => "method",
        };
        crate::text!(rt, "<{} '{}' of '{}' objects>", kind, native.name(), native.owner())
    }

    /// A native descriptor's name and owner.
    #[cfg(feature = "full")]
    fn __getattr__<'r>(rt: Rt<'r>, this: &Value<'r>, name: &crate::Str<'r>) -> Result<Value<'r>> {
        let native = native(rt, this)?;
        match name.position_in("__name__ __qualname__ __objclass__") {
            0 => Ok(native.name().to_value(rt)),
            1 => crate::text!(rt, "{}.{}", native.owner(), native.name()),
            2 => Ok(native.owner().to_value(rt)),
            _ => Err(rt.no_attribute(this, name)),
        }
    }
}

/// The getset's class adds to the others' what makes it a data descriptor.
#[cfg_attr(not(feature = "full"), allow(dead_code))]
struct GetSet;

#[class(GETSET_DESCRIPTOR, name = "getset_descriptor", base = METHOD_DESCRIPTOR)]
impl GetSet {
    #[cfg(feature = "full")]
    #[slots(Set..=Delete)]
    fn change<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        instance: &Value<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        if native(rt, this)?.kind() != crate::object::value::tag::GETSET {
            return Err(rt.wrong_type(this, GETSET_DESCRIPTOR.get()));
        }
        rt.set_through(this, instance, value)
    }
}

// SAFETY: each is given its own address.
pub static WRAPPER_DESCRIPTOR: StaticType =
    unsafe { METHOD_DESCRIPTOR.twin(&raw const WRAPPER_DESCRIPTOR, static_name!("wrapper_descriptor")) };
// SAFETY: as above.
pub static CLASSMETHOD_DESCRIPTOR: StaticType = unsafe {
    METHOD_DESCRIPTOR.twin(&raw const CLASSMETHOD_DESCRIPTOR, static_name!("classmethod_descriptor"))
};
