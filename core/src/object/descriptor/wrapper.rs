//! `classmethod` and `staticmethod`.

use super::BoundMethod;
use crate::object::args::Args;
use crate::object::class::Type;
use crate::object::field::Field;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::{Native, class};

/// Defines a class that wraps one function, and whose `__get__` and other members are given.
macro_rules! wrapper {
    ($(#[$doc:meta])* $static:ident $name:literal $payload:ident { $($members:tt)* }) => {
        #[derive(Native, Default)]
        struct $payload<'r>(Field<'r>);

        $(#[$doc])*
        #[class($static, name = $name, subclass, dict)]
        impl<'r> $payload<'r> {
            $($members)*

            #[keywords]
            fn __new__(rt: Rt<'r>, cls: &Type<'r>, _args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
                rt.new_object_of(cls, Self::default())
            }

            fn __init__(&self, function: Value<'r>) {
                self.0.set(function);
            }

            #[cfg(feature = "full")]
            fn __getattr__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &crate::Str<'r>) -> Result<Value<'r>> {
                wrapped_attribute(rt, this.as_value(), &this.0, name)
            }

            #[cfg(feature = "full")]
            #[getter]
            fn __doc__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
                rt.getattr_if_any(&self.0.get_or_none(), crate::name!("__doc__"))
            }
        }
    };
}

#[cfg(feature = "full")]
fn wrapped_attribute<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    function: &Field<'r>,
    name: &crate::Str<'r>,
) -> Result<Value<'r>> {
    match name.as_bytes() {
        b"__func__" | b"__wrapped__" => Ok(function.get_or_none()),
        b"__name__" | b"__qualname__" | b"__module__" => rt.getattr(&function.get_or_none(), name),
        _ => Err(rt.no_attribute(this, name)),
    }
}

wrapper! {
    /// `classmethod`.
    CLASSMETHOD "classmethod" ClassMethod {
        fn __get__(&self, rt: Rt<'r>, instance: &Value<'r>, owner: Option<&Value<'r>>) -> Result<Value<'r>> {
            super::descriptor_instance(rt, instance, owner)?;
            let class = owner.filter(|owner| !owner.is_none()).cloned().unwrap_or_else(|| instance.class().to_value(rt));
            BoundMethod::new(rt, self.0.get_or_none(), class)
        }
    }
}

wrapper! {
    /// `staticmethod`.
    STATICMETHOD "staticmethod" StaticMethod {
        fn __get__(&self, _instance: &Value<'r>, _owner: Option<&Value<'r>>) -> Value<'r> {
            self.0.get_or_none()
        }

        #[cfg(feature = "full")]
        #[keywords]
        fn __call__(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
            rt.call(&self.0.get_or_none(), args)
        }
    }
}
