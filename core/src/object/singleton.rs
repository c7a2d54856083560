//! The classes of `None` and `NotImplemented`.

use super::raise::Result;
use super::runtime::Rt;
use super::value::Value;
use crate::{Native, class, name};

#[derive(Native)]
struct NoneType;

#[class(NONE_TYPE)]
impl NoneType {
    #[cfg(feature = "full")]
    fn __new__<'r>(_cls: &Value<'r>) {}

    #[cfg(feature = "full")]
    fn __bool__() -> bool {
        false
    }

    fn __repr__<'r>(rt: Rt<'r>) -> Value<'r> {
        name!("None").to_value(rt)
    }
}

#[derive(Native)]
struct NotImplementedType;

#[class(NOT_IMPLEMENTED_TYPE)]
impl NotImplementedType {
    #[cfg(feature = "full")]
    fn __new__<'r>(_cls: &Value<'r>) -> Value<'r> {
        Value::NOT_IMPLEMENTED
    }

    fn __bool__(rt: Rt<'_>) -> Result<bool> {
        Err(crate::raise!(rt, TypeError, "NotImplemented should not be used in a boolean context"))
    }

    fn __repr__<'r>(rt: Rt<'r>) -> Value<'r> {
        name!("NotImplemented").to_value(rt)
    }
}
