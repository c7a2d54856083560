//! Attributes and calls from Rust, by name, with conversion.
//!
//! On a 64-bit target each pair of a class and a name gets an [`AttrCache`](crate::AttrCache) from a table
//! that the runtime keeps. A microcontroller has no RAM to spare for that.

use crate::{FromValue, IntoArgs, IntoValue, Result, Rt, Str, Value};

/// The name of an attribute: a Rust string, or a [`Str`]. [`name!`](crate::name) is the fastest.
pub trait AttributeName<'r> {
    /// Lends the name to `body`.
    fn lend<R>(self, rt: Rt<'r>, body: impl FnOnce(&Str<'r>) -> Result<R>) -> Result<R>;
}

impl<'r> AttributeName<'r> for &Str<'r> {
    #[inline(always)]
    fn lend<R>(self, _: Rt<'r>, body: impl FnOnce(&Str<'r>) -> Result<R>) -> Result<R> {
        body(self)
    }
}

impl<'r> AttributeName<'r> for &str {
    #[inline]
    fn lend<R>(self, rt: Rt<'r>, body: impl FnOnce(&Str<'r>) -> Result<R>) -> Result<R> {
        body(route::name(rt, self)?.extract(rt)?)
    }
}

impl<'r> Value<'r> {
    /// `self.name`, as it is.
    #[inline]
    pub fn attr(&self, rt: Rt<'r>, name: impl AttributeName<'r>) -> Result<Self> {
        name.lend(rt, |name| route::get(rt, self, name))
    }

    /// `self.name`, converted.
    #[inline]
    pub fn get<T: for<'a> FromValue<'a, 'r>>(&self, rt: Rt<'r>, name: impl AttributeName<'r>) -> Result<T> {
        self.attr(rt, name)?.extract(rt)
    }

    /// `self.name = value`.
    #[inline]
    pub fn set(&self, rt: Rt<'r>, name: impl AttributeName<'r>, value: impl IntoValue<'r>) -> Result<()> {
        name.lend(rt, |name| value.lend_value(rt, |value| route::set(rt, self, name, value)))
    }

    /// `self(*args)`.
    #[inline]
    pub fn call(&self, rt: Rt<'r>, args: impl IntoArgs<'r>) -> Result<Self> {
        args.lend(
            rt,
            #[inline(always)]
            |args| match self.as_type() {
                #[cfg(target_pointer_width = "64")]
                Some(class) if args.is_empty() => route::create(rt, class, self),
                _ => rt.call(self, args),
            },
        )
    }

    /// `self.name(*args)`.
    #[inline]
    pub fn call_method(
        &self,
        rt: Rt<'r>,
        name: impl AttributeName<'r>,
        args: impl IntoArgs<'r>,
    ) -> Result<Self> {
        name.lend(rt, |name| args.lend(rt, |args| route::call(rt, self, name, args)))
    }
}

#[cfg(not(target_pointer_width = "64"))]
mod route {
    use crate::{Args, Result, Rt, Str, Value};

    pub fn name<'r>(rt: Rt<'r>, text: &str) -> Result<Value<'r>> {
        rt.new_str(text)
    }

    pub fn get<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        rt.getattr(this, name)
    }

    pub fn set<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        rt.setattr(this, name, value)
    }

    pub fn call<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        rt.call_method(this, name, args)
    }
}

#[cfg(target_pointer_width = "64")]
mod route;
#[cfg(target_pointer_width = "64")]
pub(crate) use route::Sites;
