//! Libraries and prototypes, as Rust code names them.

use super::function::FUNCTION;
use super::library::CDLL;
use super::signature::{CDECL, USE_ERRNO};
use std::ffi::OsStr;
use tintype_core::ctypes::{Scalar, function_type, pointer_type};
use tintype_core::{FromArgs, IntoValue, Obj, Result, Rt, Type, Value, name};

/// The type of a parameter or a result: a [`Scalar`], a ctypes class, a [`Prototype`], a [`PointerTo`] one of
/// those, or `()` for `void`.
pub trait IntoType<'r> {
    /// The ctypes class, or `None` for `void`.
    fn into_type(self, rt: Rt<'r>) -> Result<Value<'r>>;
}

/// `POINTER(T)`. An instance of `T` is passed by reference for it, and so is an array of them.
#[derive(Clone, Copy, Debug)]
pub struct PointerTo<T>(pub T);

impl<'r> IntoType<'r> for () {
    fn into_type(self, _: Rt<'r>) -> Result<Value<'r>> {
        Ok(Value::NONE)
    }
}

impl<'r> IntoType<'r> for Scalar {
    fn into_type(self, rt: Rt<'r>) -> Result<Value<'r>> {
        Ok(self.class(rt).to_value(rt))
    }
}

impl<'r> IntoType<'r> for &Obj<'r, Type<'r>> {
    fn into_type(self, _: Rt<'r>) -> Result<Value<'r>> {
        Ok(self.as_value().clone())
    }
}

impl<'r> IntoType<'r> for &Prototype<'r> {
    fn into_type(self, rt: Rt<'r>) -> Result<Value<'r>> {
        self.class().into_type(rt)
    }
}

impl<'r, T: IntoType<'r>> IntoType<'r> for PointerTo<T> {
    fn into_type(self, rt: Rt<'r>) -> Result<Value<'r>> {
        Ok(pointer_type(rt, self.0.into_type(rt)?.extract(rt)?)?.into())
    }
}

/// The types of a function's parameters: an array of one [`IntoType`], or a tuple of up to eight.
pub trait IntoTypes<'r> {
    /// The ctypes classes.
    fn into_types(self, rt: Rt<'r>) -> Result<Vec<Value<'r>>>;
}

impl<'r, T: IntoType<'r>, const N: usize> IntoTypes<'r> for [T; N] {
    fn into_types(self, rt: Rt<'r>) -> Result<Vec<Value<'r>>> {
        self.into_iter().map(|each| each.into_type(rt)).collect()
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<'r, $($type: IntoType<'r>),*> IntoTypes<'r> for ($($type,)*) {
            fn into_types(self, _rt: Rt<'r>) -> Result<Vec<Value<'r>>> {
                Ok(vec![$(self.$index.into_type(_rt)?),*])
            }
        }
    )*};
}

tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

/// A shared library: a `CDLL`. The [module](super) has an example.
#[derive(Clone)]
pub struct Library<'r> {
    rt: Rt<'r>,
    object: Value<'r>,
    flags: usize,
}

impl<'r> Library<'r> {
    /// Loads a library by its path, or by a name that the system searches for. It is never unloaded.
    pub fn open(rt: Rt<'r>, name: impl AsRef<OsStr>) -> Result<Self> {
        let name = match name.as_ref().to_str() {
            Some(text) => rt.new_str(text)?,
            None => rt.new_bytes(name.as_ref().as_encoded_bytes())?,
        };
        Ok(Library { rt, object: CDLL.value().call(rt, (name,))?, flags: CDECL })
    }

    /// Makes [`function`](Self::function) give functions that save `errno` for [`get_errno`](super::get_errno).
    #[must_use]
    pub fn use_errno(self) -> Self {
        Library { flags: CDECL | USE_ERRNO, ..self }
    }

    /// A function, to be [called](Value::call). A variadic one is declared with its fixed parameters.
    pub fn function(
        &self,
        name: &str,
        result: impl IntoType<'r>,
        parameters: impl IntoTypes<'r>,
    ) -> Result<Value<'r>> {
        let rt = self.rt;
        let prototype =
            function_type(rt, &FUNCTION, &result.into_type(rt)?, &parameters.into_types(rt)?, self.flags)?;
        prototype.call(rt, (rt.new_tuple(&[rt.new_str(name)?, self.object.clone()])?,))
    }

    /// A view of a global variable, as `in_dll` gives.
    pub fn variable(&self, name: &str, class: impl IntoType<'r>) -> Result<Value<'r>> {
        class.into_type(self.rt)?.call_method(self.rt, name!("in_dll"), (&self.object, name))
    }

    /// The `CDLL` object, for a script.
    pub fn as_value(&self) -> &Value<'r> {
        &self.object
    }
}

/// The type of a function pointer: what `CFUNCTYPE` gives. The [module](super) has an example.
#[derive(Clone)]
pub struct Prototype<'r> {
    rt: Rt<'r>,
    class: Obj<'r, Type<'r>>,
}

impl<'r> Prototype<'r> {
    /// The prototype with this result and these parameters.
    pub fn new(rt: Rt<'r>, result: impl IntoType<'r>, parameters: impl IntoTypes<'r>) -> Result<Self> {
        let class = function_type(rt, &FUNCTION, &result.into_type(rt)?, &parameters.into_types(rt)?, CDECL)?;
        Ok(Prototype { rt, class: class.extract(rt)? })
    }

    /// The function at an address.
    pub fn at(&self, address: usize) -> Result<Value<'r>> {
        self.class.as_value().call(self.rt, (address,))
    }

    /// A C function that calls `body`, for as long as the result or a ctypes object that holds it lives.
    ///
    /// If `body` raises or panics, C gets zero. The exception goes to the runtime's
    /// [`Host::unraisable`](tintype_core::Host::unraisable), and the panic goes on when C has returned.
    pub fn callback<A: FromArgs<'r>, R: IntoValue<'r>>(
        &self,
        body: impl Fn(Rt<'r>, A) -> Result<R> + Send + 'static,
    ) -> Result<Value<'r>> {
        self.class.as_value().call(self.rt, (self.rt.function("callback", body)?,))
    }

    /// The class, which a structure's member can have as its type.
    pub fn class(&self) -> &Obj<'r, Type<'r>> {
        &self.class
    }
}
