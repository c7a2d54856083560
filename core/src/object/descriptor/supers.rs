//! `super`. A compiler supplies the two arguments that `super()` leaves out.

use crate::object::args::Args;
use crate::object::class::Type;
use crate::object::field::Field;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::Str;
use crate::object::value::Value;
use crate::{Native, class, name, raise};

/// The payload of a `super` object.
#[derive(Native, Default)]
pub struct Super<'r> {
    this_class: Field<'r>,
    receiver: Field<'r>,
    /// The class whose MRO is searched.
    receiver_class: Field<'r>,
}

impl<'r> Super<'r> {
    /// The function that `super(class, receiver).name(…)` calls with `receiver` before its arguments, if it is
    /// as simple as that. A VM can use it to make neither the `super` object nor a bound method.
    pub fn method(class: &Type<'r>, receiver: &Value<'r>, name: &Str<'r>) -> Option<Value<'r>> {
        let of_instance = receiver.as_type().is_none_or(|receiver| !receiver.is_subclass(class));
        receiver
            .class()
            .lookup_after(Some(class), name)
            .filter(|method| of_instance && method.binds_as_method())
    }

    fn searched_class(rt: Rt<'r>, class: &Type<'r>, receiver: &Value<'r>) -> Result<Value<'r>> {
        for candidate in [receiver.as_type(), Some(receiver.class())].into_iter().flatten() {
            if candidate.is_subclass(class) {
                return Ok(candidate.to_value(rt));
            }
        }
        match rt.getattr(receiver, name!("__class__"))? {
            claimed if claimed.as_type().is_some_and(|claimed| claimed.is_subclass(class)) => Ok(claimed),
            _ => Err(raise!(
                rt,
                TypeError,
                "super(type, obj): obj is not an instance or subtype of '{}'",
                class
            )),
        }
    }
}

/// `super`.
#[class(SUPER, name = "super", subclass)]
impl<'r> Super<'r> {
    #[cfg(feature = "full")]
    fn __get__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        instance: &Value<'r>,
        _owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if instance.is_none() || !this.receiver.is_empty() {
            return Ok(this.as_value().clone());
        }
        rt.apply(&this.as_value().class().to_value(rt), &[&this.this_class.get_or_none(), instance])
    }

    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, _args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
        rt.new_object_of(cls, Self::default())
    }

    fn __init__(&self, rt: Rt<'r>, class: Option<&Value<'r>>, receiver: Option<&Value<'r>>) -> Result<()> {
        let class = class.ok_or_else(|| raise!(rt, RuntimeError, "super(): no arguments"))?;
        let this_class = class.extract(rt)?;
        if let Some(receiver) = receiver.filter(|receiver| !receiver.is_none()) {
            self.receiver_class.set(Self::searched_class(rt, this_class, receiver)?);
            self.receiver.set(receiver.clone());
        }
        self.this_class.set(class.clone());
        Ok(())
    }

    fn __getattribute__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &Str<'r>) -> Result<Value<'r>> {
        let (start, receiver, searched) =
            (this.this_class.get_or_none(), this.receiver.get_or_none(), this.receiver_class.get_or_none());
        if let (Some(start), Some(class)) = (start.as_type(), searched.as_type())
            && name != name!("__class__")
            && let Some(attribute) = class.lookup_after(Some(start), name)
        {
            return rt.bind(attribute, Some(&receiver).filter(|receiver| !receiver.is(&searched)), class);
        }
        match if cfg!(feature = "full") {
            name.position_in("__thisclass__ __self__ __self_class__")
        } else {
            3
        } {
            0 => Ok(start),
            1 => Ok(receiver),
            2 => Ok(searched),
            _ => rt.generic_getattr(this.as_value(), name),
        }
    }

    #[cfg(feature = "full")]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let (start, searched) = (self.this_class.get_or_none(), self.receiver_class.get_or_none());
        match start.as_type().zip(searched.as_type()) {
            Some((start, searched)) => {
                crate::text!(rt, "<super: <class '{}'>, <{} object>>", start, searched)
            }
            None => crate::text!(rt, "<super: {r}, NULL>", start),
        }
    }
}
