//! `staticmethod` and `classmethod`, which differ only in what `__get__` gives and in being callable.

use super::BoundMethod;
use crate::object::args::Args;
use crate::object::class::{StaticType, Type};
use crate::object::field::Field;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::{Native, class, static_name};

#[derive(Native, Default)]
pub(crate) struct Wrapper<'r>(Field<'r>);

impl<'r> Wrapper<'r> {
    /// What a plain `staticmethod` or `classmethod` wraps, and whether it is the second.
    #[inline(always)]
    pub(crate) fn open(attribute: &Value<'r>) -> Option<(Value<'r>, bool)> {
        let is_class_method = attribute.class().is(&CLASSMETHOD);
        let wrapper = attribute
            .downcast::<Self>()
            .filter(|_| is_class_method || attribute.class().is(&STATICMETHOD))?;
        Some((wrapper.0.get_or_none(), is_class_method))
    }
}

/// `staticmethod`.
#[class(STATICMETHOD, name = "staticmethod", subclass, dict)]
impl<'r> Wrapper<'r> {
    fn __get__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        instance: &Value<'r>,
        owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        super::descriptor_instance(rt, instance, owner)?;
        if !this.as_value().class().is_subclass(CLASSMETHOD.get()) {
            return Ok(this.0.get_or_none());
        }
        let class = match owner {
            Some(owner) if !owner.is_none() => owner.clone(),
            _ => instance.class().to_value(rt),
        };
        BoundMethod::new(rt, this.0.get_or_none(), class)
    }

    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, _args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
        rt.new_object_of(cls, Self::default())
    }

    fn __init__(&self, function: Value<'r>) {
        self.0.set(function);
    }

    #[cfg(feature = "full")]
    fn __getattr__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &crate::Str<'r>) -> Result<Value<'r>> {
        let function = this.0.get_or_none();
        match name.position_in("__func__ __wrapped__ __name__ __qualname__ __module__") {
            0..2 => Ok(function),
            2..5 => rt.getattr(&function, name),
            _ => Err(rt.no_attribute(this.as_value(), name)),
        }
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __doc__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.getattr(&self.0.get_or_none(), crate::name!("__doc__"))
    }

    /// It comes last, so that `classmethod` can leave it out.
    #[keywords]
    fn __call__(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        rt.call(&self.0.get_or_none(), args)
    }
}

/// `classmethod`.
// SAFETY: it is given its own address.
pub static CLASSMETHOD: StaticType =
    unsafe { STATICMETHOD.twin(&raw const CLASSMETHOD, static_name!("classmethod")) }.without_last_member();
