//! A function together with its first argument.

use crate::object::args::Args;
use crate::object::class::StaticType;
use crate::object::native::Class;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::{Value, tag};
#[cfg(feature = "full")]
use crate::object::{slot::Slot, storage::Str};
use crate::{Native, class, static_name};

/// The payload of a bound method.
#[derive(Native)]
pub struct BoundMethod<'r> {
    /// `__func__`.
    pub function: Value<'r>,
    /// `__self__`.
    pub receiver: Value<'r>,
}

impl<'r> BoundMethod<'r> {
    /// Binds any callable to `receiver`.
    #[allow(clippy::new_ret_no_self)]
    #[inline(never)]
    pub fn new(rt: Rt<'r>, function: Value<'r>, receiver: Value<'r>) -> Result<Value<'r>> {
        let class = match function.as_native() {
            Some(native) if native.kind() == tag::SLOT_WRAPPER && cfg!(feature = "full") => {
                METHOD_WRAPPER.get()
            }
            Some(_) => BUILTIN_FUNCTION.get(),
            None => Self::class(),
        };
        Ok(rt.new_object_of(class, BoundMethod { function, receiver })?.into())
    }

    /// The function and the receiver. A native function that is not bound has this class too, and no payload.
    #[cfg(feature = "full")]
    fn parts<'a>(this: &'a Value<'r>) -> [&'a Value<'r>; 2] {
        this.downcast::<Self>().map_or([this, Value::none()], |bound| [&bound.function, &bound.receiver])
    }
}

#[class(METHOD, name = "method", weakref)]
impl<'r> BoundMethod<'r> {
    #[keywords]
    fn __call__(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        match this.downcast::<Self>() {
            Some(bound) => match bound.function.as_native_method() {
                Some(native) => native.call(rt, &bound.receiver, args),
                None => rt.call_prepending(&bound.function, &[&bound.receiver], args),
            },
            None => super::native::native(rt, this).and_then(|_| rt.call(this, args)),
        }
    }

    #[cfg(feature = "full")]
    fn __new__(rt: Rt<'r>, _cls: &Value<'r>, function: Value<'r>, receiver: Value<'r>) -> Result<Value<'r>> {
        Self::new(rt, function, receiver)
    }

    #[cfg(feature = "full")]
    #[slots(Eq..=Ne)]
    fn compare(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        if this.class() != other.class() || this.downcast::<Self>().is_none() {
            return Ok(Value::NOT_IMPLEMENTED);
        }
        let ([function, receiver], [other_function, other_receiver]) =
            (Self::parts(this), Self::parts(other));
        Ok(Value::bool(
            (receiver.is(other_receiver) && rt.equal(function, other_function)?) == (slot == Slot::Eq),
        ))
    }

    #[cfg(feature = "full")]
    fn __hash__(this: &Value<'r>) -> isize {
        let [function, receiver] = Self::parts(this);
        ((function.id() ^ receiver.id()) >> 3) as isize
    }

    #[cfg(feature = "full")]
    fn __repr__(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let [function, receiver] = Self::parts(this);
        match function.as_native() {
            Some(native) if this.is(function) => crate::text!(rt, "<built-in function {}>", native.name()),
            Some(native) => crate::text!(
                rt,
                "<built-in method {} of {t} object at {x}>",
                native.name(),
                receiver,
                receiver.id()
            ),
            None => {
                let name = rt.getattr_if_any(function, crate::name!("__qualname__"))?;
                crate::text!(
                    rt,
                    "<bound method {} of {r}>",
                    name.unwrap_or(crate::name!("?").to_value(rt)),
                    receiver
                )
            }
        }
    }

    /// `__self__`, `__func__`, and whatever the function has.
    #[cfg(feature = "full")]
    fn __getattribute__(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        let [function, receiver] = Self::parts(this);
        let unbound = this.as_native();
        match (name.position_in("__self__ __func__ __name__ __qualname__ __doc__"), unbound) {
            (0, _) => Ok(receiver.clone()),
            (1, _) if !function.is_native() => Ok(function.clone()),
            (2 | 3, Some(native)) => Ok(native.name().to_value(rt)),
            (2..=4, None) => rt.getattr(function, name),
            (_, None) if this.class().lookup(rt, name).is_none() => rt.getattr(function, name),
            _ => rt.generic_getattr(this, name),
        }
    }
}

// SAFETY: it is given its own address.
pub static BUILTIN_FUNCTION: StaticType =
    unsafe { METHOD.twin(&raw const BUILTIN_FUNCTION, static_name!("builtin_function_or_method")) };
// SAFETY: as above.
static METHOD_WRAPPER: StaticType =
    unsafe { METHOD.twin(&raw const METHOD_WRAPPER, static_name!("method-wrapper")) };
