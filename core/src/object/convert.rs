//! Conversion between Rust and Python values.

use super::args::Args;
use super::class::{StaticType, Type};
use super::native::{Class, Native, Obj, Static};
use super::raise::{Raised, Result};
use super::runtime::Rt;
use super::storage::{Bytes, Name, Str, StrHead, Tuple};
use super::value::Value;
use crate::raise;

/// A Rust type that a Python value can become, perhaps by borrowing it.
pub trait FromValue<'a, 'r>: Sized {
    /// Whether `None` is a value of this type, and so not what makes an `Option` of it empty.
    #[doc(hidden)]
    const TAKES_NONE: bool = false;

    /// Converts, or raises `TypeError` or `OverflowError`.
    fn from_value(rt: Rt<'r>, value: &'a Value<'r>) -> Result<Self>;
}

/// A Rust type that can become a Python value.
pub trait IntoValue<'r> {
    /// Converts.
    fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>>;

    /// Lends the converted value to `body`, which spares a borrowed value its clone.
    #[doc(hidden)]
    #[inline(always)]
    fn lend_value<R>(self, rt: Rt<'r>, body: impl FnOnce(&Value<'r>) -> Result<R>) -> Result<R>
    where
        Self: Sized,
    {
        body(&self.into_value(rt)?)
    }
}

impl<'r> Rt<'r> {
    /// Raises the `TypeError` for a value that is not an instance of `expected`.
    #[cold]
    #[inline(never)]
    pub fn wrong_type(self, value: &Value<'r>, expected: &Type<'r>) -> Raised {
        raise!(self, TypeError, "expected '{}', not '{t}'", expected, value)
    }

    /// Checks that `value` has the payload of `class`'s instances.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn check_payload(self, value: &Value<'r>, class: &Type<'r>) -> Result<()> {
        match value.object() {
            Some(object) if core::ptr::eq(object.class().layout(), class.layout()) => Ok(()),
            _ => Err(self.wrong_type(value, class)),
        }
    }
}

macro_rules! from_value {
    ($($(#[$inline:meta])* [$($generics:tt)*] $type:ty => |$rt:pat_param, $value:ident| $body:expr;)*) => {$(
        impl<'a, 'r, $($generics)*> FromValue<'a, 'r> for $type {
            $(#[$inline])*
            fn from_value($rt: Rt<'r>, $value: &'a Value<'r>) -> Result<Self> {
                $body
            }
        }
    )*};
}

from_value! {
    #[inline(always)] [T: Class<'r>] &'a Obj<'r, T> => |rt, value| {
        // SAFETY: the class has `T`'s layout, and so has the value.
        rt.check_payload(value, T::class()).map(|()| unsafe { Obj::assume_ref(value) })
    };
    #[inline(always)] [T: Class<'r>] &'a T => |rt, value| value.extract::<&Obj<T>>(rt).map(|object| &**object);
    #[inline] [T: Class<'r>] Obj<'r, T> => |rt, value| value.extract::<&Self>(rt).cloned();
    [] &'a Type<'r> => |rt, value| value.as_type().ok_or_else(|| rt.wrong_type(value, super::class::TYPE.get()));
    #[inline] [] &'a Obj<'r, Type<'r>> => |rt, value| {
        // SAFETY: it is a type.
        value.extract::<&Type>(rt).map(|_| unsafe { Obj::assume_ref(value) })
    };
    #[inline] [] Obj<'r, Type<'r>> => |rt, value| value.extract::<&Self>(rt).cloned();
    [] &'a Str<'r> => |rt, value| value.as_str().ok_or_else(|| rt.wrong_type(value, StrHead::class()));
    #[inline] [] &'a Obj<'r, Str<'r>> => |rt, value| {
        // SAFETY: it is a string.
        value.extract::<&Str>(rt).map(|_| unsafe { Obj::assume_ref(value) })
    };
    #[inline] [] Obj<'r, Str<'r>> => |rt, value| value.extract::<&Self>(rt).cloned();
    [] &'a str => |rt, value| value.extract::<&Str>(rt)?.to_str().ok_or_else(|| raise!(rt, UnicodeEncodeError, "surrogates not allowed"));
    #[inline] [] &'a [u8] => |rt, value| value.extract::<&Obj<Bytes>>(rt).map(Obj::items);
    #[inline] [] &'a [Value<'r>] => |rt, value| value.extract::<&Obj<Tuple>>(rt).map(Obj::items);
    #[inline] [] bool => |rt, value| rt.truth(value);
    #[inline] [] isize => |rt, value| rt.index_isize(value, Some(super::exception::Exc::OverflowError));
    #[inline] [T: FromValue<'a, 'r>] Option<T> => |rt, value| {
        if value.is_none() && !T::TAKES_NONE { Ok(None) } else { T::from_value(rt, value).map(Some) }
    };
}

impl<'a, 'r> FromValue<'a, 'r> for &'a Value<'r> {
    const TAKES_NONE: bool = true;

    #[inline(always)]
    fn from_value(_: Rt<'r>, value: &'a Value<'r>) -> Result<Self> {
        Ok(value)
    }
}

impl<'r> FromValue<'_, 'r> for Value<'r> {
    const TAKES_NONE: bool = true;

    #[inline(always)]
    fn from_value(_: Rt<'r>, value: &Value<'r>) -> Result<Self> {
        Ok(value.clone())
    }
}

macro_rules! into_value {
    ($([$($generics:tt)*] $type:ty => |$rt:pat_param, $this:pat_param| $body:expr;)*) => {$(
        impl<'r, $($generics)*> IntoValue<'r> for $type {
            #[inline(always)]
            fn into_value(self, $rt: Rt<'r>) -> Result<Value<'r>> {
                let $this = self;
                $body
            }
        }
    )*};
}

into_value! {
    [] Value<'r> => |_, value| Ok(value);
    [T] Obj<'r, T> => |_, object| Ok(object.into());
    [T] &Obj<'r, T> => |_, object| Ok(object.as_value().clone());
    [] &Type<'r> => |rt, class| Ok(class.to_value(rt));
    [] &'static StaticType => |_, class| Ok(class.value());
    [T: Sync + for<'x> Class<'x>] &'static Static<T> => |_, object| Ok(object.value());
    [] &Str<'r> => |rt, text| Ok(text.to_value(rt));
    [] Name => |_, name| Ok(name.value());
    [] &str => |rt, text| rt.new_str(text);
    [] &[u8] => |rt, bytes| rt.new_bytes(bytes);
    [] () => |_, ()| Ok(Value::NONE);
    [] bool => |_, truth| Ok(Value::bool(truth));
    [] isize => |_, number| Ok(Value::int(number));
    [] usize => |_, number| Ok(Value::word(number));
    [T: IntoValue<'r>] Option<T> => |rt, option| option.map_or(Ok(Value::NONE), |value| value.into_value(rt));
    [T: IntoValue<'r>] Result<T> => |rt, result| result?.into_value(rt);
}

impl<'r> IntoValue<'r> for &Value<'r> {
    #[inline(always)]
    fn into_value(self, _: Rt<'r>) -> Result<Value<'r>> {
        Ok(self.clone())
    }

    #[inline(always)]
    fn lend_value<R>(self, _: Rt<'r>, body: impl FnOnce(&Value<'r>) -> Result<R>) -> Result<R> {
        body(self)
    }
}

/// What a native `__next__` may return: `None` ends the iteration.
pub trait IntoNext<'r> {
    /// Converts, or raises `StopIteration`.
    fn into_next(self, rt: Rt<'r>) -> Result<Value<'r>>;
}

impl<'r, T: IntoValue<'r>> IntoNext<'r> for Option<T> {
    #[inline(always)]
    fn into_next(self, rt: Rt<'r>) -> Result<Value<'r>> {
        self.ok_or_else(|| raise!(rt, StopIteration))?.into_value(rt)
    }
}

impl<'r> IntoNext<'r> for Value<'r> {
    #[inline(always)]
    fn into_next(self, _: Rt<'r>) -> Result<Value<'r>> {
        Ok(self)
    }
}

impl<'r, T: IntoNext<'r>> IntoNext<'r> for Result<T> {
    #[inline(always)]
    fn into_next(self, rt: Rt<'r>) -> Result<Value<'r>> {
        self?.into_next(rt)
    }
}

/// Makes the instance for a native `__new__` that returns its payload.
#[inline(always)]
pub fn construct<'r, T: Native<'r>>(rt: Rt<'r>, class: &Value<'r>, payload: T) -> Result<Value<'r>> {
    Ok(rt.new_object_of(class.extract(rt)?, payload)?.into())
}

/// The arguments of a call from Rust: a tuple of up to eight convertible values, or [`Args`].
pub trait IntoArgs<'r> {
    /// Lends the converted arguments to `call`.
    fn lend(self, rt: Rt<'r>, call: impl FnOnce(Args<'_, 'r>) -> Result<Value<'r>>) -> Result<Value<'r>>;
}

impl<'r> IntoArgs<'r> for Args<'_, 'r> {
    #[inline(always)]
    fn lend(self, _: Rt<'r>, call: impl FnOnce(Args<'_, 'r>) -> Result<Value<'r>>) -> Result<Value<'r>> {
        call(self)
    }
}

/// The parameters of a closure that Python calls: a tuple of up to eight owned values.
pub trait FromArgs<'r>: Sized {
    /// Converts exactly as many positional arguments.
    fn from_args(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Self>;
}

#[cold]
pub(super) fn wrong_count<'r>(rt: Rt<'r>, expected: usize, args: Args<'_, 'r>) -> Raised {
    raise!(
        rt,
        TypeError,
        "expected {} positional arguments and no keywords, got {} and {}",
        expected,
        args.len(),
        args.keyword_count()
    )
}

macro_rules! tuples {
    ($(($($type:ident $value:ident),*))*) => {$(
        impl<'r, $($type: IntoValue<'r>),*> IntoArgs<'r> for ($($type,)*) {
            #[inline(always)]
            fn lend(self, _rt: Rt<'r>, call: impl FnOnce(Args<'_, 'r>) -> Result<Value<'r>>) -> Result<Value<'r>> {
                let ($($value,)*) = self;
                call(Args::from(&[$($value.into_value(_rt)?),*]))
            }
        }

        impl<'r, $($type: for<'a> FromValue<'a, 'r>),*> FromArgs<'r> for ($($type,)*) {
            #[inline]
            fn from_args(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Self> {
                match (args.positional(), args.keyword_count()) {
                    ([$($value),*], 0) => Ok(($($type::from_value(rt, $value)?,)*)),
                    _ => Err(wrong_count(rt, <[&str]>::len(&[$(stringify!($value)),*]), args)),
                }
            }
        }
    )*};
}

tuples! {
    () (A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e) (A a, B b, C c, D d, E e, F f)
    (A a, B b, C c, D d, E e, F f, G g) (A a, B b, C c, D d, E e, F f, G g, H h)
}

impl<'r> Value<'r> {
    /// Converts a Rust value.
    #[inline(always)]
    pub fn new(rt: Rt<'r>, value: impl IntoValue<'r>) -> Result<Self> {
        value.into_value(rt)
    }

    /// Converts to a Rust value.
    #[inline(always)]
    pub fn extract<'a, T: FromValue<'a, 'r>>(&'a self, rt: Rt<'r>) -> Result<T> {
        T::from_value(rt, self)
    }
}
