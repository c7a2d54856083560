//! Defining a class from Rust at run time.

use crate::object::args::Args;
use crate::object::convert::{FromArgs, IntoValue};
use crate::object::descriptor::Property;
use crate::object::function::Closure;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::Dict;
use crate::object::value::Value;
use crate::object::vec::Vec;

struct Parts<'r> {
    name: Value<'r>,
    bases: Vec<'r, Value<'r>>,
    metaclass: Option<Value<'r>>,
    namespace: Obj<'r, Dict<'r>>,
}

/// A class statement in Rust. [`Rt::class`] starts one; any error is reported by [`build`](Self::build).
///
/// ```
/// # use tintype_core::*;
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let point = rt.class("Point")
///     .slots(&["x", "y"])
///     .method("__init__", |rt, this, (x, y): (i32, i32)| this.set(rt, "x", x).and_then(|()| this.set(rt, "y", y)))
///     .property("area", |rt, this| Ok(this.get::<i32>(rt, "x")? * this.get::<i32>(rt, "y")?))
///     .build()?;
///
/// let p = point.call(rt, (3, 4))?;
/// assert_eq!(p.get::<i32>(rt, "area")?, 12);
/// assert!(p.set(rt, "z", 5).is_err() && rt.catch(Exc::AttributeError));
/// # Ok(()) }).unwrap();
/// ```
#[must_use]
pub struct ClassBuilder<'r> {
    rt: Rt<'r>,
    /// An exception waits here, since other code may raise and catch its own before `build`.
    parts: Result<Parts<'r>, Value<'r>>,
}

impl<'r> Rt<'r> {
    /// Starts the definition of a class.
    pub fn class(self, name: &str) -> ClassBuilder<'r> {
        let parts = || -> Result<_> {
            Ok(Parts {
                name: self.new_str(name)?,
                bases: Vec::new(),
                metaclass: None,
                namespace: self.new_dict()?,
            })
        };
        ClassBuilder { rt: self, parts: parts().map_err(|_| self.take_exception()) }
    }
}

impl<'r> ClassBuilder<'r> {
    #[inline]
    fn step(mut self, step: impl FnOnce(Rt<'r>, &mut Parts<'r>) -> Result<()>) -> Self {
        if let Ok(parts) = &mut self.parts
            && step(self.rt, parts).is_err()
        {
            self.parts = Err(self.rt.take_exception());
        }
        self
    }

    #[inline]
    fn define(self, name: &str, make: impl FnOnce(Rt<'r>, &Value<'r>) -> Result<Value<'r>>) -> Self {
        self.step(|rt, parts| {
            let name = rt.new_str(name)?;
            parts.namespace.insert_str(rt, name.extract(rt)?, &make(rt, &name)?)
        })
    }

    /// Adds a base.
    pub fn base(self, base: &Value<'r>) -> Self {
        self.step(|rt, parts| parts.bases.push(rt, base.clone()))
    }

    /// Names the metaclass.
    pub fn metaclass(mut self, metaclass: &Value<'r>) -> Self {
        if let Ok(parts) = &mut self.parts {
            parts.metaclass = Some(metaclass.clone());
        }
        self
    }

    /// Sets `__slots__`.
    pub fn slots(self, names: &[&str]) -> Self {
        self.define("__slots__", |rt, _| {
            let mut slots = rt.start_tuple(names.len())?;
            for (place, name) in slots.items_mut().iter_mut().zip(names) {
                *place = rt.new_str(name)?;
            }
            Ok(slots.finish().into())
        })
    }

    /// Adds a class attribute.
    pub fn attribute(self, name: &str, value: impl IntoValue<'r>) -> Self {
        self.define(name, |rt, _| value.into_value(rt))
    }

    /// Adds a method, which may be a special one. It takes the instance, and its arguments as a tuple.
    pub fn method<A: FromArgs<'r>, R: IntoValue<'r>>(
        self,
        name: &str,
        body: impl Fn(Rt<'r>, &Value<'r>, A) -> Result<R> + Send + 'static,
    ) -> Self {
        self.define(name, |rt, name| Closure::method(rt, name, body))
    }

    /// Adds a read-only property.
    pub fn property<R: IntoValue<'r>>(
        self,
        name: &str,
        get: impl Fn(Rt<'r>, &Value<'r>) -> Result<R> + Send + 'static,
    ) -> Self {
        self.define(name, |rt, name| Property::of(rt, name, Closure::getter(rt, name, get)?, None))
    }

    /// Adds a property that can be set.
    pub fn property_with_setter<R: IntoValue<'r>, A>(
        self,
        name: &str,
        get: impl Fn(Rt<'r>, &Value<'r>) -> Result<R> + Send + 'static,
        set: impl Fn(Rt<'r>, &Value<'r>, A) -> Result<()> + Send + 'static,
    ) -> Self
    where
        (A,): FromArgs<'r>,
    {
        self.define(name, |rt, name| {
            Property::of(rt, name, Closure::getter(rt, name, get)?, Some(Closure::setter(rt, name, set)?))
        })
    }

    /// Calls the metaclass, and returns the class.
    pub fn build(self) -> Result<Value<'r>> {
        let (rt, Parts { name, bases, metaclass, namespace }) =
            (self.rt, self.parts.map_err(|error| self.rt.rethrow(error))?);
        if !cfg!(feature = "full") {
            let class = super::TYPE.get().allocate_class(rt, name.extract(rt)?, &bases, &namespace);
            return if metaclass.is_some() {
                Err(rt.needs_full("a metaclass"))
            } else {
                class.map(Value::from)
            };
        }
        let metaclass = match metaclass {
            Some(metaclass) => metaclass,
            None => super::TYPE.get().winning_metaclass(rt, &bases)?.to_value(rt),
        };
        rt.call(&metaclass, Args::from(&[name, rt.new_tuple(&bases)?, namespace.into()]))
    }
}
