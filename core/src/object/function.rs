//! Rust closures as Python functions.

use super::args::Args;
use super::convert::{FromArgs, IntoValue};
use super::raise::Result;
use super::runtime::Rt;
use super::trace::{Trace, Tracer};
use super::value::Value;
use super::vec::Vec;
use crate::{Native, class};
use core::mem::{self, ManuallyDrop, MaybeUninit};

type Storage<'r> = MaybeUninit<Vec<'r, ()>>;

/// A closure of any type, kept as the one element of a vector.
///
/// Invariant: `storage` holds a `Vec<F>` for the `F` that `call` and `drop` were made for.
struct Erased<'r> {
    storage: Storage<'r>,
    call: unsafe fn(&Storage<'r>, Rt<'r>, Args<'_, 'r>) -> Result<Value<'r>>,
    drop: unsafe fn(&mut Storage<'r>),
}

// SAFETY: the closure holds no handle and is `Send`, as `Closure::erase` requires.
unsafe impl Trace for Erased<'_> {
    fn trace(&self, _: &Tracer) {}
}

impl Drop for Erased<'_> {
    fn drop(&mut self) {
        // SAFETY: by the invariant.
        unsafe { (self.drop)(&mut self.storage) }
    }
}

#[derive(Native)]
pub(super) struct Closure<'r> {
    name: Value<'r>,
    body: Erased<'r>,
}

impl<'r> Closure<'r> {
    /// # Safety
    /// All that `body` captures is `Send + 'static`.
    unsafe fn erase<F: Fn(Rt<'r>, Args<'_, 'r>) -> Result<Value<'r>>>(
        rt: Rt<'r>,
        name: &Value<'r>,
        body: F,
    ) -> Result<Value<'r>> {
        let mut boxed = Vec::with_capacity(rt, 1)?;
        boxed.push(rt, body)?;
        let body = Erased {
            // SAFETY: vectors of all element types have one layout.
            storage: unsafe { mem::transmute_copy(&ManuallyDrop::new(boxed)) },
            // SAFETY: by `Erased`'s invariant; the vector has its one element.
            call: |storage, rt, args| unsafe {
                (&*storage.as_ptr().cast::<Vec<F>>()).get_unchecked(0)(rt, args)
            },
            // SAFETY: as above.
            drop: |storage| unsafe { storage.as_mut_ptr().cast::<Vec<F>>().drop_in_place() },
        };
        Ok(rt.new_object(Closure { name: name.clone(), body })?.into())
    }

    /// # Safety
    /// As for `erase`.
    unsafe fn erase_method<A: FromArgs<'r>, R: IntoValue<'r>>(
        rt: Rt<'r>,
        name: &Value<'r>,
        body: impl Fn(Rt<'r>, &Value<'r>, A) -> Result<R>,
    ) -> Result<Value<'r>> {
        let call = move |rt, args: Args<'_, 'r>| {
            let this = args.get(0).ok_or_else(|| super::convert::wrong_count(rt, 1, args))?;
            body(rt, this, A::from_args(rt, args.skip(1))?)?.into_value(rt)
        };
        // SAFETY: it captures only `body`.
        unsafe { Self::erase(rt, name, call) }
    }

    pub fn method<A: FromArgs<'r>, R: IntoValue<'r>>(
        rt: Rt<'r>,
        name: &Value<'r>,
        body: impl Fn(Rt<'r>, &Value<'r>, A) -> Result<R> + Send + 'static,
    ) -> Result<Value<'r>> {
        // SAFETY: by the bounds.
        unsafe { Self::erase_method(rt, name, body) }
    }

    pub fn getter<R: IntoValue<'r>>(
        rt: Rt<'r>,
        name: &Value<'r>,
        get: impl Fn(Rt<'r>, &Value<'r>) -> Result<R> + Send + 'static,
    ) -> Result<Value<'r>> {
        // SAFETY: it captures only `get`.
        unsafe { Self::erase_method(rt, name, move |rt, this, ()| get(rt, this)) }
    }

    pub fn setter<A>(
        rt: Rt<'r>,
        name: &Value<'r>,
        set: impl Fn(Rt<'r>, &Value<'r>, A) -> Result<()> + Send + 'static,
    ) -> Result<Value<'r>>
    where
        (A,): FromArgs<'r>,
    {
        // SAFETY: it captures only `set`.
        unsafe { Self::erase_method(rt, name, move |rt, this, (value,)| set(rt, this, value)) }
    }
}

#[class(CLOSURE, name = "function", binds, weakref)]
impl<'r> Closure<'r> {
    #[keywords]
    fn __call__(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        // SAFETY: by `Erased`'s invariant.
        unsafe { (self.body.call)(&self.body.storage, rt, args) }
    }

    #[getter]
    fn __name__(&self) -> Value<'r> {
        self.name.clone()
    }
}

impl<'r> Rt<'r> {
    /// Makes a function from a closure that takes its arguments as a tuple.
    ///
    /// ```
    /// # use tintype_core::*;
    /// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
    /// let scale = 3;
    /// let area = rt.function("area", move |_, (width, height): (u32, u32)| Ok(scale * width * height))?;
    /// assert_eq!(area.call(rt, (2, 5))?.extract::<u32>(rt)?, 30);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn function<A: FromArgs<'r>, R: IntoValue<'r>>(
        self,
        name: &str,
        body: impl Fn(Rt<'r>, A) -> Result<R> + Send + 'static,
    ) -> Result<Value<'r>> {
        let call = move |rt, args: Args<'_, 'r>| body(rt, A::from_args(rt, args)?)?.into_value(rt);
        // SAFETY: it captures only `body`.
        unsafe { Closure::erase(self, &self.new_str(name)?, call) }
    }

    /// Makes a function from a closure that takes any arguments, as they come.
    pub fn variadic_function(
        self,
        name: &str,
        body: impl Fn(Rt<'r>, Args<'_, 'r>) -> Result<Value<'r>> + Send + 'static,
    ) -> Result<Value<'r>> {
        // SAFETY: by the bounds.
        unsafe { Closure::erase(self, &self.new_str(name)?, body) }
    }
}

/// The `__get__` of a class that `#[class(binds)]` makes.
pub fn bind_function<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
    match super::descriptor::descriptor_instance(rt, args.get(0).unwrap_or(Value::none()), args.get(1))? {
        Some(instance) => super::descriptor::BoundMethod::new(rt, this.clone(), instance.clone()),
        None => Ok(this.clone()),
    }
}
